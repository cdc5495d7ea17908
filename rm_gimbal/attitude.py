"""Where the barrel points, from the IMU on the gimbal and the joints' encoders.

If the IMU is slow, the encoders carry its last reading up to the present, so that the loops do not
feel its delay.
"""

import cmath
import math
from collections import deque
from typing import NamedTuple

from rm_common.control import clamp
from rm_common.field import GRAVITY
from rm_common.geometry import Vector

_HISTORY = 64  # ticks
_LONGEST_GAP = 0.1  # s between readings, that is still bridged
_BRIEF = 0.007  # s, for which the last reading's rates say more than the coarse encoders
_WINDOW, _MOST_WINDOWS = 0.25, 40  # s over which the bias is measured, and how many are averaged
_MOST_BIAS, _MOST_CHANGE = 0.1, 0.02  # rad/s; more means that someone is turning the chassis
_LEVELLING = 0.2  # 1/s
_MOST_TILT_ERROR = 0.15  # rad that the accelerometer is believed for, while driving
_BASE_SMOOTHING = 0.1


class Joints(NamedTuple):
    stamp: float
    yaw: float  # it counts whole turns
    pitch: float
    yaw_speed: float
    pitch_speed: float


class Bearing(NamedTuple):
    yaw: float
    pitch: float
    yaw_rate: float
    pitch_rate: float


class AttitudeFilter:
    """While the chassis stands, the joints say how the gimbal turns, and so give the bias."""

    def __init__(self) -> None:
        self.stamp, self.roll = -math.inf, 0.0
        self.bias = [0.0, 0.0, 0.0]
        self.standing, self.acceleration = True, 0j  # of the chassis, in the frame `aim`
        self._bearing, self._base_rate = Bearing(0.0, 0.0, 0.0, 0.0), 0.0
        self._history: deque[Joints] = deque(maxlen=_HISTORY)
        self._then: Joints | None = None  # the joints at the latest reading
        self._rates: Vector = (0.0, 0.0, 0.0)
        self._levelled_for = self._window = 0.0
        self._windows, self._unexplained = 0, [0.0, 0.0, 0.0]

    def add_joints(self, joints: Joints) -> None:
        self._history.append(joints)

    def add_imu(self, stamp: float, rates: Vector, up: Vector) -> None:
        """In the gimbal's frame."""
        if not self._history or stamp <= self.stamp or not math.isfinite(sum(rates) + sum(up)):
            return
        then = next(
            (each for each in reversed(self._history) if each.stamp <= stamp + 1e-6),
            self._history[0],
        )
        before, dt = self._then, stamp - self.stamp
        yaw, pitch, _, _ = (
            self.bearing(stamp) if before is None or dt > _LONGEST_GAP else self._bearing
        )
        if before is None or dt > _LONGEST_GAP:
            dt, self._rates = 0.0, rates
        mean = [(old + new) / 2 for old, new in zip(self._rates, rates, strict=True)]
        if before is not None:
            self._learn_bias(mean, before, then, dt)
        yaw_rate, pitch_rate, roll_rate = self._euler_rates(mean, pitch)
        self.roll += roll_rate * dt
        pitch = self._level(pitch + pitch_rate * dt, up, dt)
        self._bearing = Bearing(yaw + yaw_rate * dt, pitch, *self._euler_rates(rates, pitch)[:2])
        self._base_rate += _BASE_SMOOTHING * (
            self._bearing.yaw_rate - then.yaw_speed - self._base_rate
        )
        self.stamp, self._then, self._rates = stamp, then, rates

    def doubt_level(self) -> None:
        """Call while the motors are off, since the robot may then be carried or turned over."""
        self._levelled_for = min(self._levelled_for, _WINDOW)

    def bearing(self, now: float) -> Bearing:
        joints, then, (yaw, pitch, yaw_rate, pitch_rate) = (
            self._history[-1],
            self._then,
            self._bearing,
        )
        if then is None:
            return Bearing(0.0, joints.pitch, joints.yaw_speed, joints.pitch_speed)
        age = clamp(now - self.stamp, _LONGEST_GAP)
        if age < _BRIEF:
            return Bearing(yaw + yaw_rate * age, pitch + pitch_rate * age, yaw_rate, pitch_rate)
        return Bearing(
            yaw + joints.yaw - then.yaw + self._base_rate * age,
            pitch + joints.pitch - then.pitch,
            yaw_rate + joints.yaw_speed - then.yaw_speed,
            pitch_rate + joints.pitch_speed - then.pitch_speed,
        )

    def _euler_rates(self, rates: Vector | list[float], pitch: float) -> Vector:
        about_x, about_y, about_z = (
            rate - bias for rate, bias in zip(rates, self.bias, strict=True)
        )
        cos, sin = math.cos(self.roll), math.sin(self.roll)
        yaw_rate = (about_y * sin + about_z * cos) / max(math.cos(pitch), 0.2)
        return yaw_rate, about_z * sin - about_y * cos, about_x - yaw_rate * math.sin(pitch)

    def _level(self, pitch: float, up: Vector, dt: float) -> float:
        """The first reading sets the level, and later ones count for less and less."""
        x, y, z = up
        if not (x or y or z):
            return pitch
        errors = math.atan2(x, math.hypot(y, z)) - pitch, math.atan2(y, z) - self.roll
        if self.standing or not self._levelled_for:
            self._levelled_for += dt or 1e-3
            share = max((dt or 1e-3) / self._levelled_for, _LEVELLING * dt)
        else:
            share, lean = (
                _LEVELLING * dt,
                self.acceleration / cmath.rect(GRAVITY, self._bearing.yaw),
            )
            errors = (
                clamp(errors[0] - lean.real, _MOST_TILT_ERROR),
                clamp(errors[1] - lean.imag, _MOST_TILT_ERROR),
            )
        self.roll += share * errors[1]
        return pitch + share * errors[0]

    def _learn_bias(self, rates: list[float], before: Joints, after: Joints, dt: float) -> None:
        turn = after.yaw - before.yaw
        moved = (
            turn * math.sin(after.pitch),
            before.pitch - after.pitch,
            turn * math.cos(after.pitch),
        )
        self._window += dt
        for axis in range(3):
            self._unexplained[axis] += rates[axis] * dt - moved[axis]
        if self.standing and dt and self._window < _WINDOW:
            return
        if self.standing and dt:
            changes = [
                a / self._window - b for a, b in zip(self._unexplained, self.bias, strict=True)
            ]
            if max(map(abs, changes)) < (_MOST_CHANGE if self._windows > 2 else _MOST_BIAS):
                self._windows = min(self._windows + 1, _MOST_WINDOWS)
                self.bias = [b + c / self._windows for b, c in zip(self.bias, changes, strict=True)]
        self._window, self._unexplained = 0.0, [0.0, 0.0, 0.0]
