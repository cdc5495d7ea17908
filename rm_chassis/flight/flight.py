"""The flight controller. It flies to a goal, which a pilot, a gunner or a program moves."""

import math
from collections.abc import Iterable

from rm_chassis.arbiter import Arbiter
from rm_chassis.flight.estimator import Estimator
from rm_chassis.flight.loops import FlightLoops
from rm_chassis.flight.settings import FlightSettings
from rm_common.combat import FlightCommand, FlightState, GimbalHeading
from rm_common.control import Ramp, TickTimer, clamp
from rm_common.field import GRAVITY
from rm_common.geometry import Pose, Twist, rotate
from rm_common.messages import (
    CanFrame,
    ChassisState,
    DriveCommand,
    Driver,
    EnergyReading,
    Mode,
    Odometry,
)
from rm_common.turret import Airframe
from rm_drivers.motors import MotorGroup
from rm_drivers.safety import Safety

_TIMEOUT = 0.25  # s, after which a command lapses or a sensor is silent
_WAITING, _SPIN_UP = 1.0, 0.6  # s on the ground for the gyros, and then for the rotors
_LOWEST, _HEADROOM, _SLACK = 0.5, 0.3, 0.15  # m over the floor, under the guide, and of the tether
_FASTEST_TURN = 1.0  # rad/s
_NOTHING = FlightCommand(-math.inf)


class Flight:
    """Without a fresh command it hovers, and after an emergency stop too."""

    def __init__(self, airframe: Airframe, settings: FlightSettings) -> None:
        self.settings, self._airframe = settings, airframe
        self.motors = MotorGroup(settings.can.wiring())
        self.safety, self.estimator = Safety(self.motors), Estimator()
        self.pilot = self.program = _NOTHING
        self._arbiter, self._timer = Arbiter(), TickTimer()
        self._driver: Driver | None = None
        self._stamp = self._look = 0.0
        self._restart()

    def configure(self, settings: FlightSettings) -> None:
        self.settings = settings

    def drive(self, command: DriveCommand) -> None:
        """The gunner's keys move the goal, with forward where the barrel points."""
        self._arbiter.offer(command)

    def add_heading(self, heading: GimbalHeading) -> None:
        self._look = heading.yaw if math.isfinite(heading.yaw) else 0.0

    def sensor_problem(self, now: float) -> str:
        age = now - min(self.estimator.stamp, self.estimator.fixed)
        return "" if abs(age) < _TIMEOUT else "no readings arrive from the drone's IMU or its fix"

    def odometry(self) -> Odometry:
        (x, y, _), (vx, vy, _), yaw = (
            self.estimator.place,
            self.estimator.velocity,
            self.estimator.yaw,
        )
        return Odometry(
            self._stamp, Pose(x, y, yaw), Twist(*rotate(vx, vy, -yaw), self.estimator.rates[2])
        )

    def state(self) -> ChassisState:
        problem = self.safety.problem or self._arbiter.notice(self._stamp)
        watts = sum(motor.torque * motor.speed for motor in self.motors.motors)
        return ChassisState(
            self._stamp, self.safety.mode, problem, self._driver, watts, EnergyReading(0.0, 0.0)
        )

    def flight_state(self) -> FlightState:
        state = self.estimator
        vectors = tuple(state.place), tuple(state.velocity), tuple(self._goal)
        return FlightState(self._stamp, *vectors, max(state.stamp, 0.0))

    def step(self, now: float, feedback: Iterable[CanFrame]) -> list[CanFrame]:
        dt, self._stamp, settings = self._timer.tick(now), now, self.settings
        self.motors.read(feedback)
        self.safety.inspect(now, dt, settings.max_temperature)
        if self.safety.mode is Mode.RUNNING and (problem := self.sensor_problem(now)):
            self.safety.hold(problem)
        if self.safety.mode is not Mode.RUNNING:
            self._arbiter.clear()
            self.pilot = self.program = _NOTHING
        grounded = self._running_for < _WAITING + _SPIN_UP
        if self.safety.mode is not Mode.RUNNING and (
            grounded or self.safety.mode is not Mode.HOLDING
        ):
            self._restart()
            return self.motors.coast(now)
        self._running_for += dt
        speeds = [motor.speed for motor in self.motors.motors]
        if grounded:
            weight = 0.9 * GRAVITY * self._airframe.mass / len(speeds)  # so it stays down
            thrusts = [weight * max(self._running_for - _WAITING, 0.0) / _SPIN_UP] * len(speeds)
        else:
            self._steer(now, dt)
            thrusts = self._loops.thrusts(
                self._path, self._heading, self.estimator, speeds, settings, dt
            )
        return self.safety.command(now, map(self._loops.current, thrusts, speeds))

    def _restart(self) -> None:
        x, y, _ = place = self.estimator.place
        self._path, self._goal = list(map(Ramp, place)), [x, y, self.settings.hover_height]
        self._heading, self._running_for = self.estimator.yaw, 0.0
        self._loops, self._moving = FlightLoops(self._airframe), False

    def _steer(self, now: float, dt: float) -> None:
        settings, command = self.settings, self._command(now)
        speeds = *rotate(command.forward, command.left, self.estimator.yaw), command.up
        if command.place:
            self._goal, self._moving = list(command.place), False
        elif any(speeds) or self._moving or self.safety.problem:
            # A path that can just stop at its goal runs at this speed.
            wanted = (
                clamp(speed, settings.speed) or ramp.velocity * (not any(speeds))
                for speed, ramp in zip(speeds, self._path, strict=True)
            )
            self._goal = [
                ramp.position + speed * abs(speed) / (2 * settings.acceleration)
                for speed, ramp in zip(wanted, self._path, strict=True)
            ]
            self._moving = any(speeds)
        self._goal = self._within_reach(*self._goal)
        self._heading += clamp(command.yaw_rate, _FASTEST_TURN) * dt
        for ramp, goal in zip(self._path, self._goal, strict=True):
            ramp.advance(goal, settings.speed, settings.acceleration, dt)

    def _command(self, now: float) -> FlightCommand:
        """The pilot goes before the gunner, and the gunner before a program."""
        driven = self._arbiter.choose(now, _TIMEOUT)
        self._driver = driven.driver if driven else None
        if abs(now - self.pilot.stamp) < _TIMEOUT:
            self._driver = Driver.REMOTE
            return self.pilot
        if driven is not None and driven.twist != Twist():
            forward, left = rotate(driven.twist.vx, driven.twist.vy, self._look)
            return FlightCommand(now, forward, left, 0.0, driven.twist.yaw_rate)
        return self.program if abs(now - self.program.stamp) < _TIMEOUT else _NOTHING

    def _within_reach(self, x: float, y: float, z: float) -> list[float]:
        frame = self._airframe
        z = min(max(z, _LOWEST), frame.guide - _HEADROOM)
        aside = math.sqrt(max((frame.tether - _SLACK) ** 2 - (frame.guide - z) ** 2, 0.0))
        return [x, clamp(y, aside), z]
