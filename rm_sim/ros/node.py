"""The bricklayer's `sim` node: the world, behind CAN buses and the sensors' topics."""

from collections.abc import Mapping
from pathlib import Path

from rm_arm.settings import ArmSettings
from rm_chassis.settings import ChassisSettings
from rm_common import topics
from rm_common.alliance import robot_name
from rm_common.runtime.component import Health
from rm_mission.settings import MissionSettings
from rm_planner.board import DEFAULT_BOARD, builtin_board
from rm_sim.bricklayer.settings import (
    SHARED_WITH_SIM,
    AllSettings,
    MatchSettings,
    SimSettings,
    Truth,
)
from rm_sim.ros.edge import Edge
from rm_sim.ros.games import Game, StageOneGame, StageTwoGame
from rm_sim.ros.stepping import SteppingNode

_TICKS_PER_SCORE = 500


class SimNode(SteppingNode[MatchSettings]):
    edges: list[Edge]

    def __init__(self) -> None:
        super().__init__(MatchSettings())
        self._build_world()
        self._match_over, self._score = False, 0
        self._tell_score = self.outlet(topics.SCORE)

    def step(self) -> None:
        self._game.step()

    def report(self) -> Mapping[str, object]:
        return self._game.report()

    def health(self) -> Health:
        level, summary, figures = super().health()
        figures["score"] = self._score
        figures["castle contacts"] = self.referee.castle_contacts
        figures["robot contacts"] = self.referee.robot_contacts
        return level, summary, figures

    def _build_world(self) -> None:
        robot, wheels, power, joints = (
            self.declare_group(kind(), f"{name}.") for name, kind in SHARED_WITH_SIM.items()
        )
        chassis, arm = ChassisSettings(can=wheels, power=power), ArmSettings(can=joints)
        truth = self.declare_group(Truth.as_believed(robot, chassis.can, arm.can), "truth.")
        own = SimSettings(**vars(self.settings), truth=truth)
        settings = AllSettings(
            robot, chassis, arm, mission=MissionSettings(field_clear=True), sim=own
        )
        board = own.layout() or builtin_board(DEFAULT_BOARD)
        self._game: Game = (
            StageTwoGame(board, settings, self) if own.side else StageOneGame(board, settings)
        )
        robots, self.referee = self._game.robots, self._game.referee
        self.world = self.referee.world
        self.edges = [
            Edge(self, robot_name(number) * (own.robots > 1), hardware, settings, self.pacer)
            for number, hardware in enumerate(robots, 1)
        ]
        if own.out:
            Path(own.out).mkdir(parents=True, exist_ok=True)

    def judge(self) -> None:
        own, over = self.settings, self._game.is_over([edge.mission for edge in self.edges])
        if self._match_over or not (over or self.world.ticks % _TICKS_PER_SCORE == 0):
            return
        self._score = self._game.score()
        self._tell_score(self._score)
        if over:
            self._match_over = True
            self.get_logger().info(self._game.finish(Path(own.out) if own.out else None))
            if own.exit_when_over:
                self.ending.set()
