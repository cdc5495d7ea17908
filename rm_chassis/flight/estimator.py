"""A drone's place, velocity and attitude, from its IMU and from late, noisy fixes.

In flight an accelerometer does not show which way is down. A wrong tilt shows instead as a drift
from the fixes, and that corrects it.
"""

import math
from collections import deque

from rm_common.combat import Fix
from rm_common.field import GRAVITY
from rm_common.geometry import Quaternion, Vector, rotate_by, wrap
from rm_common.messages import ImuReading

_BANDWIDTH, _HEADING_BANDWIDTH = 1.6, 0.5  # rad/s
_LONGEST_GAP = 0.1  # s
_HISTORY = 64  # readings


class Estimator:
    def __init__(self) -> None:
        self.stamp = self.fixed = -math.inf
        self.place, self.velocity = [0.0, 0.0, 0.0], [0.0, 0.0, 0.0]
        self.attitude: Quaternion = (0.0, 0.0, 0.0, 1.0)
        self.rates: Vector = (0.0, 0.0, 0.0)
        self.push: Vector = (0.0, 0.0, GRAVITY)  # all forces but gravity, for each kg, in `odom`
        self._lift_bias = 0.0
        self._errors = [0.0, 0.0, 0.0, 0.0]  # of the place and the heading, by the latest fix
        self._history: deque[tuple[float, ...]] = deque(maxlen=_HISTORY)

    @property
    def yaw(self) -> float:
        x, y, _ = rotate_by(self.attitude, (1.0, 0.0, 0.0))
        return math.atan2(y, x)

    def to_body(self, vector: Vector) -> Vector:
        x, y, z, w = self.attitude
        return rotate_by((-x, -y, -z, w), vector)

    def add_fix(self, fix: Fix) -> None:
        if self._history and len(fix.place) == 3 and math.isfinite(sum(fix.place) + fix.yaw):
            _, *place, yaw = min(self._history, key=lambda entry: abs(entry[0] - fix.stamp))
            self._errors = [a - b for a, b in zip(fix.place, place, strict=True)]
            self._errors.append(wrap(fix.yaw - yaw))
            self.fixed = fix.stamp

    def add_imu(self, reading: ImuReading) -> None:
        sound = math.isfinite(sum(reading.angular_velocity) + sum(reading.acceleration))
        if not sound or reading.stamp <= self.stamp:
            return
        dt, self.stamp = min(reading.stamp - self.stamp, _LONGEST_GAP), reading.stamp
        heeded = self.stamp - self.fixed < 2 * _LONGEST_GAP
        *errors, turn = (error * heeded for error in self._errors)
        tilting, self.rates = _BANDWIDTH**3 / GRAVITY, reading.angular_velocity
        righting = self.to_body(
            (-tilting * errors[1], tilting * errors[0], _HEADING_BANDWIDTH * turn)
        )
        self._turn(*((a + b) * dt for a, b in zip(self.rates, righting, strict=True)))
        self._lift_bias += _BANDWIDTH**3 * errors[2] * dt
        x, y, z = rotate_by(self.attitude, reading.acceleration)
        self.push = x, y, z + self._lift_bias
        for axis, acceleration in enumerate((x, y, self.push[2] - GRAVITY)):
            self.velocity[axis] += (acceleration + 3 * _BANDWIDTH**2 * errors[axis]) * dt
            self.place[axis] += (self.velocity[axis] + 3 * _BANDWIDTH * errors[axis]) * dt
        self._history.append((self.stamp, *self.place, self.yaw))

    def _turn(self, a: float, b: float, c: float) -> None:
        """By small angles about the body's axes."""
        x, y, z, w = self.attitude
        x, y, z, w = (
            x + (w * a + y * c - z * b) / 2,
            y + (w * b + z * a - x * c) / 2,
            z + (w * c + x * b - y * a) / 2,
            w - (x * a + y * b + z * c) / 2,
        )
        length = math.hypot(x, y, z, w)
        self.attitude = x / length, y / length, z / length, w / length
