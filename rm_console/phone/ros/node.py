"""The `console` node: the phone's page, over the robot's topics and services."""

import asyncio
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import cv2

from rm_common import topics
from rm_common.dimensions import Dimensions
from rm_common.messages import (
    Attitude,
    FieldPlan,
)
from rm_common.ros.node import OK, Health, RobotNode
from rm_console.phone.console import Console
from rm_console.phone.handheld import handheld_sticks
from rm_console.phone.ros.link import RosLink
from rm_console.phone.server import Server
from rm_console.phone.settings import ConsoleSettings
from rm_console.phone.teleop_arbiter import Sticks

_PLAN_REPEAT = 0.5  # s
_HANDHELD = "handheld"


class ConsoleNode(RobotNode[ConsoleSettings]):
    """The server has a thread of its own, and only that thread touches the console."""

    NAME = "console"

    def __init__(self, **options: Any) -> None:
        super().__init__(ConsoleSettings(), live=False, **options)
        cv2.setNumThreads(1)
        robot = self.declare_group(Dimensions(), "robot.")
        self._simulated: bool = self.get_parameter("use_sim_time").value
        self._link = RosLink(self)
        self._console = Console(self.settings, robot, self._link, self._simulated)
        self._server = Server(self._console)
        self._loop, self._ending = asyncio.new_event_loop(), asyncio.Event()
        self._thread = threading.Thread(target=self._serve, name="server", daemon=True)
        self._failure: Exception | None = None
        self.listen(topics.PLAN, partial(self._later, self._hear_plan))
        if self.settings.tilt.imu:
            self.listen(topics.HANDHELD, self._hear_handheld, depth=1)
        self.every(_PLAN_REPEAT, partial(self._later, self._link.offer_plan))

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

    def _serve(self) -> None:
        try:
            self._loop.run_until_complete(self._server.run(self._ending.wait()))
        except Exception as error:  # raised again in the main thread
            self._failure = error

    def _later(self, callback: Callable[..., None], *arguments: object) -> None:
        self._loop.call_soon_threadsafe(callback, *arguments)

    def _hear_plan(self, plan: FieldPlan) -> None:
        if self._link.is_news(plan):  # from a launch argument, say
            self._console.adopt(plan.castles)

    def _hear_handheld(self, imu: Attitude) -> None:
        # No stamp means now. Under a simulator's clock, a real sensor's stamps mean nothing.
        stamped = imu.stamp and not self._simulated
        sent = time.monotonic() - (self.now() - imu.stamp if stamped else 0.0)
        self._later(self._steer, handheld_sticks(sent, imu, self.settings.tilt))

    def _steer(self, sticks: Sticks) -> None:
        if self._console.driving is not None:
            self._console.driving.arbiter.hear(_HANDHELD, sticks, time.monotonic())
