"""The range: one infantry, one target, and a dark hall with other lights in it."""

import math
from dataclasses import replace
from typing import Any, NamedTuple
from xml.etree.ElementTree import tostring

import mujoco
import numpy as np

from rm_common import topics
from rm_common.armour import PLATES, Team
from rm_common.geometry import Pose
from rm_common.runtime.lockstep import Lockstep
from rm_robots.infantry.components import infantry
from rm_sim.combat.balls import Ball, Balls
from rm_sim.combat.camera import GLOWS, Strip
from rm_sim.combat.drill import Drill
from rm_sim.combat.dummy import PREFIX, Dummy, add_dummy
from rm_sim.combat.judge import Judge
from rm_sim.combat.plates import Armour
from rm_sim.infantry.hardware import Hardware
from rm_sim.infantry.model import InfantryModel
from rm_sim.infantry.settings import AllSettings
from rm_sim.physics.chassis import RobotModel, add_robot
from rm_sim.physics.mjcf import FLOOR, add_geom
from rm_sim.physics.scene import Scene, empty_model
from rm_sim.physics.world import World
from rm_sim.settings import WorldSettings

_OWN_NUMBER, _TARGET_NUMBER = 4, 3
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
    """The world alone. A host runs the robot's software against `hardware`."""

    def __init__(self, settings: AllSettings) -> None:
        self.settings, sim = settings, settings.sim
        layout, build, random = np.random.default_rng(sim.seed).spawn(3)
        self.world = world = World(
            Scene({}, (), Pose()), InfantryModel(sim, build), sim.world(), build, _xml
        )
        self._dummy = Dummy(world, Drill.parse(sim.target), sim.distance, layout)
        mujoco.mj_forward(world.model, world.data)
        own = Judge(sim.rules, team := Team(sim.team), _OWN_NUMBER)
        other = Judge(replace(sim.rules, health=_IMMORTAL), team.opponent, _TARGET_NUMBER)
        armours = Armour(world, "", own), Armour(world, PREFIX, other)
        self.target, self.balls = armours[1], Balls(world, armours, sim.drag)
        self.balls.on_flight = self._watch
        strips = [strip for _ in range(sim.stray_lights) for strip in _strays(sim.distance, layout)]
        self.hardware = Hardware(world, 0, settings, armours, self.balls, strips, random)
        self.landings: list[Landing] = []
        self._landed: set[Ball] = set()

    def off_target(self) -> tuple[float, float]:
        """The yaw and the pitch from the barrel to the target, as a person would see them."""
        muzzle = self.world.data.site("muzzle")
        ahead, left, up = (np.array([*self._dummy.place, 0.2]) - muzzle.xpos) @ muzzle.xmat.reshape(
            3, 3
        )
        return math.atan2(left, ahead), math.atan2(up, math.hypot(ahead, left))

    def _watch(self, ball: Ball, struck: bool) -> None:
        beyond = math.hypot(*ball.place[:2]) > self.settings.sim.distance
        if not (struck or beyond) or ball in self._landed:
            return
        self._landed = {ball, *self._landed.intersection(self.balls.flying)}
        places = []
        for middle, axes in map(self.target.frame, range(PLATES)):
            start, way = (ball.place - middle) @ axes, ball.velocity @ axes
            if way[0] < -0.3 * np.linalg.norm(way):
                places.append((start - way * start[0] / way[0])[1:].tolist())
        right, up = min(places, key=lambda place: math.hypot(*place), default=(math.inf, math.inf))
        self.landings.append(Landing(self.world.time, right, up, ball.counted))


class Shooter:
    """The robot's components in lockstep with a range."""

    def __init__(self, firing_range: FiringRange) -> None:
        self.range, settings = firing_range, firing_range.settings
        delays: dict[topics.Topic[Any], float] = {topics.PLATES: settings.sim.detection_time}
        self.host = Lockstep(infantry(camera=not settings.sim.true_plates), settings, delays)

    def tick(self) -> None:
        hardware, host = self.range.hardware, self.host
        host.advance(hardware.world.time)
        for topic, value in hardware.readings():
            host.publish(topic, value)
        host.step(hardware.motors)
        hardware.world.step()


def _xml(scene: Scene, robot: RobotModel, settings: WorldSettings, radii: list[list[float]]) -> str:
    root, world = empty_model(settings)
    add_geom(world, "plane", FLOOR, (0.3, 0.3, 0.32), name="floor", size=(0, 0, 1))
    add_robot(root, world, robot, settings, scene.start, radii[0], 0)
    add_dummy(world)
    return tostring(root, encoding="unicode")


def _strays(distance: float, random: np.random.Generator) -> list[Strip]:
    """A strip, or two upright ones side by side. Half of them stand behind the target's start."""
    uniform = random.uniform
    bearing = uniform(-1, 1) * (0.4 if uniform() < 0.5 else math.pi)
    spot = Pose(yaw=bearing).compose(Pose(distance + uniform(*_STRAYS_BEHIND)))
    bgr, height, length = (
        _STRAY_COLOURS[random.integers(4)] * uniform(0.3, 1.0),
        uniform(0.1, 1.5),
        uniform(0.04, 0.5),
    )
    lean = random.normal(0.0, 0.1) if (upright := uniform() < 0.6) else math.pi / 2
    left, up = length * math.sin(lean) / 2, length * math.cos(lean) / 2
    offsets = [0.0, uniform(0.1, 1.0)] if upright and uniform() < 0.4 else [0.0]
    ends = (
        [(*spot.apply((0.0, off + s * left)), height + up + s * up) for s in (1, -1)]
        for off in offsets
    )
    return [Strip(np.array(each), 0.015, bgr) for each in ends]
