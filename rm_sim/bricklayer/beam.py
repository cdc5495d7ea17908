"""The store's light beam, which runs sideways over the loading shelf."""

import numpy as np
from numpy.typing import NDArray

from rm_common.camera import Floats
from rm_common.compiled import cached
from rm_common.dimensions import Dimensions
from rm_common.field import BRICK_LENGTH, BRICK_WIDTH
from rm_sim.physics.world import World

_LENGTH = 2 * BRICK_WIDTH


class Beam:
    def __init__(self, world: World, body: int, robot: Dimensions) -> None:
        self._emitter = np.array([robot.beam_x, -_LENGTH / 2, robot.beam_height])
        self._world, self._body = world, body

    def broken(self) -> bool:
        world, data = self._world, self._world.data
        robot = data.xpos[self._body], data.xmat[self._body]
        boxes = data.geom_xpos, data.geom_xmat, world.model.geom_size
        return _meets_a_box(self._emitter, *robot, world.brick_geoms, *boxes)


@cached
def _meets_a_box(
    emitter: Floats,
    position: Floats,
    axes: Floats,
    boxes: NDArray[np.int64],
    centres: Floats,
    rotations: Floats,
    halves: Floats,
) -> bool:
    """The ray leaves `emitter` along the robot's y. Rotations are flat, row after row."""
    for box in boxes:
        if abs(centres[box, 2] - position[2] - emitter[2]) > BRICK_LENGTH:
            continue
        # The ray is inside the box where it is between all three pairs of faces.
        enters, leaves = 0.0, _LENGTH
        for axis in range(3):
            start = slope = 0.0
            for row in range(3):
                offset = position[row] - centres[box, row]
                for column in range(3):
                    offset += axes[3 * row + column] * emitter[column]
                start += rotations[box, 3 * row + axis] * offset
                slope += rotations[box, 3 * row + axis] * axes[3 * row + 1]
            slope = slope or 1e-12
            first, second = (
                (-halves[box, axis] - start) / slope,
                (halves[box, axis] - start) / slope,
            )
            enters, leaves = max(enters, min(first, second)), min(leaves, max(first, second))
        if enters <= leaves:
            return True
    return False
