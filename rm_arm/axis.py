"""One motor-driven joint that can move to a position or push until it stalls."""

import math
from collections import deque
from collections.abc import Sequence

from rm_arm.friction import DEAD_BAND, FrictionCompensator
from rm_arm.settings import AxisSettings
from rm_common.control import Integrator, Ramp, clamp
from rm_drivers.delay import USUAL_DELAY
from rm_drivers.motors import Motor
from rm_drivers.settings import LOOP_RATE

_STALL_TIME = 0.06  # s
_STALL_SHARE = 0.1  # of the pushing speed
_SETTLING_TIME = 0.05  # s; an arrived joint would stay within tolerance for this long
_SMOOTHING = 0.25  # of each new speed, so that noise does not decide whether a joint stands
_TICKS_OF_DELAY = round(USUAL_DELAY * LOOP_RATE)


class Axis:
    """Positions are the joint's, in rad or m, and mean nothing until `set_position` homes it."""

    def __init__(
        self, motors: Sequence[Motor], travel_per_rad: float, settings: AxisSettings
    ) -> None:
        self.settings = settings
        self.position = 0.0
        self.velocity = 0.0
        self.target = 0.0
        self.share = 1.0  # of the set acceleration, that moves use
        self.demand = self.feedback = 0.0  # A that a move last wanted, and the loop's part of that
        self._motors = motors
        self._scale = travel_per_rad / len(motors)
        self._offset = 0.0
        self._smooth_velocity = 0.0
        self._ramp = Ramp()
        self._recent_setpoints: deque[tuple[float, float]] = deque(maxlen=_TICKS_OF_DELAY + 1)
        self._integrator = Integrator()
        self._friction = FrictionCompensator()
        self._push: tuple[float, float] | None = None  # speed and current
        self._slow_for = 0.0

    @property
    def stalled(self) -> bool:
        return self._push is not None and self._slow_for >= _STALL_TIME

    @property
    def arrived(self) -> bool:
        error = abs(self.target - self.position) + abs(self._smooth_velocity) * _SETTLING_TIME
        return self._push is None and error < self.settings.tolerance

    @property
    def lag(self) -> float:
        """How far a move is behind its plan."""
        return 0.0 if self._push is not None else abs(self._ramp.position - self.position)

    @property
    def setpoint(self) -> float:
        return self._ramp.position

    @property
    def setpoint_speed(self) -> float:
        return 0.0 if self._push is not None else self._ramp.velocity

    @property
    def setpoint_acceleration(self) -> float:
        return 0.0 if self._push is not None else self._ramp.acceleration

    @property
    def acceleration(self) -> float:
        return self.share * self.settings.acceleration

    def blocked_within(self, distance: float) -> bool:
        """Whether a move has come to rest against something this near to its target."""
        stuck = self._push is None and self._slow_for >= _STALL_TIME
        return stuck and abs(self.target - self.position) < distance

    def measure(self) -> None:
        angle = speed = 0.0
        for motor in self._motors:
            angle += motor.angle
            speed += motor.speed
        self.position = self._offset + self._scale * angle
        self.velocity = self._scale * speed
        self._smooth_velocity += _SMOOTHING * (self.velocity - self._smooth_velocity)

    def set_position(self, position: float) -> None:
        self._offset += position - self.position
        self.position = position
        self.hold()

    def hold(self) -> None:
        """Brake, and stay where that ends."""
        self._push = None
        self._ramp = Ramp(self.position, self.velocity)
        self._recent_setpoints.clear()
        self._integrator.reset()
        self._friction = FrictionCompensator()
        braking_distance = self.velocity * abs(self.velocity) / (2 * self.acceleration)
        self.target = self.position + braking_distance

    def brake(self) -> None:
        """Cut a move short. Unlike `hold`, this may be called every tick."""
        ramp = self._ramp
        stop = ramp.position + ramp.velocity * abs(ramp.velocity) / (2 * self.acceleration)
        if abs(stop - ramp.position) < abs(self.target - ramp.position) - self.settings.tolerance:
            self.move_to(stop)

    def move_to(self, target: float) -> None:
        if self._push is not None:
            self.hold()
        if target != self.target:
            self.target, self._slow_for = target, 0.0

    def push(self, speed: float, current: float) -> None:
        """Run at about `speed`, and lean on whatever is in the way with `current`."""
        if self._push is None or self._push[0] * speed < 0.0:
            self._slow_for = 0.0
        self._push = speed, current

    def seek_stop(self, direction: float) -> None:
        self.push(direction * self.settings.homing_speed, self.settings.homing_current)

    def current(self, dt: float, load_current: float = 0.0) -> float:
        """This tick's current for each motor. `load_current` carries a known weight."""
        if self._push is not None:
            return self._pushing_current(*self._push, dt)
        settings, ramp = self.settings, self._ramp
        slow = abs(self._smooth_velocity) * _SETTLING_TIME < settings.tolerance / 2
        ended = abs(self.target - ramp.position) < settings.tolerance
        self._slow_for = self._slow_for + dt if slow and ended else 0.0
        # The feedback answers an earlier command, so it is held against the setpoint of then.
        self._recent_setpoints.append((ramp.position, ramp.velocity))
        position, velocity = self._recent_setpoints[0]
        error = position - self.position
        ramp.advance(self.target, settings.speed, self.acceleration, dt)
        direct = settings.kp * error + settings.kd * (velocity - self.velocity)
        self.feedback = direct + self._integrator.total
        direct += settings.feedforward * ramp.acceleration + load_current
        direct += self._friction.current(self.position, error, ramp.velocity, settings, dt)
        # Integrating an error that friction holds fast would only heat the motor.
        increment = settings.ki * error * dt if abs(error) > DEAD_BAND * settings.tolerance else 0.0
        self.demand = direct + self._integrator.total
        return self._integrator.output(direct, increment, settings.current_limit)

    def _pushing_current(self, speed: float, limit: float, dt: float) -> float:
        slow = abs(self._smooth_velocity) < _STALL_SHARE * abs(speed)
        self._slow_for = self._slow_for + dt if slow else 0.0
        if self._slow_for >= _STALL_TIME / 2:  # it has stalled only if all the current is in vain
            return math.copysign(limit, speed)
        friction = math.copysign(self.settings.friction_current, speed)
        return clamp(self.settings.kd * (speed - self.velocity) + friction, limit)
