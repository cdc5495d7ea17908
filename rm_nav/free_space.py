"""The room that the chassis has among the things that stand on the floor."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from rm_common.base import Base
from rm_common.boxes import gaps
from rm_common.camera import Floats
from rm_common.geometry import Point

NO_BOXES: Floats = np.empty((0, 5))
_TOUCH = 1e-6  # m; a path may graze the edge of the clearance
_NEARBY = 0.8  # m; things farther from a pose do not limit it
_ROBOT_BERTH = 0.14  # m more than the clearance beside another robot, for our gripper's overhang

Footprint = tuple[float, float, float, float]  # centre x and y, half sizes along x and y


class FreeSpace:
    """Everything stands square to the field, and so does the robot except while it turns."""

    def __init__(self, things: Iterable[Footprint], base: Base, traffic: Floats = NO_BOXES) -> None:
        """`traffic` is the floor that other robots need, as `rm_common.boxes` rows."""
        self._base, self._half_robot = base, max(base.length, base.width) / 2
        self._things = fixed = list(things)
        x, y, yaw, half_length, half_width = traffic.T
        cos, sin = abs(np.cos(yaw)), abs(np.sin(yaw))
        moving = x, y, cos * half_length + sin * half_width, sin * half_length + cos * half_width
        boxes = np.vstack([np.reshape(fixed, (-1, 4)), np.column_stack(moving)])
        self._centres, self._halves = boxes[:, :2], boxes[:, 2:]
        self._berths = np.repeat((0.0, _ROBOT_BERTH), (len(fixed), len(x)))

    def with_traffic(self, traffic: Floats) -> "FreeSpace":
        return FreeSpace(self._things, self._base, traffic)

    def room(self, point: Point) -> float:
        """The gap between the chassis at this point and the nearest thing."""
        return float((self._gaps(point).max(axis=1) - self._berths).min()) - self._half_robot

    def room_to_turn(self, point: Point) -> float:
        distances = np.linalg.norm(np.maximum(self._gaps(point), 0.0), axis=1) - self._berths
        return float(distances.min()) - self._base.turning_radius

    def room_at(self, poses: Floats) -> Floats:
        """The same for rows of x, y and yaw, with the chassis' true outline."""
        low, high = poses[:, :2].min(axis=0) - _NEARBY, poses[:, :2].max(axis=0) + _NEARBY
        near = ((self._centres + self._halves > low) & (self._centres - self._halves < high)).all(1)
        things = np.insert(np.hstack([self._centres, self._halves])[near], 2, 0.0, axis=1)
        size = np.tile((self._base.length / 2, self._base.width / 2), (len(poses), 1))
        room = gaps(np.hstack([poses, size])[:, None], things) - self._berths[near]
        least: Floats = room.min(axis=1, initial=_NEARBY)
        return least

    def keep_out(self, clearance: float, ends: Iterable[Point]) -> "KeepOut":
        """The zones that the robot's centre avoids, drawn in where a path must start or end."""
        margins = self._half_robot + clearance + self._berths
        for end in ends:
            margins = np.minimum(margins, self._gaps(end).max(axis=1))
        halves = self._halves + np.maximum(margins, self._half_robot)[:, None] - _TOUCH
        return KeepOut(self._centres, halves)

    def _gaps(self, point: Point) -> Floats:
        apart: Floats = abs(self._centres - point) - self._halves
        return apart


class KeepOut:
    def __init__(self, centres: Floats, halves: Floats) -> None:
        self._centres, self._halves = centres, halves

    def clear(self, start: Floats, ends: Floats) -> NDArray[np.bool_]:
        """For each end, whether the straight line to it misses every zone."""
        # A segment and a box are apart if x, y or the segment's normal separates them.
        reach = (ends - start)[:, None] / 2
        offset = start + reach - self._centres
        beside = (abs(offset) >= self._halves + abs(reach)).any(axis=2)
        across = abs(offset[..., 0] * reach[..., 1] - offset[..., 1] * reach[..., 0])
        past = across > (self._halves * abs(reach[..., ::-1])).sum(axis=2)
        clear: NDArray[np.bool_] = np.logical_and.reduce(beside | past, axis=1)
        return clear
