"""The feeder: it hands the friction wheels one ball at a time, at a moment that it can foretell."""

import math
from collections import deque

from rm_common.control import Ramp, clamp
from rm_drivers.dji import M2006
from rm_drivers.motors import Motor
from rm_gimbal.settings import LauncherSettings

_SPEED, _ACCELERATION = 20.0, 90.0  # rad/s and rad/s², which stays within the rated current
_FEEDFORWARD = M2006.inertia / M2006.torque_constant
_MOST_CURRENT = 6.0  # A
_POISED = 0.3  # of a pocket before a ball is released, where it waits
_TRANSIT, _SHOWING = 0.015, 0.002  # s until the wheels show a ball, from its release and leaving
_LAG = 0.007  # s by which the feeder follows its setpoint
_LEARNING = 0.25
_STUCK, _STUCK_TIME = 0.45, 0.06  # of a pocket behind the setpoint, for so many seconds
_BACKING, _BACKING_TIME = 0.5, 0.15  # of a pocket, and s
_HISTORY = 32  # ticks


class Feeder:
    """Its encoder does not know where a ball is released, so the first ball shows that."""

    def __init__(self, motor: Motor, settings: LauncherSettings) -> None:
        self.settings, self._motor, self._pocket = settings, motor, math.tau / settings.pockets
        self.jams = self.jams_in_a_row = 0
        self._history: deque[tuple[float, float]] = deque(maxlen=_HISTORY)
        self.restart()

    def restart(self) -> None:
        """After it may have been turned unseen."""
        self._ramp, self._phased = Ramp(self._motor.angle), False
        self._release = self._motor.angle + _POISED * self._pocket  # of the next ball
        self._stuck_for, self._backing_until, self._backed_to = 0.0, -math.inf, 0.0

    def stop(self) -> None:
        """Drop the balls that are asked for, and not yet released."""
        self._ramp = Ramp(self._motor.angle)
        while self._release - self._pocket > self._motor.angle:
            self._release -= self._pocket

    def delay(self, now: float) -> float:
        """Seconds until a ball that is asked for now would leave. Infinite if none can be."""
        ramp, waiting = self._ramp, self._release - _POISED * self._pocket
        busy = abs(waiting - ramp.position) > (0.75 if self._phased else 0.01) * self._pocket
        if busy or now < self._backing_until or self._stuck_for:
            return math.inf
        way = max(self._release - ramp.position, 0.0)
        speed = math.sqrt(ramp.velocity**2 + 2 * _ACCELERATION * way)
        return (speed - ramp.velocity) / _ACCELERATION + _LAG + _TRANSIT - _SHOWING

    def feed(self) -> None:
        self._release += self._pocket

    def note_ball(self, now: float) -> None:
        """The wheels have just shown one."""
        _, angle = min(self._history, key=lambda entry: abs(entry[0] + _TRANSIT - now))
        error = angle + self._pocket - self._release
        self._release += _LEARNING * math.remainder(error, self._pocket) if self._phased else error
        self._phased, self.jams_in_a_row = True, 0

    def current(self, now: float, dt: float) -> float:
        motor, ramp, settings = self._motor, self._ramp, self.settings
        self._history.append((now, motor.angle))
        stuck = ramp.position - motor.angle > _STUCK * self._pocket
        self._stuck_for = self._stuck_for + dt if stuck else 0.0
        if self._stuck_for > _STUCK_TIME:
            self._back_off(now)
        backing = now < self._backing_until
        target = self._backed_to if backing else self._release - _POISED * self._pocket
        ramp = self._ramp
        ramp.advance(target, _SPEED, _ACCELERATION, dt)
        # Against the setpoint as it was, since the motor cannot follow it sooner.
        error = ramp.position - _LAG * ramp.velocity - motor.angle
        lacking = ramp.velocity - _LAG * ramp.acceleration - motor.speed
        amps = settings.feeder_kp * error + settings.feeder_kd * lacking
        return clamp(amps + _FEEDFORWARD * ramp.acceleration, _MOST_CURRENT)

    def _back_off(self, now: float) -> None:
        self.stop()
        self.jams, self.jams_in_a_row, self._stuck_for = self.jams + 1, self.jams_in_a_row + 1, 0.0
        self._backing_until = now + _BACKING_TIME
        self._backed_to = self._motor.angle - _BACKING * self._pocket
