"""A gyro's bias, learned while the wheels stand."""

import math
import statistics

_LARGEST = math.radians(25)  # rad/s; the cheapest gyros promise 20 °/s
_WINDOW = 0.15  # s of rest for one measurement
_STEADY = 0.015  # rad/s of scatter in a window; more means that the robot is being handled
_MEMORY = 20.0  # s of rest that the bias is averaged over
_RELEARNING_TIME = 2.0  # s; no hand turns a robot evenly for so long
DRIFT = 0.02  # rad/s; a reading further from the bias than this is a turn


class GyroBias:
    """`rate` is None until the robot has first stood still."""

    def __init__(self) -> None:
        self.rate: float | None = None
        self.problem = ""
        self._weight = self._doubted_for = 0.0
        self._rival = 0.0  # a different bias, that has been measured for `_doubted_for`
        self._readings: list[float] = []
        self._seconds = self._wheels_turned = 0.0

    def interrupt(self) -> None:
        """Call while the wheels move."""
        self._doubted_for = 0.0
        self._begin_window()

    def add(self, reading: float, interval: float, wheels_turned: float) -> None:
        """`wheels_turned` is the robot's trembling, by its encoders, since the reading before."""
        self._readings.append(reading)
        self._seconds += interval
        self._wheels_turned += wheels_turned
        if self._seconds < _WINDOW:
            return
        mean = statistics.fmean(self._readings)
        scatter = math.sqrt(statistics.fmean((each - mean) ** 2 for each in self._readings))
        if scatter < _STEADY:
            self._learn(mean - self._wheels_turned / self._seconds)
        else:
            self._doubted_for = 0.0
        self._begin_window()

    def _learn(self, measured: float) -> None:
        if self.rate is not None and abs(measured - self.rate) < DRIFT:
            self._weight, self._doubted_for = min(self._weight + self._seconds, _MEMORY), 0.0
            self.rate += (measured - self.rate) * self._seconds / self._weight
            return
        if abs(measured - self._rival) > DRIFT / 2:
            self._rival, self._doubted_for = measured, 0.0
        self._doubted_for += self._seconds
        if self.rate is not None and self._doubted_for < _RELEARNING_TIME:
            return
        self._weight, self._doubted_for = self._seconds, 0.0
        self.rate, self.problem = measured, ""
        if abs(measured) > _LARGEST:
            self.rate = None
            self.problem = f"reads {measured:.2f} rad/s at rest; check that its driver gives rad/s"

    def _begin_window(self) -> None:
        self._readings.clear()
        self._seconds = self._wheels_turned = 0.0
