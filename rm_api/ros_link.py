"""A robot over ROS 2. The link has its own context, so a program may use rclpy beside it."""

import json
import os
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import rclpy
from rclpy.action import ActionClient
from rclpy.signals import SignalHandlerOptions
from std_srvs.srv import SetBool, Trigger

from rm_api.errors import Failed, Refused
from rm_common.actions import Action, Goal, Request
from rm_common.messages import Outcome
from rm_common.ros import records
from rm_common.ros.node import RobotNode, interface
from rm_common.ros.spinner import Spinner
from rm_common.runtime.component import OK, Health, Listener, Reply, Value
from rm_common.topics import Qos, Topic

_STEP = 0.01  # s
_SILENCE = 5.0  # s without feedback or an answer, after which a node is taken for dead


@dataclass(frozen=True)
class _NoSettings:
    pass


class _Program(RobotNode[_NoSettings]):
    def health(self) -> Health:
        return OK, "running", {}


@dataclass
class _Sent:
    """A goal that is under way."""

    action: Action[Any]
    goal: Goal[Any]
    heard: float
    handle: Any = None
    cancelled: bool = False


class RosLink:
    def __init__(self, namespace: str, patience: float) -> None:
        self.patience, self._context = patience, rclpy.Context()
        rclpy.init(args=[], context=self._context, signal_handler_options=SignalHandlerOptions.NO)
        options = {"namespace": namespace, "context": self._context}
        self._node = _Program(f"program_{os.getpid()}_{id(self):x}", _NoSettings(), **options)
        self.outlet, self.clock = self._node.outlet, time.monotonic
        self._clients: dict[object, Any] = {}
        self._sent: list[_Sent] = []
        self._failure: BaseException | None = None
        self._closing = False
        self._thread = threading.Thread(target=self._spin, name="ROS link", daemon=True)

    def wait(self) -> None:
        if self._thread.ident is None:  # only now, so that it takes over every subscription
            self._thread.start()
        time.sleep(_STEP)
        self._sent = [sent for sent in self._sent if sent.goal.running]
        for sent in self._sent:
            if sent.goal.cancelling and sent.handle is not None and not sent.cancelled:
                sent.cancelled = True
                sent.handle.cancel_goal_async()
            if self.clock() - sent.heard > _SILENCE:
                sent.goal.end(Outcome.FAILED, f"the node of {sent.action.name} has gone silent")
                if sent.handle is not None:  # in case it is only held up
                    sent.handle.cancel_goal_async()
        failure, self._failure = self._failure, None
        if failure is not None:
            raise failure

    def listen(self, topic: Topic[Value], callback: Listener[Value]) -> None:
        def hear(value: Value) -> None:
            try:
                callback(value)
            except Exception as error:  # of a program's own detector
                self._failure = error

        self._node.listen(topic, hear, depth=1 if topic.qos is not Qos.LATCHED else 5)

    def call(self, service: str, *data: bool) -> Reply:
        kind = SetBool if data else Trigger
        if service not in self._clients:
            self._clients[service] = self._node.create_client(kind, service)
        client = self._clients[service]
        if self._within(_SILENCE, client.service_is_ready):
            answer = client.call_async(kind.Request(data=data[0]) if data else kind.Request())
            if self._within(self.patience, answer.done):
                return Reply(answer.result().success, answer.result().message)
        return Reply(False, f"the {service} service does not answer")

    def send_goal(self, action: Action[Request], request: Request) -> Goal[Request]:
        kind, goal = interface(action.type), Goal(request)
        if action not in self._clients:
            self._clients[action] = ActionClient(self._node, kind, action.name)
        if not self._within(_SILENCE, self._clients[action].server_is_ready):
            goal.end(Outcome.REFUSED, f"no node offers {action.name}")
            return goal
        records.write(message := kind.Goal(), request, self._node.conversion)
        self._sent.append(sent := _Sent(action, goal, self.clock()))

        def hear_feedback(_: Any) -> None:
            sent.heard = self.clock()

        def hear_acceptance(answer: Any) -> None:
            sent.handle = answer.result()
            sent.handle.get_result_async().add_done_callback(hear_result)

        def hear_result(answer: Any) -> None:
            result = answer.result().result  # it is empty if the node has started afresh
            goal.end(Outcome(result.outcome or "failed"), result.reason)

        self._clients[action].send_goal_async(message, hear_feedback).add_done_callback(
            hear_acceptance
        )
        return goal

    def report(self) -> dict[str, Any]:
        success, text = self.call("sim/report")
        if not success:
            raise Refused(f"only a simulator has a referee, and {text}")
        return dict(json.loads(text))

    def close(self) -> None:
        self._closing = True
        if self._thread.is_alive():
            self._thread.join()
        for action, client in self._clients.items():
            if isinstance(action, Action):
                client.destroy()
        self._node.destroy_node()
        self._context.shutdown()

    def _within(self, seconds: float, condition: Callable[[], bool]) -> bool:
        deadline = self.clock() + seconds
        while not condition() and self.clock() < deadline:
            self.wait()
        return condition()

    def _spin(self) -> None:
        try:
            Spinner(self._node).spin(lambda: not self._closing)
        except Exception as error:
            self._failure = Failed(f"the link to ROS has broken: {error}")
