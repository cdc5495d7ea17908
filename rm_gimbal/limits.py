"""The barrel's heat and the muzzle speed, kept within the rules."""

import math

from rm_common.combat import RefereeState, Shot
from rm_gimbal.settings import LauncherSettings

HEAT_PER_SHOT = 10.0
_REFEREE_PERIOD = 0.1  # s between its coolings
_SPEED_MARGIN = 0.05  # of the limit, which is some eight times the balls' spread
_UNTRIED = 0.92  # of the muzzle speed, until a ball has been measured
_MOST_SAMPLES = 8
_PLAUSIBLE = 0.35  # share by which a measured speed may differ from the expected one


class Limits:
    """It counts its own shots, because the referee's reading is late, and heeds the higher."""

    def __init__(self, settings: LauncherSettings) -> None:
        self.settings, self.heat, self.wheel_ratio = settings, 0.0, settings.wheel_ratio
        self._referee: RefereeState | None = None  # its limits hold after it has gone silent
        self._samples = 0

    @property
    def heat_limit(self) -> float:
        return self._referee.heat_limit if self._referee else self.settings.heat_limit

    @property
    def muzzle_speed(self) -> float:
        limit = self._referee.speed_limit if self._referee else self.settings.speed_limit
        speed = min(self.settings.muzzle_speed, (1 - _SPEED_MARGIN) * limit)
        return speed * (_UNTRIED if self._referee and not self._samples else 1.0)

    @property
    def refusal(self) -> str:
        if self._referee is not None and self._referee.rounds == 0:
            return "the referee allows no more rounds"
        hot = self.heat + HEAT_PER_SHOT + self._cooling * _REFEREE_PERIOD > self.heat_limit
        return "the barrel is too hot" * hot

    def hear(self, state: RefereeState) -> None:
        if state.heat_limit and state.speed_limit:
            self._referee = state
            # It cools in steps, so its reading may be one step above a true count.
            self.heat = max(self.heat, state.heat - state.cooling * (_REFEREE_PERIOD + 0.03))

    def measure(self, shot: Shot, wheel_speed: float) -> None:
        ratio = wheel_speed / shot.speed if shot.speed > 0.0 else math.inf
        if abs(ratio / self.wheel_ratio - 1) < _PLAUSIBLE:
            self._samples = min(self._samples + 1, _MOST_SAMPLES)
            self.wheel_ratio += (ratio - self.wheel_ratio) / self._samples

    def count_shot(self, delay: float) -> None:
        """A cold barrel does not cool before the ball has left it."""
        self.heat = max(self.heat, self._cooling * delay) + HEAT_PER_SHOT

    def cool(self, dt: float) -> None:
        self.heat = max(self.heat - self._cooling * dt, 0.0)

    @property
    def _cooling(self) -> float:
        return self._referee.cooling if self._referee else self.settings.cooling
