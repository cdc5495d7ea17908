"""The lockstep runner of stage two."""

from collections.abc import Sequence

import numpy as np

from rm_common.alliance import alliance_starts
from rm_common.geometry import Pose
from rm_mission.stage_two.blackouts import blacked_out
from rm_planner.board import Board
from rm_planner.rules import BUILDING_SECONDS, STAGE_TWO_SECONDS, Side
from rm_planner.tiling import plan_board
from rm_sim.matches.driver import StandInDriver
from rm_sim.matches.layout import after_stage_one
from rm_sim.matches.stage_one import random_streams
from rm_sim.physics.scene import TIME_STEP, Scene
from rm_sim.physics.studs import Studs
from rm_sim.physics.world import World
from rm_sim.referees.stage_two import SIDES, StageTwoReferee
from rm_sim.settings import MatchSettings
from rm_sim.stage_two.contender import Contender

_WARM_UP = 8.0  # s before the raid, when the attackers switch on and home their arm


class StageTwo:
    """The first robot of the scene defends, and a second one attacks."""

    def __init__(
        self,
        scene: Scene,
        starts: Sequence[Pose],
        settings: MatchSettings,
        random: np.random.Generator,
        clock: float = 0.0,
    ) -> None:
        """`starts` are where the robots are told that they stand. `clock` skips so many seconds."""
        self.world = World(scene, settings.robot, settings.sim, random)
        self.umpire = StageTwoReferee(Studs(self.world))
        self.teams: dict[Side, tuple[Contender, StandInDriver]] = {}
        self._starts, self._settings, self._random, self._skipped = starts, settings, random, clock
        self._switch_on(Side.DEFENDERS)

    @property
    def clock(self) -> float:
        return self._skipped + self.world.time

    def play_until(self, clock: float) -> None:
        while self.clock < min(clock, STAGE_TWO_SECONDS) - TIME_STEP / 2:
            self.tick()

    def tick(self) -> None:
        clock = self.clock
        if len(self.teams) < len(self._starts) and clock >= BUILDING_SECONDS - _WARM_UP:
            self._switch_on(Side.ATTACKERS)
        dark = blacked_out(clock)
        for side, (robot, driver) in self.teams.items():
            driver.act(self.world.time, side is not dark)
            robot.control(clock, side is not dark)
        self.world.step()
        self.umpire.watch(clock)

    def _switch_on(self, side: Side) -> None:
        number = SIDES.index(side)
        start, random = self._starts[number], self._random.spawn(1)[0]
        robot = Contender(self.world, number, side, start, self._settings, random)
        self.teams[side] = robot, StandInDriver(robot.copilot, self.umpire)


def whole_match(board: Board, start: Pose, settings: MatchSettings, seed: int) -> StageTwo:
    """With every brick of the board's plan laid. The attackers begin across the field."""
    layout, hardware, _ = random_streams(seed)
    starts, laid = alliance_starts(start, len(Side)), plan_board(board).bricks
    scene = after_stage_one(board.castles, laid, starts, settings.sim, layout)
    return StageTwo(scene, starts, settings, hardware)
