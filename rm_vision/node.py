"""The `vision` node, which can also send the offset to a brick over a serial link."""

import math
import time
from typing import Any

import cv2

from rm_common.messages import Offset
from rm_common.ros.cameras import image_topics, is_rectified
from rm_common.ros.host import ComponentNode
from rm_common.runtime.component import Listener, Spec, Value
from rm_common.topics import CAMERA_INFO, GIVEN_DETECTIONS, Topic
from rm_drivers.serial_link import SerialLink, Status
from rm_vision.detection.detector import warm_up

_LINK_HEARTBEAT = 0.1  # s between frames while there are no images
_SEARCH_PERIOD = 1.5  # s


class VisionNode(ComponentNode):
    def __init__(self, spec: Spec) -> None:
        cv2.setNumThreads(1)  # on images this small, threads cost more than they save
        warm_up()  # before the others hear of us, and begin to wait for detections
        super().__init__(spec)
        link, self._last_image = self.settings.link, -math.inf
        self._link = SerialLink(link.port, link.baud_rate) if link.port else None
        if self._link:
            self.every(_LINK_HEARTBEAT, self._check_images)
        self.every(_SEARCH_PERIOD, self._seek_camera)

    def listen(
        self, topic: Topic[Value], callback: Listener[Value], depth: int = 20, lossy: bool = True
    ) -> None:
        def see(value: Value) -> None:
            callback(value)
            vision: Any = self.runner.component
            self._last_image = time.monotonic()
            self._send(vision.offset or Status.NO_BRICK)

        def hear_rectified(info: Any) -> None:
            stamp, lens = info
            rectified: Any = stamp, lens.rectified
            callback(rectified)

        if topic is CAMERA_INFO and is_rectified(self._images):
            return super().listen(topic, hear_rectified, depth, lossy)
        source = self.settings.images if self.settings.detector else GIVEN_DETECTIONS
        return super().listen(topic, see if topic is source else callback, depth, lossy)

    def destroy_node(self) -> None:
        if self._link:
            self._link.close()
        super().destroy_node()

    @property
    def _images(self) -> str:
        """The topic's name after any remapping."""
        return str(self.resolve_topic_name(self.settings.images.name))

    def _seek_camera(self) -> None:
        if self.count_publishers(self._images):
            return
        types = {name: kinds[0] for name, kinds in self.get_topic_names_and_types()}
        if others := [name for name in image_topics(types) if self.count_publishers(name)]:
            cure = "remap one and its camera_info, and check image_transport"
            self.complain(
                self._images, f"nobody publishes it, but there are {', '.join(others)}; {cure}"
            )

    def _check_images(self) -> None:
        if time.monotonic() - self._last_image > self.settings.align.image_timeout:
            self._send(Status.NO_IMAGES)

    def _send(self, sight: Offset | Status) -> None:
        if self._link and (fault := self._link.send(self.now(), sight)):
            self.complain("serial link", fault)
