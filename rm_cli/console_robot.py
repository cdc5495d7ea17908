"""What stands behind `rmbot console`: the planner alone, or a whole simulated robot."""

import asyncio
import time
from collections.abc import Mapping

from rm_common import topics
from rm_common.field import Colour
from rm_common.messages import ArmAction, ArmRequest, Marks, PoseEstimate
from rm_common.runtime.component import goal_id
from rm_common.runtime.lockstep import Lockstep
from rm_console.phone.link import PlannerLink, RobotLink
from rm_robots.bricklayer.components import PLANNER, bricklayer
from rm_sim.bricklayer.settings import AllSettings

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


class PracticeField:
    """A new layout, match or corner sets the field out afresh, with the marked bricks on it."""

    def __init__(self, settings: AllSettings) -> None:
        from rm_sim.bricklayer.hardware import SimulatedRobot, set_out  # loads MuJoCo

        layout, self._settings, self._set_out = settings.sim.layout(), settings, set_out
        self._castles = layout.castles if layout else {}
        self._laid: Mapping[int, Colour] | None = None  # until the console has spoken
        self._start = settings.sim.start
        specs = bricklayer(has_arm=settings.robot.has_arm)
        self.robot = SimulatedRobot(set_out(settings, self._castles)[0], specs, settings)
        host = self.robot.host
        self.planner_link = PlannerLink(port := host.connect())
        self.robot_link = RobotLink(port, port.now, settings.robot.has_arm)
        self.robot_link.on_fresh_field = self._note_fresh_field
        self._stale = False
        host.tap(topics.MARKS, self._note_marks)
        host.tap(topics.INITIAL_POSE, self._note_start)
        self._wake()

    async def keep_running(self) -> None:
        due, building = time.monotonic(), None
        while True:
            if building is None and self._stale:
                self._stale = False
                field = (self._settings, self._castles, self._laid or {}, self._start)
                building = asyncio.create_task(asyncio.to_thread(self._set_out, *field))
            elif building is not None and building.done():
                # Time goes back, so the components begin afresh. A stop stays latched.
                self.robot.hardware, building = building.result()[0], None
                self._wake()
            self.run(_STEP)
            due = max(due + _STEP, time.monotonic() - _MAX_LAG)
            await asyncio.sleep(max(due - time.monotonic(), _BREATH))

    def run(self, seconds: float) -> None:
        world = self.robot.hardware.world
        end = world.time + seconds - 1e-9
        while world.time < end:
            self.robot.control()
            world.step()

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
