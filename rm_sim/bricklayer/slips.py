"""Makes a share of the picks fail, to try a robot's recovery."""

import numpy as np

from rm_sim.bricklayer.settings import SimSettings
from rm_sim.physics.chassis import name_prefix
from rm_sim.physics.world import World

_GREASED = 0.01  # friction of a jaw that will not lift its brick


class Slips:
    """Whenever open jaws come down, they may be slippery until they are raised again.

    The grip then feels right, and the brick stays behind as the lift rises.
    """

    def __init__(
        self, world: World, number: int, settings: SimSettings, random: np.random.Generator
    ) -> None:
        self._world, self._settings, self._random = world, settings, random
        model, prefix = world.model, name_prefix(number)
        self._lift = world.data.joint(f"{prefix}lift").qpos
        self._half_gap = world.data.joint(f"{prefix}left_jaw").qpos
        self._jaws = [model.geom(f"{prefix}{side}_jaw").id for side in ("left", "right")]
        self._low = True
        world.attach(self)

    def before_step(self) -> None:
        settings, robot = self._settings, self._settings.truth
        was_low, self._low = self._low, self._lift[0] < robot.lift.travel_angle
        if self._low != was_low:
            picking = self._low and 2 * self._half_gap[0] > 0.9 * robot.gripper.open_stop
            slips = picking and self._random.uniform() < settings.pick_failures
            friction = _GREASED if slips else settings.jaw_friction
            self._world.model.geom_friction[self._jaws, 0] = friction

    def after_step(self) -> None:
        pass
