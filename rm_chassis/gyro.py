"""The yaw gyro's samples, turned into an angle for each tick."""

import math
from collections import deque

from rm_chassis.gyro_bias import DRIFT, GyroBias
from rm_chassis.gyro_check import GyroCheck
from rm_common.control import clamp
from rm_common.geometry import Twist
from rm_common.messages import ImuSample

_TIMEOUT = 0.1  # s without a sample, after which the encoders give the heading
_LONGEST_STALL = 1.0  # s after which samples that come late no longer correct the encoders
_MENDING_RATE = 3.0  # rad/s at which a dropped gyro's error is taken back; `odom` must not jump


class Gyro:
    """It counts once its bias is known, and for as long as it agrees with the wheels."""

    def __init__(self) -> None:
        self.latest: ImuSample | None = None  # unless it is stale
        self.bias = GyroBias()
        self._check = GyroCheck()
        self._queue: deque[ImuSample] = deque(maxlen=1000)
        self._last: ImuSample | None = None
        self._unreported: float | None = None  # the samples' turn less ours, while none is lost
        self._wheels_turned = 0.0  # since the last sample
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
        self._integrate(now, standing)
        measured = self._catch_up(now, wheels_moved.yaw_rate)
        if measured is not None:
            self._misled += self._check.compare(measured, wheels_moved, dt)
        mended = clamp(self._misled, _MENDING_RATE * dt)
        self._misled -= mended
        rate = self.rate
        if measured is None or rate is None or (standing and abs(rate) < DRIFT):
            return wheels_moved.yaw_rate + mended
        return measured + mended

    def _integrate(self, now: float, standing: bool) -> None:
        """By the samples' own stamps, so that a late sample leaves no lasting error."""
        while self._queue and self._queue[0].stamp <= now:
            previous, sample = self._last, self._queue.popleft()
            interval = sample.stamp - previous.stamp if previous else math.inf
            if previous is None or not 0.0 <= interval <= 2 * _TIMEOUT:
                self._unreported = None
            elif interval:
                if self._unreported is not None:
                    mean = (previous.yaw_rate + sample.yaw_rate) / 2
                    self._unreported += (mean - (self.bias.rate or 0.0)) * interval
                if standing and now - sample.stamp <= _TIMEOUT:
                    self.bias.add(sample.yaw_rate, interval, self._wheels_turned)
                else:
                    self.bias.interrupt()
            self._last, self._wheels_turned = sample, 0.0

    def _catch_up(self, now: float, wheels_turned: float) -> float | None:
        """The turn that brings our heading to the gyro's. None while the wheels must stand in."""
        age = now - self._last.stamp if self._last else math.inf
        self.latest = self._last if age <= _TIMEOUT else None
        if self.bias.rate is None or age > _LONGEST_STALL:
            self._unreported = None
        if self.latest is None or self.bias.rate is None:
            if self._unreported is not None:  # or a burst of late samples would count it again
                self._unreported -= wheels_turned
            return None
        guess = (self.latest.yaw_rate - self.bias.rate) * age
        unreported, self._unreported = self._unreported, -guess
        return None if unreported is None else unreported + guess
