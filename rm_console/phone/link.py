"""The planner and the robot as the console reaches them, on topics and services of any host."""

import asyncio
import math
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

from rm_common import topics
from rm_common.camera import Image
from rm_common.field import Colour
from rm_common.geometry import Pose, Twist
from rm_common.messages import (
    AlignRequest,
    ArmAction,
    ArmRequest,
    ArmState,
    BrickMoves,
    ChassisState,
    Driver,
    FieldBricks,
    Guarding,
    GuardState,
    Localisation,
    Marks,
    MissionState,
    Observation,
    Odometry,
    Outcome,
    PlannerState,
    PoseEstimate,
    Progress,
    Stage,
)
from rm_common.piles import Colours
from rm_common.raid import CopilotState, Order
from rm_common.runtime.component import Host, Reply, goal_id

ANSWER_TIMEOUT = 1.5  # s
# For each part of the status: its topic, and the seconds after which it counts as silent.
_SOURCES: dict[str, tuple[topics.Topic[Any], float]] = {
    "chassis": (topics.CHASSIS_STATE, 1.0),
    "odometry": (topics.ODOM, 0.2),
    "guard": (topics.GUARD_STATE, 0.3),
    "localisation": (topics.LOCALISATION, 1.0),
    "arm": (topics.ARM_STATE, 1.0),
    "observation": (topics.DETECTIONS, 1.0),
    "alignment": (topics.ALIGN_STATE, math.inf),
    "mission": (topics.MISSION_STATE, math.inf),
    "brick_moves": (topics.BRICK_MOVES, math.inf),
    "copilot": (topics.COPILOT_STATE, 3.0),
}
_PICTURE_AGE = 1.0  # s
_RESET_TIME = 0.2  # s for a reset to reach both nodes before they are asked to enable
_ECHOES = 64


class Connection(Host, Protocol):
    async def request(self, name: str, *data: bool) -> Reply:
        """Call a service."""


@dataclass(frozen=True)
class RobotStatus:
    """What the robot's own controllers report. None stands for a part that is silent."""

    chassis: ChassisState | None = None
    odometry: Odometry | None = None
    localisation: Localisation | None = None
    arm: ArmState | None = None
    observation: Observation | None = None
    alignment: Progress | None = None
    mission: MissionState | None = None
    guard: GuardState | None = None
    brick_moves: BrickMoves | None = None
    copilot: CopilotState | None = None  # of a robot that plays stage two
    has_arm: bool = True

    @property
    def pose(self) -> Pose | None:
        if self.localisation is None or self.odometry is None:
            return None
        return self.localisation.odom_in_map.compose(self.odometry.pose)

    @property
    def playing(self) -> bool:
        return self.mission is not None and self.mission.stage is Stage.PLAYING


class PlannerLink:
    def __init__(self, host: Host) -> None:
        self.state: PlannerState | None = None
        self.on_state: Callable[[], object] = lambda: None  # may be called in another thread
        self._marks: Marks | None = None
        self._sent: deque[int] = deque(maxlen=_ECHOES)
        self._outlet = host.outlet(topics.MARKS)
        host.listen(topics.PLANNER_STATE, self._hear)

    @property
    def answered(self) -> bool:
        """Whether no answer is awaited. Robot 2 of an alliance has no planner to ask."""
        if self._marks is None or not self._outlet.wanted:
            return True
        return self.state is not None and self.state.marks.number == self._marks.number

    def is_news(self, state: PlannerState) -> bool:
        """Whether its layout came from somewhere else, such as a launch argument."""
        return bool(state.marks.castles) and state.marks.number not in self._sent

    def send(self, castles: Mapping[int, Colour], laid: Mapping[int, Colour]) -> None:
        self._marks = Marks(goal_id(), castles, laid)
        self._sent.append(self._marks.number)

    def repeat(self) -> None:
        """Until the planner answers. It speaks first, so that a layout of its own wins."""
        if self._marks is not None and self.state is not None and not self.answered:
            self._outlet(self._marks)

    def _hear(self, state: PlannerState) -> None:
        self.state = state
        self.on_state()


class RobotLink:
    """Use it on the console's event loop. Coroutines return the reason for a refusal, or ""."""

    def __init__(self, host: Connection, clock: Callable[[], float], has_arm: bool) -> None:
        """`clock` tells how old a state is."""
        self.ready = asyncio.Event()  # a simulator clears it while it sets out a new field
        self.ready.set()
        # A simulator sets out its field afresh, with these bricks on it.
        self.on_fresh_field: Callable[[Mapping[int, Colour]], object] = lambda _: None
        self.on_fresh_raid: Callable[[Mapping[int, Colours]], object] = lambda _: None
        self.describe: Callable[[FieldBricks], None] = host.outlet(topics.FIELD)
        self._order = host.outlet(topics.ORDER)
        self._host, self._clock, self._has_arm = host, clock, has_arm
        self._heard: dict[str, tuple[float, Any]] = {}
        self._stops = 0
        self._align = host.outlet(topics.ALIGN_REQUEST)
        self._drive = host.outlet(topics.DRIVE[Driver.PHONE])
        self.guard: Callable[[Guarding], None] = host.outlet(topics.GUARDING)
        self._stop, self._reset = host.outlet(topics.ESTOP), host.outlet(topics.RESET)
        self._arm, self._start = host.outlet(topics.ARM_REQUEST), host.outlet(topics.INITIAL_POSE)
        for name, (topic, _) in _SOURCES.items():
            host.listen(topic, partial(self._hear, name), depth=1)
        host.listen(topics.DEBUG_IMAGE, lambda stamped: self._hear("picture", stamped[1]), depth=1)

    def status(self) -> RobotStatus:
        parts = {name: self._fresh(name, age) for name, (_, age) in _SOURCES.items()}
        return RobotStatus(**parts, has_arm=self._has_arm)

    def picture(self) -> Image | None:
        """The camera's latest image, with its detections drawn in."""
        image: Image | None = self._fresh("picture", _PICTURE_AGE)
        return image

    def take_over(self) -> None:
        """End any alignment."""
        self._align(AlignRequest(goal_id(), None, cancel=True))

    def raise_gripper(self) -> None:
        self._arm(ArmRequest(goal_id(), ArmAction.PARK))

    def drive(self, twist: Twist) -> None:
        self._drive((0.0, twist))  # unstamped, so that it needs no common clock

    def stop(self) -> None:
        self._stops += 1
        self._stop(True)

    async def reset(self) -> str:
        """Clear the stop and any fault, and enable the motors."""
        stops = self._stops
        self._reset(None)
        await asyncio.sleep(_RESET_TIME)
        if stops != self._stops:
            return "reset first: emergency stop"
        calls = (
            self.call(f"{name}/enable", True) for name in ("chassis", *["arm"] * self._has_arm)
        )
        return next(filter(None, await asyncio.gather(*calls)), "")

    async def set_start(self, pose: Pose) -> str:
        self._start(PoseEstimate(self._host.now(), pose))
        await self.ready.wait()
        return "" if self._start.wanted else "the localiser node does not answer"

    async def align(self, speed: float) -> str:
        """As a goal, since only that carries a speed."""
        await self.ready.wait()
        number, deadline = goal_id(), self._clock() + ANSWER_TIMEOUT
        if self.status().odometry is None:
            return "no odometry arrives from the chassis"
        self._align(AlignRequest(number, None, speed=speed))
        while self._clock() < deadline:
            if (progress := self.status().alignment) and progress.request == number:
                return ""
            await asyncio.sleep(topics.ODOM.period)
        return "the vision node does not answer"

    async def move_arm(self, action: ArmAction, colour: Colour | None) -> str:
        """As a goal, since only that carries a colour."""
        await self.ready.wait()
        arm, number, deadline = self.status().arm, goal_id(), self._clock() + ANSWER_TIMEOUT
        if arm and arm.progress.outcome is Outcome.RUNNING and action is not ArmAction.CANCEL:
            return f"the arm is busy {arm.phase}"
        if arm is not None:
            self._arm(ArmRequest(number, action, colour))
        while (arm := self.status().arm) and self._clock() < deadline:
            if action is ArmAction.CANCEL or arm.progress.request == number:
                refused = arm.progress.request == number and arm.progress.outcome is Outcome.REFUSED
                return arm.progress.reason if refused else ""
            await asyncio.sleep(topics.ODOM.period)
        return "the arm node does not answer"

    async def order(self, order: Order) -> str:
        await self.ready.wait()
        self._order(order)
        deadline = self._clock() + ANSWER_TIMEOUT
        while self._clock() < deadline:
            if (robot := self.status().copilot) and robot.order.request == order.number:
                return robot.order.reason if robot.order.outcome is Outcome.REFUSED else ""
            await asyncio.sleep(topics.ODOM.period)
        return "the copilot node does not answer"

    async def call(self, service: str, *data: bool) -> str:
        await self.ready.wait()
        success, message = await self._host.request(service, *data)
        return "" if success else message

    def _hear(self, name: str, value: object) -> None:
        self._heard[name] = self._clock(), value

    def _fresh(self, name: str, max_age: float) -> Any:
        heard, value = self._heard.get(name, (0.0, None))
        return value if abs(self._clock() - heard) <= max_age else None
