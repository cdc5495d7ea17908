"""Takes the robot to a pose, past the castles and bricks and out of its ally's way.

A robot drives only on floor that it has claimed, and claims only floor that its ally has not. What
it has passed, it gives back. If both claim the same floor at once, both hear of it within
centimetres of where they stood, stop, and try again one after the other.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from rm_common.camera import Floats
from rm_common.dimensions import Dimensions
from rm_common.geometry import Pose, squared_up
from rm_mission.skills.context import Pilot, Skill
from rm_mission.team.claims import Claim, coming_to_rest, gap_between, standing, sweeping
from rm_mission.team.teammate import Ally
from rm_nav.curve import rounded
from rm_nav.free_space import NO_BOXES, FloorMap
from rm_nav.paths import CROSSINGS, route_from
from rm_nav.trajectory import Trajectory

_GAP = 0.08  # m between two robots' claims
_RETRY = 0.2  # s
_DETOUR = 1.0  # s that a way round the ally may cost at first; waiting adds to it
_PATIENCE = 2.0  # s of waiting for each other, after which the first robot gives way too
_MOST_WAITING = 15.0  # s
_PASSED = 0.2  # s after which a box of the claim is given back
_DYING = 0.4  # s for which a robot that has died may drive on, before it brakes
_REFUGES = 6  # crossings tried, nearest first


class Navigator:
    def __init__(self, robot: Dimensions, floor: FloorMap, pilot: Pilot, ally: Ally) -> None:
        self.wish = NO_BOXES  # the floor that it is waiting for
        self._robot, self._floor, self._pilot, self._ally = robot, floor, pilot, ally
        self._claim = Claim(NO_BOXES, np.empty(0))

    def claimed(self) -> tuple[Floats, int]:
        """The boxes that the robot needs, and within how many it would stop if it died."""
        pilot = self._pilot
        if pilot.motion is None:
            twist = pilot.inputs.odometry.twist
            boxes = coming_to_rest(self._robot, pilot.pose, twist, pilot.settings.acceleration)
            return boxes, len(boxes)
        elapsed, (boxes, times) = pilot.inputs.now - pilot.motion.start_time, self._claim
        first = max(int(np.searchsorted(times, elapsed - _PASSED)) - 1, 0)
        braking = pilot.inputs.odometry.twist.speed / pilot.settings.acceleration
        last = int(np.searchsorted(times, elapsed + _DYING + braking))
        return boxes[first:], last - first + 1

    def go(self, goals: Sequence[Pose], lead: float) -> Skill[Pose | None]:
        """Drive to the first goal that can be reached, until `lead` seconds before arriving."""
        pilot, ally = self._pilot, self._ally
        yield from pilot.regain_chassis()
        since = pilot.inputs.now
        try:
            while (waited := pilot.inputs.now - since) < _MOST_WAITING:
                if not ally.in_doubt:
                    # A working ally will move on, so the first goal is worth waiting for.
                    hopeful = ally.working and waited < 2 * _PATIENCE
                    goal, way = self._choose(goals, waited, hopeful)
                    if way is not None and (yield from self._follow(way, lead)):
                        return goal
                    if way is None and not (len(self.wish) and ally.working):
                        return None
                    if way is None and (pilot.settings.number > 1 or waited > _PATIENCE):
                        yield from self.give_way()
                yield from pilot.rest(_RETRY * max(pilot.settings.number, 1))
            return None
        finally:
            self.wish = NO_BOXES

    def give_way(self) -> Skill[None]:
        """Step aside, if the ally is waiting for the floor that we stand on."""
        pilot, ally = self._pilot, self._ally
        wish, here = ally.wish, pilot.pose
        if ally.in_doubt or gap_between(standing(self._robot, here), wish) >= _GAP:
            return
        for refuge in self._refuges(here, wish):
            way = self._way(refuge, ally.claim)
            if way is not None and self._is_free(way):
                yield from self._follow(way, lead=0.0)
                yield from pilot.rest(2 * _RETRY)  # for the ally to make its claim
                return

    def _choose(
        self, goals: Sequence[Pose], waited: float, hopeful: bool
    ) -> tuple[Pose | None, Trajectory | None]:
        self.wish = NO_BOXES
        for goal in goals:
            if (direct := self._way(goal, NO_BOXES)) is None:
                continue
            if self._is_free(direct):
                return goal, direct
            if not len(self.wish):
                self.wish = sweeping(self._robot, direct).boxes
            around = self._way(goal, self._ally.claim)
            affordable = direct.duration + (_DETOUR + waited if hopeful else math.inf)
            if around is not None and around.duration <= affordable and self._is_free(around):
                return goal, around
            if hopeful:
                break
        return None, None

    def _refuges(self, here: Pose, wish: Floats) -> Iterator[Pose]:
        nearest = sorted(CROSSINGS, key=lambda crossing: math.dist(crossing, here.point))
        spots = (Pose(*crossing, squared_up(here.yaw)) for crossing in nearest)
        clear = (spot for spot in spots if gap_between(standing(self._robot, spot), wish) > _GAP)
        return (spot for spot, _ in zip(clear, range(_REFUGES), strict=False))

    def _way(self, goal: Pose, traffic: Floats) -> Trajectory | None:
        floor, settings = self._floor, self._pilot.settings
        floor.set_traffic(traffic)
        route = route_from(floor, self._pilot.pose, goal, settings)
        room = settings.clearance - settings.corner_cut
        curve = rounded(route, floor.room_at, room) if route else None
        floor.set_traffic(NO_BOXES)
        return None if curve is None else Trajectory(curve, self._robot.base, settings)

    def _is_free(self, way: Trajectory) -> bool:
        theirs = self._ally.claim
        if not len(theirs):
            return True
        # Robots that stand too close already may still part.
        now = gap_between(standing(self._robot, self._pilot.pose), theirs)
        return gap_between(sweeping(self._robot, way).boxes, theirs) >= min(now - _GAP / 8, _GAP)

    def _follow(self, way: Trajectory, lead: float) -> Skill[bool]:
        pilot, ally = self._pilot, self._ally
        self.wish, self._claim = NO_BOXES, sweeping(self._robot, way)
        checked, gap = ally.report, min(gap_between(self._claim.boxes, ally.claim), _GAP)

        def contested() -> bool:
            nonlocal checked
            news, checked = ally.report is not checked, ally.report
            return news and gap_between(self.claimed()[0], ally.claim) < gap - _GAP * 3 / 4

        pilot.set_off(way)
        return (yield from pilot.travel(lead, contested))
