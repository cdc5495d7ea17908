"""A stored bag must go on giving the stored results.

If you change them on purpose, run this test with RM_UPDATE_REFERENCE=1, and read the file's diff.
"""

import os
from pathlib import Path

import numpy as np
import pytest

from rm_common import topics
from rm_common.ros.bags import open_bag
from rm_common.runtime.lockstep import Lockstep
from rm_robots.bricklayer.components import CHASSIS, LOCALISER, VISION
from rm_sim.bricklayer.settings import checked

BAG = Path(__file__).parents[1] / "released/0.1.0/bag"
REFERENCE = Path(__file__).with_name("replay_reference.csv")
INPUTS = topics.CHASSIS_CAN, topics.IMU, topics.CAMERA_INFO, topics.COMPRESSED_IMAGE, topics.PLAN
# JPEG decoders differ a little, so what comes from the images has more play.
TOLERANCES = {
    **dict.fromkeys(("stamp", "odom_x", "odom_y", "odom_yaw"), 2e-5),
    **dict.fromkeys(("map_x", "map_y", "map_yaw", "stamp_delay"), 0.003),
    "detections": 12,
    "line_points": 60,
}


def replayed():
    settings = checked({"chassis.can.interface": "replay", "vision.image_transport": "compressed"})
    host, seen, rows = Lockstep([CHASSIS, VISION, LOCALISER], settings), [], []
    host.tap(topics.DETECTIONS, seen.append)

    def note(estimate):
        odometry, pose = host.latest[topics.ODOM].pose, estimate.pose
        delay = host["vision"].stamp_delay.estimate.delay
        counts = sum(len(o.detections) for o in seen), sum(len(o.line_points) for o in seen)
        places = *odometry.point, odometry.yaw, *pose.point, pose.yaw
        rows.append((estimate.stamp, *places, delay, *counts))

    host.tap(topics.POSE, note)
    with open_bag(BAG) as bag:
        for topic, value in bag.read({f"/{topic.name}": topic for topic in INPUTS}):
            if topic is topics.CHASSIS_CAN:
                host.runners["chassis"].replay(value)
            else:
                host.publish(topic, value)
            host.step()
    return np.array(rows[::8])


def test_odometry_detections_and_localisation_are_as_stored():
    rows = replayed()
    if os.getenv("RM_UPDATE_REFERENCE"):
        np.savetxt(REFERENCE, rows, "%.6g", ",", header=",".join(TOLERANCES), comments="")
    stored = np.genfromtxt(REFERENCE, delimiter=",", names=True)
    for (name, tolerance), column in zip(TOLERANCES.items(), rows.T, strict=True):
        assert column == pytest.approx(stored[name], abs=tolerance), name
