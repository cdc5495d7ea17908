"""The vision node as a process: bad images, distortion, and the serial link."""

import array
import dataclasses
import os
import pty
import select
import struct
import time

import numpy as np
import pytest
from rig import REACH
from sensor_msgs.msg import Image
from vision_rig import photograph, stage_with

from rm_common import topics
from rm_common.field import Colour
from rm_drivers.serial_link import FRAME_SIZE, SYNC, Status


@pytest.fixture(scope="module")
def shot():
    """Through a lens that would put this brick a centimetre off, if it were ignored."""
    return photograph(stage_with(((0.6, -0.2, 0.3), Colour.RED)), 1.0, seed=3)


def show_until(graph, shot, condition):
    def shown():
        graph.publish(topics.CAMERA_INFO, (1.0, shot.intrinsics))
        graph.publish(topics.IMAGE, (time.time(), shot.image))
        time.sleep(0.1)
        return condition()

    return graph.until(shown)


def test_each_kind_of_bad_image_is_named_and_then_a_brick_is_still_found(graph, shot):
    process = graph.start("vision", reliable_images=True)
    detections = graph.heard(topics.DETECTIONS)
    raw = graph.node.create_publisher(Image, topics.IMAGE.name, 1)

    def message(encoding, pixels, height=480):
        data = array.array("B", pixels.tobytes())
        step = pixels[:1].size
        return Image(encoding=encoding, width=pixels.shape[1], height=height, step=step, data=data)

    grey = shot.image[:, :, 1]
    for bad, cause in [
        (Image(encoding="bgr8"), "the image is empty"),
        (message("bgr8", shot.image[:100]), "do not make a 640 x 480 image"),
        (message("mono8", grey), "is grey (mono8)"),
        (message("bgr8", np.dstack([grey] * 3)), "is grey, but"),
        (message("hsv8", shot.image), "encoding is 'hsv8'"),
        (message("bgr8", shot.image[::2, ::2], 240), "320 x 240, but camera_info says 640 x 480"),
    ]:

        def named(bad=bad, cause=cause):
            graph.publish(topics.CAMERA_INFO, (1.0, shot.intrinsics))
            raw.publish(bad)
            time.sleep(0.1)
            return cause in graph.health("vision").message

        graph.until(named)
    assert detections == []

    (found,) = show_until(graph, shot, lambda: detections)[0].detections
    assert dataclasses.astuple(found.pose) == pytest.approx((0.6, -0.2, 0.3), abs=0.005)
    assert 0.7 < found.confidence < 1.0
    assert "Traceback" not in process.output


def test_the_serial_link_carries_the_offset_or_says_that_images_are_missing(graph, shot):
    board, port = pty.openpty()
    graph.start("vision", reliable_images=True, link__port=os.ttyname(port))

    def latest(status):
        data = os.read(board, 100 * FRAME_SIZE) if select.select([board], [], [], 0.1)[0] else b""
        frames = struct.iter_unpack("<BBBBhhhBHH", data[: len(data) - len(data) % FRAME_SIZE])
        return [frame for frame in frames if (frame[0], frame[2]) == (SYNC, status)]

    graph.until(lambda: latest(Status.NO_IMAGES))
    colour, *offset = show_until(graph, shot, lambda: latest(Status.BRICK))[0][3:7]
    assert colour == 3
    assert offset == pytest.approx([1000 * (0.6 - REACH), -200, 300], abs=5)
    graph.until(lambda: latest(Status.NO_IMAGES))
    os.close(board)
    graph.health("vision", "serial link")
    os.close(port)
