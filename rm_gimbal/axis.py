"""One axis of the gimbal: where it should point, and the current that makes it do so."""

from typing import NamedTuple

from rm_common.control import Integrator, Ramp, clamp
from rm_drivers.dji import GM6020
from rm_gimbal.settings import YawSettings

_JUMP = 0.015  # rad; the loop takes a smaller step of a path as it comes
_SLIDING = 0.15  # rad/s of the joint, from which all of its friction is paid for


class Setpoint(NamedTuple):
    angle: float
    rate: float = 0.0
    acceleration: float = 0.0


class Axis:
    """The setpoint is a path, plus an offset that is ramped away after the path has jumped."""

    def __init__(self, settings: YawSettings) -> None:
        self.settings, self.setpoint = settings, Setpoint(0.0)
        self._path, self._offset = Setpoint(0.0), Ramp()
        self._integrator = Integrator()

    @property
    def is_on_path(self) -> bool:
        return abs(self._offset.position) < _JUMP / 10

    def restart(self, angle: float, rate: float = 0.0) -> None:
        self.setpoint = self._path = Setpoint(angle, rate)
        self._offset = Ramp()
        self._integrator.reset()

    def follow(self, path: Setpoint, dt: float) -> None:
        offset, expected = self._offset, self._path.angle + self._path.rate * dt
        if abs(path.angle - expected) > _JUMP:
            offset.position += expected - path.angle
            offset.velocity += self._path.rate - path.rate
        offset.advance(0.0, self.settings.speed, self.settings.acceleration, dt)
        self._path = path
        self.setpoint = Setpoint(
            path.angle + offset.position,
            path.rate + offset.velocity,
            path.acceleration + offset.acceleration,
        )

    def current(
        self, angle: float, rate: float, joint_speed: float, load: float, dt: float
    ) -> float:
        settings, wanted = self.settings, self.setpoint
        error = wanted.angle - angle
        direct = settings.kp * error + settings.kd * (wanted.rate - rate) + load
        direct += settings.feedforward * wanted.acceleration
        sliding = joint_speed - rate + wanted.rate  # as the joint should turn, without its noise
        direct += settings.friction_current * clamp(sliding / _SLIDING, 1.0)
        return self._integrator.output(direct, settings.ki * error * dt, GM6020.max_current)
