"""The robot as the console reaches it, over topics and services."""

import asyncio
import itertools
import math
import time
from collections import deque
from functools import partial
from typing import Any

from std_srvs.srv import SetBool, Trigger

from rm_common import topics
from rm_common.camera import Image
from rm_common.field import Colour
from rm_common.geometry import Pose, Twist
from rm_common.messages import ArmAction, ArmRequest, Driver, FieldPlan, Outcome
from rm_common.ros import images
from rm_common.ros.node import RobotNode
from rm_console.phone.link import RobotStatus
from rm_console.phone.settings import ConsoleSettings

# For each part of the status: its topic, and the seconds after which it counts as silent.
_SOURCES = {
    "chassis": (topics.CHASSIS_STATE, 1.0),
    "odometry": (topics.ODOM, 0.2),  # the guard must not steer by an old pose
    "localisation": (topics.LOCALISATION, 1.0),
    "arm": (topics.ARM_STATE, 1.0),
    "observation": (topics.DETECTIONS, 1.0),
    "alignment": (topics.ALIGN_STATE, math.inf),
    "mission": (topics.MISSION_STATE, math.inf),
}
_PICTURE_AGE = 1.0  # s
_ANSWER_TIMEOUT = 1.5  # s
_RESET_TIME = 0.2  # s for a reset to reach both nodes before they are asked to enable
_ECHOES = 64
_FIRST_REQUEST = -1_000_000  # apart from the numbers of the mission and of the arm's services


class RosLink:
    """The RobotLink of a real robot, or of the `sim` node."""

    def __init__(self, node: RobotNode[ConsoleSettings]) -> None:
        self._node = node
        self._heard: dict[str, tuple[float, Any]] = {}
        self._numbers = itertools.count(_FIRST_REQUEST, -1)
        self._wanted_plan: FieldPlan | None = None
        self._robots_plan: FieldPlan | None = None
        self._offered: deque[FieldPlan] = deque(maxlen=_ECHOES)
        self._stops = 0
        self._drive = node.outlet(topics.DRIVE[Driver.PHONE])
        self._stop, self._reset = node.outlet(topics.ESTOP), node.outlet(topics.RESET)
        self._arm, self._start = node.outlet(topics.ARM_REQUEST), node.outlet(topics.INITIAL_POSE)
        self._plan = node.outlet(topics.CONSOLE_PLAN)
        triggers = "align/start", "align/cancel", "mission/start", "mission/pause"
        self._clients = {name: node.create_client(Trigger, name) for name in triggers}
        for name in ("chassis/enable", "arm/enable"):
            self._clients[name] = node.create_client(SetBool, name)
        for name, (topic, _) in _SOURCES.items():
            node.listen(topic, partial(self._hear, name), depth=1)
        node.listen(images.DEBUG_IMAGE, lambda stamped: self._hear("picture", stamped[1]), depth=1)

    def status(self) -> RobotStatus:
        return RobotStatus(**{name: self._fresh(name, age) for name, (_, age) in _SOURCES.items()})

    def picture(self) -> Image | None:
        image: Image | None = self._fresh("picture", _PICTURE_AGE)
        return image

    def take_over(self) -> None:
        if (cancel := self._clients["align/cancel"]).service_is_ready():
            cancel.call_async(Trigger.Request())

    def drive(self, twist: Twist) -> None:
        self._drive((0.0, twist))  # unstamped, so that it needs no common clock

    def stop(self) -> None:
        self._stops += 1
        self._stop(True)

    def set_plan(self, plan: FieldPlan) -> None:
        self._wanted_plan = plan
        self.offer_plan()

    def offer_plan(self) -> None:
        """Until the planner repeats it. The planner speaks first, so that its own layout wins."""
        wanted = self._wanted_plan
        if wanted is not None and self._robots_plan not in (None, wanted):
            self._offered.append(wanted)
            self._plan(wanted)

    def is_news(self, plan: FieldPlan) -> bool:
        """Note the planner's plan, and tell whether it has a layout that did not come from here."""
        self._robots_plan = plan
        news = bool(plan.castles) and plan not in self._offered
        if news:
            self._wanted_plan = None
        elif plan == self._wanted_plan:  # no older offer can come back now
            self._offered.clear()
            self._offered.append(plan)
        return news

    async def reset(self) -> str:
        stops = self._stops
        self._reset()
        await asyncio.sleep(_RESET_TIME)
        if stops != self._stops:
            return "reset first: emergency stop"
        enable = SetBool.Request(data=True)
        calls = (self._call(f"{name}/enable", enable) for name in ("chassis", "arm"))
        return next(filter(None, await asyncio.gather(*calls)), "")

    async def set_start(self, pose: Pose) -> str:
        self._start((self._node.now(), pose, 0.0, 0.0))
        return "" if self._start.wanted else "the localiser node does not answer"

    async def align(self) -> str:
        return await self._call("align/start", Trigger.Request())

    async def move_arm(self, action: ArmAction, colour: Colour | None) -> str:
        """By topic, as only that carries a colour. A refusal then shows in the arm's state."""
        arm = self.status().arm
        if arm is None:
            return "the arm node does not answer"
        if arm.progress.outcome is Outcome.RUNNING and action is not ArmAction.CANCEL:
            return f"the arm is busy {arm.phase}"
        self._arm(ArmRequest(next(self._numbers), action, colour))
        return ""

    async def play(self) -> str:
        if self._wanted_plan is None or self._robots_plan != self._wanted_plan:
            return "the planner node does not answer"
        return await self._call("mission/start", Trigger.Request())

    async def pause(self) -> str:
        return await self._call("mission/pause", Trigger.Request())

    def _hear(self, name: str, value: object) -> None:
        self._heard[name] = time.monotonic(), value

    def _fresh(self, name: str, max_age: float) -> Any:
        heard, value = self._heard.get(name, (0.0, None))
        return value if time.monotonic() - heard <= max_age else None

    async def _call(self, service: str, request: Any) -> str:
        """A request must never wait for a node that is not there, and move it when it comes."""
        client, silence = self._clients[service], f"the {service} service does not answer"
        if not client.service_is_ready():
            return silence
        loop, answered = asyncio.get_running_loop(), asyncio.Event()
        call = client.call_async(request)
        call.add_done_callback(lambda _: loop.call_soon_threadsafe(answered.set))
        try:
            await asyncio.wait_for(answered.wait(), _ANSWER_TIMEOUT)
        except asyncio.TimeoutError:
            client.remove_pending_request(call)
            return silence
        return "" if call.result().success else str(call.result().message)
