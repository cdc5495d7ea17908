"""Runs a node's callbacks, one at a time, at a small part of the usual cost.

rclpy's executor builds a new wait set of everything that a node has, twice for each message. That
costs more than our components do. So subscriptions and timers get one lasting wait set here, and
the executor, on a thread of its own, is left with the services and actions, which are seldom used.
"""

import threading
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.executors import SingleThreadedExecutor
from rclpy.impl.implementation_singleton import rclpy_implementation

_WAKE_INTERVAL = 100_000_000  # ns; Python handles a signal only between two waits


class _TakenOver(ReentrantCallbackGroup):  # type: ignore[misc]
    def can_execute(self, entity: Any) -> bool:
        return False


class Spinner:
    """What the node creates later is served by the executor."""

    def __init__(self, node: Any) -> None:
        self._turn = threading.RLock()  # held by each callback
        self._context = node.context
        self._subscriptions = {each.handle.pointer: each for each in node.subscriptions}
        self._timers = {each.handle.pointer: each for each in node.timers}
        self._entities = *self._subscriptions.values(), *self._timers.values()
        for entity in self._entities:
            entity.callback_group = _TakenOver()
        self._executor = SingleThreadedExecutor(context=node.context)
        self._executor.add_node(node)
        self._failure: BaseException | None = None
        self._ending = threading.Event()

    def spin(self, go_on: Callable[[], bool]) -> None:
        """Raises what a callback has raised."""
        others = threading.Thread(target=self._serve_others, name="services", daemon=True)
        others.start()
        try:
            with ExitStack() as handles:
                for entity in (self._context, *self._entities):
                    handles.enter_context(entity.handle)
                sizes = len(self._subscriptions), 0, len(self._timers), 0, 0, 0
                wait_set = rclpy_implementation.WaitSet(*sizes, self._context.handle)
                while go_on() and self._failure is None:
                    self._serve(wait_set)
        finally:
            # The executor's shutdown destroys what wakes it, so its thread must have ended by then.
            self._ending.set()
            while others.is_alive():
                self._executor.wake()
                others.join(_WAKE_INTERVAL * 1e-9)
            self._executor.shutdown()
        if self._failure is not None:
            raise self._failure

    def _serve(self, wait_set: Any) -> None:
        wait_set.clear_entities()
        for subscription in self._subscriptions.values():
            wait_set.add_subscription(subscription.handle)
        for timer in self._timers.values():
            wait_set.add_timer(timer.handle)
        wait_set.wait(_WAKE_INTERVAL)
        for subscription in _ready(wait_set, "subscription", self._subscriptions):
            if taken := subscription.handle.take_message(subscription.msg_type, subscription.raw):
                with self._turn:
                    subscription.callback(taken[0])
        for timer in _ready(wait_set, "timer", self._timers):
            if timer.handle.is_timer_ready():
                timer.handle.call_timer()
                with self._turn:
                    timer.callback()

    def _serve_others(self) -> None:
        try:
            while not self._ending.is_set():
                task, _, _ = self._executor.wait_for_ready_callbacks(condition=self._ending.is_set)
                with self._turn:
                    task()
                if task.exception() is not None:
                    raise task.exception()
        except BaseException as error:
            if not self._ending.is_set():  # that ends the wait with an error
                self._failure = error


def _ready(wait_set: Any, kind: str, entities: dict[int, Any]) -> list[Any]:
    """A place that is not ready holds a null pointer."""
    return [entities[pointer] for pointer in wait_set.get_ready_entities(kind) if pointer]
