"""Where the robot was when a late measurement was taken."""

from bisect import bisect_left
from collections import deque

import numpy as np

from rm_common.camera import Floats
from rm_common.geometry import Pose, wrap
from rm_common.messages import Odometry

_SPAN = 1.0  # s, far more than any camera's delay
_GRACE = 0.1  # s by which a measurement may be newer than the newest odometry


class PoseHistory:
    def __init__(self) -> None:
        self._samples: deque[Odometry] = deque()

    @property
    def latest(self) -> Odometry | None:
        return self._samples[-1] if self._samples else None

    def add(self, odometry: Odometry) -> None:
        self._samples.append(odometry)
        while odometry.stamp - self._samples[0].stamp > _SPAN:
            self._samples.popleft()

    def at(self, stamp: float) -> Pose | None:
        """The interpolated pose, or None for a time that the history does not cover."""
        samples = self._samples
        if not samples or not samples[0].stamp <= stamp <= samples[-1].stamp + _GRACE:
            return None
        index = bisect_left(samples, stamp, key=lambda sample: sample.stamp)
        if index in (0, len(samples)):
            nearest = samples[min(index, len(samples) - 1)]
            twist, ahead = nearest.twist, stamp - nearest.stamp
            return nearest.pose.compose(
                Pose(twist.vx * ahead, twist.vy * ahead, twist.yaw_rate * ahead)
            )
        before, after = samples[index - 1], samples[index]
        share = (stamp - before.stamp) / (after.stamp - before.stamp)
        return Pose(
            before.pose.x + share * (after.pose.x - before.pose.x),
            before.pose.y + share * (after.pose.y - before.pose.y),
            before.pose.yaw + share * wrap(after.pose.yaw - before.pose.yaw),
        )

    def at_each(self, stamps: Floats) -> tuple[Floats, Floats, Floats] | None:
        """The x, y and unwrapped yaw at many times, or None unless the history covers them all."""
        samples = self._samples
        if not samples or stamps.min() < samples[0].stamp or stamps.max() > samples[-1].stamp:
            return None
        times, x, y, yaw = np.array([(s.stamp, s.pose.x, s.pose.y, s.pose.yaw) for s in samples]).T
        x, y, yaw = (np.interp(stamps, times, values) for values in (x, y, np.unwrap(yaw)))
        return x, y, yaw
