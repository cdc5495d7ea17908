"""The launcher: two friction wheels and a feeder, behind an arming step of their own."""

import math
from collections.abc import Callable, Sequence

from rm_common.combat import LauncherState, Shot
from rm_common.control import Integrator, clamp
from rm_drivers.motors import Motor
from rm_drivers.safety import silence_message
from rm_gimbal.feeder import Feeder
from rm_gimbal.limits import Limits
from rm_gimbal.settings import LauncherSettings

_WHEEL_CURRENT = 8.0  # A
_AT_SPEED, _SETTLING = 0.05, 0.15  # share of the wheels' speed, and s for which they must keep it
_SPIN_UP = 3.0  # s
_AT_REST = 15.0  # rad/s
_DIP = 0.011  # share of their speed that a ball takes, at the least
_DIP_PAUSE, _BASELINE = 0.04, 0.02  # s between dips, and to smooth the speed before one
_MOST_JAMS, _MOST_DRY = 3, 4  # in a row


class Launcher:
    """Disarmed, it brakes its wheels and leaves the feeder slack."""

    def __init__(self, motors: Sequence[Motor], settings: LauncherSettings) -> None:
        self.armed, self.shots = False, 0
        self.limits, self._feeder = Limits(settings), Feeder(motors[0], settings)
        self._motors, self._wheels = motors, motors[1:]
        self._integrators = [Integrator() for _ in self._wheels]
        self._problem, self._unseen = "", 0
        self._may_pull = False  # the trigger has been let go since arming, or since a single shot
        self._fed = self._dipped = self._armed_at = -math.inf
        self._baseline = self._steady_for = self._fed_at_speed = 0.0

    def configure(self, settings: LauncherSettings) -> None:
        self.limits.settings = self._feeder.settings = settings

    def arm(self, now: float) -> str:
        """Gives the reason if that is refused."""
        if silent := [motor for motor in self._motors if motor.is_silent(now)]:
            return silence_message(silent)
        if not self.armed:
            self.armed, self._problem, self._may_pull, self._armed_at = True, "", False, now
            self._steady_for, self._unseen, self._feeder.jams_in_a_row = 0.0, 0, 0
            self._feeder.restart()
        return ""

    def disarm(self, problem: str = "") -> None:
        if self.armed:
            self.armed, self._problem = False, problem

    def measure(self, shot: Shot) -> None:
        self.limits.measure(shot, self._fed_at_speed)

    def state(self, now: float) -> LauncherState:
        limits, dry = self.limits, "no ball comes; fill the hopper" * (self._unseen > _MOST_DRY)
        problem = self._problem or (self.armed and (dry or limits.refusal)) or ""
        counts = self.shots, self._feeder.jams
        return LauncherState(
            now, self.armed, problem, *counts, limits.heat, limits.heat_limit, limits.muzzle_speed
        )

    def pull(self, now: float, held: bool, single: bool, will_hit: Callable[[float], bool]) -> None:
        """Call every tick. `will_hit` is asked about the time at which a ball would leave."""
        self._may_pull |= not held
        ready = self.armed and self._steady_for > _SETTLING and not self.limits.refusal
        if not (held and ready and self._may_pull):
            return
        leaving = now + (delay := self._feeder.delay(now))
        if (
            math.isfinite(delay)
            and leaving >= self._fed + 1 / self.limits.settings.rate
            and will_hit(leaving)
        ):
            self._feeder.feed()
            self.limits.count_shot(delay)
            self._fed, self._fed_at_speed, self._may_pull = leaving, self._wanted, not single
            self._unseen += 1

    def currents(self, now: float, dt: float) -> list[float]:
        self.limits.cool(dt)
        if self.armed:
            self._watch(now, dt)
        settings, wheels = self.limits.settings, []
        for wheel, integrator in zip(self._wheels, self._integrators, strict=True):
            if self.armed:
                error = self._wanted - wheel.speed
                rising = settings.wheel_ki * error * dt
                wheels.append(integrator.output(settings.wheel_kp * error, rising, _WHEEL_CURRENT))
            else:
                integrator.reset()
                turning = abs(wheel.speed) > _AT_REST and not wheel.is_silent(now)
                wheels.append(clamp(-settings.wheel_kp * wheel.speed * turning, _WHEEL_CURRENT / 2))
        return [self._feeder.current(now, dt) if self.armed else self._braking(now), *wheels]

    @property
    def _wanted(self) -> float:
        return self.limits.muzzle_speed * self.limits.wheel_ratio

    def _braking(self, now: float) -> float:
        feeder = self._motors[0]
        coasting = feeder.speed > 0.5 and not feeder.is_silent(now)
        return -feeder.wiring.model.rated_current * min(feeder.speed / 3.0, 1.0) * coasting

    def _watch(self, now: float, dt: float) -> None:
        speed = sum(wheel.speed for wheel in self._wheels) / len(self._wheels)
        steady = all(abs(wheel.speed / self._wanted - 1) < _AT_SPEED for wheel in self._wheels)
        self._steady_for = self._steady_for + dt if steady else 0.0
        dipped = self._baseline - speed > _DIP * self._wanted and now > self._dipped + _DIP_PAUSE
        if dipped and self._unseen and now < self._fed + 0.2:
            self._dipped, self._unseen, self.shots = (
                now,
                int(self._fed > now + 0.04),
                self.shots + 1,
            )
            self._feeder.note_ball(now)
        self._baseline += (speed - self._baseline) * min(dt / _BASELINE, 1.0)
        self._armed_at = now if steady else self._armed_at
        if silent := [motor for motor in self._motors if motor.is_silent(now)]:
            self.disarm(silence_message(silent))
        elif now > self._armed_at + _SPIN_UP:
            self.disarm("the friction wheels do not reach their speed; check for a stuck ball")
        elif self._feeder.jams_in_a_row >= _MOST_JAMS:
            self.disarm("the feeder stays jammed; switch off, and clear it")
