"""Where opposing robots are: whatever the laser scanners hit that does not belong on the field."""

import math
from collections import deque

import numpy as np

from rm_common.camera import Floats
from rm_common.dimensions import Dimensions
from rm_common.field import BRICK_LENGTH, CASTLE_WIDTH, CELL_SIZE, FIELD_SIZE, SIDE, cell_centre
from rm_common.geometry import Point, Pose
from rm_common.messages import Odometry, Scan
from rm_common.pose_history import PoseHistory
from rm_common.supply import ROWS_FROM_WALL
from rm_nav.field_state import FieldState

_SLACK = 0.05  # m by which a hit may miss the thing that it belongs to
_YAW_ERROR = 0.01  # rad, which adds to that with range
_SUPPLY_DEPTH = ROWS_FROM_WALL[0] + BRICK_LENGTH / 2
_COMPANY = 0.25  # m; a hit with fewer than two others so near is noise
_GRAIN = 0.12  # m; one hit is kept of all in such a square
_RECENT = 0.25  # s for which hits count, since a castle may hide part of a robot from one scan
_MEMORY = 3.0  # s for which a robot that is wholly hidden is taken to stay where it was
_STALE = 0.4  # s
_WITHIN_REACH = 0.8  # m from a cell's middle to the back of a robot that works there
_LINGERING = 1.5  # s, which is too short to take a brick in
_CELLS = np.array([cell_centre(cell) for cell in range(SIDE * SIDE)])


class ObstacleTracker:
    def __init__(self, robot: Dimensions) -> None:
        self.points: Floats = np.empty((0, 2))  # on the map, on the outlines of opposing robots
        # For each cell, when an opponent last lingered within reach of it.
        self.visited: Floats = np.full(len(_CELLS), -math.inf)
        self._near_since = -self.visited
        self._history = PoseHistory()
        self._hits: deque[tuple[float, Floats]] = deque()
        self._scanned = self._now = -math.inf
        self._front = robot.lift.gripper_x(0.0) + BRICK_LENGTH / 2 + _SLACK
        self._half_width = robot.base.width / 2

    @property
    def blind(self) -> bool:
        return abs(self._now - self._scanned) > _STALE

    @property
    def middle(self) -> Point | None:
        """Of all the hits: roughly where the opponent is, if there is only one."""
        return tuple(self.points.mean(axis=0).tolist()) if len(self.points) else None

    def distances(self, points: Floats) -> Floats:
        """From each of these points to the nearest opponent."""
        apart = np.linalg.norm(points[:, None] - self.points, axis=2)
        nearest: Floats = apart.min(axis=1, initial=math.inf)
        return nearest

    def distance(self, point: Point) -> float:
        return float(self.distances(np.array([point]))[0])

    def update(
        self, odometry: Odometry, odom_in_map: Pose, scan: Scan | None, state: FieldState
    ) -> None:
        """Call every step, with the latest scan."""
        self._now = odometry.stamp
        self._history.add(odometry)
        if scan is None or scan.stamp == self._scanned:
            return
        if (then := self._history.at(scan.stamp)) is None:
            return
        self._scanned, robot = scan.stamp, odom_in_map.compose(then)
        local = np.array(scan.points).reshape(-1, 2)
        own_arm = (abs(local[:, 0]) < self._front) & (abs(local[:, 1]) < self._half_width)
        local = local[~(own_arm & (local[:, 0] > 0.0))]
        cos, sin = math.cos(robot.yaw), math.sin(robot.yaw)
        slack = _SLACK + _YAW_ERROR * np.linalg.norm(local, axis=1)
        strange = _strange(local @ [[cos, sin], [-sin, cos]] + robot.point, slack, state)
        if len(strange):
            self._hits.append((scan.stamp, strange))
        while self._hits and scan.stamp - self._hits[0][0] > (_RECENT if len(strange) else _MEMORY):
            self._hits.popleft()
        hits = np.vstack([np.empty((0, 2)), *(points for _, points in reversed(self._hits))])
        self.points = hits[np.unique(hits // _GRAIN, axis=0, return_index=True)[1]]
        near = self.distances(_CELLS) < _WITHIN_REACH
        self._near_since = np.where(near, np.minimum(self._near_since, scan.stamp), math.inf)
        self.visited[scan.stamp - self._near_since > _LINGERING] = scan.stamp


def _strange(points: Floats, slack: Floats, state: FieldState) -> Floats:
    """The hits that are on no castle, not among the supplies and not beyond the walls."""
    tall = [cell_centre(cell) for cell, stack in state.piles.items() if stack[-1].layer]
    to_castle = abs(points[:, None] - np.reshape(tall, (-1, 2))).max(axis=2)
    on_castle = to_castle.min(axis=1, initial=math.inf) < CASTLE_WIDTH / 2 + slack
    near_wall, far_wall = np.sort(np.minimum(points, FIELD_SIZE - points), axis=1).T
    in_supply = (near_wall < _SUPPLY_DEPTH + slack) & (far_wall > CELL_SIZE - slack)
    left = points[~on_castle & ~in_supply & (near_wall > slack)]
    company = (np.linalg.norm(left[:, None] - left, axis=2) < _COMPANY).sum(axis=1)
    strange: Floats = left[company > 2]
    return strange
