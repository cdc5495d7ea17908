"""A match of stage two."""

import math
from collections import Counter
from collections.abc import Mapping
from functools import partial

import numpy as np

from rm_common import topics
from rm_common.alliance import alliance_starts
from rm_common.geometry import Pose
from rm_common.piles import Colours
from rm_common.raid import CopilotState
from rm_common.runtime.lockstep import Lockstep
from rm_common.settings import with_values
from rm_mission.stage_two.blackouts import blacked_out
from rm_mission.stage_two.copilot import Deed
from rm_planner.adviser import Build
from rm_planner.board import Board
from rm_planner.rules import BUILDING_SECONDS, STAGE_TWO_SECONDS, Side
from rm_planner.tiling import plan_board
from rm_robots.bricklayer.components import bricklayer
from rm_sim.bricklayer.hardware import Hardware, SimulatedRobot, new_world, random_streams
from rm_sim.bricklayer.settings import AllSettings
from rm_sim.matches.driver import Describer, StandInDriver
from rm_sim.matches.layout import after_stage_one, scene_of
from rm_sim.physics.scene import TIME_STEP, Scene
from rm_sim.physics.studs import Studs
from rm_sim.referees.stage_two import SIDES, StageTwoReferee

_WARM_UP = 8.0  # s before the raid, when the attackers switch on and home their arm
# What a robot of the simulator's own needs, whatever the settings say.
_STANDING_IN = {
    "chassis.enable_at_start": True,
    "arm.enable_at_start": True,
    "localiser.use_castles": False,
    "mission.start_when_ready": False,
    "planner.standby": True,
}


class StageTwo:
    """The first robot of the scene defends, and a second one attacks."""

    def __init__(
        self,
        scene: Scene,
        settings: AllSettings,
        random: np.random.Generator,
        clock: float | None = 0.0,
        guest: Side | None = None,
    ) -> None:
        """`clock` skips so many seconds; without one, it waits. The caller runs a `guest` robot."""
        self.world = new_world(scene, settings, random)
        self.referee = StageTwoReferee(Studs(self.world))
        self.teams: dict[Side, tuple[SimulatedRobot, StandInDriver]] = {}
        self.settings, self._random, self.guest = settings, random, guest
        self.kick_off = None if clock is None else -clock  # by the world's time
        self.false_claims = 0  # builds that a robot called done, and whose bricks are not there
        self._judged = Counter[Side]()
        sides = SIDES[: len(scene.starts)] if guest is None or settings.sim.opponent else ()
        self._off = [side for side in sides if side is not guest]
        if Side.DEFENDERS in self._off:
            self._switch_on(Side.DEFENDERS)

    @property
    def clock(self) -> float:
        return -math.inf if self.kick_off is None else self.world.time - self.kick_off

    @property
    def host(self) -> Lockstep:
        """The defenders' software."""
        return self.teams[Side.DEFENDERS][0].host

    def hardware(self, side: Side) -> Hardware:
        (random,) = self._random.spawn(1)
        return Hardware(self.world, SIDES.index(side), self.settings, random, random)

    def follow_clock(self, guest: CopilotState | None) -> None:
        """The building time begins when the guest's driver says so."""
        if self.kick_off is None and guest is not None and guest.seconds_left is not None:
            self.kick_off = self.world.time - (STAGE_TWO_SECONDS - guest.seconds_left)

    def play_until(self, clock: float) -> None:
        while self.clock < min(clock, STAGE_TWO_SECONDS) - TIME_STEP / 2:
            self.tick()

    def tick(self) -> None:
        clock = self.clock
        if self._off and clock >= BUILDING_SECONDS - _WARM_UP:
            self._switch_on(Side.ATTACKERS)
        dark = blacked_out(clock)
        for side, (robot, driver) in self.teams.items():
            driver.act(self.world.time, side is not dark, self.kick_off)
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
        self._off.remove(side)
        start = self.world.scene.starts[SIDES.index(side)]
        own = {
            "localiser.start_pose": f"{start.x} {start.y} {start.yaw}",
            "copilot.side": side.value,
        }
        settings = with_values(self.settings, _STANDING_IN | own)
        robot = SimulatedRobot(self.hardware(side), bricklayer(stage=2), settings)
        tell = partial(robot.host.publish, topics.FIELD)
        describer = Describer(self.referee, tell, settings.sim, *self._random.spawn(1))
        self.teams[side] = robot, StandInDriver(robot.host, describer)


def whole_match(
    piles: Mapping[int, Colours],
    settings: AllSettings,
    guest: Side | None = None,
    start: Pose | None = None,
) -> StageTwo:
    """The guest, or else the defender, has the start pose. The other begins across the field."""
    layout, hardware, _ = random_streams(settings.sim.seed)
    starts = alliance_starts(start or settings.sim.start, len(Side))
    scene = scene_of(piles, starts[:: -1 if guest is Side.ATTACKERS else 1], settings.sim, layout)
    return StageTwo(scene, settings, hardware, None if guest else 0.0, guest)


def tiled(board: Board) -> dict[int, Colours]:
    """The field with every brick of the board's plan laid."""
    return after_stage_one(board.castles, plan_board(board).bricks)
