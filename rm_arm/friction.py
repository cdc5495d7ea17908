"""The current that pays for a joint's dry friction, which the loop's low gains cannot overcome."""

import math

from rm_arm.settings import AxisSettings
from rm_common.control import clamp

_STUCK_TIME = 0.03  # s without moving by `_STUCK_SHARE` of the tolerance
_STUCK_SHARE = 0.02
DEAD_BAND = 0.6  # of the tolerance; a joint that stands nearer than this is left alone
_RISE_TIMES = (0.08, 1.3)  # s in which a push grows by the friction current: at first, and at most


class FrictionCompensator:
    """On the way, it gives the set friction current. A joint that then sticks beside its target is
    pushed harder until it moves, whatever its real friction is.
    """

    def __init__(self) -> None:
        self._push = self._stuck_at = self._stuck_for = 0.0
        self._rise_time = _RISE_TIMES[0]

    def current(
        self, position: float, error: float, planned_speed: float, settings: AxisSettings, dt: float
    ) -> float:
        self._stuck_for += dt
        if abs(position - self._stuck_at) > _STUCK_SHARE * settings.tolerance:
            self._stuck_at, self._stuck_for = position, 0.0
        if abs(planned_speed) > settings.tolerance:
            self._push, self._rise_time = 0.0, _RISE_TIMES[0]
            return math.copysign(settings.friction_current, planned_speed)
        to_go = error * math.copysign(1.0, self._push or error) / settings.tolerance
        if self._push and to_go < DEAD_BAND / 2:
            # The motor's delay makes a quick push overshoot, so each further one is gentler.
            self._push, self._rise_time = 0.0, min(4 * self._rise_time, _RISE_TIMES[1])
        elif self._stuck_for > _STUCK_TIME and (self._push or to_go > DEAD_BAND):
            growth = math.copysign(settings.friction_current, error) * dt / self._rise_time
            self._push = clamp(self._push + growth, 2 * settings.friction_current)
        return self._push
