"""The lockstep runner: one loop that carries values between the world and the robots."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rm_common.alliance import TeamReport
from rm_common.field import cell_centre
from rm_common.geometry import Pose
from rm_common.messages import FieldPlan, Stage
from rm_common.supply import Slot
from rm_planner.board import Board
from rm_sim.physics.scene import TIME_STEP, match_scene
from rm_sim.physics.world import World
from rm_sim.player import TICKS_PER_DECISION, Player
from rm_sim.referees.stage_one import Referee
from rm_sim.referees.stopwatch import Stopwatch
from rm_sim.reports.stage_one import make_report
from rm_sim.settings import MatchSettings


def random_streams(seed: int) -> list[np.random.Generator]:
    """One each for the layout, the hardware and the pixels."""
    return np.random.default_rng(seed).spawn(3)


def _numbered(settings: MatchSettings, number: int) -> MatchSettings:
    return replace(settings, mission=replace(settings.mission, number=number + 1))


class Match:
    """Stage one, with one robot or an alliance."""

    def __init__(
        self,
        board: Board,
        plan: FieldPlan,
        starts: Sequence[Pose],
        settings: MatchSettings,
        seed: int,
        autostart: bool = True,
    ) -> None:
        self.board, self.plan, self.starts, self.seed = board, plan, starts, seed
        self.on_tick: Callable[[], None] = lambda: None  # runs after each tick's controllers
        layout, hardware, pixels = random_streams(seed)
        scene = match_scene(board.castles, starts[0], settings.sim, layout, starts[1:])
        laid = (Slot(plan.bricks[cell], Pose(*cell_centre(cell))) for cell in sorted(plan.laid))
        scene = replace(scene, bricks=(*scene.bricks, *laid))
        self.world = World(scene, settings.robot, settings.sim, hardware)
        self.players = [
            Player(self.world, number, start, _numbered(settings, number), hardware, pixels)
            for number, start in enumerate(starts)
        ]
        self.player = self.players[0]
        self.referee = Referee(self.world, board)
        self._stopwatches = [Stopwatch() for _ in starts]
        self._on_air: deque[tuple[TeamReport, Player]] = deque()
        self._dead: set[Player] = set()
        if autostart:
            for player in self.players:
                player.mission.start(plan)

    @property
    def playing(self) -> bool:
        return any(player.mission.stage is Stage.PLAYING for player in self.players)

    def kill(self, number: int) -> None:
        """The robot, counted from 0, brakes where it is and is never heard again."""
        player = self.players[number]
        player.chassis.safety.stop()
        player.arm.safety.stop()
        self._dead.add(player)

    def play_until(self, seconds: float) -> None:
        """Run until the match clock shows this, or every robot is done or has given up."""
        last_tick = round(seconds / TIME_STEP)
        while self.world.ticks < last_tick and self.playing:
            self.tick()

    def tick(self) -> None:
        world = self.world
        for player in self.players:
            player.control()
        if world.ticks % TICKS_PER_DECISION == 0:
            for player, stopwatch in zip(self.players, self._stopwatches, strict=True):
                stopwatch.note(world.time, player.mission.state)
            if len(self.players) > 1:
                self._carry_reports(world.time)
        self.on_tick()
        world.step()
        self.referee.watch()

    def report(self) -> dict[str, Any]:
        now = self.world.time
        for player, stopwatch in zip(self.players, self._stopwatches, strict=True):
            stopwatch.note(now, player.mission.state)
        return make_report(self.referee, self._stopwatches, now, self.seed)

    def _carry_reports(self, now: float) -> None:
        for sender, receiver in zip(self.players, reversed(self.players), strict=True):
            if sender not in self._dead and (report := sender.mission.report()) is not None:
                self._on_air.append((report, receiver))
        while self._on_air and self._on_air[0][0].stamp + self.world.settings.radio_delay <= now:
            report, receiver = self._on_air.popleft()
            receiver.ally = report
