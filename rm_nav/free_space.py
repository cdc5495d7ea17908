"""What the robot believes to stand on the floor, and where it can therefore go."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from rm_common.base import Base
from rm_common.boxes import gaps
from rm_common.camera import Floats
from rm_common.field import BRICK_LENGTH, BRICK_WIDTH, CASTLE_WIDTH, cell_centre
from rm_common.geometry import Point, Pose, rotate, squared_up
from rm_common.supply import Slot, supply_slots

NO_BOXES: Floats = np.empty((0, 5))
_TOUCH = 1e-6  # m; a path may graze the edge of the clearance
_NEARBY = 0.8  # m; things farther from a pose do not limit it
_ROBOT_BERTH = 0.14  # m more than the clearance beside another robot, for our gripper's overhang

_Box = tuple[float, float, float, float]  # centre x and y, half sizes along x and y


class FloorMap:
    """Everything stands square to the field, and so does the robot except while it turns."""

    def __init__(self, castles: Iterable[int], base: Base) -> None:
        self._base = base
        self._half_robot = max(base.length, base.width) / 2
        self._supply = {slot: _brick_box(slot.pose) for slot in supply_slots()}
        self._field = [(*cell_centre(cell), CASTLE_WIDTH / 2, CASTLE_WIDTH / 2) for cell in castles]
        self._marked: list[_Box] = []
        self._traffic = NO_BOXES
        self._rebuild()

    def add_brick(self, pose: Pose) -> None:
        self._field.append(_brick_box(pose))
        self._rebuild()

    def remove_brick(self, pose: Pose) -> None:
        self._field.remove(_brick_box(pose))
        self._rebuild()

    def set_marked(self, cells: Iterable[int]) -> None:
        """Bricks that others laid, in the middle of these cells and pointing either way."""
        self._marked = [(*cell_centre(cell), BRICK_LENGTH / 2, BRICK_LENGTH / 2) for cell in cells]
        self._rebuild()

    def set_traffic(self, boxes: Floats) -> None:
        """The floor that other robots need, as `rm_common.boxes` rows."""
        self._traffic = boxes
        self._rebuild()

    def remove(self, slot: Slot) -> None:
        if self._supply.pop(slot, None):
            self._rebuild()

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

    def _rebuild(self) -> None:
        fixed = np.array([*self._field, *self._marked, *self._supply.values()])
        x, y, yaw, half_length, half_width = self._traffic.T
        cos, sin = abs(np.cos(yaw)), abs(np.sin(yaw))
        moving = x, y, cos * half_length + sin * half_width, sin * half_length + cos * half_width
        boxes = np.vstack([fixed, np.column_stack(moving)])
        self._centres, self._halves = boxes[:, :2], boxes[:, 2:]
        self._berths = np.repeat((0.0, _ROBOT_BERTH), (len(fixed), len(x)))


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


def _brick_box(pose: Pose) -> _Box:
    half_x, half_y = rotate(BRICK_LENGTH / 2, BRICK_WIDTH / 2, squared_up(pose.yaw))
    return pose.x, pose.y, abs(half_x), abs(half_y)
