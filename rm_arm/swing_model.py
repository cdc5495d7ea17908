"""Learns how heavy the lift is. One that is heavier than its settings say would hit its stops."""

import math
from collections import deque

import numpy as np

from rm_arm.axis import Axis
from rm_common.control import clamp

_FIRST_SHARE, _LEAST_SHARE = 0.65, 0.3
_MOST_RISE = 1.25  # of the share, from one swing to the next
_RESERVE = 0.92  # of the current limit
_SWING = 1.0  # rad; a shorter move says little
_SWINGS = 4  # up and down, loaded and empty
_MOST_LAG = 0.3  # rad; with more, the lift has met something
_TRUST = 0.6  # share of a swing's correction that is taken
_MOST_INERTIA, _MOST_WEIGHT = 0.2, 1.5  # A s²/rad and A, beyond the settings'
_SMOOTHING = 20  # ticks


class SwingModel:
    """After each swing it fits the feedback's current to the acceleration and to gravity."""

    def __init__(self, axis: Axis) -> None:
        self._axis, axis.share = axis, _FIRST_SHARE
        self._inertia = self._weight = 0.0
        self._affordable: deque[float] = deque(maxlen=_SWINGS)
        self._ticks: list[tuple[float, ...]] = []

    def current(self) -> float:
        """What the lift has been found to need, beyond what its settings provide."""
        axis = self._axis
        return self._inertia * axis.setpoint_acceleration + self._weight * math.cos(axis.position)

    def watch(self) -> None:
        """Call every tick. Nothing changes during a move, whose braking is already planned."""
        axis = self._axis
        if axis.setpoint_speed:
            causes = axis.setpoint_acceleration, math.cos(axis.position)
            self._ticks.append((*causes, axis.feedback, axis.demand, axis.position, axis.lag))
        elif self._ticks:
            ticks, self._ticks = np.array(self._ticks), []
            feedback, demand, angles, lags = ticks[:, 2:].T
            if np.ptp(angles) > _SWING and lags.max() < _MOST_LAG:
                self._fit(ticks[:, :2], feedback)
            if np.ptp(angles) > _SWING:
                self._keep_to_limit(demand)

    def _fit(self, causes: np.ndarray, feedback: np.ndarray) -> None:
        inertia, weight = _TRUST * np.linalg.lstsq(causes, feedback, rcond=None)[0]
        self._inertia = clamp(self._inertia + float(inertia), _MOST_INERTIA)
        self._weight = clamp(self._weight + float(weight), _MOST_WEIGHT)

    def _keep_to_limit(self, demand: np.ndarray) -> None:
        axis = self._axis
        peak = float(abs(np.convolve(demand, np.ones(_SMOOTHING) / _SMOOTHING)).max())
        self._affordable.append(axis.share * _RESERVE * axis.settings.current_limit / (peak + 1e-9))
        axis.share = max(min(1.0, _MOST_RISE * axis.share, *self._affordable), _LEAST_SHARE)
