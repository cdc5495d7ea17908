"""The store's light beam, which runs sideways over the loading shelf."""

import numpy as np

from rm_common.dimensions import Dimensions
from rm_common.field import BRICK_WIDTH
from rm_sim.physics.rays import cast
from rm_sim.physics.world import World

_LENGTH = 2 * BRICK_WIDTH


class Beam:
    def __init__(self, world: World, body: int, robot: Dimensions) -> None:
        emitter = np.array([robot.beam_x, -_LENGTH / 2, robot.beam_height])
        self._world, self._body = world, body
        self._ray = emitter, np.array([[0.0, 1.0, 0.0]]), _LENGTH

    def broken(self) -> bool:
        world, data = self._world, self._world.data
        bricks = world.brick_geoms, data.geom_xpos, data.geom_xmat, world.model.geom_size
        ranges = cast(data.xpos[self._body], data.xmat[self._body], *self._ray, *bricks)
        return bool(ranges[0] <= _LENGTH)
