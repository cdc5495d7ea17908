"""Takes over when the driver's screen goes black, and hands back when the picture returns."""

from collections import deque
from dataclasses import dataclass, replace

from rm_common.dimensions import STAGE_TWO_REFIT, Dimensions
from rm_common.errors import InputError
from rm_common.field import BRICK_LENGTH
from rm_common.messages import ArmAction, LookRequest, Stage
from rm_mission.settings import MissionSettings
from rm_mission.skills.context import Inputs, MissionError, Outputs, Paused, Pilot, Skill
from rm_mission.skills.grasp_poses import JAW_ROOM
from rm_mission.skills.stacking import Stacking
from rm_mission.stage_one.mission import unreadiness
from rm_mission.stage_two.evasion import Blocked
from rm_mission.stage_two.move_selector import MoveSelector
from rm_mission.stage_two.moves import Job
from rm_nav.field_state import FieldState
from rm_nav.obstacle_tracker import ObstacleTracker
from rm_nav.paths import start_corner
from rm_planner.adviser import Move, TimeModel, Wait
from rm_planner.adviser.words import describe
from rm_planner.rules import BUILDING_SECONDS, STAGE_TWO_SECONDS, Side

_JAW_PLAY = 0.01  # m
_MAST_ROOM = 0.04  # m beside an open jaw, for the lift's link and the camera's mast
_TICK = 0.01  # s
_BREATHER = 0.2  # s after a move has failed


@dataclass(frozen=True, slots=True)
class Deed:
    """A move that has ended. Times are on the stage's clock."""

    move: Move
    start: float
    end: float
    problem: str  # empty if it was carried out


class Copilot:
    """Call `step` at about 50 Hz. It acts in a blackout, and otherwise once told to `carry_on`."""

    def __init__(self, robot: Dimensions, settings: MissionSettings, side: Side) -> None:
        _require_refit(robot)
        self.pilot, self.lookout = Pilot(settings), ObstacleTracker(robot)
        self.stage, self.activity = Stage.WAITING, "waiting for the driver"
        self.orders: deque[Move] = deque()  # the driver's own moves, which go before advice
        self.takes_advice = True  # or else it waits when it has no orders
        self.deeds: list[Deed] = []
        self._side = side
        self._mason = Stacking(robot, self.pilot, self.lookout, courteous=side is Side.DEFENDERS)
        self._counsel = MoveSelector(
            side, TimeModel(most_layers=robot.lift.most_layers), self.lookout
        )
        self._job: tuple[Job, float] | None = None  # and when it was begun
        self._playing: Skill[None] | None = None
        self._clock, self._video = 0.0, True

    def describe_field(self, survey: FieldState) -> None:
        """What the driver sees. It counts from the next brick on."""
        self._mason.description = survey

    def carry_on(self) -> None:
        """Go on with the move that was interrupted, and then with orders or advice."""
        if self._playing is None:
            self.pilot.restart()
            self.stage, self._playing = Stage.PLAYING, self._play()
        self.pilot.pausing = False

    def abort(self, reason: str) -> Outputs:
        """Stop at once, and stay still through blackouts too, until told to `carry_on`."""
        if self._playing is not None:
            return self._stop(Stage.FAILED, reason)
        self.stage, self.activity = Stage.FAILED, reason
        return Outputs()

    def step(self, inputs: Inputs, clock: float, video: bool) -> Outputs:
        """`clock` counts from the start of the building time."""
        self.pilot.inputs, self._clock = inputs, clock
        self.lookout.update(inputs, self._mason.latest)
        by_hand = inputs.chassis.driver is not None and inputs.chassis.driver.is_person
        if video and not self._video:
            self.pilot.pausing = True
        elif not (video or by_hand or self.stage in (Stage.FAILED, Stage.DONE)):
            self.carry_on()
        self._video = video
        if self._playing is None:
            return Outputs()
        if clock >= STAGE_TWO_SECONDS:
            return self._stop(Stage.DONE, "time is up")
        if problem := unreadiness(inputs):
            return self._stop(Stage.FAILED, problem)
        if by_hand:
            self._job = None  # the person has a plan of their own
            return self._stop(Stage.PAUSED, "a person took over")
        try:
            return next(self._playing)
        except Paused:
            self.stage, self.activity, self._playing = Stage.PAUSED, "handed back", None
        except MissionError as error:
            return self._stop(Stage.FAILED, str(error))
        return Outputs()

    def _play(self) -> Skill[None]:
        yield from self._get_ready()
        while True:
            while not (self._job or self.orders or self.takes_advice):
                yield from self.pilot.rest(_BREATHER)
            self._mason.catch_up()
            job, start = self._job = self._job or (self._next_job(), self._clock)
            self.activity, problem = describe(job.move), ""
            yield from self.pilot.rest(_TICK)  # thinking has taken time, so get fresh inputs
            try:
                yield from job.run(self._mason, self.pilot)
            except Blocked as blocked:
                problem = str(blocked)
                self._counsel.note_failure(self._clock, job.move)
            self._job = None
            if job.move != Wait():
                self.deeds.append(Deed(job.move, start, self._clock, problem))
            yield from self.pilot.rest(_BREATHER if problem else 0.0)

    def _get_ready(self) -> Skill[None]:
        pilot, self.activity = self.pilot, "getting ready"
        yield from pilot.await_idle_arm()
        if not pilot.inputs.arm.homed and start_corner(pilot.pose) is None:
            raise MissionError("home the arm first, where its gripper has room")
        for action in (ArmAction.HOME, ArmAction.PARK)[pilot.inputs.arm.homed :]:
            yield from pilot.start_arm(action)
        yield from pilot.require_arm()
        yield from pilot.await_landmark(
            "the camera sees no grid line; check it and the start corner"
        )
        if self._mason.description is None:
            raise MissionError("the driver has not described the field")
        if None in pilot.inputs.arm.bricks:
            raise MissionError("the robot holds a brick of unknown colour; unload it")
        if self._side is Side.ATTACKERS:
            self.activity = "waiting for the raid"
            yield from pilot.rest(BUILDING_SECONDS - self._clock)

    def _next_job(self) -> Job:
        mason, here = self._mason, self.pilot.pose.point
        move = (
            self.orders.popleft() if self.orders else self._counsel.choose(self._clock, here, mason)
        )
        return Job(move, mason.survey, len(mason.aboard))

    def _stop(self, stage: Stage, reason: str) -> Outputs:
        self.stage, self.activity, self._playing = stage, reason, None
        return replace(self.pilot.stop_everything(), look=LookRequest(0))


def _require_refit(robot: Dimensions) -> None:
    jaws = robot.gripper.open_stop
    needs = {
        "gripper.open_stop": jaws >= BRICK_LENGTH + 2 * JAW_ROOM + _JAW_PLAY,
        "lift.crank": robot.lift.crank >= robot.lift.layer_angle(robot.lift.most_layers - 1),
        "store.crosswise": robot.store.crosswise,
        "camera.y": abs(robot.camera.y) >= jaws / 2 + _MAST_ROOM,
    }
    if lacking := [f"robot.{name}" for name, met in needs.items() if not met]:
        wanted = ", ".join(f"{name}={STAGE_TWO_REFIT[name]}".lower() for name in lacking)
        raise InputError(f"stage two needs the refitted robot, with {wanted}")
