"""A match of stage two."""

from collections import Counter

import numpy as np

from rm_common.alliance import alliance_starts
from rm_common.settings import with_values
from rm_mission.stage_two.blackouts import blacked_out
from rm_mission.stage_two.copilot import Deed
from rm_planner.adviser import Build
from rm_planner.board import Board
from rm_planner.rules import BUILDING_SECONDS, STAGE_TWO_SECONDS, Side
from rm_planner.tiling import plan_board
from rm_robots.bricklayer.components import bricklayer
from rm_sim.bricklayer.hardware import Hardware, SimulatedRobot, new_world, random_streams
from rm_sim.bricklayer.settings import AllSettings, alliance_member
from rm_sim.matches.driver import StandInDriver
from rm_sim.matches.layout import after_stage_one
from rm_sim.physics.scene import TIME_STEP, Scene
from rm_sim.physics.studs import Studs
from rm_sim.referees.stage_two import SIDES, StageTwoReferee

_WARM_UP = 8.0  # s before the raid, when the attackers switch on and home their arm


class StageTwo:
    """The first robot of the scene defends, and a second one attacks."""

    def __init__(
        self, scene: Scene, settings: AllSettings, random: np.random.Generator, clock: float = 0.0
    ) -> None:
        """`clock` skips so many seconds."""
        self.world = new_world(scene, settings, random)
        self.referee = StageTwoReferee(Studs(self.world))
        self.teams: dict[Side, tuple[SimulatedRobot, StandInDriver]] = {}
        self.settings, self._random, self._skipped = settings, random, clock
        self.false_claims = 0  # builds that a robot called done, and whose bricks are not there
        self._judged = Counter[Side]()
        self._switch_on(Side.DEFENDERS)

    @property
    def clock(self) -> float:
        return self._skipped + self.world.time

    def play_until(self, clock: float) -> None:
        while self.clock < min(clock, STAGE_TWO_SECONDS) - TIME_STEP / 2:
            self.tick()

    def tick(self) -> None:
        clock = self.clock
        if len(self.teams) < len(self.world.robot_bodies) and clock >= BUILDING_SECONDS - _WARM_UP:
            self._switch_on(Side.ATTACKERS)
        dark = blacked_out(clock)
        for side, (robot, driver) in self.teams.items():
            driver.act(self.world.time, side is not dark)
            robot.control()
            deeds = robot.host["copilot"].deeds
            for deed in deeds[self._judged[side] :]:
                self.false_claims += self._is_false(deed)
            self._judged[side] = len(deeds)
        self.world.step()
        self.referee.watch(clock)

    def _is_false(self, deed: Deed) -> bool:
        if deed.problem or not isinstance(move := deed.move, Build):
            return False
        lying = Counter(brick.colour for brick in self.referee.in_cells().get(move.cell, ()))
        return not Counter(move.bricks) <= lying

    def _switch_on(self, side: Side) -> None:
        index, (random,) = SIDES.index(side), self._random.spawn(1)
        own = alliance_member(self.settings, index + 1) | {"copilot.side": side.value}
        settings = with_values(self.settings, own)
        hardware = Hardware(self.world, index, settings, random, random)
        robot = SimulatedRobot(hardware, bricklayer(stage=2), settings)
        self.teams[side] = robot, StandInDriver(robot.host, self.referee, -self._skipped)


def whole_match(board: Board, settings: AllSettings) -> StageTwo:
    """With every brick of the board's plan laid. The attackers begin across the field."""
    layout, hardware, _ = random_streams(settings.sim.seed)
    starts, laid = alliance_starts(settings.sim.start, len(Side)), plan_board(board).bricks
    scene = after_stage_one(board.castles, laid, starts, settings.sim, layout)
    return StageTwo(scene, settings, hardware)
