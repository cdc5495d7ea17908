"""The ROS host: one component as one node."""

import threading
from collections.abc import Callable
from typing import Any

from rm_common import topics
from rm_common.actions import Action, Goal, Request
from rm_common.parameter_file import parameter_text
from rm_common.ros.node import RobotNode
from rm_common.runtime.component import SILENCE, Health, Listener, Reply, Spec, Value
from rm_common.runtime.runner import Runner
from rm_common.topics import Topic


class ComponentNode(RobotNode[Any]):
    """A subclass that adds a thread holds `lock` to touch the component."""

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec.name, spec.settings())
        self.lock = threading.Lock()
        shared = [self.declare_group(kind(), f"{name}.") for name, kind in spec.shared.items()]
        self.runner = Runner(spec, self, self.settings, shared)
        self._tell_parameters = RobotNode.outlet(self, topics.PARAMETERS)
        self._tell_parameters(parameter_text(self.runner.parameters()))
        if spec.beat is not None:
            self.every(SILENCE, self.runner.check_beat)

    def listen(
        self, topic: Topic[Value], callback: Listener[Value], depth: int = 20, lossy: bool = True
    ) -> None:
        def deliver(value: Value) -> None:
            with self.lock:
                callback(value)
                self.runner.settle()

        super().listen(topic, deliver, depth, lossy)

    def serve(self, name: str, action: Callable[..., Reply], switch: bool = False) -> None:
        def answer(*data: bool) -> Reply:
            with self.lock:
                return action(*data)

        super().serve(name, answer, switch)

    def offer(self, action: Action[Request], accept: Listener[Goal[Request]]) -> None:
        def take(goal: Goal[Request]) -> None:
            with self.lock:
                accept(goal)

        super().offer(action, take)

    def configure(self, settings: Any) -> None:
        with self.lock:
            self.runner.component.configure(settings)
        self._tell_parameters(parameter_text(self.runner.parameters()))

    def health(self) -> Health:
        with self.lock:
            return self.runner.component.health()

    def destroy_node(self) -> None:
        self.runner.component.halt(f"the {self.get_name()} node was shut down")
        super().destroy_node()
