"""Bricks that the robot has just laid. The gripper hides them, so the map may not have them."""

import math

from rm_common.boxes import Box, as_rows
from rm_common.camera import Floats
from rm_common.field import BRICK_LENGTH, BRICK_WIDTH
from rm_common.geometry import Pose
from rm_common.messages import BrickMoves

_KEPT = 60.0  # s; someone may have carried it off since


class FreshBricks:
    def __init__(self) -> None:
        self._heard: set[int] = set()
        self._laid: list[tuple[float, Pose]] = []

    def hear(self, news: BrickMoves, now: float) -> None:
        for move in news.moves:
            if move.number not in self._heard and move.sure:
                self._laid = [
                    (when, pose)
                    for when, pose in self._laid
                    if now - when < _KEPT and math.dist(pose.point, move.pose.point) > BRICK_WIDTH
                ] + [(now, move.pose)] * move.laid
        self._heard = {move.number for move in news.moves}

    def boxes(self, now: float) -> Floats:
        fresh = (pose for when, pose in self._laid if now - when < _KEPT)
        return as_rows(Box(pose, BRICK_LENGTH, BRICK_WIDTH) for pose in fresh)
