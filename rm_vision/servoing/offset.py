"""The offset to one brick, for a robot whose wheels, and so whose odometry, are out of reach."""

import math

from rm_common.geometry import Pose
from rm_common.messages import Kind, Observation, Offset
from rm_vision.servoing.tracking import SAME_PIECE
from rm_vision.settings import AlignSettings


class OffsetFinder:
    """Takes the brick nearest to the gripper, and keeps to it until it has been lost for a time."""

    def __init__(self, reach: float, settings: AlignSettings) -> None:
        self.settings = settings
        self._gripper = Pose(reach)
        self._last: Offset | None = None

    def update(self, observation: Observation) -> Offset | None:
        stamp, last, wanted = observation.stamp, self._last, self.settings.wanted
        offsets = [
            Offset(stamp, found.colour, found.pose.relative_to(self._gripper), found.confidence)
            for found in observation.detections
            if found.kind is Kind.BRICK and wanted in (None, found.colour)
        ]
        expected = (0.0, 0.0)
        if (
            last
            and 0 <= stamp - last.stamp <= self.settings.lost_timeout
            and wanted in (None, last.colour)
        ):
            expected = last.pose.point
            offsets = [
                offset
                for offset in offsets
                if offset.colour is last.colour
                and math.dist(offset.pose.point, expected) <= SAME_PIECE
            ]
        nearest = min(offsets, key=lambda one: math.dist(one.pose.point, expected), default=None)
        self._last = nearest or last
        return nearest
