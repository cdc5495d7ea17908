"""Corrects odometry with grid lines, castles and supply bricks, in an extended Kalman filter."""

import math
from collections.abc import Mapping

import numpy as np

from rm_common.camera import Floats
from rm_common.field import CELL_SIZE, LINE_WIDTH, SIDE, Colour, cell_centre
from rm_common.geometry import Point, Pose, rotate
from rm_common.messages import Detection, Kind, Localisation, Observation, Odometry
from rm_common.pose_history import PoseHistory
from rm_common.supply import BRICK_SPACING, supply_slots
from rm_nav.settings import LocaliserSettings

_GATE = 3.0  # standard deviations
_MIN_LINE_POINTS = 10
# Images from one spot share their errors, so they would make the filter too sure of itself.
_MAX_IMAGES_PER_SPOT = 5
_SPOT = 0.02  # m or rad
_MOST_SMEAR = 0.025  # m that a sighting may shift within the doubt about its image's time

# Rows of measurements along x or y: residual, its derivatives by x, y and yaw, and its sigma.
_Rows = Floats


class Localiser:
    """The filter's state is the pose at the latest image; odometry carries it on from there."""

    def __init__(
        self, castles: Mapping[int, Colour], start: Pose, settings: LocaliserSettings
    ) -> None:
        self.settings = settings
        self.stamp_sigma = 0.0  # s; how well the time of an exposure is known
        self._history = PoseHistory()
        self._landmarks = {
            (Kind.BRICK, colour): [s.pose.point for s in supply_slots() if s.colour is colour]
            for colour in Colour
        }
        self.set_castles(castles)
        self.set_pose(start)

    def set_castles(self, castles: Mapping[int, Colour]) -> None:
        for colour in Colour:
            cells = [cell for cell, own in castles.items() if own is colour]
            self._landmarks[Kind.CASTLE, colour] = [cell_centre(cell) for cell in cells]

    def set_pose(self, pose: Pose) -> None:
        """Start again from where a person says the robot stands now."""
        latest, settings = self._history.latest, self.settings
        self._pose = pose
        self._odom_pose = latest.pose if latest else None
        self._covariance = np.diag([settings.start_sigma] * 2 + [settings.start_yaw_sigma]) ** 2
        self._blind_distance = math.inf
        self._spot, self._images_at_spot = pose, 0

    def add_odometry(self, odometry: Odometry) -> None:
        if self._odom_pose is None:
            self._odom_pose = odometry.pose
        if (previous := self._history.latest) is not None:
            self._blind_distance += math.dist(previous.pose.point, odometry.pose.point)
        self._history.add(odometry)

    def add_observation(self, observation: Observation) -> None:
        odom_pose = self._history.at(observation.stamp)
        if odom_pose is None or self._odom_pose is None:
            return
        self._predict(odom_pose.relative_to(self._odom_pose))
        self._odom_pose = odom_pose
        moved = self._pose.relative_to(self._spot)
        if max(math.hypot(moved.x, moved.y), abs(moved.yaw)) > _SPOT:
            self._spot, self._images_at_spot = self._pose, 0
        if self._images_at_spot >= _MAX_IMAGES_PER_SPOT:
            return
        rows = np.concatenate(
            [self._match_lines(observation.line_points), *map(self._match, observation.detections)]
        )
        # While the image's time is in doubt, a line along the way still counts, but not one across.
        sooner = self._history.at(observation.stamp - self.stamp_sigma) or odom_pose
        smear = sooner.relative_to(odom_pose)
        shift = *rotate(smear.x, smear.y, self._pose.yaw), smear.yaw
        rows = rows[abs(rows[:, 1:4] @ shift) <= _MOST_SMEAR]
        if len(rows):
            self._correct(rows)
            self._images_at_spot += 1
            self._blind_distance = 0.0

    def localisation(self, now: float) -> Localisation:
        odom_in_map = self._pose.compose((self._odom_pose or Pose()).inverse())
        sigma = math.sqrt(max(self._covariance[0, 0], self._covariance[1, 1]))
        yaw_sigma = math.sqrt(self._covariance[2, 2])
        return Localisation(now, odom_in_map, sigma, yaw_sigma, self._blind_distance)

    def _predict(self, motion: Pose) -> None:
        before, self._pose = self._pose, self._pose.compose(motion)
        jacobian = np.eye(3)
        jacobian[:2, 2] = before.y - self._pose.y, self._pose.x - before.x
        travel = math.hypot(motion.x, motion.y) + abs(motion.yaw)
        drift = np.array([self.settings.drift] * 2 + [self.settings.yaw_drift])
        self._covariance = jacobian @ self._covariance @ jacobian.T + np.diag(travel * drift**2)

    def _correct(self, rows: _Rows) -> None:
        # In information form, which inverts a 3 x 3 matrix however many rows there are.
        residuals, jacobian = rows[:, 0] / rows[:, 4], rows[:, 1:4] / rows[:, 4:]
        self._covariance = np.linalg.inv(np.linalg.inv(self._covariance) + jacobian.T @ jacobian)
        dx, dy, dyaw = (self._covariance @ jacobian.T @ residuals).tolist()
        self._pose = Pose(self._pose.x + dx, self._pose.y + dy, self._pose.yaw + dyaw)

    def _match_lines(self, points: tuple[Point, ...]) -> _Rows:
        """Each point measures one coordinate. Those at a crossing, or on no line, are dropped."""
        if len(points) < _MIN_LINE_POINTS:
            return np.empty((0, 5))
        cos, sin = math.cos(self._pose.yaw), math.sin(self._pose.yaw)
        seen = np.array(points) @ [[cos, sin], [-sin, cos]] + self._pose.point
        lines = np.clip(np.rint(seen / CELL_SIZE), 1, SIDE + 1) * CELL_SIZE
        rows = self._rows(seen, lines, self.settings.line_sigma)
        fits = abs(rows[:, :, 0]) < _GATE * self._spread(rows) + LINE_WIDTH
        matched: _Rows = rows[fits & ~fits[:, ::-1]]
        return matched if len(matched) >= _MIN_LINE_POINTS else matched[:0]

    def _match(self, detection: Detection) -> _Rows:
        seen = self._pose.apply(detection.pose.point)
        known = self._landmarks[detection.kind, detection.colour]
        nearest = min(known, key=lambda point: math.dist(point, seen), default=None)
        if detection.kind is Kind.CASTLE:
            sigma = self.settings.castle_sigma * max(1.0, math.hypot(*detection.pose.point)) ** 2
            gate = CELL_SIZE / 4
        else:
            sigma, gate = self.settings.supply_sigma, BRICK_SPACING / 3
        if nearest is None or math.dist(nearest, seen) > gate:
            return np.empty((0, 5))  # a laid brick, or something that has been moved
        rows: _Rows = self._rows(np.array([seen]), np.array([nearest]), sigma)[0]
        return rows

    def _rows(self, seen: Floats, known: Floats, sigma: float) -> Floats:
        """For each point, its row along x and its row along y."""
        rows = np.zeros((len(seen), 2, 5))
        rows[:, :, 0] = known - seen
        rows[:, 0, 1] = rows[:, 1, 2] = 1.0
        rows[:, 0, 3] = self._pose.y - seen[:, 1]
        rows[:, 1, 3] = seen[:, 0] - self._pose.x
        rows[:, :, 4] = sigma
        return rows

    def _spread(self, rows: Floats) -> Floats:
        """How far the pose's own uncertainty could move each residual."""
        jacobian = rows[..., 1:4]
        spread: Floats = np.sqrt((jacobian @ self._covariance * jacobian).sum(axis=-1))
        return spread
