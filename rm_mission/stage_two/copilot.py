"""The `copilot` component: takes over in a blackout, and hands back when the picture returns."""

import math
from collections import deque
from dataclasses import dataclass
from functools import partial

from rm_common import actions, topics
from rm_common.actions import Goal, Pick, Place, Play, SkillRequest, Stack
from rm_common.dimensions import STAGE_TWO_REFIT, Dimensions
from rm_common.errors import InputError
from rm_common.field import BRICK_LENGTH, FIELD_SIZE
from rm_common.geometry import Pose
from rm_common.messages import FieldBricks, Laid, Stage
from rm_common.runtime.component import Health, Host, Reply, reply
from rm_mission.executive import Ending, Executive, activity_of
from rm_mission.fitness import MAST_ROOM
from rm_mission.refusals import mistake
from rm_mission.settings import CopilotSettings, MissionSettings
from rm_mission.skills.context import Blocked, Cancelled, MissionError, Skill
from rm_mission.skills.docking import Dock
from rm_mission.skills.grasp_poses import JAW_ROOM
from rm_mission.skills.stacking import Stacking
from rm_mission.stage_two.blackouts import blacked_out
from rm_mission.stage_two.evasion import Evasion
from rm_mission.stage_two.move_selector import MoveSelector
from rm_mission.stage_two.moves import Job
from rm_nav.field_state import FieldState
from rm_planner.adviser import Move, Wait
from rm_planner.adviser.times import MOST_LAYERS
from rm_planner.adviser.words import describe
from rm_planner.rules import BUILDING_SECONDS, STAGE_TWO_SECONDS, Side
from rm_planner.rules.stage_two import ALL_BRICKS

_JAW_PLAY = 0.01  # m
_TICK = 0.01  # s
_BREATHER = 0.2  # s after a move has failed


@dataclass(frozen=True, slots=True)
class Deed:
    """A move that has ended. Times are on the stage's clock."""

    move: Move
    start: float
    end: float
    problem: str  # empty if it was carried out


class Copilot(Executive[CopilotSettings]):
    """It knows of a blackout by the clock alone. Outside one, it acts once told to carry on."""

    def __init__(
        self, host: Host, settings: CopilotSettings, robot: Dimensions, mission: MissionSettings
    ) -> None:
        _require_refit(robot)
        super().__init__(host, settings, robot, mission)
        self.activity = "waiting for the driver"
        self.orders: deque[Move] = deque()  # the driver's own moves, which go before advice
        self.takes_advice = True  # or else it waits when it has no orders
        self.deeds: list[Deed] = []
        context, self._side = self.context, Side(settings.side)
        self._traffic = Evasion(context, self.navigator, settings.evasion, self._side)
        self._dock = Dock(context, self.navigator, host.outlet(topics.PILE_REQUEST))
        self._stacking = Stacking(context, self.navigator, self._traffic, self.arm, self._dock)
        self._selector = MoveSelector(context, self._traffic, self._side)
        self._job: tuple[Job, float] | None = None  # and when it was begun
        self._kick_off: float | None = None
        self._video = True
        host.listen(topics.PILE_POSE, partial(setattr, context, "sighting"), depth=1)
        host.listen(topics.FIELD, self._describe)
        host.serve("copilot/start_clock", self.start_clock)
        host.serve("copilot/carry_on", self._carry_on)
        host.serve("copilot/abort", self._abort)
        host.offer(actions.STACK, self.accept)
        self.tell()

    @property
    def clock(self) -> float:
        """Seconds since the building time began."""
        return -math.inf if self._kick_off is None else self.now - self._kick_off

    def start_clock(self, kick_off: float | None = None) -> Reply:
        if self._kick_off is not None:
            return reply("the clock is running; restart the node for another match")
        if not (refusal := self.obstacle()):
            self._kick_off = self.now if kick_off is None else kick_off
        return reply(refusal, "the building time has begun")

    def decide(self) -> None:
        context, world, playing = self.context, self.context.world, self.stage is Stage.PLAYING
        located = context.localisation.odom_in_map
        world.strangers.update(context.odometry, located, context.scan, world.tall_piles)
        had_video, self._video = self._video, blacked_out(self.clock) is not self._side
        if playing and self.clock >= STAGE_TWO_SECONDS:
            self.stop(Stage.DONE, "time is up")
        elif self._video and not had_video:
            self.cancel()
        elif not (self._video or self.by_hand or self.stage in (Stage.FAILED, Stage.DONE)):
            self._carry_on()
        if playing and self.by_hand:
            self._job = None  # the person has a plan of their own

    def skill(self, request: SkillRequest) -> Skill[object]:
        yield from self._get_ready()
        self.context.world.catch_up()
        self.activity = activity_of(request)
        match request:
            case Pose():
                yield from self._traffic.go([request], lead=0.0)
            case Pick(colour):
                yield from self._stacking.load(colour, 1, self.context.pose.point)
            case Place(cell) | Stack(cell):
                yield from self._stacking.stack(cell)
        return None

    def mistake(self, request: SkillRequest) -> str:
        piles = self.context.world.latest.piles
        if isinstance(request, Place) and request.cell in piles:
            return f"cell {request.cell} is not empty"
        return mistake(request, self.context, [cell for cell in piles if piles[cell][-1].layer])

    def configure(self, settings: CopilotSettings) -> None:
        super().configure(settings)
        self._traffic.settings = settings.evasion

    def stop(self, stage: Stage, reason: str) -> None:
        self._dock.look_away()
        super().stop(stage, reason)

    def health(self) -> Health:
        level, summary, figures = super().health()
        return level, summary, {"moves": len(self.deeds)} | figures

    def _describe(self, field: FieldBricks) -> None:
        """What the driver sees. It counts from the next brick on."""
        _check(field)
        bricks = map(Laid, field.colours, field.layers, map(Pose, field.x, field.y, field.yaw))
        self.context.world.description = FieldState.of(self.host.now(), bricks)

    def _carry_on(self) -> Reply:
        """Go on with the move that was interrupted, and then with orders or advice."""
        if self._kick_off is None:
            return reply("call copilot/start_clock first")
        if self.stage is not Stage.PLAYING:
            self.begin(Goal(Play()), self._play(), self._play)
        self.context.cancelling = False
        return reply(accepted="carrying on")

    def _abort(self) -> Reply:
        """It then stays still through blackouts too, until it is told to carry on."""
        self.halt("aborted")
        self.end(Stage.FAILED, "aborted")
        self.tell()
        return reply(accepted="aborted")

    def _play(self) -> Skill[Ending]:
        try:
            yield from self._get_ready()
            if self._side is Side.ATTACKERS:
                self.activity = "waiting for the raid"
                yield from self.context.rest(BUILDING_SECONDS - self.clock)
            while True:
                yield from self._make_move()
        except Cancelled:
            return Stage.PAUSED, "handed back"

    def _get_ready(self) -> Skill[None]:
        yield from self.arm.get_ready()
        if self.context.world.description is None:
            raise MissionError("the driver has not described the field")

    def _make_move(self) -> Skill[None]:
        context = self.context
        while not (self._job or self.orders or self.takes_advice):
            yield from context.rest(_BREATHER)
        context.world.catch_up()
        if self._job is None:
            move = self.orders.popleft() if self.orders else self._selector.choose(self.clock)
            self._job = Job(move, context, self._stacking), self.clock
        job, start = self._job
        self.activity, problem = describe(job.move), ""
        yield from context.rest(_TICK)  # thinking has taken time, so get fresh inputs
        try:
            yield from job.run()
        except Blocked as blocked:
            problem = str(blocked)
            self._selector.note_failure(self.clock, job.move)
        self._job = None
        if job.move != Wait():
            self.deeds.append(Deed(job.move, start, self.clock, problem))
        yield from context.rest(_BREATHER if problem else 0.0)


def _check(field: FieldBricks) -> None:
    counts = set(map(len, (field.colours, field.layers, field.x, field.y, field.yaw)))
    if len(counts) > 1 or max(counts) > ALL_BRICKS:
        raise InputError(f"each list has one entry a brick, for at most {ALL_BRICKS} bricks")
    if not all(0 <= layer < MOST_LAYERS for layer in field.layers):
        raise InputError(f"layers are from 0 to {MOST_LAYERS - 1}")
    if not (all(0 < at < FIELD_SIZE for at in field.x + field.y) and math.isfinite(sum(field.yaw))):
        raise InputError("a brick is not on the field")


def _require_refit(robot: Dimensions) -> None:
    jaws = robot.gripper.open_stop
    needs = {
        "gripper.open_stop": jaws >= BRICK_LENGTH + 2 * JAW_ROOM + _JAW_PLAY,
        "lift.crank": robot.lift.crank >= robot.lift.layer_angle(robot.lift.most_layers - 1),
        "store.crosswise": robot.store.crosswise,
        "camera.y": abs(robot.camera.y) >= jaws / 2 + MAST_ROOM,
    }
    if lacking := [f"robot.{name}" for name, met in needs.items() if not met]:
        wanted = ", ".join(f"{name}={STAGE_TWO_REFIT[name]}".lower() for name in lacking)
        raise InputError(f"stage two needs the refitted robot, with {wanted}")
