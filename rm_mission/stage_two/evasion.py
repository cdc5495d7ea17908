"""Driving among opponents, which say nothing of where they will go.

The robot brakes when the stretch that it needs to stop in comes nearer to an opponent than
`KEEP_AWAY` plus that stretch again. The second stretch is the opponent's: one that is no faster
can stop in it, and one that is faster and careful has begun to brake earlier.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rm_common.camera import Floats
from rm_common.dimensions import Dimensions
from rm_common.geometry import Pose, squared_up
from rm_mission.skills.context import MissionError, Pilot, Skill
from rm_nav.curve import Curve, rounded
from rm_nav.free_space import NO_BOXES, FloorMap
from rm_nav.obstacle_tracker import ObstacleTracker
from rm_nav.paths import CROSSINGS, route_from
from rm_nav.trajectory import Trajectory

# From our centre to their chassis: 0.56 for our arm, 0.32 for theirs, and the rest for lining up.
KEEP_AWAY = 1.05  # m
_REACTION = 0.3  # s from an opponent's move until the wheels answer
_APPROACH = 0.03  # m; coming nearer by less than this is noise
_GEARS = (1.0, 0.55, 0.25)  # shares of the top speed
_WORTH_STARTING = 0.8  # s that a drive must be able to last
_WORTH_SHIFTING = 3.0  # s of slow driving left, for which to stop and change gear
_OPEN_FIELD = 3.5  # m from an opponent, within which it is worth dodging
_PASSING = 0.6  # m beyond KEEP_AWAY, within which a way round is sought
_BERTH = 0.95  # m that the hits are widened by, to plan a way round them
_OWN_ROOM = 0.48  # m that the floor map wants between our centre and such a box
_RETRY = 0.3  # s
_GLANCE, _MOVED = 0.9, 0.2  # s and m, to tell whether an opponent is on its way
_MOST_GLANCES = 5
_REFUGES = 4  # crossings tried, nearest first
_PATIENCE = 5.0  # s without progress
_PROGRESS = 0.3  # m


class Blocked(Exception):  # noqa: N818
    """This piece of work cannot be done now, but another may. The message says why."""


class _Way(NamedTuple):
    goal: int
    curve: Curve
    gear: float
    trajectory: Trajectory


class Evader:
    def __init__(
        self, robot: Dimensions, pilot: Pilot, lookout: ObstacleTracker, courteous: bool
    ) -> None:
        """A courteous robot lets the other go first, so that the two do not dodge the same way."""
        self._courteous = courteous
        self._robot, self._pilot, self._lookout = robot, pilot, lookout
        self._acceleration = pilot.settings.acceleration  # of the present drive

    def go(
        self, floor: FloorMap, goals: Sequence[Pose], lead: float, acceleration: float = math.inf
    ) -> Skill[int]:
        """Drive to the quickest goal until `lead` seconds before arriving, and say which it is."""
        pilot, courteous = self._pilot, self._courteous
        least_to_go = deadline = math.inf
        self._acceleration = min(acceleration, pilot.settings.acceleration)
        yield from pilot.rest(0.0)
        while True:
            if self._lookout.blind:
                raise MissionError("no scans arrive from the laser scanners")
            curves = (self._curve(floor, goal, NO_BOXES) for goal in goals)
            ways = [self._way(n, curve, 1.0) for n, curve in enumerate(curves) if curve is not None]
            if not ways:
                raise Blocked("there is no path")
            ways.sort(key=lambda way: way.trajectory.duration)
            to_go = min(math.dist(pilot.pose.point, goal.point) for goal in goals)
            if to_go < least_to_go - _PROGRESS:
                least_to_go, deadline = to_go, pilot.inputs.now + _PATIENCE
            elif pilot.inputs.now > deadline:
                raise Blocked("an opponent is in the way")
            safe = (self._made_safe(floor, goals[way.goal], way) for way in ways)
            if (way := next(filter(None, safe), None)) is None:
                yield from self._back_off(floor)
                yield from pilot.rest(_RETRY)
            elif (yield from self._follow(way, lead)):
                return way.goal
            if courteous and self._lookout.distance(pilot.pose.point) < _OPEN_FIELD:
                yield from self._let_pass()
                courteous, deadline = False, pilot.inputs.now + _PATIENCE

    def _let_pass(self) -> Skill[None]:
        """Stand still for as long as the opponent is near and moving, within reason."""
        pilot, lookout = self._pilot, self._lookout
        for _ in range(_MOST_GLANCES):
            before = lookout.middle
            yield from pilot.rest(_GLANCE)
            moving = before and lookout.middle and math.dist(before, lookout.middle) > _MOVED
            if not moving or lookout.distance(pilot.pose.point) > _OPEN_FIELD:
                return

    def _made_safe(self, floor: FloorMap, goal: Pose, direct: _Way) -> _Way | None:
        """Round the opponent if need be, and in the highest gear that it can start in."""
        lookout, here, curve = self._lookout, self._pilot.pose, direct.curve
        # An opponent that is far from us may well have left before we come.
        near = lookout.distance(here.point) < _OPEN_FIELD
        if near and self._closes_in(direct.trajectory.poses[:, :2], _PASSING):
            if self._closes_in(np.array([here.point, goal.point]), 0.0):
                return None
            curve = self._curve(floor, goal, self._berths(here, goal)) or curve
        return self._in_gear(direct.goal, curve)

    def _back_off(self, floor: FloorMap) -> Skill[None]:
        """From too near an opponent there is no way round, for either robot."""
        here, distance = self._pilot.pose, self._lookout.distance
        if distance(here.point) >= KEEP_AWAY + _PASSING:
            return
        nearest = sorted(CROSSINGS, key=lambda crossing: math.dist(crossing, here.point))
        for spot in [spot for spot in nearest if distance(spot) > KEEP_AWAY + _PASSING][:_REFUGES]:
            curve = self._curve(floor, Pose(*spot, squared_up(here.yaw)), NO_BOXES)
            if curve is not None and (way := self._in_gear(0, curve)) is not None:
                yield from self._follow(way, lead=0.0)
                return

    def _in_gear(self, goal: int, curve: Curve) -> _Way | None:
        for gear in _GEARS:
            way = self._way(goal, curve, gear)
            starts = np.arange(0.0, min(way.trajectory.duration, _WORTH_STARTING), _REACTION / 2)
            if not any(self._must_brake(way.trajectory, start) for start in starts.tolist()):
                return way
        return None

    def _follow(self, way: _Way, lead: float) -> Skill[bool]:
        pilot, lookout, nearest = self._pilot, self._lookout, math.inf
        motion = pilot.set_off(way.trajectory)

        def halt() -> bool:
            nonlocal nearest
            now, distance = pilot.inputs.now, lookout.distance(pilot.pose.point)
            nearest = min(nearest, distance)
            passed = distance > nearest + _PASSING and motion.time_left(now) > _WORTH_SHIFTING
            late = self._must_brake(way.trajectory, now - motion.start_time)
            return late or lookout.blind or (passed and way.gear < 1.0)

        return (yield from pilot.travel(lead, halt))

    def _must_brake(self, way: Trajectory, elapsed: float) -> bool:
        if not len(self._lookout.points):
            return False
        # On a diagonal, two wheels do the braking of four.
        stretch = max(
            math.hypot(vx, vy) * (_REACTION + (abs(vx) + abs(vy)) / (2 * self._acceleration))
            for vx, vy, _ in (way.at(elapsed + later)[1] for later in (0.0, _REACTION))
        )
        later = way.poses[np.searchsorted(way.times, elapsed) :, :2]
        ahead = np.vstack([way.at(elapsed)[0].point, later])
        steps = np.linalg.norm(np.diff(ahead, axis=0), axis=1)
        return self._closes_in(ahead[: np.searchsorted(np.cumsum(steps), stretch) + 2], stretch)

    def _closes_in(self, path: Floats, spare: float) -> bool:
        """Robots that are too near already may still part."""
        distances = self._lookout.distances(path)
        return bool(distances.min() < min(KEEP_AWAY + spare, distances[0] - _APPROACH))

    def _berths(self, start: Pose, goal: Pose) -> Floats:
        """A box round each hit, as large as leaves the start and the goal outside."""
        points = self._lookout.points
        room = abs(points[:, None] - (start.point, goal.point)).max(axis=2).min(axis=1) - _OWN_ROOM
        halves = room.clip(0.0, _BERTH)
        return np.column_stack([points, np.zeros(len(points)), halves, halves])

    def _curve(self, floor: FloorMap, goal: Pose, traffic: Floats) -> Curve | None:
        settings = self._pilot.settings
        floor.set_traffic(traffic)
        route = route_from(floor, self._pilot.pose, goal, settings)
        return (
            rounded(route, floor.room_at, settings.clearance - settings.corner_cut)
            if route
            else None
        )

    def _way(self, goal: int, curve: Curve, gear: float) -> _Way:
        settings = self._pilot.settings
        speed = gear * settings.path_speed
        limits = replace(settings, speed=speed, acceleration=self._acceleration)
        return _Way(goal, curve, gear, Trajectory(curve, self._robot.base, limits))
