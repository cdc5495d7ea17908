"""The `sim` node: the world, behind CAN buses and the sensors' topics."""

import json
import threading
import time
from pathlib import Path

import cv2

from rm_arm.settings import ArmSettings
from rm_chassis.settings import ChassisSettings
from rm_common import topics
from rm_common.alliance import robot_name
from rm_common.ros.node import RobotNode
from rm_common.runtime.component import OK, Health, Reply, reply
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
from rm_sim.ros.pacer import Pacer

_TICKS_PER_CLOCK = 10  # every node pays for each clock message
_TICKS_PER_SCORE = 500


class SimNode(RobotNode[MatchSettings]):
    def __init__(self) -> None:
        super().__init__("sim", MatchSettings(), live=False)
        cv2.setNumThreads(1)
        self._pacer = Pacer(self.settings.speed)
        self._build_world()
        self._match_over = False
        self._score, self._rate_since = 0, (0.0, time.monotonic())
        self._tell_time, self._tell_score = self.outlet(topics.CLOCK), self.outlet(topics.SCORE)
        self._stepping = threading.Lock()
        self.serve("sim/report", self._report)
        self._ending = threading.Event()
        self._thread = threading.Thread(target=self._run, name="physics", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def running(self) -> bool:
        return self._thread.is_alive()

    def destroy_node(self) -> None:
        self._ending.set()
        self._pacer.release()
        if self._thread.is_alive():
            self._thread.join()
        for edge in self._edges:
            edge.close()
        super().destroy_node()

    def health(self) -> Health:
        (then, wall_then), now = self._rate_since, (self.world.time, time.monotonic())
        self._rate_since = now
        figures: dict[str, object] = {
            "real-time factor": (now[0] - then) / (now[1] - wall_then),
            "score": self._score,
            "castle contacts": self.referee.castle_contacts,
            "robot contacts": self.referee.robot_contacts,
        }
        return OK, "simulating", figures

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
        self._edges = [
            Edge(self, robot_name(number) * (own.robots > 1), hardware, settings, self._pacer)
            for number, hardware in enumerate(robots, 1)
        ]
        if own.out:
            Path(own.out).mkdir(parents=True, exist_ok=True)

    def _run(self) -> None:
        world = self.world
        while not self._ending.is_set():
            if world.ticks % _TICKS_PER_CLOCK == 0:
                self._pacer.wait(world.time)
                self._tell_time(world.time)
                with self._stepping:
                    self._judge()
            for edge in self._edges:
                edge.send()
            for edge in self._edges:
                edge.receive(self._ending.is_set)
            with self._stepping:
                self._game.step()

    def _report(self) -> Reply:
        with self._stepping:
            return reply(accepted=json.dumps(self._game.report()))

    def _judge(self) -> None:
        own, over = self.settings, self._game.is_over([edge.mission for edge in self._edges])
        if self._match_over or not (over or self.world.ticks % _TICKS_PER_SCORE == 0):
            return
        self._score = self._game.score()
        self._tell_score(self._score)
        if over:
            self._match_over = True
            self.get_logger().info(self._game.finish(Path(own.out) if own.out else None))
            if own.exit_when_over:
                self._ending.set()
