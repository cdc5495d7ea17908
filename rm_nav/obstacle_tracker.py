"""Where people and other robots are: whatever the scanners hit that does not belong there."""

import cmath
import math
from collections import deque
from collections.abc import Callable

import numpy as np

from rm_common.boxes import gaps_to
from rm_common.camera import Floats
from rm_common.dimensions import Dimensions
from rm_common.field import BRICK_LENGTH, FIELD_SIZE
from rm_common.geometry import Point, Pose
from rm_common.messages import Odometry, Scan
from rm_common.pose_history import PoseHistory

_SLACK = 0.05  # m by which a hit may miss the thing that it belongs to
_YAW_ERROR = 0.01  # rad, which adds to that with range
_COMPANY = 0.25  # m; a hit with fewer than two others so near is noise
_GRAIN = 0.12  # m; one hit is kept of all in such a square
_FINE_GRAIN = 0.08  # m
_STOPPING_RANGE = 2.5  # m
_APPROACH = 0.03  # m; coming nearer by less than this is noise
_SHADE = 0.02  # m beside a hit, within which it hides what lies behind
_RECENT = 0.25  # s for which hits count, since a castle may hide part of a robot from one scan
_MEMORY = 3.0  # s for which a robot that is wholly hidden is taken to stay where it was
_STALE = 0.4  # s


class ObstacleTracker:
    def __init__(self, robot: Dimensions) -> None:
        self.points: Floats = np.empty((0, 2))  # on the map, on their outlines
        self._history = PoseHistory()
        self._hits: deque[tuple[float, Floats]] = deque()
        self._viewpoint, self._hit = Pose(), np.empty(0, complex)  # of the latest scan
        self.familiar: Floats = np.empty((0, 5))  # boxes round strangers that are reckoned with
        self.strange: Floats = self.points  # the latest scan's alone
        self._scanned = self._now = -math.inf
        self._front = robot.lift.gripper_x(0.0) + BRICK_LENGTH / 2 + _SLACK
        self._half_width = robot.base.width / 2

    @property
    def blind(self) -> bool:
        return not abs(self._now - self._scanned) <= _STALE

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

    @property
    def latest(self) -> list[Point]:
        """The latest scan's hits within stopping distance, thinned out, in the caller's frame."""
        near = self._hit[abs(self._hit) < _STOPPING_RANGE]
        grains = np.floor(near.real / _FINE_GRAIN) + 1j * np.floor(near.imag / _FINE_GRAIN)
        _, grain, counts = np.unique(grains, return_inverse=True, return_counts=True)
        means = (np.bincount(grain, near.real) + 1j * np.bincount(grain, near.imag)) / counts
        return [self._viewpoint.apply((hit.real, hit.imag)) for hit in means.tolist()]

    def closes_in(self, path: Floats, distance: float) -> bool:
        """Whether a path comes within this of a stranger. Those too near already may still part."""
        distances = self.distances(path)
        return bool(distances.min() < min(distance, distances[0] - _APPROACH))

    def hidden(self, points: Floats) -> bool:
        """Whether the latest scan met something before one of these points."""
        robot, hit = self._viewpoint, self._hit
        sight = (points - robot.point) @ (1, 1j) * cmath.exp(-1j * robot.yaw)
        turned = hit * np.exp(-1j * np.angle(sight))[:, None]  # so that each line of sight is x
        before = (turned.real > 0.0) & (turned.real < abs(sight)[:, None])
        return bool((before & (abs(turned.imag) < _SHADE)).any())

    def update(
        self,
        odometry: Odometry,
        odom_in_map: Pose,
        scan: Scan | None,
        known: Callable[[], Floats] | None,
    ) -> None:
        """Call every step, with the latest scan. `known` gives the boxes that it should hit.

        Without them, only `latest` is kept.
        """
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
        self._viewpoint, self._hit = robot, local @ (1, 1j)
        if known is None:
            return
        cos, sin = math.cos(robot.yaw), math.sin(robot.yaw)
        slack = _SLACK + _YAW_ERROR * np.linalg.norm(local, axis=1)
        self.strange = strange = _strange(
            local @ [[cos, sin], [-sin, cos]] + robot.point, slack, known()
        )
        strange = strange[gaps_to(self.familiar, strange) > _SLACK]
        if len(strange):
            self._hits.append((scan.stamp, strange))
        while self._hits and scan.stamp - self._hits[0][0] > (_RECENT if len(strange) else _MEMORY):
            self._hits.popleft()
        hits = np.vstack([np.empty((0, 2)), *(points for _, points in reversed(self._hits))])
        self.points = hits[np.unique(hits // _GRAIN, axis=0, return_index=True)[1]]


def _strange(points: Floats, slack: Floats, known: Floats) -> Floats:
    """The hits that are on nothing known, and not beyond the walls."""
    to_known = gaps_to(known, points)
    to_wall = np.minimum(points, FIELD_SIZE - points).min(axis=1)
    left = points[np.minimum(to_known, to_wall) > slack]
    company = (np.linalg.norm(left[:, None] - left, axis=2) < _COMPANY).sum(axis=1)
    strange: Floats = left[company > 2]
    return strange
