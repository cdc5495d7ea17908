"""Turns one motor a little, at a small current, so that a person can see which way it goes."""

from collections.abc import Iterator, Sequence

from rm_common.control import clamp
from rm_common.errors import InputError
from rm_common.messages import CanFrame
from rm_drivers import dji
from rm_drivers.motors import MotorGroup
from rm_drivers.safety import silence_message
from rm_drivers.settings import LOOP_RATE

_DURATION = 0.6  # s
_SPEED = 1.5  # rad/s at the output shaft


class Nudge:
    """Give `step` and `script` to `run_on_bus`. `turned` then has each shaft's angle."""

    def __init__(self, wiring: Sequence[dji.Wiring], index: int) -> None:
        self.turned = [0.0] * len(wiring)
        self._group, self._index = MotorGroup(wiring), index
        self._limit = wiring[index].nudge_current
        self._pushing = False

    def step(self, now: float, feedback: list[CanFrame]) -> list[CanFrame]:
        self._group.read(feedback)
        currents = [0.0] * len(self.turned)
        if self._pushing:
            if silent := self._group.silent(now):
                raise InputError(silence_message(silent))
            shortfall = 1 - self._group.motors[self._index].speed / _SPEED
            currents[self._index] = self._limit * clamp(2 * shortfall, 1.0)
        return self._group.command(now, currents)

    def script(self) -> Iterator[None]:
        before, self._pushing = [motor.angle for motor in self._group.motors], True
        for _ in range(round(_DURATION * LOOP_RATE)):
            yield
        self._pushing = False
        self.turned = [m.angle - angle for m, angle in zip(self._group.motors, before, strict=True)]
