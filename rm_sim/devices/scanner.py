"""Two laser scanners on opposite corners of the chassis, which together see all round."""

import math
from collections import deque

import mujoco
import numpy as np

from rm_common import topics
from rm_common.camera import Floats
from rm_common.messages import Scan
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
    """Rays are cast against every box that reaches their height, the robot's own included."""

    def __init__(self, world: World, number: int, random: np.random.Generator) -> None:
        self._world, self._random, self._body = world, random, world.robot_bodies[number]
        self._boxes = np.flatnonzero(world.model.geom_type == mujoco.mjtGeom.mjGEOM_BOX)
        self._in_transit: deque[Scan] = deque()
        base = world.robot.base
        corner = np.array([base.length / 2 + _STAND_OFF, -base.width / 2 - _STAND_OFF])
        rays = np.column_stack([np.cos(_BEARINGS - math.pi / 4), np.sin(_BEARINGS - math.pi / 4)])
        self._heads = (corner, rays), (-corner, -rays)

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
        data = self._world.data
        turn = data.xmat[self._body].reshape(3, 3)[:, :2]
        eye = data.xpos[self._body] + turn @ origin + (0.0, 0.0, HEIGHT)
        ranges = self._ranges(eye, rays @ turn.T) + self._random.normal(0.0, NOISE, len(rays))
        returned = (ranges < RANGE) & (self._random.uniform(size=len(rays)) > DROPOUTS)
        points: Floats = origin + rays[returned] * ranges[returned, None]
        return points

    def _ranges(self, eye: Floats, rays: Floats) -> Floats:
        data, boxes = self._world.data, self._boxes
        offsets, axes = eye - data.geom_xpos[boxes], data.geom_xmat[boxes].reshape(-1, 3, 3)
        halves = self._world.model.geom_size[boxes]
        in_plane = abs(offsets[:, 2]) < (abs(axes[:, 2]) * halves).sum(axis=1)
        offsets, axes, halves = offsets[in_plane], axes[in_plane], halves[in_plane]
        # Only a ray that passes through a box's bounding sphere is tried against its sides.
        along = -offsets @ rays.T
        misses = (offsets**2).sum(axis=1)[:, None] - np.maximum(along, 0.0) ** 2
        box, ray = np.nonzero(misses < (halves**2).sum(axis=1)[:, None])
        start, step = (np.einsum("ni,nij->nj", v, axes[box]) for v in (offsets[box], rays[ray]))
        with np.errstate(divide="ignore", invalid="ignore"):
            crossings = np.array([-halves[box] - start, halves[box] - start]) / step
        enters, leaves = crossings.min(axis=0).max(axis=1), crossings.max(axis=0).min(axis=1)
        hit, ranges = (enters > 0.0) & (enters < leaves), np.full(len(rays), math.inf)
        np.minimum.at(ranges, ray[hit], enters[hit])
        return ranges
