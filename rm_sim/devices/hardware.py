"""One simulated robot's hardware edge: CAN frames, a gyro rate and the beam."""

import math
from collections import deque
from collections.abc import Iterable, Sequence
from operator import add, mul

import mujoco
import numpy as np

from rm_chassis.power import BENCH_FIT, PowerModel
from rm_common.base import WHEEL_JOINTS
from rm_common.control import clamp
from rm_common.messages import CanFrame, ImuSample
from rm_drivers import dji
from rm_sim.bricklayer.beam import Beam
from rm_sim.bricklayer.model import name_prefix
from rm_sim.devices.speed_controller import SpeedController
from rm_sim.physics.scene import TIME_STEP
from rm_sim.physics.world import World

_WHEELS = len(WHEEL_JOINTS)
CHASSIS_BUS, ARM_BUS = slice(_WHEELS), slice(_WHEELS, None)
_RIGHT_LIFT = _WHEELS + 1
_TICKS_PER_IMU_SAMPLE = 5
_ROBOWALKER_FIT = PowerModel(shaft=0.2962, copper=0.1519, iron=0.0, idle=1.35)
_YAW_RATE = 5  # index among the velocities of the robot's free joint


class Hardware:
    """The motors and sensors of the world's robot `number`, counted from 0."""

    def __init__(
        self, world: World, number: int, random: np.random.Generator, wiring: Sequence[dji.Wiring]
    ) -> None:
        self._world, self._random, self._prefix = world, random, name_prefix(number)
        self._body = world.robot_bodies[number]
        settings = world.settings
        lag = settings.can_delay + settings.motor_lag
        self.speed_controllers = [
            SpeedController(motor, int(random.integers(dji.COUNTS_PER_TURN)), lag)
            for motor in wiring
        ]
        self._speed_noise = [settings.speed_noise / motor.model.gear_ratio for motor in wiring]
        # Feedback left its motor between two steps, whose angles and speeds are the oldest here.
        whole_steps, self._part_step = divmod(settings.can_delay / TIME_STEP, 1.0)
        self._past: deque[tuple[list[float], list[float]]] = deque(maxlen=int(whole_steps) + 2)
        self._gyro_bias = random.uniform(-settings.gyro_bias, settings.gyro_bias)
        self._loose_shaft: list[float] | None = None  # angle and speed
        self._beam = Beam(world, self._body)
        self._shaft_angles = [0.0] * len(wiring)
        self._link_drive_train()
        self._power_up_anywhere()
        world.attach(self)

    def feedback(self, bus: slice) -> list[CanFrame]:
        """One frame from each motor of `CHASSIS_BUS` or `ARM_BUS`, stamped on arrival."""
        now, back = self._world.time, self._part_step
        (old_angles, old_speeds), (angles, speeds) = self._past[0], self._past[1]
        noise = self._random.standard_normal(len(angles)).tolist()
        return [
            controller.feedback(
                now,
                angles[n] + back * (old_angles[n] - angles[n]),
                speeds[n] + back * (old_speeds[n] - speeds[n]) + noise[n] * self._speed_noise[n],
            )
            for n in range(len(angles))[bus]
            if not (controller := self.speed_controllers[n]).silent
        ]

    def imu(self) -> ImuSample | None:
        """A sample on the ticks that have one."""
        world = self._world
        if world.ticks % _TICKS_PER_IMU_SAMPLE:
            return None
        noise = self._random.normal(self._gyro_bias, world.settings.gyro_noise)
        up, gravity = world.data.xmat[self._body][2::3], world.model.opt.gravity
        tilt = math.acos(clamp(-float(up @ gravity) / math.hypot(*gravity), 1.0))
        return ImuSample(world.time, float(world.data.qvel[self._yaw_rate] + noise), tilt)

    def chassis_watts(self) -> float:
        """For each wheel, the larger of two teams' measured fits."""
        wheels = zip(self.speed_controllers[CHASSIS_BUS], self._shaft_speeds, strict=False)
        return sum(
            max(fit.watts(controller.current, speed) for fit in (BENCH_FIT, _ROBOWALKER_FIT))
            for controller, speed in wheels
        )

    def break_lift_belt(self, kick: float = 0.0) -> None:
        """The right lift motor turns freely from now on, `kick` rad/s faster than before."""
        self._loose_shaft = [
            self._shaft_angles[_RIGHT_LIFT],
            self._shaft_speeds[_RIGHT_LIFT] + kick,
        ]

    def beam_broken(self) -> bool:
        return self._beam.broken()

    def deliver(self, frames: Iterable[CanFrame], bus: slice) -> None:
        for frame in frames:
            for controller in self.speed_controllers[bus]:
                if frame.identifier == controller.command_identifier:
                    controller.receive(frame.data)

    def before_step(self) -> None:
        *wheels, lift_a, lift_b, grip, chain = (
            controller.torque(speed, TIME_STEP)
            for controller, speed in zip(self.speed_controllers, self._shaft_speeds, strict=True)
        )
        if (loose := self._loose_shaft) is not None:
            inertia = self._world.settings.rotor_inertia * dji.M2006.inertia
            loose[1] += lift_b / inertia * TIME_STEP
            loose[0] += loose[1] * TIME_STEP
            lift_b = 0.0
        lift_ratio, _, grip_ratio, chain_ratio = self._ratios[_WHEELS:]
        rubber_bands = self._band_torque * math.cos(self._shaft_angles[_WHEELS] / lift_ratio)
        jaw = grip * grip_ratio / 2
        lift = (lift_a + lift_b) * lift_ratio + rubber_bands
        forces = *wheels, lift, jaw, jaw, chain * chain_ratio
        self._world.data.qfrc_applied.put(self._driven, forces)

    def after_step(self) -> None:
        data = self._world.data
        angles = list(map(mul, data.qpos.take(self._shaft_positions).tolist(), self._ratios))
        angles[:_WHEELS] = map(add, angles, self._shaft_angles[:_WHEELS])
        data.qpos.put(self._wheel_positions, 0.0)  # the next roller comes to where the last one was
        self._shaft_angles = angles
        speeds = data.qvel.take(self._shaft_dofs).tolist()
        self._shaft_speeds: list[float] = list(map(mul, speeds, self._ratios))
        if self._loose_shaft is not None:
            self._shaft_angles[_RIGHT_LIFT], self._shaft_speeds[_RIGHT_LIFT] = self._loose_shaft
        self._past.append((self._shaft_angles, self._shaft_speeds))

    def _link_drive_train(self) -> None:
        robot, model, prefix = self._world.robot, self._world.model, self._prefix
        shafts = [
            model.joint(prefix + name)
            for name in (*WHEEL_JOINTS, "lift", "lift", "left_jaw", "chain")
        ]
        self._shaft_positions = np.array([joint.qposadr[0] for joint in shafts])
        self._shaft_dofs = np.array([joint.dofadr[0] for joint in shafts])
        driven = (*WHEEL_JOINTS, "lift", "left_jaw", "right_jaw", "chain")
        self._driven = np.array([model.joint(prefix + name).dofadr[0] for name in driven])
        # Radians of motor shaft to a unit of joint travel.
        self._ratios = [1.0] * _WHEELS + [robot.lift.reduction] * 2
        self._ratios += [1 / robot.gripper.pinion_radius, 1 / robot.store.sprocket_radius]
        self._wheel_positions = self._shaft_positions[:_WHEELS]
        weight = (robot.gripper.mass + robot.lift.link_mass / 2) * -model.opt.gravity[2]
        self._band_torque = float(robot.lift.balance * weight * robot.lift.length)
        self._yaw_rate = model.body_dofadr[self._body] + _YAW_RATE

    def _power_up_anywhere(self) -> None:
        """Leave the arm's joints wherever the last user did, so that homing has work to do."""
        world, robot, random = self._world, self._world.robot, self._random
        lift = random.uniform(robot.lift.floor_angle, robot.lift.travel_angle)
        jaw = random.uniform(robot.gripper.closed_stop, robot.gripper.open_stop) / 2
        chain = random.uniform(0.0, robot.store.upper_stop)
        joints = {"lift": lift, "wrist": -lift, "left_jaw": jaw, "right_jaw": jaw, "chain": chain}
        for name, position in joints.items():
            world.data.joint(self._prefix + name).qpos[0] = position
        mujoco.mj_forward(world.model, world.data)
        for _ in range(self._past.maxlen or 0):
            self.after_step()
