"""A match of stage one, with one robot or an alliance."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from rm_common import topics
from rm_common.alliance import TeamReport
from rm_common.messages import FieldPlan, Localisation, MissionState, Stage
from rm_common.settings import with_values
from rm_planner.board import Board
from rm_robots.bricklayer.components import PLANNER, bricklayer
from rm_sim.bricklayer.hardware import SimulatedRobot, set_out
from rm_sim.bricklayer.settings import AllSettings, alliance_member
from rm_sim.matches.events import Event, Events
from rm_sim.physics.scene import TIME_STEP
from rm_sim.referees.contacts import RESTING_SPEED
from rm_sim.referees.stage_one import Referee
from rm_sim.referees.stopwatch import Stopwatch

_START_TIMEOUT = 3.0  # s for which a robot may refuse to start


class Match:
    """With `autostart` it tells each robot to play. A given `plan` replaces the planner."""

    def __init__(
        self,
        board: Board,
        settings: AllSettings,
        plan: FieldPlan | None = None,
        events: Sequence[Event] = (),
        autostart: bool = True,
    ) -> None:
        self.settings, self.robots = settings, list[SimulatedRobot]()
        laid = {cell: plan.bricks[cell] for cell in plan.laid} if plan else {}
        kinds = Counter(event.kind for event in events)
        field = set_out(settings, board.castles, laid, None, kinds["person"], kinds["brick"])
        for number, hardware in enumerate(field, 1):
            alone = settings.sim.robots == 1
            own = settings if alone else with_values(settings, alliance_member(settings, number))
            specs = bricklayer(has_arm=settings.robot.has_arm)
            specs = [spec for spec in specs if not plan or spec is not PLANNER]
            self.robots.append(SimulatedRobot(hardware, specs, own))
        self.host, self.world = self.robots[0].host, self.robots[0].hardware.world
        self.referee = Referee(self.world, board)
        self.stopwatches = [Stopwatch() for _ in self.robots]
        self.cuts, self.events = 0, Events(events, self)
        self._dead: set[int] = set()
        if plan is not None:
            self.host.publish(topics.PLAN, plan)
        for index, robot in enumerate(self.robots):
            robot.host.tap(topics.MISSION_STATE, partial(self._note, index))
            robot.host.tap(topics.LOCALISATION, partial(self._judge_belief, index))
            if index:
                self.host.tap(topics.PLAN, partial(robot.host.publish, topics.PLAN))
            if len(self.robots) > 1:
                robot.host.tap(topics.ALLIANCE, partial(self._relay, index))
        self._waiting = list(range(len(self.robots))) if autostart else []

    @property
    def playing(self) -> bool:
        """A robot that has given up may still hit something before it stands."""
        stages = [stopwatch.state.stage for stopwatch in self.stopwatches]
        if Stage.PLAYING in stages or Stage.WAITING in stages:
            return True
        return Stage.FAILED in stages and self.referee.contacts.top_speed() > RESTING_SPEED

    def kill(self, index: int) -> None:
        """The robot, counted from 0, brakes where it is and is never heard again."""
        self.robots[index].host.publish(topics.ESTOP, True)
        self._dead.add(index)

    def play_until(self, seconds: float) -> None:
        """Run until the match clock shows this, or every robot is done or has given up."""
        last_tick = round(seconds / TIME_STEP)
        while self.world.ticks < last_tick and self.playing:
            self.tick()

    def tick(self) -> None:
        self.events.step()
        for robot in self.robots:
            robot.control()
        if self._waiting:
            self._waiting = [index for index in self._waiting if not self._start(index)]
        self.world.step()
        self.referee.watch()

    def _start(self, index: int) -> bool:
        """Whether that is settled, one way or the other."""
        started, refusal = self.robots[index].host.call("mission/start")
        if started or self.stopwatches[index].state.stage is not Stage.WAITING:
            return True
        if given_up := self.world.time > _START_TIMEOUT:
            self._note(index, MissionState(Stage.FAILED, refusal, (), 0))
        return given_up

    def _note(self, index: int, state: MissionState) -> None:
        self.stopwatches[index].note(self.world.time, state)

    def _judge_belief(self, index: int, belief: Localisation) -> None:
        if not belief.lost:
            odometry = self.robots[index].host.latest[topics.ODOM]
            believed = belief.odom_in_map.apply(odometry.pose.point)
            self.referee.note_belief(index, believed, belief.position_sigma)

    def _relay(self, index: int, report: TeamReport) -> None:
        if report.number == index + 1 and index not in self._dead and not self.cuts:
            self.robots[1 - index].host.publish(topics.ALLIANCE, report)
