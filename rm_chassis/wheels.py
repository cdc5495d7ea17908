"""The four speed loops: a twist in, currents out."""

import math
from collections.abc import Sequence
from operator import mul

from rm_chassis.kinematics import Mecanum, scale_within
from rm_chassis.power import affordable_share
from rm_chassis.settings import ChassisSettings
from rm_common.control import Integrator
from rm_common.geometry import Twist
from rm_drivers.delay import USUAL_DELAY
from rm_drivers.motors import Motor

_YIELDING_RATE = 100.0  # 1/s at which setpoints fall back to the wheels when power runs out
_FIGHT = (1, 1, -1, -1)  # the front wheels against the rear, which moves nothing
_TURN = (1, -1, -1, 1)  # the right wheels against the left
_RELAXING_TIME = 0.1  # s
_CREEPING = 1.0  # rad/s


class WheelLoops:
    """Limits apply to the wheels, where speed and traction really run out.

    A raised wheel has a quarter of a loaded one's inertia, and the gains must suit both. They are
    therefore low, and the feed-forward does most of the work.
    """

    def __init__(self, mecanum: Mecanum, wheel_radius: float) -> None:
        self._mecanum, self._wheel_radius = mecanum, wheel_radius
        self._setpoints = [0.0] * 4
        self._angles = [0.0] * 4
        self._integrators = [Integrator() for _ in range(4)]

    def restart(self, motors: Sequence[Motor]) -> None:
        """Forget all that could make the robot jump."""
        self._setpoints = [motor.speed for motor in motors]
        self._angles = [motor.angle for motor in motors]
        for integrator in self._integrators:
            integrator.reset()

    def currents(
        self,
        twist: Twist,
        motors: Sequence[Motor],
        settings: ChassisSettings,
        dt: float,
        frame_rate: float = 0.0,
        watts: float = math.inf,
    ) -> list[float]:
        """`frame_rate` is how fast the robot turns under a twist that is fixed to the field."""
        accelerations = self._accelerations(twist, settings, dt, frame_rate)
        feedforwards = _feedforward(accelerations, settings)
        errors, currents = [], []
        for wheel, motor in enumerate(motors):
            # The feedback answers an earlier command, so it is held against the setpoint of then.
            wanted = self._setpoints[wheel] - accelerations[wheel] * USUAL_DELAY
            turned, self._angles[wheel] = motor.angle - self._angles[wheel], motor.angle
            # Summing noisy speeds would let a standing robot wander, so the encoder counts there.
            shortfall = wanted * dt - (turned if abs(wanted) < _CREEPING else motor.speed * dt)
            errors.append(wanted - motor.speed)
            currents.append(
                self._integrators[wheel].output(
                    settings.kp * errors[wheel] + feedforwards[wheel],
                    settings.ki * shortfall,
                    settings.current_limit,
                )
            )
        speeds = [motor.speed for motor in motors]
        share = 1.0 if watts == math.inf else affordable_share(currents, speeds, watts)
        # Setpoints that ran ahead of starved wheels would lose the direction, and delay braking.
        yielding = min((1.0 - share) * _YIELDING_RATE * dt, 1.0)
        for wheel, acceleration in enumerate(accelerations):
            self._setpoints[wheel] += acceleration * dt - yielding * errors[wheel]
            self._integrators[wheel].leak(yielding)
        return [share * current for current in currents]

    def relax(self, dt: float) -> None:
        """No two wheels are quite the same size, so their integrals would come to fight."""
        fight = _along(_FIGHT, [integrator.total for integrator in self._integrators])
        for sign, integrator in zip(_FIGHT, self._integrators, strict=True):
            integrator.total -= sign * fight * dt / _RELAXING_TIME

    def _accelerations(
        self, twist: Twist, settings: ChassisSettings, dt: float, frame_rate: float
    ) -> list[float]:
        targets = scale_within(
            self._mecanum.wheel_speeds(twist), settings.max_rim_speed / self._wheel_radius
        )
        lag = max(settings.smoothing, dt)
        wanted = [(target - at) / lag for target, at in zip(targets, self._setpoints, strict=True)]
        wanted = scale_within(wanted, settings.max_rim_acceleration / self._wheel_radius)
        if not frame_rate:
            return wanted
        # Keeping a velocity under a turning chassis changes the wheels' speeds, but needs no grip.
        held = self._mecanum.twist(self._setpoints)
        turning = self._mecanum.wheel_speeds(Twist(frame_rate * held.vy, -frame_rate * held.vx))
        return [own + turn for own, turn in zip(wanted, turning, strict=True)]


def _feedforward(accelerations: list[float], settings: ChassisSettings) -> list[float]:
    """The robot is easier to turn than to move, for the same acceleration of its wheels."""
    spared = (settings.feedforward - settings.turn_feedforward) * _along(_TURN, accelerations)
    pairs = zip(_TURN, accelerations, strict=True)
    return [settings.feedforward * acceleration - sign * spared for sign, acceleration in pairs]


def _along(pattern: Sequence[float], wheels: list[float]) -> float:
    """How much of this pattern of signs the wheels' values hold."""
    total: float = sum(map(mul, pattern, wheels))
    return total / len(wheels)
