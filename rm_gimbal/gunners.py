"""The one place that decides who steers the gimbal, and whose trigger counts."""

import math
from dataclasses import replace

from rm_common.combat import GimbalCommand, RefereeState

_TIMEOUT = 0.25  # s
_NOTHING = GimbalCommand(-math.inf)


class Gunners:
    """A person goes before a program. Only in the simulator may a program fire by itself."""

    def __init__(self, simulated: bool) -> None:
        self._simulated, self.referee = simulated, RefereeState(-math.inf)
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
        if person.trigger:
            return replace(program, trigger=True, single=person.single)
        return program if self._may_fire(program) else replace(program, trigger=False)

    def _may_fire(self, program: GimbalCommand) -> bool:
        return self._simulated


class SentryGunners(Gunners):
    """A sentry's program may fire, but only at a confirmed plate. Outside a match, nobody may."""

    def command(self, now: float) -> GimbalCommand:
        command = super().command(now)
        in_a_match = self.referee.running and _is_fresh(self.referee, now)
        return command if in_a_match else replace(command, trigger=False)

    def _may_fire(self, program: GimbalCommand) -> bool:
        return program.assist


def _is_fresh(message: GimbalCommand | RefereeState, now: float) -> bool:
    return abs(now - message.stamp) <= _TIMEOUT
