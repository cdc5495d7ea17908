"""The room that the chassis has among the things that stand on the floor."""

from collections.abc import Iterable

import numpy as np

from rm_common.base import Base
from rm_common.boxes import gaps
from rm_common.camera import Floats
from rm_common.field import CELL_SIZE
from rm_common.geometry import Point

NO_BOXES: Floats = np.empty((0, 5))
_TOUCH = 1e-6  # m; a path may graze the edge of the clearance
_NEARBY = 0.8  # m; things farther from a pose do not limit it
_ROBOT_BERTH = 0.14  # m more than the clearance beside another robot, for our gripper's overhang
_DEEPEST = 0.05  # m within a thing's doubtful outline, from where the robot may still drive out
_LANE_SIDE = 0.15  # m from a lane's line; something nearer closes the lane, and does not shift it


class FreeSpace:
    """Paths are sought for a robot that is square to the field, among the things' square hulls."""

    def __init__(self, things: Floats, base: Base, traffic: Floats = NO_BOXES) -> None:
        """Both are `rm_common.boxes` rows. `traffic` is the floor that other robots need."""
        self._base, self._half_robot = base, max(base.length, base.width) / 2
        self._things, self._boxes = things, np.vstack([things, traffic])
        self._centres, (yaw, half_length, half_width) = self._boxes[:, :2], self._boxes[:, 2:].T
        cos, sin = abs(np.cos(yaw)), abs(np.sin(yaw))
        halves = cos * half_length + sin * half_width, sin * half_length + cos * half_width
        self._halves = np.column_stack(halves)
        self._berths = np.repeat((0.0, _ROBOT_BERTH), (len(things), len(traffic)))

    def with_traffic(self, traffic: Floats) -> "FreeSpace":
        return FreeSpace(self._things, self._base, traffic)

    def room(self, point: Point) -> float:
        """The gap between the chassis at this point and the nearest thing."""
        return float(self._rooms(point).min(initial=_NEARBY))

    def room_to_turn(self, point: Point) -> float:
        distances = np.linalg.norm(np.maximum(self._gaps(point), 0.0), axis=1) - self._berths
        return float(distances.min(initial=_NEARBY)) - self._base.turning_radius

    def room_at(self, poses: Floats) -> Floats:
        """The same for rows of x, y and yaw, with every outline as it truly is."""
        apart = (abs(self._centres - poses[:, None, :2]) - self._halves).max(axis=2)
        pose, thing = np.nonzero(apart < _NEARBY)
        size = np.tile((self._base.length / 2, self._base.width / 2), (len(pose), 1))
        least = np.full(len(poses), _NEARBY / 2)
        room = gaps(np.hstack([poses[pose], size]), self._boxes[thing]) - self._berths[thing]
        np.minimum.at(least, pose, room)
        return least

    def lane_middles(self, points: Floats, axis: int, clearance: float) -> Floats:
        """Where to drive, for points on lanes that run square to this axis.

        That is on the line itself, unless something beside the lane's next cell needs more room.
        """
        off = self._centres - points[:, None]
        across, reach = off[..., axis], self._halves[:, axis] + self._half_robot + self._berths
        beside = abs(off[..., 1 - axis]) < self._halves[:, 1 - axis] + CELL_SIZE / 3
        beside &= abs(across) - self._halves[:, axis] > _LANE_SIDE
        low = np.where(beside & (across < 0), across + reach, -CELL_SIZE).max(axis=1, initial=-1.0)
        high = np.where(beside & (across > 0), across - reach, CELL_SIZE).min(axis=1, initial=1.0)
        spare = np.minimum((high - low) / 2, clearance + 2 * _TOUCH)
        middles: Floats = points[:, axis] + np.minimum(np.maximum(low + spare, 0.0), high - spare)
        return middles

    def keep_out(self, clearance: float, least: float, ends: Iterable[Point]) -> "KeepOut":
        """A path wants `clearance` and needs `least`, but no more than it has at either end."""
        wanted = np.full(len(self._boxes), clearance)
        for end in ends:
            wanted = np.minimum(wanted, self._rooms(end))
        moving = self._berths > 0.0
        wanted = np.maximum(wanted, np.where(moving, -self._berths, -_DEEPEST))
        halves = self._halves + (self._half_robot + self._berths + wanted)[:, None] - _TOUCH
        return KeepOut(self._centres, halves, np.where(moving, 0.0, np.maximum(wanted - least, 0)))

    def _rooms(self, point: Point) -> Floats:
        rooms: Floats = self._gaps(point).max(axis=1) - self._berths - self._half_robot
        return rooms

    def _gaps(self, point: Point) -> Floats:
        apart: Floats = abs(self._centres - point) - self._halves
        return apart


class KeepOut:
    """Zones that the robot's centre avoids. It may cut into each by its `play`."""

    def __init__(self, centres: Floats, halves: Floats, play: Floats) -> None:
        self._centres, self._halves, self._play = centres.T, halves.T, play

    def cuts(self, start: Floats, ends: Floats) -> Floats:
        """For each end, how deep the straight line to it cuts; infinite if that is too deep."""
        # A segment and a box are apart if x, y or the segment's normal separates them.
        (x, y), (half_x, half_y) = self._centres, self._halves
        reach_x, reach_y = (ends - start).T[:, :, None] / 2
        off_x, off_y = start[0] + reach_x - x, start[1] + reach_y - y
        long_x, long_y = abs(reach_x), abs(reach_y)
        across = half_x * long_y + half_y * long_x - abs(off_x * reach_y - off_y * reach_x)
        depth = np.minimum(half_x + long_x - abs(off_x), half_y + long_y - abs(off_y))
        depth = np.minimum(depth, (across + _TOUCH**2) / (long_x + long_y + _TOUCH**3))
        return np.where((depth > self._play).any(axis=1), np.inf, depth.max(axis=1, initial=0.0))
