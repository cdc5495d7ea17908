"""The traffic rules of stage one, which keep a robot clear of its teammate and of people.

A robot drives only on floor that it has claimed, and only once its teammate has heard of the claim.
It claims only floor that its teammate has not, and gives back what it has passed. If both claim the
same floor at once, both drop their claims, and try again one after the other.
Whatever the scanners see counts as claimed.
"""

import math
from collections.abc import Sequence

import numpy as np

from rm_common.alliance import LINK_DOUBT
from rm_common.camera import Floats
from rm_common.geometry import Pose
from rm_common.messages import Driver, Occupation
from rm_mission.skills.bystanders import Bystanders
from rm_mission.skills.clients import ANSWER_TIMEOUT
from rm_mission.skills.context import Blocked, Context, Skill
from rm_mission.skills.navigator import Navigator
from rm_mission.team.claims import GAP, Claim, coming_to_rest, gap_between, standing, sweeping
from rm_mission.team.teammate import Teammate
from rm_nav.free_space import NO_BOXES
from rm_nav.trajectory import Trajectory

_RETRY = 0.2  # s
_GLANCE = 0.09  # s between looks at the map, while driving
_DETOUR = 1.0  # s that a way round the teammate may cost at first; waiting adds to it
_PATIENCE = 2.0  # s of waiting for each other, after which the first robot gives way too
_MOST_WAITING, _WAITING_FOR_PEOPLE = 15.0, 40.0  # s
_PASSED = 0.2  # s after which a box of the claim is given back
_DYING = LINK_DOUBT + 0.1  # s for which a robot may drive on after its last report that arrived


class RightOfWay:
    def __init__(
        self, context: Context, navigator: Navigator, teammate: Teammate, bystanders: Bystanders
    ) -> None:
        self.wish = NO_BOXES  # the floor that it is waiting for
        self.asked_at: float | None = None  # while a claim waits for the teammate to hear it
        self._context, self._robot = context, context.robot
        self._navigator, self._teammate, self._bystanders = navigator, teammate, bystanders
        self._claim: tuple[Trajectory, Claim] | None = None

    @property
    def waits_for_room(self) -> bool:
        """Whether something that the scanners see, and no teammate, holds the robot up."""
        return bool(len(self.wish)) and gap_between(self.wish, self._bystanders.boxes) < GAP

    def claimed(self) -> tuple[Floats, int]:
        """The boxes that the robot needs, and within how many it stops if it is heard no more."""
        context, tracker = self._context, self._navigator.tracker
        acceleration = self._navigator.accelerations.braking
        if self._claim is None or (tracker is None and self.asked_at is None):
            boxes = coming_to_rest(self._robot, context.pose, context.odometry.twist, acceleration)
            return boxes, len(boxes)
        way, (boxes, times) = self._claim
        elapsed = context.now - tracker.start_time if tracker and self.asked_at is None else 0.0
        vx, vy, _ = way.at(elapsed + _DYING)[1]
        first = max(int(np.searchsorted(times, elapsed - _PASSED)) - 1, 0)
        last = int(np.searchsorted(times, elapsed + _DYING + (abs(vx) + abs(vy)) / acceleration))
        return boxes[first:], last - first + 1

    def go(self, goals: Sequence[Pose], lead: float) -> Skill[int]:
        """To the first goal that can be reached."""
        context, teammate = self._context, self._teammate
        yield from context.wait(  # the aligner's last command goes before ours until it lapses
            lambda: context.chassis.driver is not Driver.ALIGNMENT,
            ANSWER_TIMEOUT,
            "the aligner is driving",
        )
        since, most = context.now, _WAITING_FOR_PEOPLE if context.robot.scanners else _MOST_WAITING
        try:
            while (waited := context.now - since) < most:
                self._bystanders.require_scans()
                if teammate.in_doubt:
                    since = context.now
                else:
                    # Whoever is in the way may move on, so the first goal is worth a wait.
                    moves_on = teammate.working or bool(len(self._bystanders.boxes))
                    hopeful = moves_on and waited < 2 * _PATIENCE
                    if choice := self._choose(goals, waited, hopeful):
                        if (yield from self._follow(choice[1], lead)):
                            return choice[0]
                        if not moves_on:
                            continue
                    elif not (len(self.wish) and moves_on):
                        break
                    elif context.settings.number > 1 or waited > _PATIENCE:
                        yield from self.give_way()
                yield from context.rest(_RETRY * max(context.settings.number, 1))
            raise Blocked("there is no path")
        finally:
            self.wish = NO_BOXES

    def give_way(self) -> Skill[None]:
        """Step aside, if the teammate is waiting for the floor that we stand on."""
        context, teammate, wish = self._context, self._teammate, self._teammate.wish

        def clear(pose: Pose) -> bool:
            return gap_between(standing(self._robot, pose), wish) >= GAP

        if teammate.in_doubt or clear(context.pose):
            return
        for refuge in self._navigator.refuges(clear):
            way = self._way(refuge, self._taken)
            if way is not None and self._is_free(way):
                yield from self._follow(way, lead=0.0)
                yield from context.rest(2 * _RETRY)  # for the teammate to make its claim
                return

    def _choose(
        self, goals: Sequence[Pose], waited: float, hopeful: bool
    ) -> tuple[int, Trajectory] | None:
        self.wish = NO_BOXES
        for index, goal in enumerate(goals):
            if (direct := self._way(goal, NO_BOXES)) is None:
                continue
            if self._is_free(direct):
                return index, direct
            if not len(self.wish):
                self.wish = sweeping(self._robot, direct).boxes
            around = self._way(goal, self._taken)
            affordable = direct.duration + (_DETOUR + waited if hopeful else math.inf)
            if around is not None and around.duration <= affordable and self._is_free(around):
                return index, around
            if hopeful:
                break
        return None

    @property
    def _taken(self) -> Floats:
        return np.vstack([self._teammate.claim, self._bystanders.boxes])

    def _way(self, goal: Pose, traffic: Floats) -> Trajectory | None:
        curve = self._navigator.curve(self._context.world.free_space().with_traffic(traffic), goal)
        if curve is None:
            return None
        return self._navigator.timed(
            curve, top_speeds=self._bystanders.top_speeds(curve.points[:, :2])
        )

    def _is_free(self, way: Trajectory) -> bool:
        theirs = self._taken
        if not len(theirs):
            return True
        # Robots that stand too close already may still part.
        now = gap_between(standing(self._robot, self._context.pose), theirs)
        return gap_between(sweeping(self._robot, way).boxes, theirs) >= min(now - GAP / 8, GAP)

    def _ask(self, way: Trajectory) -> Skill[bool]:
        """The report that echoes our claim also holds any claim that was made meanwhile."""
        teammate = self._teammate
        self.asked_at = asked_at = self._context.now
        try:
            while teammate.linked and not teammate.has_heard(asked_at):
                yield Occupation.WAITING
        finally:
            self.asked_at = None
        return teammate.linked and self._is_free(way)

    def _follow(self, way: Trajectory, lead: float) -> Skill[bool]:
        teammate, bystanders, claim = self._teammate, self._bystanders, sweeping(self._robot, way)
        self.wish, self._claim = NO_BOXES, (way, claim)
        if teammate.alive and not (yield from self._ask(way)):
            return False
        checked, gap = teammate.report, min(gap_between(claim.boxes, teammate.claim), GAP)
        seen, room = bystanders.boxes, min(gap_between(claim.boxes, bystanders.boxes), GAP)
        began = looked = self._context.now

        def contested() -> bool:
            nonlocal checked
            news, checked = teammate.report is not checked, teammate.report
            return teammate.in_doubt or (
                news and gap_between(self.claimed()[0], teammate.claim) < gap - GAP * 3 / 4
            )

        def endangered() -> bool:
            nonlocal seen
            news, seen = bystanders.boxes is not seen, bystanders.boxes
            return bystanders.blind or (
                news
                and (
                    gap_between(self.claimed()[0], seen) < room - GAP * 3 / 4
                    or bystanders.outruns_sight(way, self._context.now - began)
                    or bystanders.is_too_near(way, self._context.now - began)
                )
            )

        def cramped() -> bool:
            nonlocal looked
            if self._context.now < looked + _GLANCE:
                return False
            looked = self._context.now
            return self._navigator.is_cramped(self._context.world.free_space())

        def halt() -> bool:
            return contested() or endangered() or cramped()

        return (yield from self._navigator.follow(way, lead, halt))
