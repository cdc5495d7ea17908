"""Runs one component in any host, and is the one place that deals with time going back."""

import math
import pkgutil
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from rm_common.actions import Action, Goal, Request
from rm_common.can_records import split_ticks
from rm_common.messages import CanFrame
from rm_common.runtime.component import Component, Host, Listener, Outlet, Reply, Spec, Value
from rm_common.settings import declarations, value_of
from rm_common.topics import Qos, Topic


class Runner:
    """The component's own `Host`. It holds the connections, so they outlast the component.

    When a bag loops or the simulator starts again, the component is simply made afresh.
    """

    def __init__(self, spec: Spec, host: Host, settings: Any, shared: Sequence[Any]) -> None:
        self.spec, self._host, self._shared = spec, host, shared
        self.now, self.log = host.now, host.log
        self._handlers: dict[Topic[Any] | Action[Any] | str, Callable[..., Any]] = {}
        self._outlets: dict[Topic[Any], Outlet[Any]] = {}
        self._lasting: dict[Topic[Any], Any] = {}
        self._beaten = False
        self.component = self._make(settings)

    def listen(
        self, topic: Topic[Value], callback: Listener[Value], depth: int = 20, lossy: bool = True
    ) -> None:
        assert topic in self.spec.inputs, f"{self.spec.name} does not declare {topic.name}"
        if topic not in self._handlers:
            self._host.listen(topic, partial(self._deliver, topic), depth, lossy)
        self._handlers[topic] = callback

    def outlet(self, topic: Topic[Value]) -> Outlet[Value]:
        assert topic in self.spec.outputs, f"{self.spec.name} does not declare {topic.name}"
        if topic not in self._outlets:
            self._outlets[topic] = self._host.outlet(topic)
        return self._outlets[topic]

    def serve(self, name: str, action: Callable[..., Reply], switch: bool = False) -> None:
        assert name in self.spec.services, f"{self.spec.name} does not declare {name}"
        if name not in self._handlers:
            self._host.serve(name, lambda *data: self._handlers[name](*data), switch)
        self._handlers[name] = action

    def offer(self, action: Action[Request], accept: Listener[Goal[Request]]) -> None:
        assert action in self.spec.actions, f"{self.spec.name} does not declare {action.name}"
        if action not in self._handlers:
            self._host.offer(action, lambda goal: self._handlers[action](goal))
        self._handlers[action] = accept

    def parameters(self) -> dict[str, Any]:
        """The component's settings and the robot's dimensions, by their names in a file."""
        shared = zip(self.spec.shared, self._shared, strict=True)
        groups = {name: group for name, group in shared if name.startswith("robot")}
        groups[self.spec.name] = self.component.settings
        return {
            f"{prefix}.{name}": value_of(group, name)
            for prefix, group in groups.items()
            for name in declarations(group)
        }

    def settle(self) -> None:
        """Call once all that has arrived is delivered."""
        if self._beaten:
            self._beaten = False
            self.component.step()

    def tick(self, now: float, feedback: list[CanFrame], problem: str = "") -> list[CanFrame]:
        self._advance(now)
        return self.component.tick(feedback, problem)

    def replay(self, frames: list[CanFrame]) -> None:
        """Tick as a recording did. The commands go nowhere."""
        for now, feedback in split_ticks(frames):
            self.tick(now, feedback)

    def check_beat(self) -> None:
        """Call about once a second, by a clock that cannot stop."""
        if self.spec.beat and math.isfinite(self.component.now) and not self.component.has_beat:
            self.component.miss_beat()

    def _deliver(self, topic: Topic[Any], value: Any) -> None:
        if topic is self.spec.beat:
            self._advance(value.stamp)
            self._beaten = True
        self._handlers[topic](value)
        if topic.lasting or topic.qos is Qos.LATCHED:
            self._lasting[topic] = value

    def _advance(self, now: float) -> None:
        if now < (previous := self.component).now:
            previous.halt("time went back")
            self.component = self._make(previous.settings)
            self.component.inherit(previous)
            for topic, value in self._lasting.items():
                self._handlers[topic](value)
        self.component.now = now

    def _make(self, settings: Any) -> Component[Any]:
        factory: Callable[..., Component[Any]] = pkgutil.resolve_name(self.spec.factory)
        return factory(self, settings, *self._shared)
