"""Plans the robot's drives and follows them. Who gives way to whom is for a `Traffic` to say."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np

from rm_common import topics
from rm_common.camera import Floats
from rm_common.field import CELL_SIZE, FIELD_SIZE
from rm_common.geometry import Pose, Twist, squared_up
from rm_common.limits import CAUTIOUS_SPEED
from rm_common.messages import Occupation
from rm_mission.skills.context import Context, Interrupted, MissionError, Skill
from rm_nav.curve import Curve, rounded
from rm_nav.free_space import FreeSpace
from rm_nav.pace import LEAST_GRIP, Accelerations, accelerations, room_needed, speed_for
from rm_nav.paths import CROSSINGS, route_from
from rm_nav.trajectory import Trajectory
from rm_nav.trajectory_tracker import TrajectoryTracker

_ON_TRACK = 0.03  # m
_SCALE_DOUBT = 0.98  # of a speed limit, since the wheels may be larger than they seem
_STRAINED, _EASING = 0.04, 0.87  # m behind or ahead, and the share of the acceleration then kept
_MOVING, _SHOVED = 0.3, 0.2  # m/s of speed, and of slip
_SETTLING_TIMEOUT = 2.0  # s
_LESS_ROOM = 0.012  # m by which the room ahead must shrink, for the drive to be planned again
_TO_GLANCE = 2.5  # m that it may drive on blind, to brake and reach a crossing
_BY_A_SUPPLY = 1.2 * CELL_SIZE  # m from the border
_GLANCE = 0.2  # s
_UNSURE = 0.06  # m of sigma, which is half of what the localiser calls lost
_BLIND = "the camera sees no grid line, castle or supply brick any more"
_REFUGES = 6  # crossings tried, nearest first


class Traffic(Protocol):
    def go(self, goals: Sequence[Pose], lead: float) -> Skill[int]:
        """Drive to one of the goals until `lead` seconds before arriving, and say which it is.

        Raises Blocked if none can be reached.
        """


class _NothingInSight(Exception):  # noqa: N818
    """The robot has braked before an emptied supply."""


class Navigator:
    """A drive, once begun, runs on under whichever skill comes next."""

    def __init__(self, context: Context) -> None:
        self.tracker: TrajectoryTracker | None = None
        self._context = context
        self._kept_to = math.inf  # m/s², after a drive that the robot could not follow
        self._sigma = 0.0  # of the position, as the drive began
        self._may_glance = False

    def curve(self, space: FreeSpace, goal: Pose) -> Curve | None:
        settings = self._context.settings
        route = route_from(space, self._context.pose, goal, settings)
        room = settings.clearance - settings.corner_cut
        return rounded(route, space.room_at, room) if route else None

    def timed(
        self,
        curve: Curve,
        gear: float = 1.0,
        acceleration: float = math.inf,
        top_speeds: Floats | float = math.inf,
    ) -> Trajectory:
        """`gear` is the share of the top speed to use. `top_speeds` are by point of the curve."""
        context = self._context
        if (grip := context.chassis.traction.limit) < LEAST_GRIP:
            raise MissionError(f"the floor is too slippery: the wheels spin at {grip:.1f} m/s²")
        launching, braking = (min(acceleration, most) for most in self.accelerations)
        limits = context.limits(braking)
        limits = replace(limits, speed=gear * limits.path_speed * self._efficiency)
        sigma = context.localisation.position_sigma
        if curve.room is not None:
            top_speeds = np.minimum(top_speeds, speed_for(curve.room, sigma))
        return Trajectory(curve, context.robot.base, limits, launching, top_speeds)

    @property
    def accelerations(self) -> Accelerations:
        settings = self._context.settings
        most = min(self._efficiency * settings.acceleration, self._kept_to)
        return accelerations(most, settings.first_acceleration, self._context.chassis.traction)

    @property
    def _efficiency(self) -> float:
        """The share of a rim's travel that carries the robot."""
        learned = self._context.calibration
        return min(learned.forward_scale, learned.sideways_scale, 1.0)

    def is_cramped(self, space: FreeSpace) -> bool:
        """Whether the rest of the drive has lost room that its speed needs."""
        context, tracker = self._context, self.tracker
        if tracker is None or (way := tracker.trajectory).room is None:
            return False
        first = int(np.searchsorted(way.times, context.now - tracker.start_time))
        needed = room_needed(way.speeds[first:], context.localisation.position_sigma)
        # Where the drive was planned with too little room, it only must not get worse.
        planned = way.room[first:] + needed - room_needed(way.speeds[first:], self._sigma)
        least = np.minimum(needed, planned) - _LESS_ROOM
        return bool((space.room_at(way.poses[first:]) < least).any())

    def refuges(self, clear: Callable[[Pose], bool]) -> Iterator[Pose]:
        """The nearest crossings that are out of another robot's way."""
        here = self._context.pose
        nearest = sorted(CROSSINGS, key=lambda crossing: math.dist(crossing, here.point))
        spots = (Pose(*crossing, squared_up(here.yaw)) for crossing in nearest)
        return itertools.islice(filter(clear, spots), _REFUGES)

    def keeping_sight(
        self, go: Callable[[Sequence[Pose], float], Skill[int]], goals: Sequence[Pose], lead: float
    ) -> Skill[int]:
        """A `Traffic`'s drive. An emptied supply has no landmark, so it may turn to the field."""
        context = self._context
        while True:
            self._may_glance = True
            try:
                return (yield from go(goals, lead))
            except _NothingInSight:
                pass
            finally:
                self._may_glance = False
            here = context.pose
            crossing = min(CROSSINGS, key=lambda crossing: math.dist(crossing, here.point))
            turns = (squared_up(here.yaw) + side * math.pi / 2 for side in (1, -1))
            middle = Pose(FIELD_SIZE / 2, FIELD_SIZE / 2)
            spots = [Pose(*crossing, heading) for heading in turns]
            yield from go([max(spots, key=lambda spot: middle.relative_to(spot).x)], 0.0)
            yield from context.rest(_GLANCE)
            if self._overdue > 0.0:
                raise MissionError(_BLIND)

    @property
    def _overdue(self) -> float:
        """Metres that it has driven without a landmark, beyond those that it may."""
        context = self._context
        return context.localisation.blind_distance - context.settings.max_blind_distance

    @property
    def _needs_a_glance(self) -> bool:
        located = self._context.localisation
        unsure = located.position_sigma > _UNSURE and located.blind_distance > CELL_SIZE
        return self._may_glance and (self._overdue > 0.0 or (unsure and self._by_a_supply))

    @property
    def _by_a_supply(self) -> bool:
        return any(min(at, FIELD_SIZE - at) < _BY_A_SUPPLY for at in self._context.pose.point)

    def follow(self, trajectory: Trajectory, lead: float, halt: Callable[[], bool]) -> Skill[bool]:
        """Set off, and `travel`."""
        blind = not (self._context.settings.field_clear or self._context.robot.scanners)
        top_speed = _SCALE_DOUBT * CAUTIOUS_SPEED if blind else math.inf
        self.tracker = TrajectoryTracker(trajectory, self._context.now, top_speed)
        self._sigma = self._context.localisation.position_sigma
        return (yield from self.travel(lead, halt))

    def travel(self, lead: float = 0.0, halt: Callable[[], bool] = lambda: False) -> Skill[bool]:
        """Drive until `lead` seconds before the end, or at 0 until at rest on the goal.

        Returns False if `halt` made the robot stop on the way.
        """
        context, braking = self._context, False
        while (tracker := self.tracker) is not None:
            now, error = context.now, tracker.error(context.now, context.pose)
            if abs(tracker.wait_for(now, context.pose, topics.ODOM.period)) > _STRAINED:
                self._ease_off(tracker.trajectory)
            self._check_progress(error, -tracker.time_left(now))
            grip = max(context.chassis.traction.limit, LEAST_GRIP)
            slipping = grip < tracker.trajectory.launching
            if not braking and (context.cancelling or slipping or self._needs_a_glance or halt()):
                braking = True
                tracker.brake(now)
            if lead and not braking and tracker.time_left(now) <= lead and error < _ON_TRACK:
                break
            yield Occupation.DRIVING
        if braking:
            yield from context.rest(0.0)
            if self._needs_a_glance:
                raise _NothingInSight
        return not braking

    def brake(self) -> None:
        """Stop on the path."""
        if self.tracker is not None:
            self.tracker.brake(self._context.now)

    def release(self) -> None:
        """End the drive, so that something else may steer."""
        self.tracker = None

    def twist(self) -> Twist:
        context = self._context
        if self.tracker and self.tracker.arrived(context.now, context.pose, context.odometry.twist):
            self.release()
        if self.tracker is None:
            return Twist()
        twist = self.tracker.twist(context.now, context.pose, context.settings.gain)
        scales = context.calibration
        return Twist(
            twist.vx / scales.forward_scale, twist.vy / scales.sideways_scale, twist.yaw_rate
        )

    def _ease_off(self, way: Trajectory) -> None:
        """A mild slip, or a heavy robot, shows only in how it keeps to its path."""
        context = self._context
        free = not context.guard.reason and context.odometry.slip < _SHOVED
        if free and context.odometry.twist.speed > _MOVING:
            eased = max(_EASING * way.launching, context.settings.first_acceleration)
            self._kept_to = min(self._kept_to, eased)

    def _check_progress(self, error: float, overtime: float) -> None:
        context, arm = self._context, self._context.arm
        if not arm.raised:
            raise MissionError(f"the arm is not fit to travel: {arm.progress.reason or arm.phase}")
        if self._overdue > _TO_GLANCE * self._by_a_supply:
            raise MissionError(_BLIND)
        if error > context.settings.max_path_error or overtime > _SETTLING_TIMEOUT:
            self.release()
            raise Interrupted(f"the robot cannot keep to its path; {self._why_off_path()}")

    def _why_off_path(self) -> str:
        context, traction = self._context, self._context.chassis.traction
        if context.guard.reason:
            return context.guard.reason
        if traction.pushing:
            return "it is pushing against something"
        if context.odometry.slip > _SHOVED:
            return "it has slipped or been pushed"
        if math.isfinite(traction.limit):
            return f"the floor is slippery, and the wheels spin at {traction.limit:.1f} m/s²"
        if context.odometry.twist.speed < _MOVING:
            return "it may be blocked"
        return "its wheels may slip, or one may turn the wrong way"
