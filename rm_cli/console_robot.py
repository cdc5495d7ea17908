"""The simulated robot behind `rmbot console --sim`. It reports only what its controllers know."""

import asyncio
import itertools
import time

from rm_common.camera import Image
from rm_common.field import Colour
from rm_common.geometry import Pose, Twist
from rm_common.messages import (
    AlignRequest,
    ArmAction,
    ArmRequest,
    DriveCommand,
    Driver,
    FieldPlan,
    Outcome,
)
from rm_console.phone.link import RobotStatus
from rm_planner.board import Board
from rm_sim.matches.stage_one import Match
from rm_sim.physics.scene import TIME_STEP
from rm_sim.player import TICKS_PER_DECISION
from rm_sim.settings import MatchSettings
from rm_vision.annotation import annotate

STEP = TICKS_PER_DECISION * TIME_STEP
_MAX_LAG = 0.1  # s; a slow computer plays in slow motion, and does not rush afterwards
_BREATH = 0.002  # s left to the server between steps, however slow they are


class SimulatedRobot:
    """A new layout or start corner sets the field out afresh, with the marked bricks on it."""

    def __init__(
        self, settings: MatchSettings, start: Pose, seed: int, plan: FieldPlan | None = None
    ) -> None:
        self._settings, self._start, self._seed = settings, start, seed
        self._plan = plan or FieldPlan({}, {}, ())
        # Negative numbers, so that the mission never takes a button's outcome for its own.
        self._numbers = itertools.count(-1, -1)
        self._field_is_set = True
        self.match = self._set_out()

    async def keep_running(self) -> None:
        due = time.monotonic()
        while True:
            while not self._field_is_set:
                wanted = self._plan.castles, self._start
                self._replace(await asyncio.to_thread(self._set_out))
                self._field_is_set = wanted == (self._plan.castles, self._start)
            self.step()
            due = max(due + STEP, time.monotonic() - _MAX_LAG)
            await asyncio.sleep(max(due - time.monotonic(), _BREATH))

    def step(self) -> None:
        for _ in range(TICKS_PER_DECISION):
            self.match.tick()

    def status(self) -> RobotStatus:
        match = self.match
        return RobotStatus(
            match.player.chassis.state(),
            match.player.chassis.odometry(),
            match.player.localiser.localisation(match.world.time),
            match.player.arm.state(),
            match.player.last_sight[1] if match.player.last_sight else None,
            match.player.aligner.progress,
            match.player.mission.state if self._field_is_set else None,
        )

    def picture(self) -> Image | None:
        return annotate(*self.match.player.last_sight) if self.match.player.last_sight else None

    def take_over(self) -> None:
        self.match.player.aligner.request(AlignRequest(0, None, cancel=True), self.match.world.time)

    def drive(self, twist: Twist) -> None:
        self.match.player.chassis.drive(DriveCommand(self.match.world.time, Driver.PHONE, twist))

    def stop(self) -> None:
        self.match.player.chassis.safety.stop()
        self.match.player.arm.safety.stop()
        self.take_over()

    def set_plan(self, plan: FieldPlan) -> None:
        self._field_is_set &= plan.castles == self._plan.castles
        self._plan = plan
        self.match.player.mission.revise(plan)

    async def reset(self) -> str:
        for safety in (self.match.player.chassis.safety, self.match.player.arm.safety):
            safety.reset()
            safety.enable(True)
        return ""

    async def set_start(self, pose: Pose) -> str:
        self._start, self._field_is_set = pose, False
        await self._field()
        return ""

    async def align(self) -> str:
        match = await self._field()
        match.player.aligner.request(AlignRequest(next(self._numbers), None), match.world.time)
        return ""

    async def move_arm(self, action: ArmAction, colour: Colour | None) -> str:
        match = await self._field()
        progress = match.player.arm.request(ArmRequest(next(self._numbers), action, colour))
        return progress.reason if progress.outcome is Outcome.REFUSED else ""

    async def play(self) -> str:
        match = await self._field()
        problem = match.player.chassis.safety.problem or match.player.arm.safety.problem
        return f"reset first: {problem}" if problem else match.player.mission.start(self._plan)

    async def pause(self) -> str:
        self.match.player.mission.pause()
        return "" if self.match.playing else "the mission is not playing"

    async def _field(self) -> Match:
        while not self._field_is_set:
            await asyncio.sleep(STEP)
        return self.match

    def _set_out(self) -> Match:
        plan = self._plan
        match = Match(
            Board(plan.castles), plan, [self._start], self._settings, self._seed, autostart=False
        )
        match.tick()  # the arm needs feedback before it can home
        match.player.arm.request(ArmRequest(next(self._numbers), ArmAction.HOME))
        return match

    def _replace(self, match: Match) -> None:
        """Only a reset may clear a stop."""
        problem, self.match = self.match.player.chassis.safety.problem, match
        if problem:
            self.stop()
