"""The ROS host of a component that drives motors: its bus, its loop and its watchdog."""

import contextlib
import math
import queue
import sys
import threading
from collections.abc import Callable
from functools import partial
from typing import Any, Generic

from rm_common.messages import CanFrame
from rm_common.ros.host import ComponentNode
from rm_common.runtime.component import WARN, Health, Outlet, Spec, Value
from rm_common.topics import Topic
from rm_drivers.bus import MotorBus
from rm_drivers.links import Link, LockstepLink, SteadyLink
from rm_drivers.loop import MotorLoop
from rm_drivers.settings import LOCAL, REPLAY

_SWITCH_INTERVAL = 0.0002  # s; by default Python lets another thread hold the loop up for 5 ms
_CLOCK_STEP = 0.02  # s by which simulated time must move against the loop's before we follow it

_Outbox = queue.Queue[Callable[[], None] | None]


class MotorNode(ComponentNode):
    """The loop has a thread of its own, and so has publishing, which DDS may hold up."""

    def __init__(self, spec: Spec) -> None:
        self._outbox = _Outbox(maxsize=500)
        self._outlets: list[_Queued[Any]] = []
        super().__init__(spec)
        self._sender = threading.Thread(target=self._send, name="publisher", daemon=True)
        self._link: Link | None = None
        self._loop: MotorLoop | None = None
        bus = self.settings.can
        if bus.interface == REPLAY and spec.can is not None:
            self.listen(spec.can, self.runner.replay, depth=200)
        elif bus.interface == LOCAL and self.on_sim_time:
            self._link = LockstepLink(MotorBus(bus))
        else:  # real motors never wait for a clock that can be paused
            self._link = SteadyLink(MotorBus(bus), self.steady_clock)
        self.every(0.1, self._look_around)

    def outlet(self, topic: Topic[Value], frames: str = "") -> Outlet[Value]:
        self._outlets.append(_Queued(super().outlet(topic, frames), self._outbox))
        return self._outlets[-1]

    def start(self) -> None:
        component: Any = self.runner.component
        for warning in component.gain_warnings():
            self.get_logger().warning(warning)
        sys.setswitchinterval(_SWITCH_INTERVAL)
        self._look_around()
        self._sender.start()
        if self._link is not None:
            self._loop = MotorLoop(self._link, self.tick)
            self._loop.start()

    def tick(self, now: float, feedback: list[CanFrame], problem: str) -> list[CanFrame]:
        with self.lock:
            return self.runner.tick(now, feedback, problem)

    def running(self) -> bool:
        if self._loop is not None and self._loop.error is not None:
            raise self._loop.error
        return self._sender.is_alive()

    def destroy_node(self) -> None:
        if self._loop is not None:
            self._loop.close()
        if self._sender.is_alive():
            self._outbox.put(None)
            self._sender.join()
        super().destroy_node()

    def health(self) -> Health:
        level, summary, figures = super().health()
        if self._link is None or self._loop is None:
            return level, summary, figures
        bus, timing = self._link.bus, self._loop.timing()
        component: Any = self.runner.component
        unheard = bus.problem or not math.isfinite(component.now)
        at_fault = component.controller.safety.problem
        if isinstance(self._link, LockstepLink) and unheard and not at_fault:
            return WARN, "waiting for the simulator", figures
        figures |= {
            "rate [Hz]": timing.rate,
            "p99 period [s]": timing.p99_period,
            "worst gap [s]": timing.worst_gap,
            "ignored frames": component.controller.motors.ignored_frames + bus.foreign_frames,
            "error frames": bus.error_frames,
            "failed sends": bus.failed_sends,
        }
        return level, summary, figures

    def _look_around(self) -> None:
        if isinstance(self._link, SteadyLink) and self.on_sim_time:
            lead = self.now() - self.steady_clock.now()
            if abs(lead - self.sim_time_lead) > _CLOCK_STEP:
                self.sim_time_lead = lead
        for outlet in self._outlets:
            outlet.wanted = outlet.publisher.wanted

    def _send(self) -> None:
        while (publish := self._outbox.get()) is not None:
            publish()


class _Queued(Generic[Value]):
    """An outlet that never waits for DDS. If that is stuck, values are dropped."""

    def __init__(self, publisher: Outlet[Value], outbox: _Outbox) -> None:
        self.publisher, self._outbox, self.wanted = publisher, outbox, False

    def __call__(self, value: Value) -> None:
        with contextlib.suppress(queue.Full):
            self._outbox.put_nowait(partial(self.publisher, value))
