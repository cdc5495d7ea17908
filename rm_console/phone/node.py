"""The `console` node: the phone's page, over the robot's topics and services."""

import asyncio
import threading
import time
from collections.abc import Callable

import cv2
from std_srvs.srv import SetBool, Trigger

from rm_common import topics
from rm_common.dimensions import Dimensions
from rm_common.messages import Attitude
from rm_common.ros.node import RobotNode
from rm_common.runtime.component import OK, Health, Reply
from rm_console.phone.console import Console
from rm_console.phone.handheld import Handheld
from rm_console.phone.link import ANSWER_TIMEOUT, PlannerLink, RobotLink
from rm_console.phone.server import Server
from rm_console.phone.settings import ConsoleSettings
from rm_console.phone.teleop_arbiter import Sticks

_SERVICES = {
    **dict.fromkeys(("mission/start", "mission/pause"), Trigger),
    **dict.fromkeys(("copilot/start_clock", "copilot/carry_on", "copilot/pause"), Trigger),
    **dict.fromkeys(("chassis/enable", "arm/enable"), SetBool),
}
_HANDHELD = "handheld"


class ConsoleNode(RobotNode[ConsoleSettings]):
    """The server has a thread of its own, and only that thread touches the console."""

    def __init__(self) -> None:
        super().__init__("console", ConsoleSettings(), live=False)
        cv2.setNumThreads(1)
        robot = self.declare_group(Dimensions(), "robot.")
        self._simulated: bool = self.get_parameter("use_sim_time").value
        self._callers = {name: self.create_client(kind, name) for name, kind in _SERVICES.items()}
        links = PlannerLink(self), RobotLink(self, time.monotonic, robot.has_arm)
        self._console = Console(self.settings, robot, *links, self._simulated)
        self._server = Server(self._console)
        self._loop, self._ending = asyncio.new_event_loop(), asyncio.Event()
        self._thread = threading.Thread(target=self._serve, name="server", daemon=True)
        self._failure: Exception | None = None
        if self.settings.tilt.imu:
            self._handheld = held = Handheld(self.settings.tilt)
            self.listen(topics.HANDHELD, self._hear_handheld, depth=1)
            self.listen(topics.HANDHELD_HELD, lambda on: held.hear_button(on, time.monotonic()))

    def start(self) -> None:
        self._thread.start()

    def running(self) -> bool:
        if self._failure is not None:
            raise self._failure
        return True

    def destroy_node(self) -> None:
        if self._thread.is_alive():
            self._later(self._ending.set)
            self._thread.join()
        self._loop.close()
        super().destroy_node()

    def health(self) -> Health:
        return OK, "serving", {"port": self._server.port, "phones": len(self._console.watchers)}

    async def request(self, name: str, *data: bool) -> Reply:
        """A request must never wait for a node that is not there, and move it when it comes."""
        client, silence = self._callers[name], Reply(False, f"the {name} service does not answer")
        if not client.service_is_ready():
            return silence
        answered = asyncio.Event()
        call = client.call_async(SetBool.Request(data=data[0]) if data else Trigger.Request())
        call.add_done_callback(lambda _: self._later(answered.set))
        try:
            await asyncio.wait_for(answered.wait(), ANSWER_TIMEOUT)
        except asyncio.TimeoutError:
            client.remove_pending_request(call)
            return silence
        return Reply(call.result().success, call.result().message)

    def _serve(self) -> None:
        try:
            self._loop.run_until_complete(self._server.run(self._ending.wait()))
        except Exception as error:  # raised again in the main thread
            self._failure = error

    def _later(self, callback: Callable[..., None], *arguments: object) -> None:
        self._loop.call_soon_threadsafe(callback, *arguments)

    def _hear_handheld(self, imu: Attitude) -> None:
        # No stamp means now. Under a simulator's clock, a real sensor's stamps mean nothing.
        stamped = imu.stamp and not self._simulated
        sent = time.monotonic() - (self.now() - imu.stamp if stamped else 0.0)
        self._later(self._steer, self._handheld.sticks(sent, imu, time.monotonic()))

    def _steer(self, sticks: Sticks) -> None:
        if self._console.driving is not None:
            self._console.driving.arbiter.hear(_HANDHELD, sticks, time.monotonic())
