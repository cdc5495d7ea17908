"""Runs one goal at a time: a single skill, or the play of a whole stage."""

import math
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, Generic

from rm_common import actions, topics
from rm_common.actions import Goal, Home, Pick, Place, SkillFeedback, SkillRequest, Stack
from rm_common.dimensions import Dimensions
from rm_common.errors import InputError
from rm_common.geometry import Pose, Twist
from rm_common.messages import (
    NO_DETECTIONS,
    Driver,
    MissionState,
    Mode,
    Occupation,
    Outcome,
    Piece,
    Stage,
)
from rm_common.runtime.component import ERROR, OK, WARN, Component, Health, Host, Settings
from rm_mission.fitness import geometry_problem
from rm_mission.keeper import Keeper
from rm_mission.refusals import wrong_load
from rm_mission.settings import MissionSettings
from rm_mission.skills.clients import AlignClient, ArmClient
from rm_mission.skills.context import Cancelled, Context, Interrupted, MissionError, Skill
from rm_mission.skills.navigator import Navigator
from rm_nav.trajectory_tracker import TrajectoryTracker

# Each part of the context: its topic, and the component that it comes from.
_INPUTS: dict[str, tuple[topics.Topic[Any], str]] = {
    "chassis": (topics.CHASSIS_STATE, "chassis"),
    "localisation": (topics.LOCALISATION, "localiser"),
    "arm": (topics.ARM_STATE, "arm"),
    "alignment": (topics.ALIGN_STATE, "vision"),
    "odometry": (topics.ODOM, "chassis"),
}
_NO_CHASSIS = "the chassis has gone silent"
_PAUSED, _REPLACED = "paused", "a new goal took its place"
_STALE = 0.5  # s
_PATIENCE = 60.0  # s for a node to come back, and for someone to enable it
_MOST_INTERRUPTIONS, _INTERRUPTION_SPAN = 4, 30.0  # in so many seconds
_AFTERMATH = 10.0  # s
_STANDING, _SLIDING = 0.1, 0.25  # m/s
_PATH_STEP = 3  # samples of the trajectory to a pose of the published path
_OUTCOMES = {Stage.FAILED: Outcome.FAILED, Stage.PAUSED: Outcome.CANCELLED}

Ending = tuple[Stage, str]  # of a goal, with the words for it


class Executive(Component[Settings], Generic[Settings]):
    """A subclass supplies its stage's skills, and says when to play."""

    def __init__(
        self, host: Host, settings: Settings, robot: Dimensions, mission: MissionSettings
    ) -> None:
        super().__init__(host, settings)
        self.context = context = Context(robot, mission)
        self.navigator = Navigator(context)
        self.arm = ArmClient(context, host.outlet(topics.ARM_REQUEST))
        self.aligner = AlignClient(context, host.outlet(topics.ALIGN_REQUEST))
        self.stage, self.activity = Stage.WAITING, "waiting for a start"
        self._goal: tuple[Goal[Any], Skill[Ending]] | None = None
        self._next: Goal[Any] | None = None  # a drive that takes the place of the present one
        self._again: Callable[[], Skill[Ending]] | None = None  # makes the goal anew
        self._interrupted: tuple[float, str] | None = None  # when and why
        self._interruptions: deque[tuple[float, str]] = deque(maxlen=_MOST_INTERRUPTIONS)
        self._occupation = Occupation.WAITING
        self._told: MissionState | None = None
        self._told_tracker: TrajectoryTracker | None = None
        self._drive = host.outlet(topics.DRIVE[Driver.MISSION])
        self._path = host.outlet(topics.PATH)
        self._state = host.outlet(topics.MISSION_STATE)
        for name, (topic, _) in _INPUTS.items():
            if robot.has_arm or name != "arm":
                host.listen(topic, partial(setattr, context, name), depth=1)
        self._keeper = Keeper(host)
        host.listen(topics.SCAN, partial(setattr, context, "scan"), depth=1)
        host.listen(topics.MAP, self._hear_map, depth=1)
        host.listen(topics.CALIBRATION, partial(setattr, context, "calibration"), depth=1)
        host.listen(topics.GUARD_STATE, partial(setattr, context, "guard"), depth=1)
        host.listen(topics.GOAL_POSE, self._hear_goal_pose)
        for action in actions.SKILLS:
            host.offer(action, self.accept)

    def skill(self, request: SkillRequest) -> Skill[object]:
        """Carry out a request whose fields have been checked."""
        raise NotImplementedError

    def mistake(self, request: SkillRequest) -> str:
        """What is wrong with a request, on this stage's field."""
        raise NotImplementedError

    def decide(self) -> None:
        """Called each step, before the goal goes on."""

    def observe(self, pieces: tuple[Piece, ...]) -> None:
        """Take in the localiser's map."""

    @property
    def interrupted(self) -> bool:
        return self._interrupted is not None

    @property
    def state(self) -> MissionState:
        occupation = self._occupation if self._goal else Occupation.WAITING
        laid = tuple(self.context.world.own_bricks)
        return MissionState(self.stage, self.activity, laid, 0, occupation)

    @property
    def by_hand(self) -> bool:
        driver = self.context.chassis.driver
        return driver is not None and driver.is_person

    @property
    def is_stopped(self) -> bool:
        """By the emergency stop or a fault."""
        return bool({self.context.chassis.mode, self.context.arm.mode} - {Mode.RUNNING, Mode.OFF})

    def step(self) -> None:
        if not self._unheard():
            gap, self.context.now = self.now - self.context.now, self.now
            if gap > _STALE and self._goal is not None:
                self.miss_beat()
            if self.context.arm.homed:
                self.context.last_load = self.context.arm.bricks
            self._keeper.step(self.context.localisation)
            self.decide()
            self._pursue()
            if self._next is not None and self._goal is None:
                waiting, self._next = self._next, None
                self.accept(waiting)
            self.tell()

    def accept(self, goal: Goal[Any]) -> None:
        """Begin a single skill, or refuse it."""
        request, present = goal.request, self._goal and self._goal[0].request
        refusal = self.mistake(request)
        if not refusal and isinstance(request, Pose) and isinstance(present, Pose):
            self._drop_next(_REPLACED)
            self._next, self.context.cancelling = goal, True
            return
        refusal = refusal or self.obstacle(handling=not isinstance(request, Home | Pose))
        if refusal := refusal or wrong_load(request, self.context):
            goal.end(Outcome.REFUSED, refusal)
        else:
            self.begin(goal, self._single(request))

    def begin(
        self,
        goal: Goal[Any],
        skill: Skill[Ending],
        again: Callable[[], Skill[Ending]] | None = None,
    ) -> None:
        """A goal that can be made `again` goes on by itself after an interruption."""
        self.navigator.release()
        self.context.cancelling, self.context.may_be_lost, self._again = False, True, again
        self.context.whistle = math.inf
        self._interruptions.clear()
        self._goal, self.stage, self.activity = (goal, skill), Stage.PLAYING, "getting ready"
        goal.outcome, goal.reason = Outcome.RUNNING, ""

    def cancel(self) -> None:
        """Brake along the path. A pick or a placing that has begun is finished first."""
        self._drop_next(_PAUSED)
        self.context.cancelling = True

    def halt(self, reason: str) -> None:
        if self._goal is not None:
            self.stop(Stage.FAILED, reason)

    def miss_beat(self) -> None:
        self.navigator.release()
        self.interrupt(_NO_CHASSIS)
        if self._interrupted and self.host.now() - self._interrupted[0] > _PATIENCE:
            self.halt(_NO_CHASSIS)
        self.tell()

    def interrupt(self, reason: str) -> None:
        """Brake along the path, and wait. The arm finishes what it has begun."""
        if self._goal is None or self.interrupted:
            return
        self._interruptions.append((now := self.context.now, reason))
        recent = sum(now - then < _INTERRUPTION_SPAN for then, _ in self._interruptions)
        if self._again is None or recent == _MOST_INTERRUPTIONS:
            self.stop(Stage.FAILED, reason)
            return
        self._goal[1].close()
        self._interrupted, self.activity = (now, reason), f"stopping: {reason}"
        self.navigator.brake()
        self.aligner.cancel()

    def stop(self, stage: Stage, reason: str) -> None:
        """At once, the arm and the aligner too."""
        self._drop_next(reason)
        self.navigator.release()
        self._drive((self.now, Twist()))
        self.arm.cancel()
        self.aligner.cancel()
        self.end(stage, reason)
        self.tell()

    def end(self, stage: Stage, words: str) -> None:
        if self._goal is not None:
            (goal, skill), outcome = self._goal, _OUTCOMES.get(stage, Outcome.SUCCEEDED)
            skill.close()
            goal.end(outcome, words if stage in _OUTCOMES else "")
        self._goal, self.stage, self.activity, self._interrupted = None, stage, words, None

    def obstacle(self, handling: bool = True) -> str:
        """Why no goal can begin now, if none can. `handling` is for one that moves bricks."""
        robot, settings = self.context.robot, self.context.settings
        if self._goal is not None:
            return (
                "the mission is already playing"
                if self._again
                else f"the robot is busy {self.activity}"
            )
        if (handling or robot.has_arm) and (misfit := geometry_problem(robot, settings.clearance)):
            return misfit
        heeded = {
            "chassis": self._drive.wanted,
            "arm": self.arm.send.wanted or not robot.has_arm,
            "vision": self.aligner.send.wanted,
        }
        if deaf := self._unheard() or [name for name, wanted in heeded.items() if not wanted]:
            problem = f"nothing is heard from the {deaf[0]} node"
            if deaf == ["arm"]:
                return f"{problem}; without an arm, set robot.has_arm to false"
            return problem
        return self._unreadiness() if self.has_beat else "no odometry arrives from the chassis"

    def health(self) -> Health:
        settings = self.context.settings
        summary = (
            self.obstacle(self.context.robot.has_arm) if self.stage is Stage.WAITING else ""
        ) or self.activity
        figures: dict[str, object] = {"field clear": settings.field_clear}
        figures["top speed [m/s]"] = settings.with_sensors(self.context.robot).path_speed
        level = ERROR if self.stage is Stage.FAILED else WARN if self.interrupted else OK
        return level, summary, figures

    def tell(self) -> None:
        """Publish what has changed."""
        if (state := self.state) != self._told:
            news = self._told is None or state.activity != self._told.activity
            if news and state.stage is not Stage.FAILED:  # the diagnostics log a failure
                self.host.log(state.activity)
            self._told = state
            self._state(state)
        if self._goal is not None:
            self._goal[0].feedback = SkillFeedback(state.activity, self.context.pose, state.laid)
        if (tracker := self.navigator.tracker) is not self._told_tracker:
            self._told_tracker = tracker
            poses = tracker.trajectory.poses[::-_PATH_STEP][::-1].tolist() if tracker else []
            self._path((self.now, [Pose(*pose) for pose in poses]))

    def _hear_map(self, pieces: tuple[Piece, ...]) -> None:
        self._keeper.map = pieces
        self.observe(pieces)

    def _pursue(self) -> None:
        if self._goal is None:
            return
        if (self._next or self._goal[0]).cancelling:
            self.cancel()
        try:
            if self.by_hand and not self._unreadiness():
                self.stop(Stage.PAUSED, "a person took over")
                return
            doing = self._recover() if self.interrupted else self._go_on(self._goal[1])
        except StopIteration as finish:
            self.end(*finish.value)
        except Cancelled:
            self.end(Stage.PAUSED, _REPLACED if self._next else _PAUSED)
        except Interrupted as error:
            self.interrupt(str(error))
            self._drive((self.now, self.navigator.twist()))
        except MissionError as error:
            self.stop(Stage.FAILED, self._with_cause(str(error)))
        else:
            self._occupation = Occupation.ALIGNING if isinstance(doing, Twist) else doing
            self._drive((self.now, doing if isinstance(doing, Twist) else self.navigator.twist()))

    def _with_cause(self, problem: str) -> str:
        """A failure soon after an interruption most likely comes of it."""
        when, cause = self._interruptions[-1] if self._interruptions else (-math.inf, "")
        news = self.now - when < _AFTERMATH and not problem.startswith(cause)
        return f"{cause}. After that, {problem}" if news else problem

    def _go_on(self, skill: Skill[Ending]) -> Occupation | Twist:
        context = self.context
        if silence := self._silence():
            raise Interrupted(silence)
        if problem := self._unreadiness():
            raise MissionError(problem)
        if context.localisation.lost and not context.may_be_lost:
            raise Interrupted(f"the robot is lost: {context.localisation.lost}")
        return next(skill)

    def _recover(self) -> Occupation:
        """A node that is back must be enabled again, but a stop or a fault ends the goal."""
        assert self._goal
        assert self._again
        assert self._interrupted
        context, (since, reason) = self.context, self._interrupted
        problem = self._unreadiness()
        if self.is_stopped:
            raise MissionError(problem)
        if context.localisation.lost == NO_DETECTIONS:
            problem = problem or NO_DETECTIONS
        if self.now - since > _PATIENCE:
            raise MissionError(problem or reason)
        tracker = self.navigator.tracker
        if tracker and (tracker.time_left(self.now) < 0.0 or context.odometry.slip > _SLIDING):
            self.navigator.release()
        moving = context.odometry.twist.speed + context.odometry.slip > _STANDING
        if self.navigator.tracker or moving:
            return Occupation.DRIVING
        if context.cancelling:
            raise Cancelled
        if problem:
            self.activity = f"waiting: {problem}"
        else:
            self._goal, self._interrupted = (self._goal[0], self._again()), None
            context.may_be_lost, self.activity = True, "getting ready"
        return Occupation.WAITING

    def _hear_goal_pose(self, pose: Pose) -> None:
        """It has no way to answer, so a refusal goes to the diagnostics."""
        self.accept(goal := Goal(pose))
        if not goal.running:
            raise InputError(goal.reason)

    def _drop_next(self, reason: str) -> None:
        if self._next is not None:
            self._next.end(Outcome.CANCELLED, reason)
            self._next = None

    def _single(self, request: SkillRequest) -> Skill[Ending]:
        yield from self.skill(request)
        yield from self.arm.require()
        return Stage.WAITING, "waiting for a goal"

    def _unheard(self) -> list[str]:
        return [source for name, (_, source) in _INPUTS.items() if not hasattr(self.context, name)]

    def _silence(self) -> str:
        context = self.context
        arm = [("arm", context.arm.stamp)] * context.robot.has_arm
        for name, stamp in (("localiser", context.localisation.stamp), *arm):
            if abs(self.now - stamp) > _STALE:
                return f"the {name} has gone silent"
        return ""

    def _unreadiness(self) -> str:
        context = self.context
        if silence := self._silence():
            return silence
        for name, mode, problem in (
            ("chassis", context.chassis.mode, context.chassis.problem),
            ("arm", context.arm.mode, context.arm.problem),
        ):
            if mode is not Mode.RUNNING:
                return f"the {name} stopped: {problem}" if problem else f"the {name} is not enabled"
        return ""


def activity_of(request: SkillRequest) -> str:
    match request:
        case Pose(x, y):
            return f"driving to {x:.2f}, {y:.2f}"
        case Pick(colour):
            return f"picking {colour.value}"
        case Place(cell) | Stack(cell):
            return f"laying a brick in cell {cell}"
    return "getting ready"
