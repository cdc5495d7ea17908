"""Two laser scanners on opposite corners of the chassis, which together see all round."""

import math
from collections import deque

import mujoco
import numpy as np

from rm_common import topics
from rm_common.camera import Floats
from rm_common.messages import Scan
from rm_sim.physics.rays import cast
from rm_sim.physics.scene import TIME_STEP
from rm_sim.physics.world import World

HEIGHT = 0.12  # m: above road bricks and walls, and below a robot's deck
RANGE = 6.0  # m
NOISE = 0.015  # m
DROPOUTS = 0.05  # share of the rays that return nothing
DELAY = 0.1  # s
_TICKS_PER_SCAN = round(topics.SCAN.period / TIME_STEP)
_BEARINGS = np.radians(np.arange(-134.6, 135.0, 0.8))  # from straight out of the corner
_STAND_OFF = 0.01  # m outside the corner


class Scanner:
    """Rays are cast against every box, the robot's own included."""

    def __init__(self, world: World, number: int, random: np.random.Generator) -> None:
        self._world, self._random, self._body = world, random, world.robot_bodies[number]
        self._boxes = np.flatnonzero(world.model.geom_type == mujoco.mjtGeom.mjGEOM_BOX)
        self._in_transit: deque[Scan] = deque()
        base = world.robot.base
        corner = np.array([base.length / 2 + _STAND_OFF, -base.width / 2 - _STAND_OFF, HEIGHT])
        bearings = _BEARINGS - math.pi / 4
        rays = np.column_stack([np.cos(bearings), np.sin(bearings), np.zeros_like(bearings)])
        self._heads = (corner, rays), (corner * (-1, -1, 1), -rays)

    def poll(self) -> Scan | None:
        """Call every tick. Gives a scan when one arrives."""
        world = self._world
        if world.ticks % _TICKS_PER_SCAN == 0:
            points = np.vstack([self._sweep(origin, rays) for origin, rays in self._heads])
            self._in_transit.append(Scan(world.time, tuple(map(tuple, points.tolist()))))
        if self._in_transit and world.time >= self._in_transit[0].stamp + DELAY:
            return self._in_transit.popleft()
        return None

    def _sweep(self, origin: Floats, rays: Floats) -> Floats:
        data, sizes = self._world.data, self._world.model.geom_size
        head = data.xpos[self._body], data.xmat[self._body], origin, rays, RANGE
        ranges = cast(*head, self._boxes, data.geom_xpos, data.geom_xmat, sizes)
        ranges += self._random.normal(0.0, NOISE, len(rays))
        returned = (ranges < RANGE) & (self._random.uniform(size=len(rays)) > DROPOUTS)
        points: Floats = (origin + rays[returned] * ranges[returned, None])[:, :2]
        return points
