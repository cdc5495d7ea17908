"""The `copilot` component: takes over in a blackout, and hands back when the picture returns."""

import math
from dataclasses import dataclass
from functools import partial

from rm_common import actions, topics
from rm_common.actions import Goal, Pick, Place, Play, SkillRequest, Stack
from rm_common.dimensions import STAGE_TWO_REFIT, Dimensions
from rm_common.errors import InputError
from rm_common.field import BRICK_LENGTH
from rm_common.geometry import Pose
from rm_common.messages import Outcome, Piece, Progress, Stage
from rm_common.raid import CopilotState, Order
from rm_common.runtime.component import Health, Host, Reply, Throttle, reply
from rm_mission.executive import Ending, Executive, activity_of
from rm_mission.fitness import MAST_ROOM
from rm_mission.refusals import mistake
from rm_mission.settings import CopilotSettings, MissionSettings
from rm_mission.skills.context import Blocked, Cancelled, MissionError, Skill
from rm_mission.skills.docking import Dock
from rm_mission.skills.grasp_poses import JAW_ROOM
from rm_mission.skills.stacking import Stacking
from rm_mission.stage_two.account import Account
from rm_mission.stage_two.blackouts import blacked_out
from rm_mission.stage_two.evasion import Evasion
from rm_mission.stage_two.move_selector import MoveSelector
from rm_mission.stage_two.moves import Job
from rm_mission.stage_two.orders import move_of
from rm_nav.world_model import tall_piles
from rm_planner.adviser import Move, Wait
from rm_planner.adviser.words import describe
from rm_planner.rules import BUILDING_SECONDS, STAGE_TWO_SECONDS, Side

_NO_FIELD, _TIME_IS_UP = "the driver has not described the field", "time is up"
_IDLE = "waiting for the driver"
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
    """It knows of a blackout by the clock alone. Outside one, it does only what it is told to."""

    def __init__(
        self, host: Host, settings: CopilotSettings, robot: Dimensions, mission: MissionSettings
    ) -> None:
        _require_refit(robot)
        super().__init__(host, settings, robot, mission)
        self.activity = _IDLE
        self.deeds: list[Deed] = []
        context, self._side = self.context, Side(settings.side)
        self._account = Account(context)
        self._traffic = Evasion(context, self.navigator, settings.evasion, self._side)
        self._dock = Dock(context, self.navigator, host.outlet(topics.PILE_REQUEST))
        self._stacking = Stacking(
            context, self.navigator, self._traffic, self.arm, self._dock, self._account
        )
        self._selector = MoveSelector(context, self._traffic, self._side)
        self._job: tuple[Job, float] | None = None  # and when it was begun
        self._ordered: tuple[int, Move] | None = None  # and not yet ended
        self._answer = Progress()  # to the latest order
        self._takes_advice = False
        self._unattended = mission.start_when_ready  # it has no driver to hand back to
        self._kick_off: float | None = None
        self._video = True
        self._own_state, self._throttle = (
            host.outlet(topics.COPILOT_STATE),
            Throttle(topics.COPILOT_STATE),
        )
        host.listen(topics.PILE_POSE, partial(setattr, context, "sighting"), depth=1)
        host.listen(topics.FIELD, self._account.hear)
        host.listen(topics.ORDER, self._hear_order)
        host.serve("copilot/start_clock", self.start_clock)
        host.serve("copilot/carry_on", self._carry_on)
        host.serve("copilot/pause", self._pause)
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
        if not (refusal := "" if self.stage is Stage.PLAYING else self.obstacle()):
            self._kick_off = self.now if kick_off is None else kick_off
        return reply(refusal, "the building time has begun")

    def decide(self) -> None:
        context, playing = self.context, self.stage is Stage.PLAYING
        located = context.localisation.odom_in_map
        context.world.strangers.update(context.odometry, located, context.scan, tall_piles)
        had_video, self._video = self._video, blacked_out(self.clock) is not self._side
        if self.clock >= STAGE_TWO_SECONDS:
            if self.stage is not Stage.DONE and (playing or self._takes_advice):
                self.stop(Stage.DONE, _TIME_IS_UP)
        elif self._unattended and self._kick_off is None:
            if self._account.described and self.start_clock().success:
                self._carry_on()
        elif self._video and not (had_video or self._unattended):
            self._takes_advice = False
            if not self._is_on_order:
                self.cancel()
        elif not (self._video or self.by_hand or self.stage in (Stage.FAILED, Stage.DONE)):
            self._carry_on()
        if playing and self.by_hand:
            self._job = None  # the person has a plan of their own

    def observe(self, pieces: tuple[Piece, ...]) -> None:
        self.context.world.observe(pieces)
        self._account.watch_supplies()

    def skill(self, request: SkillRequest) -> Skill[object]:
        yield from self._get_ready()
        self.activity = activity_of(request)
        match request:
            case Pose():
                yield from self.navigator.keeping_sight(self._traffic.go, [request], 0.0)
            case Pick(colour):
                yield from self._stacking.load(colour, 1, self.context.pose.point)
            case Place(cell) | Stack(cell):
                self._account.working_on = cell
                yield from self._stacking.stack(cell)
        return None

    def mistake(self, request: SkillRequest) -> str:
        piles = self.context.world.state.piles
        if isinstance(request, Place) and request.cell in piles:
            return f"cell {request.cell} is not empty"
        return mistake(request, self.context, [cell for cell in piles if piles[cell][-1].layer])

    def configure(self, settings: CopilotSettings) -> None:
        super().configure(settings)
        self._traffic.settings = settings.evasion

    def stop(self, stage: Stage, reason: str) -> None:
        self._dock.look_away()
        super().stop(stage, reason)

    def end(self, stage: Stage, words: str) -> None:
        super().end(stage, words)
        self._account.working_on, self._takes_advice = None, False
        if self._is_on_order:
            self._job = None
        self._end_order(Outcome.FAILED if stage is Stage.FAILED else Outcome.CANCELLED, words)

    def health(self) -> Health:
        level, summary, figures = super().health()
        return level, summary, {"moves": len(self.deeds)} | figures

    def tell(self) -> None:
        super().tell()
        account, left = self._account, max(STAGE_TWO_SECONDS - self.clock, 0.0)
        dark = not self._video and left > 0.0
        news = dark, account.described, self._answer, tuple(account.changes)
        if self._throttle.due(self.host.now(), (self._kick_off, news)):
            clock = None if self._kick_off is None else left
            self._own_state(CopilotState(self._side.value, clock, *news))

    @property
    def _is_on_order(self) -> bool:
        return bool(self._ordered and (self._job is None or self._job[0].move is self._ordered[1]))

    def _hear_order(self, order: Order) -> None:
        """It goes before advice, but after a move that is under way."""
        try:
            if refusal := self._refusal_of_orders():
                raise InputError(refusal)
            move = move_of(order, self.context)
        except InputError as error:
            self._answer = Progress(order.number, Outcome.REFUSED, str(error))
        else:
            self._ordered, self._answer = (
                (order.number, move),
                Progress(order.number, Outcome.RUNNING),
            )
            if self.stage is not Stage.PLAYING:
                self._job = None
                self.begin(Goal(Play()), self._play(), self._play)
        self.tell()

    def _refusal_of_orders(self) -> str:
        if self._ordered is not None:
            return "the robot has not finished the last move"
        if self.clock >= STAGE_TWO_SECONDS:
            return _TIME_IS_UP
        if self._side is Side.ATTACKERS and -math.inf < self.clock < BUILDING_SECONDS:
            return "the raid has not begun"
        return ("" if self._takes_advice else self.obstacle()) or _NO_FIELD * (
            not self._account.described
        )

    def _end_order(self, outcome: Outcome, reason: str) -> None:
        if self._ordered is not None:
            self._answer, self._ordered = Progress(self._ordered[0], outcome, reason), None

    def _carry_on(self) -> Reply:
        """Go on with the move that was interrupted, and then by advice."""
        if self._kick_off is None:
            return reply("call copilot/start_clock first")
        if self.clock >= STAGE_TWO_SECONDS:
            return reply(_TIME_IS_UP)
        if self.stage is not Stage.PLAYING:
            self.begin(Goal(Play()), self._play(), self._play)
        self.context.cancelling, self._takes_advice = False, True
        return reply(accepted="carrying on")

    def _pause(self) -> Reply:
        self.cancel()
        return reply("" if self.stage is Stage.PLAYING else "the mission is not playing", "pausing")

    def _abort(self) -> Reply:
        """It then stays still through blackouts too, until it is told to carry on."""
        self.halt("aborted")
        self.end(Stage.FAILED, "aborted")
        self.tell()
        return reply(accepted="aborted")

    def _play(self) -> Skill[Ending]:
        try:
            yield from self._get_ready()
            while self._job or self._ordered or self._takes_advice:
                if self._side is Side.ATTACKERS and -math.inf < self.clock < BUILDING_SECONDS:
                    self.activity = "waiting for the raid"
                    yield from self.context.rest(BUILDING_SECONDS - self.clock)
                yield from self._make_move()
        except Cancelled:
            return Stage.PAUSED, "handed back"
        return Stage.WAITING, _IDLE

    def _get_ready(self) -> Skill[None]:
        yield from self.arm.get_ready()
        if not self._account.described:
            raise MissionError(_NO_FIELD)

    def _make_move(self) -> Skill[None]:
        context = self.context
        if self._job is None:
            move = self._ordered[1] if self._ordered else self._selector.choose(self.clock)
            self._job = Job(move, context, self._stacking, self._account), self.clock
        job, start = self._job
        self.activity, self._account.working_on, problem = describe(job.move), job.cell, ""
        yield from context.rest(_TICK)  # thinking has taken time, so get fresh inputs
        try:
            yield from job.run()
        except Blocked as blocked:
            problem = str(blocked)
            self._selector.note_failure(self.clock, job.move)
        if self._is_on_order:
            self._end_order(Outcome.FAILED if problem else Outcome.SUCCEEDED, problem)
        self._job = self._account.working_on = None
        if job.move != Wait():
            self.deeds.append(Deed(job.move, start, self.clock, problem))
        yield from context.rest(_BREATHER if problem else 0.0)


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
