"""Finds a silent teammate with the scanners: something robot-sized that stays where it stopped."""

import math

import numpy as np

from rm_common.boxes import gaps_to
from rm_common.camera import Floats
from rm_common.dimensions import Dimensions
from rm_nav.free_space import NO_BOXES

_ASTRAY = 0.5  # m from where it promised to stop, since a dead robot does not brake on its path
_LEAST_HITS = 5
_STILL = 1.5  # s
_NOISE = 0.04  # m
_ARM = 0.3  # m that a lowered arm adds to what the scanners see
_BERTH = 0.06  # m


class Wreck:
    def __init__(self, robot: Dimensions) -> None:
        self.boxes = NO_BOXES  # one, once it is found
        self.has_moved = False  # then it is alive, and may be anywhere
        self.seen_at = self.stirred_at = -math.inf  # when something was seen there, and elsewhere
        self._side, self._largest = robot.base.width, 2 * robot.base.turning_radius + _ARM
        self._low, self._high, self._since = np.full(2, math.inf), np.full(2, -math.inf), math.inf

    def watch(self, now: float, hits: Floats, promised: Floats) -> None:
        """Call for each scan, with its hits on nothing known, and the boxes of the last claim."""
        near = gaps_to(promised, hits) < _ASTRAY
        if np.count_nonzero(~near | self.has_moved) >= _LEAST_HITS:
            self.stirred_at = now
        if self.has_moved or len(hits := hits[near]) < _LEAST_HITS:
            return
        self.seen_at = now
        self._low = np.minimum(self._low, hits.min(axis=0) + _NOISE)
        self._high = np.maximum(self._high, hits.max(axis=0) - _NOISE)
        self._since, size = min(self._since, now), self._high - self._low
        if size.max() > self._largest:
            self.boxes, self.has_moved = NO_BOXES, True
        elif now - self._since > _STILL:
            # What has not been seen of it may lie on either side.
            halves = np.maximum(size / 2, self._side - size / 2) + _BERTH
            self.boxes = np.array([[*(self._low + self._high) / 2, 0.0, *halves]])
