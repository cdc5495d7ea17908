"""A robot's armour: its plates as MuJoCo geoms."""

from xml.etree.ElementTree import Element

import numpy as np

from rm_common.armour import PLATE_HEIGHT, Layout, bar_ends, plate_width
from rm_common.camera import Floats
from rm_sim.combat.judge import Judge
from rm_sim.physics.chassis import DARK
from rm_sim.physics.mjcf import HULL, add, add_box
from rm_sim.physics.scene import TIME_STEP
from rm_sim.physics.world import Physics

PLACES = (0.26, 0.2), (0.21, 0.235)  # m out and up, of the front and back plates, and of the others
_THICKNESS = 0.012
_BLACK = (0.04, 0.04, 0.04)


def add_four_plates(body: Element, deck: float) -> None:
    """And the upper body that carries them."""
    top, sides = PLACES[1][1] + PLATE_HEIGHT / 2, [2 * (radius - 0.05) for radius, _ in PLACES]
    add_box(body, HULL, DARK, (0, 0, (deck + top) / 2), (sides[0], sides[1], top - deck))
    for number, heading in enumerate(Layout().headings):
        add_plate(body, number, heading, PLACES[number % 2], Layout())


def add_plate(
    body: Element, number: int, heading: float, place: tuple[float, float], layout: Layout
) -> None:
    facing = add(body, "frame", euler=(0, 0, heading))
    face = add(facing, "frame", pos=(place[0], 0, place[1]), euler=(0, -layout.lean, 0))
    size = _THICKNESS, plate_width(layout.large), PLATE_HEIGHT
    add_box(face, HULL, _BLACK, (-_THICKNESS / 2, 0, 0), size, name=f"plate_{number}")


class Armour:
    def __init__(self, world: Physics, prefix: str, layout: Layout, judge: Judge) -> None:
        self.judge, self._world, self.large = judge, world, layout.large
        self.plates = range(layout.plates)
        self.geoms = [world.model.geom(f"{prefix}plate_{number}").id for number in self.plates]
        self._index = np.array(self.geoms)
        self._ends = np.add(bar_ends(self.large), (_THICKNESS / 2, 0.0, 0.0))
        self.before_step()
        world.attach(self)

    def frame(self, plate: int) -> tuple[Floats, Floats]:
        """The middle of its face, and its axes as columns."""
        data, geom = self._world.data, self.geoms[plate]
        axes = data.geom_xmat[geom].reshape(3, 3)
        return data.geom_xpos[geom] + axes[:, 0] * _THICKNESS / 2, axes

    def bar_ends(self, plate: int) -> Floats:
        data, geom = self._world.data, self.geoms[plate]
        return np.asarray(data.geom_xpos[geom] + self._ends @ data.geom_xmat[geom].reshape(3, 3).T)

    def velocity(self, plate: int) -> Floats:
        moved = self._world.data.geom_xpos[self.geoms[plate]] - self._before[plate]
        return np.asarray(moved / TIME_STEP)

    def before_step(self) -> None:
        self._before = self._world.data.geom_xpos.take(self._index, axis=0)

    def after_step(self) -> None:
        pass
