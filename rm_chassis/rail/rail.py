"""The rail drive's controller. It learns the ends by touching them, and then keeps clear."""

import math
from collections.abc import Iterable
from dataclasses import replace

from rm_chassis.arbiter import Arbiter
from rm_chassis.power import CAUTIOUS_FIT, EnergyAccount, affordable_share
from rm_chassis.rail.settings import RailSettings
from rm_chassis.settings import PowerSettings
from rm_common.combat import RailState
from rm_common.control import Integrator, TickTimer, clamp
from rm_common.geometry import Pose, Twist
from rm_common.messages import (
    CanFrame,
    ChassisState,
    DriveCommand,
    Driver,
    EnergyReading,
    Mode,
    Odometry,
)
from rm_common.turret import Carriage
from rm_drivers.delay import USUAL_DELAY
from rm_drivers.dji import M3508
from rm_drivers.motors import MotorGroup
from rm_drivers.safety import Safety

_TIMEOUT = 0.25  # s, after which a command lapses
_CURRENT, _SEEKING_CURRENT = 12.0, 5.0  # A; the wheel must stall at an end, and not slip
_STALL, _STALL_TIME = 0.35, 0.15  # m/s behind its setpoint, as a share of that, for so many seconds
_BRAKING = 0.7  # of its acceleration, that it plans to brake with
_SHORTEST = 0.3  # m between the ends
_SMOOTHING = 0.02  # s


class Rail:
    def __init__(self, carriage: Carriage, settings: RailSettings) -> None:
        self.settings, self._radius = settings, carriage.wheel_radius
        self.motors = MotorGroup(settings.can.wiring())
        self.safety, (self._motor,) = Safety(self.motors), self.motors.motors
        self._feedforward = (
            carriage.mass * self._radius + M3508.inertia / self._radius
        ) / M3508.torque_constant
        self._power = PowerSettings(settings.power_limit, settings.buffer)
        self._energy, self._arbiter = EnergyAccount(self._power), Arbiter()
        self._timer, self._integrator = TickTimer(), Integrator()
        self._ends: dict[int, float] = {}  # by direction
        self._driver: Driver | None = None
        self._stamp = self._setpoint = self._stalled_for = self._speed = 0.0

    @property
    def position(self) -> float:
        return self._motor.angle * self._radius

    def configure(self, settings: RailSettings) -> None:
        self.settings, self._power = settings, PowerSettings(settings.power_limit, settings.buffer)

    def drive(self, command: DriveCommand) -> None:
        self._arbiter.offer(command)

    def add_energy(self, reading: EnergyReading) -> None:
        if math.isfinite(reading.buffer) and 0.0 < reading.limit < math.inf:
            self._energy.buffer, self._power = (
                reading.buffer,
                replace(self._power, limit=reading.limit),
            )

    def odometry(self) -> Odometry:
        return Odometry(self._stamp, Pose(self.position), Twist(self._speed))

    def state(self) -> ChassisState:
        problem = self.safety.problem or self._arbiter.notice(self._stamp)
        watts = CAUTIOUS_FIT.watts(self._motor.current, self._motor.speed)
        return ChassisState(
            self._stamp, self.safety.mode, problem, self._driver, watts, self._energy.reading
        )

    def ends(self) -> RailState:
        return RailState(self._stamp, self._ends.get(-1), self._ends.get(1))

    def step(self, now: float, feedback: Iterable[CanFrame]) -> list[CanFrame]:
        dt, motor, settings = self._timer.tick(now), self._motor, self.settings
        self._stamp = now
        self.motors.read(feedback)
        self.safety.inspect(now, dt, settings.max_temperature)
        self._speed = motor.speed * self._radius
        self._energy.draw(CAUTIOUS_FIT.watts(motor.current, motor.speed), dt, self._power)
        if self.safety.mode is not Mode.RUNNING:
            self._arbiter.clear()
        if self.safety.mode in (Mode.OFF, Mode.COASTING):
            self._setpoint = self._speed
            self._integrator.reset()
        if motor.is_silent(now):  # it may be moved unseen
            self._ends.clear()
        command = self._arbiter.choose(now, _TIMEOUT)
        self._driver = command.driver if command else None
        wanted = self._allowed(command.twist.vx if command else 0.0)
        return self.safety.command(now, [self._current(wanted, dt)])

    def _allowed(self, speed: float) -> float:
        settings, way = self.settings, 1 if speed > 0.0 else -1
        if way not in self._ends:
            return clamp(speed, min(settings.seeking_speed, settings.speed))
        room = max(way * (self._ends[way] - self.position), 0.0)
        return clamp(
            speed, min(settings.speed, math.sqrt(2 * _BRAKING * settings.acceleration * room))
        )

    def _current(self, wanted: float, dt: float) -> float:
        settings, motor, way = self.settings, self._motor, 1 if wanted > 0.0 else -1
        acceleration = clamp((wanted - self._setpoint) / max(_SMOOTHING, dt), settings.acceleration)
        self._setpoint += acceleration * dt
        error = (self._setpoint - acceleration * USUAL_DELAY) / self._radius - motor.speed
        seeking = bool(wanted) and way not in self._ends and way * self._setpoint > 0.0
        direct = settings.kp * error + self._feedforward * acceleration
        limit = _SEEKING_CURRENT if seeking else _CURRENT
        amps = self._integrator.output(direct, settings.ki * error * dt, limit)
        share = affordable_share([amps], [motor.speed], self._energy.allowance(self._power, False))
        if share < 1.0:
            self._setpoint -= (1.0 - share) * (self._setpoint - self._speed)
        held = abs(amps) == limit and way * self._speed < _STALL * abs(self._setpoint)
        self._stalled_for = self._stalled_for + dt if held and wanted else 0.0
        if self._stalled_for > _STALL_TIME:
            self._note_end(way)
        return share * amps

    def _note_end(self, way: int) -> None:
        """A known end is learned anew if it is met early, as after the wheel has slipped."""
        self._ends[way] = self.position - way * self.settings.margin
        self._setpoint = self._stalled_for = 0.0
        self._integrator.reset()
        if len(self._ends) == 2 and self._ends[1] - self._ends[-1] < _SHORTEST:
            self._ends.clear()
            self.safety.hold("the sentry can hardly move; check the rail for an obstacle")
