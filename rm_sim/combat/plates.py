"""A robot's armour: its plates as MuJoCo geoms, and the referee system that feels them."""

import math
from xml.etree.ElementTree import Element

import mujoco
import numpy as np

from rm_common.armour import PLATE_HEIGHT, PLATE_LEAN, PLATES, bar_ends, plate_width
from rm_common.camera import Floats
from rm_sim.combat.judge import Judge
from rm_sim.physics.chassis import DARK
from rm_sim.physics.mjcf import HULL, add, add_box
from rm_sim.physics.scene import TIME_STEP
from rm_sim.physics.world import World

RADII, HEIGHTS = (0.26, 0.21), (0.2, 0.235)  # m, of the front and back plates, and of the others
THICKNESS = 0.012
_BLACK = (0.04, 0.04, 0.04)
_KNOCK = 40.0  # N


def add_plates(body: Element, deck: float) -> None:
    """And the upper body that carries them."""
    top, sides = HEIGHTS[1] + PLATE_HEIGHT / 2, [2 * (radius - 0.05) for radius in RADII]
    add_box(body, HULL, DARK, (0, 0, (deck + top) / 2), (sides[0], sides[1], top - deck))
    for number in range(PLATES):
        facing = add(body, "frame", euler=(0, 0, number * math.pi / 2))
        place = RADII[number % 2], 0, HEIGHTS[number % 2]
        face = add(facing, "frame", pos=place, euler=(0, -PLATE_LEAN, 0))
        size = THICKNESS, plate_width(large=False), PLATE_HEIGHT
        add_box(face, HULL, _BLACK, (-THICKNESS / 2, 0, 0), size, name=f"plate_{number}")


class Armour:
    def __init__(self, world: World, prefix: str, judge: Judge) -> None:
        self.judge, self._world, self.large = judge, world, False
        self.geoms = [world.model.geom(f"{prefix}plate_{number}").id for number in range(PLATES)]
        self._before = world.data.geom_xpos[self.geoms]
        self._ends = np.add(bar_ends(self.large), (THICKNESS / 2, 0.0, 0.0))
        world.attach(self)

    def frame(self, plate: int) -> tuple[Floats, Floats]:
        """The middle of its face, and its axes as columns."""
        data, geom = self._world.data, self.geoms[plate]
        axes = data.geom_xmat[geom].reshape(3, 3)
        return data.geom_xpos[geom] + axes[:, 0] * THICKNESS / 2, axes

    def bar_ends(self, plate: int) -> Floats:
        data, geom = self._world.data, self.geoms[plate]
        ends: Floats = data.geom_xpos[geom] + self._ends @ data.geom_xmat[geom].reshape(3, 3).T
        return ends

    def velocity(self, plate: int) -> Floats:
        velocity: Floats = (
            self._world.data.geom_xpos[self.geoms[plate]] - self._before[plate]
        ) / TIME_STEP
        return velocity

    def before_step(self) -> None:
        self._before = self._world.data.geom_xpos[self.geoms]

    def after_step(self) -> None:
        world = self._world
        for number, pair in enumerate(world.data.contact.geom.tolist()):
            for geom in pair:
                if geom in self.geoms:
                    mujoco.mj_contactForce(world.model, world.data, number, force := np.empty(6))
                    if force[0] > _KNOCK:
                        self.judge.note_knock(world.time, self.geoms.index(geom))
