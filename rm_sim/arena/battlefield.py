"""The world of a drill or a duel. A host runs each robot's software against its `Hardware`."""

import math
import pkgutil
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, tostring

import mujoco
import numpy as np

from rm_common.armour import Team
from rm_robots.fighters.definition import Fighter
from rm_sim.arena.layout import Arena, Start
from rm_sim.arena.marshal import Marshal
from rm_sim.arena.structures import add_structures, floor_paint
from rm_sim.combat.balls import Balls
from rm_sim.combat.hardware import Hardware
from rm_sim.combat.judge import Judge
from rm_sim.combat.plates import Armour
from rm_sim.combat.settings import AllSettings
from rm_sim.combat.sight import Scenery, Strip
from rm_sim.fighters import MODELS
from rm_sim.fighters.body import Body
from rm_sim.physics.scene import empty_model
from rm_sim.physics.world import Physics

_INFANTRY_NUMBERS = 3  # 3, 4 and 5


class Entrant(NamedTuple):
    fighter: Fighter
    team: Team
    settings: AllSettings
    start: Start


class Battlefield:
    """The first entrant's settings are the world's. `add_props` may add to its model."""

    def __init__(
        self,
        arena: Arena,
        entrants: Sequence[Entrant],
        strips: Sequence[Strip] = (),
        add_props: Callable[[Element], None] = lambda _: None,
    ) -> None:
        self.arena, self.entrants, sim = arena, entrants, entrants[0].settings.sim
        (root, fixed), randoms = empty_model(), np.random.default_rng(sim.seed).spawn(len(entrants))
        add_structures(fixed, arena)
        bodies: list[Body] = []
        for number, (fighter, team, settings, start) in enumerate(entrants):
            make = pkgutil.resolve_name(MODELS[fighter.name].body)
            bodies.append(make(settings, team, start, number, randoms[number]))
            bodies[-1].build(root, fixed)
        add_props(fixed)
        self.world = world = Physics(tostring(root, encoding="unicode"), len(entrants), sim)
        mujoco.mj_forward(world.model, world.data)
        judges = list(_judges(entrants))
        self.armours = [
            Armour(world, body.prefix, body.LAYOUT, judges[body.number])
            for body in bodies
            if body.LAYOUT
        ]
        self.scenery = Scenery(world, sim, floor_paint(arena), self.armours, strips)
        self.balls = Balls(world, self.armours, sim.drag)
        self.robots = [
            Hardware(body, entrant.fighter.carrier.name, judge, self.scenery, self.balls)
            for body, entrant, judge in zip(bodies, entrants, judges, strict=True)
        ]
        for judge in judges:
            judge.clock = -math.inf
        self.marshal = Marshal(world, self.robots)

    def add_armour(self, armour: Armour) -> None:
        """Of a prop."""
        self.armours.append(armour)
        self.balls.add(armour)

    def step(self, clock: float, seconds_left: float = 0.0) -> None:
        """`clock` is the match's, and is negative before it."""
        for robot in self.robots:
            robot.judge.clock, robot.judge.seconds_left = clock, seconds_left
        self.world.step()


def _judges(entrants: Sequence[Entrant]) -> Iterator[Judge]:
    earlier = Counter[tuple[str, Team]]()
    for fighter, team, settings, _ in entrants:
        number = MODELS[fighter.name].number
        step = (
            earlier[fighter.name, team] % _INFANTRY_NUMBERS * (number == MODELS["infantry"].number)
        )
        earlier[fighter.name, team] += 1
        yield Judge(settings.sim.rules, team, number + step)
