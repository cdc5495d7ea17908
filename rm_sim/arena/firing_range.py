"""The range: one shooter, one target, and a dark hall with other lights in it."""

import math
from dataclasses import replace
from typing import NamedTuple

import mujoco
import numpy as np

from rm_common.armour import Layout, Team
from rm_common.geometry import Pose
from rm_robots.fighters.definition import Fighter
from rm_robots.fighters.parts import REFEREE
from rm_robots.fighters.sentry import PATROL, RAIL, SENTRY
from rm_sim.arena.battlefield import Battlefield, Entrant
from rm_sim.arena.crew import Crew
from rm_sim.arena.layout import Arena, Start
from rm_sim.combat.balls import Ball
from rm_sim.combat.drill import Drill
from rm_sim.combat.dummy import PREFIX, Dummy, add_dummy
from rm_sim.combat.judge import Judge
from rm_sim.combat.plates import Armour
from rm_sim.combat.settings import AllSettings, checked, simulated
from rm_sim.combat.sight import GLOWS, Strip

_TARGET_NUMBER = 4
_IMMORTAL = 60_000  # health, which the protocol can still tell
_STRAY_COLOURS = (*GLOWS.values(), np.array([500.0, 500.0, 500.0]), np.array([350.0, 700.0, 150.0]))
_STRAYS_BEHIND = (1.0, 5.0)  # m beyond the target's circle


class Landing(NamedTuple):
    """Where a ball met the plane of the nearest plate, from that plate's middle."""

    time: float
    right: float
    up: float
    hit: bool


class FiringRange:
    """The world alone, with a sentry that is the target. A host runs the shooter's software."""

    def __init__(self, fighter: Fighter, settings: AllSettings) -> None:
        sim, drill = settings.sim, Drill.parse(settings.sim.target)
        random, team = np.random.default_rng([sim.seed, 1]), Team(sim.team)
        unlimited = replace(sim, rules=replace(sim.rules, window=0.0, rounds=0))
        # A sentry watches the left of its rail.
        start = Start(heading=-math.pi / 2 * (fighter is SENTRY))
        entrants = [Entrant(fighter, team, replace(settings, sim=unlimited), start)]
        if drill.sentry:
            own = checked(
                SENTRY, simulated(SENTRY, {"sim.rules.health": _IMMORTAL, "patrol.seed": sim.seed})
            )
            entrants.append(
                Entrant(SENTRY, team.opponent, own, Start(sim.distance, 0.0, math.pi / 2))
            )
        strips = [strip for _ in range(sim.stray_lights) for strip in _strays(sim.distance, random)]
        self.field = field = Battlefield(
            Arena(), entrants, strips, (lambda _: None) if drill.sentry else add_dummy
        )
        self.world, self.hardware = field.world, field.robots[0]
        self.warm_up = max(robot.body.WARM_UP for robot in field.robots)
        self._crews = [Crew(robot, [REFEREE, RAIL, PATROL]) for robot in field.robots[1:]]
        for crew in self._crews:
            crew.host.call("patrol/practise", True)
        if not drill.sentry:
            Dummy(self.world, drill, sim.distance, random, self.warm_up)
            judge = Judge(replace(sim.rules, health=_IMMORTAL), team.opponent, _TARGET_NUMBER)
            mujoco.mj_forward(self.world.model, self.world.data)
            field.add_armour(Armour(self.world, PREFIX, Layout(), judge))
        self.target = field.armours[-1]
        self.landings: list[Landing] = []
        self._landed: set[Ball] = set()
        field.balls.on_flight = self._watch

    @property
    def clock(self) -> float:
        """It is negative until the robots have had time to get ready."""
        return self.world.time - self.warm_up

    def step(self) -> None:
        for crew in self._crews:
            crew.control()
        self.field.step(self.clock + 1e-6)

    def off_target(self) -> tuple[float, float]:
        """The yaw and the pitch from the barrel to the target, as a person would see them."""
        muzzle = self.world.data.site("muzzle")
        ahead, left, up = (self._middle() - muzzle.xpos) @ muzzle.xmat.reshape(3, 3)
        return math.atan2(left, ahead), math.atan2(up, math.hypot(ahead, left))

    def _middle(self) -> np.ndarray:
        return np.asarray(self.world.data.geom_xpos[self.target.geoms].mean(axis=0))

    def _watch(self, ball: Ball, struck: bool) -> None:
        if ball in self._landed or not (
            struck or (ball.place - self._middle()) @ ball.velocity > 0.0
        ):
            return
        self._landed = {ball, *self._landed.intersection(self.field.balls.flying)}
        places = []
        for middle, axes in map(self.target.frame, self.target.plates):
            start, way = (ball.place - middle) @ axes, ball.velocity @ axes
            if way[0] < -0.3 * np.linalg.norm(way):
                places.append((start - way * start[0] / way[0])[1:].tolist())
        right, up = min(places, key=lambda place: math.hypot(*place), default=(math.inf, math.inf))
        self.landings.append(Landing(self.clock, right, up, ball.counted))


def _strays(distance: float, random: np.random.Generator) -> list[Strip]:
    """A strip, or two upright ones side by side. Half of them stand behind the target's start."""
    uniform = random.uniform
    bearing = uniform(-1, 1) * (0.4 if uniform() < 0.5 else math.pi)
    spot = Pose(yaw=bearing).compose(Pose(distance + uniform(*_STRAYS_BEHIND)))
    bgr = _STRAY_COLOURS[random.integers(len(_STRAY_COLOURS))] * uniform(0.3, 1.0)
    height, length = uniform(0.1, 1.5), uniform(0.04, 0.5)
    lean = random.normal(0.0, 0.1) if (upright := uniform() < 0.6) else math.pi / 2
    left, up = length * math.sin(lean) / 2, length * math.cos(lean) / 2
    offsets = [0.0, uniform(0.1, 1.0)] if upright and uniform() < 0.4 else [0.0]
    ends = (
        [(*spot.apply((0.0, off + s * left)), height + up + s * up) for s in (1, -1)]
        for off in offsets
    )
    return [Strip(np.array(each), 0.015, bgr) for each in ends]
