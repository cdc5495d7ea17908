"""The chassis controller: drive commands and feedback frames in, command frames out."""

import math
from collections.abc import Iterable
from dataclasses import replace

from rm_chassis.arbiter import Arbiter
from rm_chassis.kinematics import Mecanum
from rm_chassis.modes import DriveAids
from rm_chassis.odometry import Odometer
from rm_chassis.power import BENCH_FIT, CAUTIOUS_FIT, EnergyAccount
from rm_chassis.settings import ChassisSettings
from rm_chassis.traction import TractionMonitor
from rm_chassis.wheels import WheelLoops
from rm_common.base import Base
from rm_common.combat import GimbalHeading
from rm_common.control import TickTimer
from rm_common.geometry import Pose, Twist
from rm_common.messages import (
    CanFrame,
    ChassisState,
    DriveCommand,
    DriveMode,
    Driver,
    EnergyReading,
    GuardState,
    ImuSample,
    Mode,
    Odometry,
)
from rm_drivers.motors import MotorGroup
from rm_drivers.safety import Safety

_TIPPING_TIME = 0.15  # s; a bump shakes an accelerometer for less
_TRACTION_PERIOD = 0.009  # s, so that it is five ticks however they jitter
_GUARD_TIMEOUT = 0.15  # s for which its word holds
_GIMBAL_TIMEOUT = 0.25  # s
_STOP = Twist()


class Chassis:
    """Call `step` at 500 Hz. Enabling, stopping and resetting go through `safety`."""

    def __init__(self, base: Base, settings: ChassisSettings) -> None:
        self.settings = settings
        self.motors = MotorGroup(settings.can.wiring())
        self.safety = Safety(self.motors)
        mecanum = Mecanum(base)
        self._odometer = Odometer(mecanum)
        self._loops = WheelLoops(mecanum, base.wheel_radius)
        self._aids = DriveAids(self._odometer)
        self._arbiter = Arbiter()
        self._energy, self._power = EnergyAccount(settings.power), settings.power
        self._looked = -math.inf
        self._timer = TickTimer()
        self._traction = TractionMonitor(settings.grip)
        self._stamp = self._tilted_for = self._unjudged = 0.0
        self._mode = Mode.OFF
        self._driver: Driver | None = None
        self._guard = GuardState(-math.inf)
        self.wish: Twist | None = None  # what the chosen driver asks, in the robot's own frame

    @property
    def has_gyro(self) -> bool:
        return self._odometer.gyro.rate is not None

    @property
    def gyro_bias(self) -> float | None:
        return self._odometer.gyro.bias.rate

    @property
    def gyro_ready(self) -> bool:
        """False while there is a gyro whose bias is still being learned."""
        gyro = self._odometer.gyro
        return gyro.latest is None or gyro.bias.rate is not None or bool(gyro.problem)

    def set_odometry(self, pose: Pose) -> None:
        """Only for a replay: on a robot, `odom` never jumps."""
        self._odometer.set_pose(pose)

    def configure(self, settings: ChassisSettings) -> None:
        self.settings, self._power = settings, settings.power

    def drive(self, command: DriveCommand) -> None:
        self._arbiter.offer(command)

    def set_mode(self, mode: DriveMode) -> None:
        self._aids.set_mode(mode)

    def heed(self, guard: GuardState) -> None:
        twist = guard.twist
        finite = math.isfinite(twist.vx + twist.vy + twist.yaw_rate)
        self._guard = guard if finite else replace(guard, twist=_STOP)

    def add_imu(self, sample: ImuSample) -> None:
        self._odometer.gyro.add(sample)

    def add_energy(self, reading: EnergyReading) -> None:
        """Replace the chassis' own estimate with a measurement."""
        if math.isfinite(reading.buffer):
            self._energy.buffer = reading.buffer
        if math.isfinite(reading.capacitor):
            self._energy.capacitor = reading.capacitor
        if 0.0 < reading.limit < math.inf and reading.limit != self._power.limit:
            self._power = replace(self._power, limit=reading.limit)

    def add_heading(self, heading: GimbalHeading) -> None:
        if math.isfinite(heading.yaw) and abs(age := self._stamp - heading.stamp) < _GIMBAL_TIMEOUT:
            self._looked = heading.stamp
            self._aids.look(heading.yaw, age)

    def odometry(self) -> Odometry:
        return Odometry(self._stamp, self._odometer.pose, self._odometer.twist, self._traction.slip)

    def state(self) -> ChassisState:
        power = sum(BENCH_FIT.watts(motor.current, motor.speed) for motor in self.motors.motors)
        notice = self._arbiter.notice(self._stamp) or self._odometer.gyro.problem
        problem = self.safety.problem or notice
        return ChassisState(
            self._stamp,
            self.safety.mode,
            problem,
            self._driver,
            power,
            self._energy.reading,
            self._traction.traction,
            self.has_gyro,
        )

    def step(self, now: float, feedback: Iterable[CanFrame]) -> list[CanFrame]:
        dt, settings, motors = self._timer.tick(now), self.settings, self.motors.motors
        self._stamp = now
        self.motors.read(feedback)
        speeds = [motor.speed for motor in motors]
        self._odometer.update(now, dt, [motor.angle for motor in motors], speeds)
        self.safety.inspect(now, dt, settings.max_temperature)
        self._check_tilt(dt)
        self._check_traction(dt)
        if self._power.limit:
            watts = sum(CAUTIOUS_FIT.watts(motor.current, motor.speed) for motor in motors)
            self._energy.draw(watts, dt, self._power)

        previous, self._mode = self._mode, self.safety.mode
        if self._mode is Mode.RUNNING:
            return self.safety.command(now, self._drive(now, dt))
        # Commands from before a stop must not move the robot after it.
        self._arbiter.clear()
        self._aids.rest()
        self._driver = self.wish = None
        if self._mode is not Mode.HOLDING or previous is not Mode.HOLDING:
            self._loops.restart(motors)
        return self.safety.command(now, self._loops.currents(_STOP, motors, settings, dt))

    def _drive(self, now: float, dt: float) -> list[float]:
        settings, aids = self.settings, self._aids
        command = self._arbiter.choose(now, settings.command_timeout)
        self._driver = command.driver if command else None
        twist, frame_rate, boost = command.twist if command else _STOP, 0.0, False
        if abs(now - self._looked) > _GIMBAL_TIMEOUT:
            aids.look(None)
        aided = self._driver is Driver.REMOTE or (aids.mode.by_gimbal and command is not None)
        if aided:
            twist, boost = aids.apply(twist, settings, dt), aids.mode.boost
        elif self._driver is Driver.PHONE:
            twist = aids.hold_heading(twist, settings)
        else:
            aids.rest()
        self.wish = twist if command else None
        if twist != _STOP and self._is_held_back(now):
            twist = self._guard.twist
        if aids.field_centric and (aided or command is None):
            frame_rate = self._odometer.twist.yaw_rate
        self._loops.relax(dt)
        watts = self._energy.allowance(self._power, boost)
        return self._loops.currents(twist, self.motors.motors, settings, dt, frame_rate, watts)

    def _is_held_back(self, now: float) -> bool:
        guard = self._guard
        if self._driver is Driver.REMOTE and self._aids.mode.unguarded:
            return False
        fresh = abs(now - guard.stamp) < _GUARD_TIMEOUT
        return fresh and guard.driver is self._driver and bool(guard.reason)

    def _check_traction(self, dt: float) -> None:
        self._unjudged += dt
        if self._unjudged >= _TRACTION_PERIOD:
            odometer, sample = self._odometer, self._odometer.gyro.latest
            current = max(abs(motor.current) for motor in self.motors.motors)
            push = sample.push if sample else None
            self._traction.update(push, odometer.twist, current, odometer.standing, self._unjudged)
            self._unjudged, odometer.slide = 0.0, self._traction.slide

    def _check_tilt(self, dt: float) -> None:
        sample = self._odometer.gyro.latest
        tilted = sample is not None and sample.tilt > self.settings.max_tilt
        self._tilted_for = self._tilted_for + dt if tilted else 0.0
        if self._tilted_for > _TIPPING_TIME and self.safety.mode is not Mode.COASTING:
            self.safety.coast("the robot has tipped over; stand it up, or check the IMU's mounting")
