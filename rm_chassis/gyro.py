"""The yaw gyro's samples, turned into an angle for each tick."""

import math
from collections import deque

from rm_chassis.gyro_bias import DRIFT, GyroBias
from rm_chassis.gyro_check import GyroCheck
from rm_common.control import clamp
from rm_common.geometry import Twist
from rm_common.messages import ImuSample

_TIMEOUT = 0.1  # s without a sample, after which the encoders give the heading
_MENDING_RATE = 3.0  # rad/s at which a dropped gyro's error is taken back; `odom` must not jump


class Gyro:
    """It counts once its bias is known, and for as long as it agrees with the wheels."""

    def __init__(self) -> None:
        self.latest: ImuSample | None = None
        self.bias = GyroBias()
        self._check = GyroCheck()
        self._queue: deque[ImuSample] = deque(maxlen=1000)
        self._guessed = 0.0  # the turn reported since the latest sample
        self._wheels_turned = 0.0  # and the wheels' turn
        self._misled = 0.0

    @property
    def rate(self) -> float | None:
        """None while the gyro does not count."""
        if self.latest is None or self.bias.rate is None or self._check.problem:
            return None
        return self.latest.yaw_rate - self.bias.rate

    @property
    def problem(self) -> str:
        cause = self.bias.problem or self._check.problem
        return cause and f"the heading comes from the wheels, because the gyro {cause}"

    def add(self, sample: ImuSample) -> None:
        if math.isfinite(sample.stamp + sample.yaw_rate + sample.tilt + abs(sample.push or 0)):
            if self._queue and sample.stamp < self._queue[-1].stamp:
                self._queue.clear()  # time went back, and these would block the queue
            self._queue.append(sample)

    def turned(self, now: float, dt: float, wheels_moved: Twist, standing: bool) -> float:
        """The robot's turn in this tick: the gyro's, or the wheels' where they know better."""
        self._wheels_turned += wheels_moved.yaw_rate
        measured = self._integrate(now, standing)
        if measured is not None:
            self._misled += self._check.compare(measured, wheels_moved, dt)
        mended = clamp(self._misled, _MENDING_RATE * dt)
        self._misled -= mended
        rate = self.rate
        if measured is None or rate is None or (standing and abs(rate) < DRIFT):
            return wheels_moved.yaw_rate + mended
        return measured + mended

    def _integrate(self, now: float, standing: bool) -> float | None:
        """By the samples' own stamps, so that a late sample leaves no lasting error."""
        bias = self.bias.rate
        turned = -self._guessed
        while self._queue and self._queue[0].stamp <= now:
            previous, self.latest = self.latest, self._queue.popleft()
            interval = self.latest.stamp - previous.stamp if previous else 0.0
            if previous and 0.0 < interval <= 2 * _TIMEOUT:
                mean = (previous.yaw_rate + self.latest.yaw_rate) / 2
                turned += (mean - (bias or 0.0)) * interval
                if standing:
                    self.bias.add(self.latest.yaw_rate, interval, self._wheels_turned)
                else:
                    self.bias.interrupt()
            self._wheels_turned = 0.0
        if self.latest is not None and now - self.latest.stamp > _TIMEOUT:
            self.latest = None
        if self.latest is None or bias is None:
            self._guessed = 0.0
            return None
        self._guessed = (self.latest.yaw_rate - bias) * (now - self.latest.stamp)
        return turned + self._guessed
