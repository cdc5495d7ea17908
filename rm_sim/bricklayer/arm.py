"""The belts, racks, chain and rubber bands between the arm's four motors and its joints."""

import math
from operator import mul

import mujoco
import numpy as np

from rm_common.dimensions import Dimensions
from rm_drivers import dji
from rm_sim.devices.motors import Shafts
from rm_sim.physics.chassis import name_prefix
from rm_sim.physics.scene import TIME_STEP
from rm_sim.physics.world import World

_RIGHT_LIFT = 1


class ArmTrain:
    def __init__(
        self, world: World, number: int, robot: Dimensions, random: np.random.Generator
    ) -> None:
        self._data, model, prefix, lift = world.data, world.model, name_prefix(number), robot.lift
        shafts = [model.joint(prefix + name) for name in ("lift", "lift", "left_jaw", "chain")]
        self._positions = np.array([joint.qposadr[0] for joint in shafts])
        self._dofs = np.array([joint.dofadr[0] for joint in shafts])
        driven = "lift", "left_jaw", "right_jaw", "chain"
        self._driven = np.array([model.joint(prefix + name).dofadr[0] for name in driven])
        self._play = (
            model.joint(f"{prefix}lift_play").dofadr[0] if world.settings.backlash else None
        )
        # Radians of motor shaft to a unit of joint travel.
        self._ratios = [lift.reduction] * 2
        self._ratios += [1 / robot.gripper.pinion_radius, 1 / robot.store.sprocket_radius]
        weight = (robot.gripper.mass + lift.link_mass / 2) * -model.opt.gravity[2]
        self._band_torque = float(lift.balance * weight * lift.length)
        self._rotor_inertia = world.settings.rotor_inertia * dji.M2006.inertia
        self._loose_shaft: list[float] | None = None  # angle and speed
        self._shafts: Shafts = [], []
        _power_up_anywhere(world, prefix, robot, random)

    def break_lift_belt(self, kick: float = 0.0) -> None:
        """The right lift motor turns freely from now on, `kick` rad/s faster than before."""
        angles, speeds = self._shafts
        self._loose_shaft = [angles[_RIGHT_LIFT], speeds[_RIGHT_LIFT] + kick]

    def drive(self, torques: list[float]) -> None:
        left_lift, right_lift, grip, chain = torques
        if (loose := self._loose_shaft) is not None:
            loose[1] += right_lift / self._rotor_inertia * TIME_STEP
            loose[0] += loose[1] * TIME_STEP
            right_lift = 0.0
        lift_ratio, _, grip_ratio, chain_ratio = self._ratios
        rubber_bands = self._band_torque * math.cos(self._shafts[0][0] / lift_ratio)
        lift, jaw = (left_lift + right_lift) * lift_ratio + rubber_bands, grip * grip_ratio / 2
        self._data.qfrc_applied.put(self._driven, (lift, jaw, jaw, chain * chain_ratio))
        if self._play is not None:  # the bands pull on the links, beyond the gears
            self._data.qfrc_applied[self._play] = rubber_bands

    def shafts(self) -> Shafts:
        angles = list(map(mul, self._data.qpos.take(self._positions).tolist(), self._ratios))
        speeds = list(map(mul, self._data.qvel.take(self._dofs).tolist(), self._ratios))
        if self._loose_shaft is not None:
            angles[_RIGHT_LIFT], speeds[_RIGHT_LIFT] = self._loose_shaft
        self._shafts = angles, speeds
        return self._shafts


def _power_up_anywhere(
    world: World, prefix: str, robot: Dimensions, random: np.random.Generator
) -> None:
    """Leave the joints wherever the last user did, so that homing has work to do."""
    lift = random.uniform(robot.lift.floor_angle, robot.lift.travel_angle)
    jaw = random.uniform(robot.gripper.closed_stop, robot.gripper.open_stop) / 2
    chain = random.uniform(0.0, robot.store.upper_stop)
    joints = {"lift": lift, "wrist": -lift, "left_jaw": jaw, "right_jaw": jaw, "chain": chain}
    for name, position in joints.items():
        world.data.joint(prefix + name).qpos[0] = position
    mujoco.mj_forward(world.model, world.data)
