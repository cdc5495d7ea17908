"""Finds how long after its exposure the camera's driver stamps an image.

Bricks and castles stand still, so two images must put each at the same place in `odom`. With a
wrong delay they do not, whenever the robot's speed has changed between the images. Every candidate
delay is scored by that mismatch. It needs no map, so it also works on a robot that is lost.
"""

import math
from collections import deque
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from rm_common.camera import Floats
from rm_common.messages import Observation, Odometry, StampDelay
from rm_common.pose_history import PoseHistory
from rm_vision.servoing.tracking import sighting_variance

FIRST_GUESS = StampDelay(delay=0.06, sigma=0.05)  # a USB camera that stamps on arrival
_RANGE = (-0.01, 0.16)  # s that we vouch for; the candidates go further, so that more is noticed
_MEASURED = 0.01  # s of sigma
_STEP = 0.002  # s
_CANDIDATES = np.arange(-0.02, 0.22, _STEP)
_BASELINE = 0.15  # s between compared images: the speed changes, yet the view is much the same
_LEAST_CHANGE = 0.05  # m/s or rad/s; less says nothing about the delay
_ODOMETRY_ERROR = 0.03  # share of the motion between the two images
_OUTLIER = 3.0  # standard deviations, beyond which two sightings are of different pieces
_MEMORY = 600  # comparisons, which is about a minute of a match
_MOST_WAITING = 30  # images, for a robot that has no odometry

_Points = NDArray[np.complex128]  # x + iy, so that turning is multiplying


@dataclass(frozen=True)
class _View:
    """One image's pieces. The arrays' first axis is the candidate delay."""

    observation: Observation
    robot: _Points
    yaw: Floats
    pieces: _Points  # in `odom`
    variances: Floats


class StampDelayEstimator:
    def __init__(self, guess: float = FIRST_GUESS.delay) -> None:
        self.estimate = StampDelay(guess, FIRST_GUESS.sigma)
        self._prior = ((_CANDIDATES - guess) / FIRST_GUESS.sigma) ** 2 / 2
        self._history = PoseHistory()
        self._waiting: deque[Observation] = deque(maxlen=_MOST_WAITING)
        self._views: deque[_View] = deque()
        self._costs = np.zeros_like(_CANDIDATES)  # negative log-likelihoods

    @property
    def measured(self) -> bool:
        """False until the robot has changed its speed with a brick or a castle in view."""
        return self.estimate.sigma < _MEASURED

    @property
    def problem(self) -> str:
        delay = self.estimate.delay
        if not self.measured or _RANGE[0] <= delay <= _RANGE[1]:
            return ""
        return (
            f"images seem to be stamped {delay:.2f} s after their exposure, where 0 to 0.15 s is "
            "allowed for; check the camera's driver and its computer's clock"
        )

    def add_odometry(self, odometry: Odometry) -> None:
        self._history.add(odometry)
        # An image is used once the odometry has passed every time that it may be from.
        while self._waiting and self._waiting[0].stamp - _CANDIDATES[0] <= odometry.stamp:
            self._learn(self._waiting.popleft())

    def at_exposure(self, observation: Observation) -> Observation:
        """Take what an image shows under the driver's stamp, and give it the time of exposure."""
        if observation.detections:
            self._waiting.append(observation)
        # ROS has no negative times, and a simulator's clock starts at zero.
        return replace(observation, stamp=max(observation.stamp - self.estimate.delay, 0.0))

    def _learn(self, observation: Observation) -> None:
        poses = self._history.at_each(observation.stamp - _CANDIDATES)
        if poses is None:
            return
        x, y, yaw = poses
        robot, found = x + 1j * y, observation.detections
        seen = np.array([complex(*each.pose.point) for each in found])
        pieces = robot[:, None] + np.exp(1j * yaw)[:, None] * seen
        variances = np.array([sighting_variance(each) for each in found])
        views = self._views
        views.append(_View(observation, robot, yaw, pieces, variances))
        while len(views) > 1 and observation.stamp - views[1].observation.stamp >= _BASELINE:
            views.popleft()
        if observation.stamp - views[0].observation.stamp > 3 * _BASELINE:
            return
        if (costs := _mismatch(views[0], views[-1])) is not None:
            self._costs += costs - self._costs / _MEMORY
            self.estimate = _posterior(self._costs + self._prior)


def _mismatch(earlier: _View, later: _View) -> Floats | None:
    """Each candidate's cost, or None if these two images cannot tell the candidates apart."""
    shift, turn = later.robot - earlier.robot, later.yaw - earlier.yaw
    change = (abs(shift - shift[0]) + abs(np.sin(turn - turn[0]))).max() / np.ptp(_CANDIDATES)
    if change < _LEAST_CHANGE:
        return None
    alike = [
        [(new.kind, new.colour) == (old.kind, old.colour) for old in earlier.observation.detections]
        for new in later.observation.detections
    ]
    motion = (abs(shift) + abs(np.sin(turn))).mean()
    variances = later.variances[:, None] + earlier.variances + (_ODOMETRY_ERROR * motion) ** 2
    squares = abs(later.pieces[:, :, None] - earlier.pieces[:, None]) ** 2 / variances
    nearest = np.minimum(np.where(alike, squares, np.inf).min(axis=2), _OUTLIER**2)
    # The mean and not the sum, since the pieces of one image share their errors.
    costs: Floats = nearest.mean(axis=1) / 2
    return costs


def _posterior(costs: Floats) -> StampDelay:
    weights = np.exp(costs.min() - costs)
    delay = float(np.average(_CANDIDATES, weights=weights))
    variance = float(np.average((_CANDIDATES - delay) ** 2, weights=weights))
    return StampDelay(delay, math.sqrt(variance + _STEP**2))
