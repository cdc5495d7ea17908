"""A step on one of the gimbal's loops. The encoders stand in for the IMU, so it needs no ROS."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

from rm_cli.step_response import StepTest
from rm_common.control import TickTimer
from rm_common.errors import InputError
from rm_common.geometry import wrap
from rm_common.messages import CanFrame, Mode
from rm_common.turret import GimbalGeometry
from rm_drivers.motors import MotorGroup
from rm_drivers.safety import Safety
from rm_drivers.settings import LOOP_RATE
from rm_gimbal.axis import Axis, Setpoint
from rm_gimbal.launcher import Launcher
from rm_gimbal.settings import GimbalSettings

_REST = 1.0  # s
_ASTRAY, _PLAY = 0.7, 0.15  # rad from a setpoint, and beyond a stop
_AVERAGING = 0.3  # share of each reading of a joint's speed, which is noisy


class GimbalStep:
    """Give `step` and `script` to `run_on_bus`. The barrel is first brought level."""

    def __init__(self, geometry: GimbalGeometry, settings: GimbalSettings) -> None:
        self._geometry, self._settings, self._timer = geometry, settings, TickTimer()
        self._group = MotorGroup(settings.can.wiring())
        self._safety, self._axes = Safety(self._group), (Axis(settings.yaw), Axis(settings.pitch))
        self._launcher = Launcher(self._group.motors[2:], settings.launcher)
        self._goals, self._speeds, self._now = [0.0, 0.0], [0.0, 0.0], 0.0

    def step(self, now: float, feedback: Iterable[CanFrame]) -> list[CanFrame]:
        dt, self._now, currents = self._timer.tick(now), now, []
        self._group.read(feedback)
        self._safety.inspect(now, dt, self._settings.max_temperature)
        loads = 0.0, self._settings.pitch.gravity_current * math.cos(self._angle(1))
        for n, axis in enumerate(self._axes):
            self._speeds[n] += _AVERAGING * (self._group.motors[n].speed - self._speeds[n])
            axis.follow(Setpoint(self._goals[n]), dt)
            currents.append(
                axis.current(self._angle(n), self._speeds[n], self._speeds[n], loads[n], dt)
            )
            if (
                self._safety.mode is Mode.RUNNING
                and abs(axis.setpoint.angle - self._angle(n)) > _ASTRAY
            ):
                self._safety.coast("the gimbal does not follow; run `rmbot doctor --move`")
        return self._safety.command(now, [*currents, *self._launcher.currents(now, dt)])

    def script(self, test: StepTest, loop: str) -> Iterator[None]:
        geometry, size = self._geometry, test.response.step
        if not geometry.lowest - _PLAY < self._angle(1) < geometry.highest + _PLAY:
            raise InputError("the pitch reads beyond its stops; set robot.gimbal.pitch_zero")
        if loop == "pitch" and size > geometry.highest:
            raise InputError(f"the barrel can rise by only {geometry.highest:g} rad")
        for n, axis in enumerate(self._axes):
            axis.restart(self._angle(n))
        self._goals = [self._angle(0), 0.0]
        self._safety.enable(True)
        yield from _resting()
        if loop == "friction":
            yield from self._spin_up(test, size)
        else:
            n = ("yaw", "pitch").index(loop)
            start, self._goals[n] = self._goals[n], self._goals[n] + size
            yield from test.record(
                lambda: self._angle(n) - start, self._group.motors[n], self._safety
            )

    def _spin_up(self, test: StepTest, speed: float) -> Iterator[None]:
        own, wheel = self._settings.launcher, self._group.motors[3]
        self._launcher.configure(replace(own, muzzle_speed=speed, speed_limit=2 * speed))
        if refusal := self._launcher.arm(self._now):
            raise InputError(refusal)
        yield from test.record(lambda: wheel.speed / own.wheel_ratio, wheel, self._safety)
        self._launcher.disarm()
        yield from _resting()

    def _angle(self, joint: int) -> float:
        motor = self._group.motors[joint]
        return (
            wrap(motor.wiring.sign * (motor.encoder_angle - self._geometry.pitch_zero))
            if joint
            else motor.angle
        )


def _resting() -> Iterator[None]:
    for _ in range(round(_REST * LOOP_RATE)):
        yield
