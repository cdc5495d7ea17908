"""The two stages as the `sim` node runs them: the world, and whoever judges it."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from rm_common import topics
from rm_common.messages import FieldBricks, MissionState, Stage
from rm_common.raid import CopilotState
from rm_common.runtime.component import Host
from rm_mission.stage_two.blackouts import blacked_out
from rm_planner.board import Board
from rm_planner.rules import STAGE_TWO_SECONDS, Side
from rm_sim.bricklayer.hardware import Hardware, set_out
from rm_sim.bricklayer.settings import AllSettings
from rm_sim.matches.driver import Describer
from rm_sim.matches.stage_two import tiled, whole_match
from rm_sim.referees.stage_one import Referee
from rm_sim.referees.stopwatch import Stopwatch
from rm_sim.reports import stage_one, stage_two


class Game(Protocol):
    robots: list[Hardware]  # those that ROS nodes run
    referee: Referee  # of the contacts

    def step(self) -> None: ...

    def is_over(self, states: Sequence[MissionState]) -> bool:
        """Call at each tick of the clock."""

    def score(self) -> int: ...

    def report(self) -> Mapping[str, object]:
        """Of the field as it stands now."""

    def finish(self, folder: Path | None) -> str:
        """Write the report, and give the verdict."""


class StageOneGame:
    """The match clock starts when a mission does."""

    def __init__(self, board: Board, settings: AllSettings) -> None:
        self.robots, self._settings = set_out(settings, board.castles), settings
        self._world = self.robots[0].world
        self.referee = Referee(self._world, board)
        self._stopwatches = [Stopwatch() for _ in self.robots]
        self._started = False

    def step(self) -> None:
        self._world.step()
        self.referee.watch()

    def is_over(self, states: Sequence[MissionState]) -> bool:
        own, stages = self._settings.sim, {state.stage for state in states}
        if not self._started:
            self._started, self.referee.kick_off = Stage.PLAYING in stages, self._world.time
        for stopwatch, state in zip(self._stopwatches, states, strict=True):
            stopwatch.note(self._seconds, state)
        done = Stage.DONE in stages and Stage.PLAYING not in stages
        # A mission that has failed can be started again, unless nobody stays to do so.
        given_up = stages == {Stage.FAILED} and own.exit_when_over
        return done or given_up or self._seconds >= own.time_limit

    def score(self) -> int:
        return self.referee.score().total

    def report(self) -> stage_one.MatchReport:
        return stage_one.make_report(self.referee, self._stopwatches, self._seconds, self._settings)

    def finish(self, folder: Path | None) -> str:
        report = self.report()
        if folder is not None:
            stage_one.write_report(folder, report, self.referee)
        return stage_one.verdict(report)

    @property
    def _seconds(self) -> float:
        return (self._world.time - self.referee.kick_off) * self._started


class StageTwoGame:
    """The clock starts with the copilot's. The other side's robot runs within this node."""

    def __init__(self, board: Board, settings: AllSettings, host: Host) -> None:
        self._own, self._side = settings.sim, Side(settings.sim.side)
        self._match = match = whole_match(tiled(board), settings, self._side)
        self.robots, self.referee = [match.hardware(self._side)], match.referee.robots
        self._copilot: CopilotState | None = None
        host.listen(topics.COPILOT_STATE, lambda state: setattr(self, "_copilot", state))
        self._describer: Describer | None = None
        if self._own.driver:
            tell: Callable[[FieldBricks], None] = host.outlet(topics.FIELD)
            random = np.random.default_rng(self._own.seed)
            self._describer = Describer(match.referee, tell, self._own, random)

    def step(self) -> None:
        self._match.tick()

    def is_over(self, states: Sequence[MissionState]) -> bool:
        match = self._match
        match.follow_clock(self._copilot)
        if self._describer is not None:
            self._describer.look(match.world.time, blacked_out(match.clock) is not self._side)
        return match.clock >= min(self._own.time_limit, STAGE_TWO_SECONDS)

    def score(self) -> int:
        return int(self._match.referee.scores().to_json()[self._side.value])

    def report(self) -> stage_two.RaidReport:
        return stage_two.make_report(self._match)

    def finish(self, folder: Path | None) -> str:
        report = self.report()
        if folder is not None:
            stage_two.write_report(folder, report, self._match)
        return (
            f"Time was up. Defenders: {report['defenders']:g}. Attackers: {report['attackers']:g}. "
            f"Robot contacts: {report['robot_contacts']}."
        )
