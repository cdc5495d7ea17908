"""The traffic rules of stage two, among opponents that say nothing of where they will go.

The robot brakes when an opponent is within `keep_away` plus twice its own stopping distance. The
second stopping distance is the opponent's: one that is no faster can stop in it, and one that is
faster and careful has begun to brake earlier.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rm_common.camera import Floats
from rm_common.field import CELL_SIZE, FIELD_SIZE
from rm_common.geometry import Point, Pose
from rm_mission.settings import EvasionSettings
from rm_mission.skills.bystanders import NO_SCANS
from rm_mission.skills.context import Blocked, Context, MissionError, Skill
from rm_mission.skills.navigator import Navigator
from rm_nav.curve import Curve
from rm_nav.free_space import FreeSpace
from rm_nav.trajectory import Trajectory
from rm_planner.rules import Side

_GEARS = (1.0, 0.55, 0.25)  # shares of the top speed
_WORTH_STARTING = 0.8  # s that a drive must be able to last
_WORTH_SHIFTING = 3.0  # s of slow driving left, for which to stop and change gear
_OWN_ROOM = 0.48  # m that a path wants between our centre and another robot's box
_INSIDE_SUPPLY = CELL_SIZE - 0.07  # m from the wall to the centre of the robot
_RETRY = 0.3  # s
_GLANCE, _MOVED = 0.9, 0.2  # s and m, to tell whether an opponent is on its way
_MOST_GLANCES = 5
_PROGRESS = 0.3  # m


class _Way(NamedTuple):
    goal: int
    curve: Curve
    gear: float
    trajectory: Trajectory


class Evasion:
    def __init__(
        self, context: Context, navigator: Navigator, settings: EvasionSettings, side: Side
    ) -> None:
        self.settings, self._context, self._navigator = settings, context, navigator
        self._opponents = context.world.strangers
        self._courteous = side is Side.DEFENDERS  # so that the two do not dodge the same way
        self._acceleration = math.inf  # the most for the present drive

    def crowded(self, point: Point, spare: float) -> bool:
        return self._opponents.distance(point) < self.settings.keep_away + spare

    def go(self, goals: Sequence[Pose], lead: float, acceleration: float = math.inf) -> Skill[int]:
        """To the goal that is quickest to reach."""
        context, courteous = self._context, self._courteous
        ends = (value for pose in (context.pose, *goals) for value in pose.point)
        off_lanes = any(min(value, FIELD_SIZE - value) < _INSIDE_SUPPLY for value in ends)
        space = context.world.lanes(context.pose.point, into_supply=off_lanes)
        least_to_go = deadline = math.inf
        self._acceleration = acceleration
        yield from context.rest(0.0)
        while True:
            if self._opponents.blind:
                raise MissionError(NO_SCANS)
            curves = (self._navigator.curve(space, goal) for goal in goals)
            ways = [self._way(n, curve, 1.0) for n, curve in enumerate(curves) if curve is not None]
            if not ways:
                raise Blocked("there is no path")
            ways.sort(key=lambda way: way.trajectory.duration)
            to_go = min(math.dist(context.pose.point, goal.point) for goal in goals)
            if to_go < least_to_go - _PROGRESS:
                least_to_go, deadline = to_go, context.now + self.settings.patience
            elif context.now > deadline:
                raise Blocked("an opponent is in the way")
            safe = (self._made_safe(space, goals[way.goal], way) for way in ways)
            if (way := next(filter(None, safe), None)) is None:
                yield from self._back_off(space)
                yield from context.rest(_RETRY)
            elif (yield from self._follow(way, lead)):
                return way.goal
            if courteous and self._near:
                yield from self._let_pass()
                courteous, deadline = False, context.now + self.settings.patience

    @property
    def _near(self) -> bool:
        return self._opponents.distance(self._context.pose.point) < self.settings.attention

    def _let_pass(self) -> Skill[None]:
        """Stand still for as long as the opponent is near and moving, within reason."""
        for _ in range(_MOST_GLANCES):
            before = self._opponents.middle
            yield from self._context.rest(_GLANCE)
            after = self._opponents.middle
            if not (before and after and math.dist(before, after) > _MOVED and self._near):
                return

    def _made_safe(self, space: FreeSpace, goal: Pose, direct: _Way) -> _Way | None:
        """Round the opponent if need be, and in the highest gear that it can start in."""
        here, curve = self._context.pose, direct.curve
        # An opponent that is far from us may well have left before we come.
        if self._near and self._closes_in(direct.trajectory.poses[:, :2], self.settings.passing):
            if self._closes_in(np.array([here.point, goal.point]), 0.0):
                return None
            curve = (
                self._navigator.curve(space.with_traffic(self._berths(here, goal)), goal) or curve
            )
        return self._in_gear(direct.goal, curve)

    def _back_off(self, space: FreeSpace) -> Skill[None]:
        """From too near an opponent there is no way round, for either robot."""

        def clear(pose: Pose) -> bool:
            return not self.crowded(pose.point, self.settings.passing)

        for refuge in () if clear(self._context.pose) else self._navigator.refuges(clear):
            curve = self._navigator.curve(space, refuge)
            if curve is not None and (way := self._in_gear(0, curve)) is not None:
                yield from self._follow(way, lead=0.0)
                return

    def _in_gear(self, goal: int, curve: Curve) -> _Way | None:
        for gear in _GEARS:
            way = self._way(goal, curve, gear)
            starts = np.arange(
                0.0, min(way.trajectory.duration, _WORTH_STARTING), self.settings.reaction / 2
            )
            if not any(self._must_brake(way.trajectory, start) for start in starts.tolist()):
                return way
        return None

    def _follow(self, way: _Way, lead: float) -> Skill[bool]:
        context, opponents = self._context, self._opponents
        began, nearest = context.now, math.inf

        def halt() -> bool:
            nonlocal nearest
            elapsed, distance = context.now - began, opponents.distance(context.pose.point)
            nearest = min(nearest, distance)
            passed = distance > nearest + self.settings.passing
            shift = (
                passed and way.gear < 1.0 and way.trajectory.duration - elapsed > _WORTH_SHIFTING
            )
            return self._must_brake(way.trajectory, elapsed) or opponents.blind or shift

        return (yield from self._navigator.follow(way.trajectory, lead, halt))

    def _must_brake(self, way: Trajectory, elapsed: float) -> bool:
        if not len(self._opponents.points):
            return False
        return self._closes_in(*way.stopping_stretch(elapsed, self.settings.reaction))

    def _closes_in(self, path: Floats, spare: float) -> bool:
        return self._opponents.closes_in(path, self.settings.keep_away + spare)

    def _berths(self, start: Pose, goal: Pose) -> Floats:
        """A box round each hit, as large as leaves the start and the goal outside."""
        points = self._opponents.points
        room = abs(points[:, None] - (start.point, goal.point)).max(axis=2).min(axis=1) - _OWN_ROOM
        halves = room.clip(0.0, self.settings.berth)
        return np.column_stack([points, np.zeros(len(points)), halves, halves])

    def _way(self, goal: int, curve: Curve, gear: float) -> _Way:
        return _Way(goal, curve, gear, self._navigator.timed(curve, gear, self._acceleration))
