"""The range's target: an armoured body that is moved as the drill says, and never dies."""

import math
from xml.etree.ElementTree import Element

import numpy as np

from rm_common.base import Base
from rm_common.control import clamp
from rm_common.geometry import rotate
from rm_sim.combat.drill import Drill
from rm_sim.combat.plates import add_four_plates
from rm_sim.physics.chassis import DARK, METAL, rename
from rm_sim.physics.mjcf import HULL, add, add_box
from rm_sim.physics.scene import TIME_STEP
from rm_sim.physics.world import Physics

PREFIX = "dummy/"
_ACCELERATION = 4.0  # m/s², as of our chassis
_RUN_UP = 0.5  # s
_LEGS = (1.0, 2.0)  # s between reversals


def add_dummy(world: Element) -> None:
    body, base = add(world, "body", name="body", mocap="true", pos=(0, 0, -5)), Base()
    add_box(
        body,
        HULL,
        DARK,
        (0, 0, base.height / 2 + 0.01),
        (base.length, base.width, base.height - 0.02),
    )
    add_four_plates(body, base.height)
    add_box(body, HULL, METAL, (0.03, 0, 0.4), (0.3, 0.14, 0.16))
    rename(body, PREFIX)


class Dummy:
    """It strafes on a circle round the origin, so that its distance stays as it was asked for."""

    def __init__(
        self,
        world: Physics,
        drill: Drill,
        distance: float,
        random: np.random.Generator,
        start: float,
    ) -> None:
        """It sets off a little before the drill's `start`."""
        self._world, self._drill, self._distance, self._random = world, drill, distance, random
        self._mocap = world.model.body(f"{PREFIX}body").mocapid[0]
        self._bearing, self._turn = random.uniform(-0.1, 0.1), random.uniform(0.0, math.tau)
        self._speed, self._wanted, self._reversal = 0.0, 0.0, start - _RUN_UP
        self.before_step()
        world.attach(self)

    def before_step(self) -> None:
        if self._world.time > self._reversal:
            self._wanted = -self._wanted or self._drill.speed
            self._reversal += self._random.uniform(*_LEGS) if self._drill.reverses else math.inf
        self._speed += clamp(self._wanted - self._speed, _ACCELERATION * TIME_STEP)
        self._bearing += self._speed * TIME_STEP / self._distance
        self._turn += self._drill.spin * TIME_STEP
        half, data = (self._bearing + self._turn) / 2, self._world.data
        data.mocap_pos[self._mocap] = *rotate(self._distance, 0.0, self._bearing), 0.0
        data.mocap_quat[self._mocap] = math.cos(half), 0.0, 0.0, math.sin(half)

    def after_step(self) -> None:
        pass
