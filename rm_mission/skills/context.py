"""The mission's hands: each skill is a generator that yields the outputs of one tick."""

import math
from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from typing import TypeVar

from rm_common.alliance import TeamReport
from rm_common.field import Colour
from rm_common.geometry import Point, Pose, Twist
from rm_common.messages import (
    AlignRequest,
    ArmAction,
    ArmRequest,
    ArmState,
    ChassisState,
    DriveCommand,
    Driver,
    Localisation,
    LookRequest,
    Occupation,
    Odometry,
    Outcome,
    Progress,
    Scan,
    Sighting,
)
from rm_common.piles import Stack
from rm_mission.settings import CAUTIOUS_SPEED, MissionSettings
from rm_nav.trajectory import Trajectory
from rm_nav.trajectory_tracker import TrajectoryTracker

_ON_TRACK = 0.03  # m
_SETTLING_TIMEOUT = 2.0  # s
_START_TIMEOUT = 3.0  # s to find a first landmark
_BUSY_TIMEOUT = 30.0  # s; the arm's own timeouts come first
_ANSWER_TIMEOUT = 2.0  # s for the arm or the aligner to take up a request
_OCCUPATIONS = {
    ArmAction.PICK: Occupation.PICKING,
    ArmAction.STOW: Occupation.STOWING,
    ArmAction.FETCH: Occupation.STOWING,
    ArmAction.PLACE: Occupation.PLACING,
    ArmAction.SQUEEZE: Occupation.PLACING,
}


class MissionError(Exception):
    """The mission cannot go on. The message says why."""


class Paused(Exception):  # noqa: N818
    """The robot has come to rest for a pause."""


@dataclass(frozen=True, slots=True)
class Inputs:
    """The latest of each value that the mission listens to."""

    now: float
    odometry: Odometry
    chassis: ChassisState
    localisation: Localisation
    arm: ArmState
    alignment: Progress
    ally: TeamReport | None = None
    sighting: Sighting | None = None  # these two are for stage two
    scan: Scan | None = None


@dataclass(frozen=True, slots=True)
class Outputs:
    drive: DriveCommand | None = None
    arm: ArmRequest | None = None
    align: AlignRequest | None = None
    look: LookRequest | None = None


Result = TypeVar("Result")
Skill = Generator[Outputs, None, Result]


class Pilot:
    """A motion and an arm action, once begun, both run on under whichever skill comes next."""

    inputs: Inputs  # set before each tick

    def __init__(self, settings: MissionSettings) -> None:
        self.settings = settings
        self.motion: TrajectoryTracker | None = None
        self.occupation = Occupation.WAITING  # what the match is waiting for
        self.pausing = False
        self._requests = 0
        self._arm_request: tuple[ArmRequest, float] | None = None  # and when it was made

    @property
    def pose(self) -> Pose:
        return self.inputs.localisation.odom_in_map.compose(self.inputs.odometry.pose)

    def restart(self) -> None:
        self.pausing = False
        self.motion = self._arm_request = None

    def stop_everything(self) -> Outputs:
        self.motion = None
        return Outputs(
            self._steer(),
            ArmRequest(self._next_number(), ArmAction.CANCEL),
            AlignRequest(self._next_number(), None, cancel=True),
        )

    def wait(self, until: Callable[[], bool], timeout: float, complaint: str) -> Skill[None]:
        deadline = self.inputs.now + timeout
        while not until():
            if self.inputs.now > deadline:
                raise MissionError(complaint)
            self.occupation = Occupation.WAITING
            yield Outputs(self._steer())

    def rest(self, seconds: float) -> Skill[None]:
        """Wait, or raise Paused."""
        end = self.inputs.now + seconds
        yield from self.wait(lambda: self.pausing or self.inputs.now >= end, math.inf, "")
        if self.pausing:
            yield Outputs(self._steer())
            raise Paused

    def await_idle_arm(self) -> Skill[None]:
        """Let an action end that someone else, or an earlier start, has begun."""
        yield from self.wait(
            lambda: self.inputs.arm.progress.outcome is not Outcome.RUNNING,
            _BUSY_TIMEOUT,
            "the arm is busy",
        )

    def await_landmark(self, complaint: str) -> Skill[None]:
        yield from self.wait(
            lambda: math.isfinite(self.inputs.localisation.blind_distance),
            _START_TIMEOUT,
            complaint,
        )

    def regain_chassis(self) -> Skill[None]:
        """The aligner's last command goes before ours until it lapses."""
        yield from self.wait(
            lambda: self.inputs.chassis.driver is not Driver.ALIGNMENT,
            _ANSWER_TIMEOUT,
            "the aligner is driving",
        )

    def set_off(self, trajectory: Trajectory) -> TrajectoryTracker:
        top_speed = math.inf if self.settings.field_clear else CAUTIOUS_SPEED
        self.motion = TrajectoryTracker(trajectory, self.inputs.now, top_speed)
        return self.motion

    def travel(self, lead: float = 0.0, halt: Callable[[], bool] = lambda: False) -> Skill[bool]:
        """Drive until `lead` seconds before the motion ends, or at 0 until at rest on its goal.

        Returns False if `halt` made the robot stop on the way.
        """
        braking = False
        while (motion := self.motion) is not None:
            now, error = self.inputs.now, motion.error(self.inputs.now, self.pose)
            self._check_progress(error, -motion.time_left(now))
            if not braking and (self.pausing or halt()):
                braking = True
                motion.brake(now)
            if lead and not braking and motion.time_left(now) <= lead and error < _ON_TRACK:
                break
            self.occupation = Occupation.DRIVING
            yield Outputs(self._steer())
        if braking:
            yield from self.rest(0.0)
        return not braking

    def align(self, colour: Colour, near: Point) -> Skill[Progress]:
        """Hand the chassis to the camera until it is lined up on the brick near a map point."""
        in_odom = self.inputs.localisation.odom_in_map.inverse().apply(near)
        number, asked = self._next_number(), self.inputs.now
        self.motion, self.occupation = None, Occupation.ALIGNING
        yield Outputs(self._steer(), align=AlignRequest(number, colour, in_odom))
        return (yield from self._outcome(lambda: self.inputs.alignment, number, asked, "aligner"))

    def start_arm(self, action: ArmAction, colour: Colour | None = None) -> Skill[None]:
        yield from self.require_arm()
        request = ArmRequest(self._next_number(), action, colour)
        self._arm_request = request, self.inputs.now
        yield Outputs(self._steer(), arm=request)

    def work_arm(self, request: ArmRequest) -> Skill[Progress]:
        """Carry out an action, under a fresh number, and say how it ended."""
        yield from self.require_arm()
        request = replace(request, number=self._next_number())
        self._arm_request = request, self.inputs.now
        yield Outputs(self._steer(), arm=request)
        return (yield from self.await_arm())

    def look(self, bricks: Stack = (), frame: Pose | None = None) -> Skill[int]:
        """Have the camera measure a pile near this pose on the map. Returns the look's number."""
        near = (frame or Pose()).relative_to(self.inputs.localisation.odom_in_map)
        request = LookRequest(self._next_number(), bricks, near)
        yield Outputs(self._steer(), look=request)
        return request.number

    def await_arm(self) -> Skill[Progress]:
        if self._arm_request is None:
            return Progress()
        (request, asked), self._arm_request = self._arm_request, None
        self.occupation = _OCCUPATIONS.get(request.action, Occupation.WAITING)
        return (
            yield from self._outcome(lambda: self.inputs.arm.progress, request.number, asked, "arm")
        )

    def require_arm(self) -> Skill[None]:
        """Wait for the action that was begun, which must succeed."""
        progress = yield from self.await_arm()
        if progress.outcome is not Outcome.SUCCEEDED:
            raise MissionError(f"the arm stopped: {progress.reason}")

    def _outcome(
        self, latest: Callable[[], Progress], number: int, asked: float, name: str
    ) -> Skill[Progress]:
        # Once they have answered, the arm and the aligner time themselves out.
        while latest().request != number or latest().outcome is Outcome.RUNNING:
            if latest().request != number and self.inputs.now - asked > _ANSWER_TIMEOUT:
                raise MissionError(f"the {name} does not answer")
            yield Outputs(self._steer())
        return latest()

    def _check_progress(self, error: float, overtime: float) -> None:
        inputs = self.inputs
        if not inputs.arm.raised:
            raise MissionError(
                f"the arm is not fit to travel: {inputs.arm.progress.reason or inputs.arm.phase}"
            )
        if inputs.localisation.blind_distance > self.settings.max_blind_distance:
            raise MissionError("the camera sees no grid line, castle or supply brick any more")
        if error > self.settings.max_path_error or overtime > _SETTLING_TIMEOUT:
            raise MissionError("the robot cannot keep to its path; it may be blocked")

    def _steer(self) -> DriveCommand:
        now, twist = self.inputs.now, Twist()
        if self.motion is not None:
            if self.motion.arrived(now, self.pose, self.inputs.odometry.twist):
                self.motion = None
            else:
                twist = self.motion.twist(now, self.pose, self.settings.gain)
        return DriveCommand(now, Driver.MISSION, twist)

    def _next_number(self) -> int:
        # From the clock, so that a restarted mission is not taken in by old answers.
        self._requests = max(self._requests + 1, round(self.inputs.now * 1000))
        return self._requests
