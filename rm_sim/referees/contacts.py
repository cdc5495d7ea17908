"""Counts what the robots touch and should not: castles, each other, loose bricks and people."""

import math
from collections import Counter

import numpy as np

from rm_common.field import BRICK_HEIGHT
from rm_sim.physics.mjcf import HULL
from rm_sim.physics.world import World

RESTING_SPEED = 0.05  # m/s
_DRIVING_SPEED = 0.2  # m/s; the arm handles bricks only while the chassis is slower
_NEW_CONTACT = 0.5  # s apart, before touching the same thing again counts again
_FIXED = 0  # the body of the floor and walls
_ON_THE_FLOOR = BRICK_HEIGHT / 2 + 0.01  # m, of a brick's centre


class Contacts:
    def __init__(self, world: World) -> None:
        self.counts = Counter[str]()  # by castle, robot, brick and person
        self._world, model, geoms = world, world.model, np.arange(world.model.ngeom)
        castles = [model.geom(f"castle_{cell}").id for cell in world.scene.castles]
        people = [model.geom(f"person_{number}").id for number in range(world.scene.people)]
        self._is_castle, self._is_person = np.isin(geoms, castles), np.isin(geoms, people)
        self._is_brick, self._floor = np.isin(geoms, world.brick_geoms), model.geom("floor").id
        self._owners = model.body_rootid[model.geom_bodyid]
        self.is_robot = np.isin(self._owners, world.robot_bodies)
        self._is_hull = model.geom_contype & HULL > 0
        self._seldom_touched = self._is_castle | self._is_person | self._is_hull
        self._last: dict[tuple[str, int], float] = {}

    def watch(self, thoroughly: bool) -> None:
        """Call after every tick. Only a thorough look sees what an arm sweeps against."""
        contacts = self._world.data.contact.geom
        if thoroughly or np.count_nonzero(self._seldom_touched.take(contacts)):
            off_floor = contacts[(contacts != self._floor).all(axis=1)].tolist()
            for one, other in off_floor:
                self._judge(one, other)
                self._judge(other, one)
        if len(self._world.robot_bodies) > 1 and self._robots_touch(contacts):
            self._count("robot", 0)

    def speed(self, body: int) -> float:
        first = self._world.model.body_dofadr[body]
        return math.hypot(*self._world.data.qvel[first : first + 2])

    def top_speed(self) -> float:
        return max(map(self.speed, self._world.robot_bodies))

    def _judge(self, thing: int, toucher: int) -> None:
        if self._is_castle[thing]:  # even by a brick that the robot has pushed
            self._count("castle", thing)
        elif self._is_person[thing]:
            if self.speed(self._owners[toucher]) > RESTING_SPEED:
                self._count("person", thing)
        elif self._is_brick[thing] and self._lies(thing) and self._strikes(toucher):
            self._count("brick", thing)

    def _strikes(self, geom: int) -> bool:
        """With the chassis, or with the arm or a carried brick while driving."""
        if self.is_robot[geom]:
            return bool(self._is_hull[geom]) or self.speed(self._owners[geom]) > _DRIVING_SPEED
        if not self._is_brick[geom] or self._lies(geom):
            return False
        return self.speed(self._owners[geom]) > _DRIVING_SPEED

    def _lies(self, brick: int) -> bool:
        return bool(self._world.data.geom_xpos[brick, 2] < _ON_THE_FLOOR)

    def _count(self, kind: str, thing: int) -> None:
        now = self._world.time
        self.counts[kind] += now - self._last.get((kind, thing), -math.inf) > _NEW_CONTACT
        self._last[kind, thing] = now

    def _robots_touch(self, contacts: np.ndarray) -> bool:
        """Directly, or both on one brick, as when a robot meets a brick that another carries."""
        bodies = self._world.robot_bodies
        robots: dict[int, int] = {}  # a robot that each body is, or touches
        for first, second in self._owners[contacts].tolist():
            for own, other in ((first, second), (second, first)):
                if own in bodies and other != _FIXED:
                    if (other if other in bodies else robots.get(other, own)) != own:
                        return True
                    robots[other] = own
        return False
