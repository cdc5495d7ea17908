"""From where the drone should be to its rotors' currents: position, attitude and rotor loops."""

import math
from collections.abc import Sequence

from rm_chassis.flight.estimator import Estimator
from rm_chassis.flight.settings import ROTOR, ROTOR_INERTIA, FlightSettings
from rm_common.base import WHEEL_SIDES
from rm_common.control import Ramp, clamp
from rm_common.field import GRAVITY
from rm_common.geometry import rotate_by, wrap
from rm_common.turret import Airframe

_DAMPING = 0.9
_MOST_TILT = 0.45  # rad
_OBSERVING = 0.08  # s over which the wind's force is averaged
_TRIMMING = 1.0  # 1/s, at which a lasting error of attitude is taken up
_YAW_BANDWIDTH, _MOST_YAW_TORQUE = 2.0, 0.6  # rad/s and N m; rotors have little grip on yaw
_ROTOR_LAG = 0.03  # s


class FlightLoops:
    """What the accelerometer feels beyond the rotors' thrust is wind or tether, and is opposed."""

    def __init__(self, airframe: Airframe) -> None:
        self._airframe = airframe
        self._disturbance, self._speeds, self._trim = [0.0] * 3, [0.0] * 3, [0.0] * 2

    def thrusts(
        self,
        path: Sequence[Ramp],
        heading: float,
        state: Estimator,
        speeds: Sequence[float],
        settings: FlightSettings,
        dt: float,
    ) -> list[float]:
        frame = self._airframe
        lift = frame.thrust * sum(speed**2 for speed in speeds) / frame.mass
        modelled, gain, wanted = (
            rotate_by(state.attitude, (0.0, 0.0, lift)),
            settings.position_bandwidth,
            [],
        )
        for axis, ramp in enumerate(path):
            unexplained = state.push[axis] - modelled[axis] - self._disturbance[axis]
            self._disturbance[axis] += unexplained * dt / _OBSERVING
            # It takes a moment to lean, so it is held to where its path was that long ago.
            lag = 2 * _DAMPING / settings.attitude_bandwidth if axis < 2 else _ROTOR_LAG
            self._speeds[axis] += (ramp.velocity - self._speeds[axis]) * min(dt / lag, 1.0)
            pull = gain**2 * (ramp.position - lag * self._speeds[axis] - state.place[axis])
            pull += 2 * _DAMPING * gain * (self._speeds[axis] - state.velocity[axis])
            wanted.append(ramp.acceleration + pull - self._disturbance[axis])
        up = min(max(wanted[2] + GRAVITY, GRAVITY / 2), 1.6 * GRAVITY)
        level = min(up * math.tan(_MOST_TILT) / (math.hypot(*wanted[:2]) or 1.0), 1.0)
        ahead, left, along = state.to_body((level * wanted[0], level * wanted[1], up))
        roll, pitch = self._torques(
            (math.atan2(-left, along), math.atan2(ahead, along)), state, settings, dt
        )
        turn = _YAW_BANDWIDTH * wrap(heading - state.yaw) - 2 * _DAMPING * state.rates[2]
        yaw = clamp(2 * frame.inertia * _YAW_BANDWIDTH * turn, _MOST_YAW_TORQUE)
        return [
            (
                frame.mass * along
                + (y * roll - x * pitch) / frame.arm
                + x * y * yaw * frame.thrust / frame.torque
            )
            / 4
            for x, y in WHEEL_SIDES
        ]

    def current(self, thrust: float, speed: float) -> float:
        frame = self._airframe
        wanted = math.sqrt(max(thrust, 0.0) / frame.thrust)
        torque = frame.torque * speed**2 + ROTOR_INERTIA * (wanted - speed) / _ROTOR_LAG
        return torque / ROTOR.torque_constant

    def _torques(
        self, errors: tuple[float, float], state: Estimator, settings: FlightSettings, dt: float
    ) -> list[float]:
        gain, torques = settings.attitude_bandwidth, []
        for axis, error in enumerate(errors):
            self._trim[axis] = clamp(self._trim[axis] + _TRIMMING * error * dt, _MOST_TILT / 4)
            turn = gain * (error + self._trim[axis]) - 2 * _DAMPING * state.rates[axis]
            torques.append(self._airframe.inertia * gain * turn)
        return torques
