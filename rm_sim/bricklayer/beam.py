"""The store's light beam, which runs sideways over the loading shelf."""

import numpy as np

from rm_common.dimensions import Dimensions
from rm_common.field import BRICK_WIDTH
from rm_sim.physics.rays import cast
from rm_sim.physics.world import World

_LENGTH = 2 * BRICK_WIDTH


class Beam:
    def __init__(self, world: World, body: int, robot: Dimensions) -> None:
        emitter, data = np.array([robot.beam_x, -_LENGTH / 2, robot.beam_height]), world.data
        # These are views, which follow the physics.
        self._ray = data.xpos[body], data.xmat[body], emitter, np.array([[0.0, 1.0, 0.0]]), _LENGTH
        self._bricks = world.brick_geoms, data.geom_xpos, data.geom_xmat, world.model.geom_size

    def broken(self) -> bool:
        return bool(cast(*self._ray, *self._bricks)[0] <= _LENGTH)
