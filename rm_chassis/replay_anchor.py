"""Puts a replay's odometry on the recorded one, wherever the bag begins or jumps."""

import math
from collections import deque

from rm_common.geometry import Pose
from rm_common.messages import Odometry

_JUMP = 0.1  # s between two reports
_SETTLING = 1.0  # s after a jump, in which the change of speed is taken for a slide
_NEAR = 0.045  # s
_PATIENCE = 0.1  # s for the recorded odometry to catch up


class ReplayAnchor:
    """A jump skips encoder counts, so only the recording knows where the robot has got to."""

    def __init__(self) -> None:
        self.recorded: deque[Odometry] = deque(maxlen=50)
        self._jumped = self._last = -math.inf
        self._adrift = True

    def is_waiting(self, now: float) -> bool:
        """Whether the odometry is about to be put right, and so must not be told yet."""
        return bool(self.recorded) and now < self._jumped + _PATIENCE

    def pose(self, now: float, gyro_ready: bool) -> Pose | None:
        """Call for each report. None if the replay's own odometry holds, or nothing is known."""
        if now - self._last > _JUMP:
            self._jumped, self._adrift = now, True
        self._last = now
        self._adrift &= now < self._jumped + _SETTLING or not gyro_ready
        if not (self._adrift and self.recorded):
            return None
        nearest = min(self.recorded, key=lambda odometry: abs(odometry.stamp - now))
        if abs(lag := now - nearest.stamp) > _NEAR:
            return None
        twist = nearest.twist
        return nearest.pose.compose(Pose(twist.vx * lag, twist.vy * lag, twist.yaw_rate * lag))
