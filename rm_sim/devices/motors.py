"""The motors on one CAN bus, and the wheels that some of them turn."""

from collections import deque
from collections.abc import Iterable, Sequence
from operator import add
from typing import Protocol

import numpy as np

from rm_common.base import WHEEL_JOINTS
from rm_common.messages import CanFrame
from rm_drivers import dji
from rm_sim.devices.speed_controller import SpeedController
from rm_sim.physics.chassis import name_prefix
from rm_sim.physics.scene import TIME_STEP
from rm_sim.physics.world import Physics

_ENCODER_NOISE = 1.5 * dji.RAD_PER_S_PER_RPM  # on a GM6020's speed
Shafts = tuple[list[float], list[float]]  # the angles and the speeds of the motors' output shafts


class DriveTrain(Protocol):
    """What lies between some motors and the joints of the model."""

    def drive(self, torques: list[float]) -> None: ...

    def shafts(self) -> Shafts:
        """Call once after each step."""


class MotorBank:
    def __init__(
        self,
        world: Physics,
        train: DriveTrain,
        wiring: Sequence[dji.Wiring],
        random: np.random.Generator,
    ) -> None:
        self._world, self._train, self._random, settings = world, train, random, world.settings
        self._loss = settings.can_loss
        lag = settings.can_delay + settings.motor_lag
        self.speed_controllers = [
            SpeedController(motor, int(random.integers(dji.COUNTS_PER_TURN)), lag)
            for motor in wiring
        ]
        self._noise = [
            _ENCODER_NOISE if m.model.absolute else settings.speed_noise / m.model.gear_ratio
            for m in wiring
        ]
        # Feedback left its motor between two steps, which are the oldest here.
        whole_steps, self._part_step = divmod(settings.can_delay / TIME_STEP, 1.0)
        steps = int(whole_steps) + 2
        self._past = deque([train.shafts()] * steps, maxlen=steps)
        world.attach(self)

    @property
    def speeds(self) -> list[float]:
        return self._past[-1][1]

    def feedback(self) -> list[CanFrame]:
        """One frame from each motor, stamped on arrival."""
        now, back = self._world.time, self._part_step
        (old_angles, old_speeds), (angles, speeds) = self._past[0], self._past[1]
        noise = self._random.standard_normal(len(angles)).tolist()
        return [
            controller.feedback(
                now,
                angles[n] + back * (old_angles[n] - angles[n]),
                speeds[n] + back * (old_speeds[n] - speeds[n]) + noise[n] * self._noise[n],
            )
            for n, controller in enumerate(self.speed_controllers)
            if controller.powered and not (controller.silent or self._lost())
        ]

    def deliver(self, frames: Iterable[CanFrame]) -> None:
        for frame in frames:
            if self._lost():
                continue
            for controller in self.speed_controllers:
                if frame.identifier == controller.command_identifier:
                    controller.receive(frame.data)

    def _lost(self) -> bool:
        return bool(self._loss) and self._random.uniform() < self._loss

    def before_step(self) -> None:
        motors = zip(self.speed_controllers, self.speeds, strict=True)
        self._train.drive([controller.torque(speed, TIME_STEP) for controller, speed in motors])

    def after_step(self) -> None:
        self._past.append(self._train.shafts())


class Wheels:
    def __init__(self, world: Physics, number: int) -> None:
        joints = [world.model.joint(name_prefix(number) + name) for name in WHEEL_JOINTS]
        self._positions = np.array([joint.qposadr[0] for joint in joints])
        self._dofs = np.array([joint.dofadr[0] for joint in joints])
        self._data, self._angles = world.data, [0.0] * len(joints)

    def drive(self, torques: list[float]) -> None:
        self._data.qfrc_applied.put(self._dofs, torques)

    def shafts(self) -> Shafts:
        self._angles = list(map(add, self._data.qpos.take(self._positions).tolist(), self._angles))
        self._data.qpos.put(self._positions, 0.0)  # the next roller comes where the last one was
        return self._angles, self._data.qvel.take(self._dofs).tolist()
