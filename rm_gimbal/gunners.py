"""The one place that decides who steers the gimbal, and whose trigger counts."""

import math
from dataclasses import replace

from rm_common.combat import GimbalCommand

_TIMEOUT = 0.25  # s
_NOTHING = GimbalCommand(-math.inf)


class Gunners:
    """A person goes before a program. Only in the simulator may a program fire by itself."""

    def __init__(self, simulated: bool) -> None:
        self._simulated = simulated
        self.clear()

    def clear(self) -> None:
        """Commands from before a stop must not act after it."""
        self.person = self.program = _NOTHING

    def linked(self, now: float) -> bool:
        return _is_fresh(self.person, now) or (self._simulated and _is_fresh(self.program, now))

    def command(self, now: float) -> GimbalCommand:
        person, program = (
            c if _is_fresh(c, now) else _NOTHING for c in (self.person, self.program)
        )
        if program is _NOTHING or person.yaw_rate or person.pitch_rate or person.assist:
            return person
        trigger = person.trigger or (self._simulated and program.trigger)
        single = person.single if person.trigger else program.single
        return replace(program, trigger=trigger, single=single)


def _is_fresh(command: GimbalCommand, now: float) -> bool:
    return abs(now - command.stamp) <= _TIMEOUT
