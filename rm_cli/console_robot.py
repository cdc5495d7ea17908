"""What stands behind `rmbot console`: the planner alone, or a whole simulated robot."""

import asyncio
import time
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from rm_common import topics
from rm_common.field import Colour
from rm_common.messages import ArmAction, ArmRequest, Marks, PoseEstimate
from rm_common.piles import Colours
from rm_common.runtime.component import goal_id
from rm_common.runtime.lockstep import Lockstep
from rm_console.phone.link import PlannerLink, RobotLink
from rm_planner.rules import Side
from rm_robots.bricklayer.components import PLANNER, bricklayer
from rm_sim.bricklayer.settings import AllSettings

if TYPE_CHECKING:
    from rm_sim.bricklayer.hardware import Hardware

_STEP = topics.ODOM.period
_MAX_LAG = 0.1  # s; a slow computer plays in slow motion, and does not rush afterwards
_BREATH = 0.002  # s left to the server between steps, however slow they are
_WAKING = 0.2  # s for every state to be heard on a new field


class PlannerAlone:
    robot_link = None

    def __init__(self, settings: AllSettings) -> None:
        self._host = Lockstep([PLANNER], settings)
        self.planner_link = PlannerLink(self._host.connect())

    async def keep_running(self) -> None:
        asked = asyncio.Event()
        self._host.tap(topics.MARKS, lambda _: asked.set())
        while True:
            asked.clear()
            self._host.step()
            await asked.wait()


class Field(NamedTuple):
    hardware: "Hardware"  # of the robot that the console drives
    step: Callable[[], None]


class PracticeField:
    """A new layout, match or corner sets the field out afresh, with the marked bricks on it."""

    stage = 1

    def __init__(self, settings: AllSettings) -> None:
        from rm_sim.bricklayer.hardware import SimulatedRobot  # loads MuJoCo

        layout, self._settings = settings.sim.layout(), settings
        self._castles = layout.castles if layout else {}
        self._laid: Mapping[int, Colour] | None = None  # until the console has spoken
        self._start = settings.sim.start
        specs = bricklayer(self.stage, settings.robot.has_arm)
        hardware, self._step = self._set_out()
        self.robot = SimulatedRobot(hardware, specs, settings)
        host = self.robot.host
        self.planner_link = PlannerLink(port := host.connect())
        self.robot_link = RobotLink(port, port.now, settings.robot.has_arm)
        self._stale = False
        host.tap(topics.INITIAL_POSE, self._note_start)
        self._watch()
        self._wake()

    async def keep_running(self) -> None:
        due, building = time.monotonic(), None
        while True:
            if building is None and self._stale:
                self._stale = False
                building = asyncio.create_task(asyncio.to_thread(self._set_out))
            elif building is not None and building.done():
                # Time goes back, so the components begin afresh. A stop stays latched.
                (self.robot.hardware, self._step), building = building.result(), None
                self._wake()
            self.run(_STEP)
            due = max(due + _STEP, time.monotonic() - _MAX_LAG)
            await asyncio.sleep(max(due - time.monotonic(), _BREATH))

    def run(self, seconds: float) -> None:
        world = self.robot.hardware.world
        end = world.time + seconds - 1e-9
        while world.time < end:
            self.robot.control()
            self._step()

    def _set_out(self) -> Field:
        from rm_sim.bricklayer.hardware import set_out

        (hardware,) = set_out(self._settings, self._castles, self._laid or {}, self._start)
        return Field(hardware, hardware.world.step)

    def _watch(self) -> None:
        """For what makes the field out of date."""
        self.robot_link.on_fresh_field = self._note_fresh_field
        self.robot.host.tap(topics.MARKS, self._note_marks)

    def _wake(self) -> None:
        self.run(_WAKING)
        self.robot.host.publish(topics.ARM_REQUEST, ArmRequest(goal_id(), ArmAction.HOME))
        self.run(2 * _STEP)
        if not self._stale:
            self.robot_link.ready.set()

    def _note_marks(self, marks: Marks) -> None:
        if marks.castles != self._castles or (self._laid is None and marks.laid):
            self._outdate()
        self._castles, self._laid = marks.castles, marks.laid

    def _note_fresh_field(self, laid: Mapping[int, Colour]) -> None:
        self._laid = laid
        self._outdate()

    def _note_start(self, estimate: PoseEstimate) -> None:
        self._start = estimate.pose
        self._outdate()

    def _outdate(self) -> None:
        self._stale = True
        self.robot_link.ready.clear()


class PracticeRaid(PracticeField):
    """Stage two. The field is set out as the Raid position is when a match begins."""

    stage = 2

    def __init__(self, settings: AllSettings) -> None:
        self._piles: Mapping[int, Colours] = {}
        super().__init__(settings)

    def _set_out(self) -> Field:
        from rm_sim.matches.stage_two import whole_match

        side = Side(self._settings.sim.side)
        match = whole_match(self._piles, self._settings, side, self._start)

        def step() -> None:
            if match.world.time > _WAKING:  # until then, the state may be of the last field
                match.follow_clock(self.robot.host.latest.get(topics.COPILOT_STATE))
            match.tick()

        return Field(match.hardware(side), step)

    def _watch(self) -> None:
        self.robot_link.on_fresh_raid = self._note_fresh_raid

    def _note_fresh_raid(self, piles: Mapping[int, Colours]) -> None:
        self._piles = piles
        self._outdate()
