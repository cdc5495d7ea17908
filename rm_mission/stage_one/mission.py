"""The `mission` component: starts, pauses and ends the play of stage one."""

from collections import deque
from dataclasses import replace

from rm_common import actions, topics
from rm_common.actions import Goal, Pick, Place, Play, SkillRequest
from rm_common.alliance import TeamReport
from rm_common.dimensions import Dimensions
from rm_common.field import cell_at
from rm_common.geometry import Pose
from rm_common.limits import SpeedLimits
from rm_common.messages import (
    NO_DETECTIONS,
    FieldPlan,
    MissionState,
    Outcome,
    Piece,
    Stage,
)
from rm_common.ros import markers
from rm_common.runtime.component import Health, Host, Reply, Throttle, reply
from rm_mission.executive import Ending, Executive, activity_of
from rm_mission.refusals import mistake
from rm_mission.settings import MissionSettings
from rm_mission.skills.bystanders import NO_SCANS, Bystanders
from rm_mission.skills.context import Blocked, Skill
from rm_mission.skills.evidence import doubt_near, weigh_evidence
from rm_mission.skills.handling import Handling
from rm_mission.stage_one.behaviour import Behaviour
from rm_mission.stage_one.memory import Memory, Replanning
from rm_mission.team.broadcast import team_report
from rm_mission.team.right_of_way import RightOfWay
from rm_mission.team.teammate import Teammate
from rm_nav.paths import start_corner
from rm_planner import trips

UNHEARD = "waiting to hear the other robot; if it is switched off, set mission.ally_off"
TIME_IS_UP = "time is up"
_REACTION = 0.5  # s from the referee's start to ours
_ECHOES = 50  # more of our own reports than a subscription can hold
_SAME_STAMP = 1e-5  # s


class Mission(Executive[MissionSettings]):
    """After a pause or a failure, a start goes on from what is laid."""

    def __init__(self, host: Host, settings: MissionSettings, robot: Dimensions) -> None:
        super().__init__(host, settings, robot, settings)
        self.teammate = Teammate(self.context)
        self._bystanders = Bystanders(self.context, self.teammate)
        self._memory, self._replanning = Memory(host, self.context), Replanning(host, self.context)
        self._plan = FieldPlan({}, {}, ())
        self._behaviour: Behaviour | None = None
        self._in_play = False  # the latest goal is the whole match
        self._restarting = False  # it is braking, to go on with a new plan or a lower speed
        self._given_up = False  # the teammate was, at the last step
        self._news: TeamReport | None = None
        self._told_stamps: deque[float] = deque(maxlen=_ECHOES)
        self._told_laid: tuple[int, ...] | None = None
        self._reports, self._throttle = host.outlet(topics.ALLIANCE), Throttle(topics.ALLIANCE)
        self._markers = host.outlet(topics.MISSION_MARKERS)
        self._limits = host.outlet(topics.SPEED_LIMITS)
        host.listen(topics.ALLIANCE, self._hear_teammate)
        host.listen(topics.PLAN, self._set_plan)
        host.listen(topics.OWN_PLAN, self._set_plan)
        host.serve("mission/start", self._start)
        host.serve("mission/pause", self._pause)
        host.serve("mission/abort", self._abort)
        host.offer(actions.PLAY, self._begin_play)
        trips.warm_up()
        self.tell()

    @property
    def state(self) -> MissionState:
        failed_picks = self._behaviour.handling.failed_picks if self._behaviour else 0
        return replace(super().state, failed_picks=failed_picks)

    def step(self) -> None:
        super().step()
        if self.context.now == self.now:
            self._memory.tell(self._behaviour, self._in_play and not self.context.cancelling)
            if self.settings.number:
                self._broadcast()

    def decide(self) -> None:
        if (report := self._news) is not None:
            self._news = None
            self.teammate.hear(report)
            if self._behaviour is not None:
                self.context.world.mark(report.laid)
                self.context.world.allys_bricks = self.teammate.bricks
                self._behaviour.handling.stock.note_teammate(report.tried, report.taken)
        if self.context.robot.scanners:
            self._bystanders.update()
        self._allow_for_silence()
        self._replanning.step(self._plan)
        if self._memory.recalls(self._plan):
            self.halt("going on from before a restart")
            self._memory.restore(self._take_up_plan())
        if self.is_stopped or self.by_hand:  # a reset must not set the robot off
            self._memory.settle()
        unasked = self._memory.resumes or (self.settings.start_when_ready and not self._behaviour)
        if unasked and self.context.localisation.lost != NO_DETECTIONS:
            self._begin_play(Goal(Play()), asked=False)
        self._keep_time()

    def observe(self, pieces: tuple[Piece, ...]) -> None:
        self.context.world.observe(pieces)
        weigh_evidence(self.context.world)

    def skill(self, request: SkillRequest) -> Skill[object]:
        behaviour, self._in_play = self._take_up_plan(), False
        yield from behaviour.handling.get_ready()
        self.activity = activity_of(request)
        match request:
            case Pose():
                yield from self.navigator.keeping_sight(behaviour.traffic.go, [request], 0.0)
            case Pick(colour):
                yield from behaviour.handling.pick(colour, 1, self.context.pose.point)
            case Place(cell):
                yield from behaviour.handling.place(cell)
                yield from behaviour.handling.watch_for(cell)
                if self.context.world.placed.pop(cell, None):
                    raise Blocked(f"the camera does not see the brick in cell {cell}")
        return None

    def mistake(self, request: SkillRequest) -> str:
        world = self.context.world
        laid = self._plan.laid.union(world.laid if world.castles == self._plan.castles else ())
        if isinstance(request, Place) and request.cell in laid:
            return f"cell {request.cell} holds a brick already"
        return mistake(request, self.context, self._plan.castles)

    def obstacle(self, handling: bool = True) -> str:
        no_plan = "" if self._plan.castles else "there is no plan; give the planner a layout"
        blind = NO_SCANS if self._bystanders.blind else ""
        return no_plan or super().obstacle(handling) or blind

    def configure(self, settings: MissionSettings) -> None:
        robot = self.context.robot
        before, limits = self.settings.with_sensors(robot), settings.with_sensors(robot)
        self.settings = self.context.settings = settings
        if limits.path_speed < before.path_speed and self.stage is Stage.PLAYING:
            self._brake_and_go_on()
        elif self._behaviour is None:  # once bricks may be laid, the planner must keep its choice
            self._limits(SpeedLimits(limits.field_clear, limits.speed, limits.acceleration))

    def cancel(self) -> None:
        self._restarting = False
        super().cancel()

    def stop(self, stage: Stage, reason: str) -> None:
        self._restarting = False
        super().stop(stage, reason)

    def end(self, stage: Stage, words: str) -> None:
        if stage is Stage.FAILED and self._goal is not None and self.context.localisation.lost:
            doubt_near(self.context.world, self.context.pose.point)
        goal = self._goal[0] if self._goal else Goal(Play())
        if stage is Stage.PAUSED and self._behaviour and self.context.now >= self.context.whistle:
            stage, words = Stage.DONE if self._behaviour.is_tiled else stage, TIME_IS_UP
        super().end(stage, words)
        self._in_play = False
        if self._restarting:
            self._begin_play(goal, asked=False)

    def health(self) -> Health:
        (level, summary, figures), state = super().health(), self.state
        figures |= {"laid": len(state.laid), "failed picks": state.failed_picks}
        return level, summary, figures

    def tell(self) -> None:
        if self._in_play and self._behaviour is not None and not self.interrupted:
            self.activity = self._behaviour.activity or self.activity
        if self._in_play and self._behaviour is not None and self._behaviour.traffic.waits_for_room:
            self.activity = "waiting for someone to leave the way"
        if self.stage is Stage.PLAYING and self.teammate.in_doubt:
            self.activity = UNHEARD
        super().tell()
        world = self.context.world
        if (laid := (*(own := world.own_bricks), len(world.further))) != self._told_laid:
            self._told_laid, bricks = laid, (*own.values(), *world.further)
            self._markers(markers.brick_boxes({brick.pose: brick.colour for brick in bricks}))

    def _start(self) -> Reply:
        self._begin_play(goal := Goal(Play()))
        return reply(goal.reason, "started")

    def _begin_play(self, goal: Goal[Play], asked: bool = True) -> None:
        """Someone who asks after the whistle is practising, and gets the whole time again."""
        self._restarting &= self.stage is Stage.PLAYING
        if refusal := self.obstacle():
            goal.end(Outcome.REFUSED, refusal)
            return
        behaviour, now = self._take_up_plan(), self.context.now
        began = behaviour.kick_off
        if began is None or (asked and now >= began + self._match_seconds):
            behaviour.kick_off = now
        self.begin(goal, self._play(behaviour), self._play_on)
        self._in_play = True
        self._keep_time()
        self._memory.settle()
        self.tell()

    @property
    def _match_seconds(self) -> float:
        return max(self.settings.time_limit - _REACTION, 0.99 * self.settings.time_limit)

    def _keep_time(self) -> None:
        if self._in_play and self._behaviour and self._behaviour.kick_off is not None:
            self.context.whistle = self._behaviour.kick_off + self._match_seconds
            if self.context.now >= self.context.whistle:
                self.cancel()

    def _pause(self) -> Reply:
        self._memory.settle()
        self.cancel()
        return reply("" if self.stage is Stage.PLAYING else "the mission is not playing", "pausing")

    def _abort(self) -> Reply:
        self._memory.settle()
        self.halt("aborted")
        return reply(accepted="aborted")

    def _play(self, behaviour: Behaviour) -> Skill[Ending]:
        yield from behaviour.play()
        more = self.context.world.further
        return (
            Stage.DONE,
            "no more bricks can be laid" if more else "every brick of the plan is laid",
        )

    def _play_on(self) -> Skill[Ending]:
        assert self._behaviour is not None
        self._behaviour.activity = ""
        return self._play(self._behaviour)

    def _take_up_plan(self) -> Behaviour:
        """Other castles than before mean a fresh field."""
        context, plan = self.context, self._plan
        # With nothing laid and the robot in a corner, the supplies are taken to be full again.
        rematch = not (plan.laid or context.world.own_bricks) and start_corner(context.pose)
        if self._behaviour is None or context.world.castles != plan.castles or rematch:
            context.world.set_out(plan.castles)
            self.teammate.forget()
            self._memory.note_fresh_field()
            self._replanning.blocked = frozenset()
            traffic = RightOfWay(context, self.navigator, self.teammate, self._bystanders)
            handling = Handling(
                context, self.navigator, traffic, self.arm, self.aligner, self.teammate
            )
            self._behaviour = Behaviour(context, traffic, self.arm, handling, self.teammate)
        self._behaviour.dispatcher.revise(plan)
        self._behaviour.activity = ""
        return self._behaviour

    def _set_plan(self, plan: FieldPlan) -> None:
        """Take up marks or new roads. If they change its work, the robot brakes and goes on."""
        if plan.first and self._in_play:  # a restarted planner knows nothing of the laid bricks
            self._replanning.ask(self._replanning.blocked)
            return
        self._plan, behaviour = plan, self._behaviour
        self._replanning.hear(plan)
        if behaviour is None or plan.castles != self.context.world.castles:
            self.halt("the plan has changed")
        elif self._in_play and (self._restarting or behaviour.dispatcher.changes_work(plan)):
            self._brake_and_go_on()
        else:
            behaviour.dispatcher.revise(plan)

    def _allow_for_silence(self) -> None:
        teammate, context = self.teammate, self.context
        context.world.shunned = set(teammate.may_have_laid) - {cell_at(*context.pose.point)}
        if self._behaviour is None:
            return
        blocked, out_of_reach = self._replanning.blocked, self._behaviour.dispatcher.out_of_reach
        if teammate.dead and not out_of_reach <= blocked:
            self._replanning.ask(blocked | out_of_reach)
        elif teammate.linked and self._given_up:  # it is back, and will move out of the way
            out_of_reach.clear()
            if blocked:
                self._replanning.ask(frozenset())
        self._given_up = not teammate.alive

    def _brake_and_go_on(self) -> None:
        if not self.context.cancelling:  # a person's pause must last
            self.cancel()
            self._restarting = self._in_play

    def _hear_teammate(self, report: TeamReport) -> None:
        if report.number != self.settings.number:
            self._news = report
        elif all(abs(report.stamp - stamp) > _SAME_STAMP for stamp in self._told_stamps):
            self.halt(f"another robot is number {report.number} too")

    def _broadcast(self) -> None:
        behaviour = self._behaviour if self.context.world.castles == self._plan.castles else None
        # A new claim on floor or cells is told at once.
        claims = (
            self.navigator.tracker,
            behaviour and (behaviour.claimed, behaviour.traffic.asked_at),
        )
        if self._throttle.due(self.now, claims):
            self._told_stamps.append(self.now)
            self._reports(
                team_report(self.context, behaviour, self.teammate, self.stage is Stage.PLAYING)
            )
