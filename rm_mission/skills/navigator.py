"""Plans the robot's drives and follows them. Who gives way to whom is for a `Traffic` to say."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Protocol

from rm_common.geometry import Pose, Twist, squared_up
from rm_common.limits import CAUTIOUS_SPEED
from rm_common.messages import Occupation
from rm_mission.skills.context import Context, MissionError, Skill
from rm_nav.curve import Curve, rounded
from rm_nav.free_space import FreeSpace
from rm_nav.paths import CROSSINGS, route_from
from rm_nav.trajectory import Trajectory
from rm_nav.trajectory_tracker import TrajectoryTracker

_ON_TRACK = 0.03  # m
_SETTLING_TIMEOUT = 2.0  # s
_REFUGES = 6  # crossings tried, nearest first


class Traffic(Protocol):
    def go(self, goals: Sequence[Pose], lead: float) -> Skill[int]:
        """Drive to one of the goals until `lead` seconds before arriving, and say which it is.

        Raises Blocked if none can be reached.
        """


class Navigator:
    """A drive, once begun, runs on under whichever skill comes next."""

    def __init__(self, context: Context) -> None:
        self.tracker: TrajectoryTracker | None = None
        self._context = context

    def curve(self, space: FreeSpace, goal: Pose) -> Curve | None:
        settings = self._context.settings
        route = route_from(space, self._context.pose, goal, settings)
        room = settings.clearance - settings.corner_cut
        return rounded(route, space.room_at, room) if route else None

    def timed(self, curve: Curve, gear: float = 1.0, acceleration: float = math.inf) -> Trajectory:
        """`gear` is the share of the top speed to use."""
        settings = self._context.settings
        limits = replace(
            settings,
            speed=gear * settings.path_speed,
            acceleration=min(acceleration, settings.acceleration),
        )
        return Trajectory(curve, self._context.robot.base, limits)

    def refuges(self, clear: Callable[[Pose], bool]) -> Iterator[Pose]:
        """The nearest crossings that are out of another robot's way."""
        here = self._context.pose
        nearest = sorted(CROSSINGS, key=lambda crossing: math.dist(crossing, here.point))
        spots = (Pose(*crossing, squared_up(here.yaw)) for crossing in nearest)
        return itertools.islice(filter(clear, spots), _REFUGES)

    def follow(self, trajectory: Trajectory, lead: float, halt: Callable[[], bool]) -> Skill[bool]:
        """Set off, and `travel`."""
        top_speed = math.inf if self._context.settings.field_clear else CAUTIOUS_SPEED
        self.tracker = TrajectoryTracker(trajectory, self._context.now, top_speed)
        return (yield from self.travel(lead, halt))

    def travel(self, lead: float = 0.0, halt: Callable[[], bool] = lambda: False) -> Skill[bool]:
        """Drive until `lead` seconds before the end, or at 0 until at rest on the goal.

        Returns False if `halt` made the robot stop on the way.
        """
        context, braking = self._context, False
        while (tracker := self.tracker) is not None:
            now, error = context.now, tracker.error(context.now, context.pose)
            self._check_progress(error, -tracker.time_left(now))
            if not braking and (context.cancelling or halt()):
                braking = True
                tracker.brake(now)
            if lead and not braking and tracker.time_left(now) <= lead and error < _ON_TRACK:
                break
            yield Occupation.DRIVING
        if braking:
            yield from context.rest(0.0)
        return not braking

    def release(self) -> None:
        """End the drive, so that something else may steer."""
        self.tracker = None

    def twist(self) -> Twist:
        context = self._context
        if self.tracker and self.tracker.arrived(context.now, context.pose, context.odometry.twist):
            self.release()
        if self.tracker is None:
            return Twist()
        return self.tracker.twist(context.now, context.pose, context.settings.gain)

    def _check_progress(self, error: float, overtime: float) -> None:
        context, arm = self._context, self._context.arm
        if not arm.raised:
            raise MissionError(f"the arm is not fit to travel: {arm.progress.reason or arm.phase}")
        if context.localisation.blind_distance > context.settings.max_blind_distance:
            raise MissionError("the camera sees no grid line, castle or supply brick any more")
        if error > context.settings.max_path_error or overtime > _SETTLING_TIMEOUT:
            raise MissionError("the robot cannot keep to its path; it may be blocked")
