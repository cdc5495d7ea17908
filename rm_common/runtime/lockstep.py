"""The host without ROS: a robot's components in one thread, stepped in the order of their list."""

import heapq
import itertools
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Protocol

from rm_common.actions import Action, Goal, Request
from rm_common.errors import InputError
from rm_common.messages import CanFrame, Outcome
from rm_common.runtime.component import Listener, Outlet, Reply, Spec, Value
from rm_common.runtime.runner import Runner
from rm_common.settings import value_of
from rm_common.topics import Qos, Topic

_EARLY = 1e-9  # s, so that rounding never costs a whole step


class Motors(Protocol):
    """What a component with a motor loop drives."""

    def feedback(self) -> list[CanFrame]: ...

    def deliver(self, frames: Iterable[CanFrame]) -> None: ...


class Lockstep:
    """A value reaches the components later in the list on the same step, and the rest on the next.

    `delays` holds back the values of some topics, by so many seconds.
    """

    def __init__(
        self, specs: Iterable[Spec], settings: Any, delays: Mapping[Topic[Any], float] = {}
    ) -> None:
        self.time = 0.0
        self.latest: dict[Topic[Any], Any] = {}
        self.complaints = Counter[str]()  # why values were refused
        self.services: dict[str, Callable[..., Reply]] = {}
        self.actions: dict[Action[Any], Listener[Goal[Any]]] = {}
        self.listeners: dict[Topic[Any], list[tuple[Port, Listener[Any]]]] = defaultdict(list)
        self.runners: dict[str, Runner] = {}
        self._taps: dict[Topic[Any], list[Listener[Any]]] = defaultdict(list)
        self._delays, self._order = delays, itertools.count()
        self._held: list[tuple[float, int, Topic[Any], Any]] = []
        self._specs, self._settings = {spec.name: spec for spec in specs}, settings
        self._ports: dict[object, tuple[Port, Runner | None]] = {}
        for name in self._specs:
            self.start(name)

    def start(self, name: str) -> None:
        """A component, from nothing but its settings and the latched topics."""
        spec = self._specs[name]
        own, *shared = (value_of(self._settings, group) for group in (name, *spec.shared))
        self.runners[name] = runner = Runner(spec, port := Port(self), own, shared)
        self._ports[name] = port, runner

    def kill(self, name: str) -> None:
        """As if its process had died. It keeps its place in the order."""
        port, _ = self._ports[name]
        self._ports[name] = Port(self), None
        for listeners in self.listeners.values():
            listeners[:] = [entry for entry in listeners if entry[0] is not port]
        spec = self.runners.pop(name).spec
        for service in spec.services:
            self.services.pop(service, None)
        for action in spec.actions:
            self.actions.pop(action, None)
        for topic in port.published:  # a latched value dies with its publisher
            if topic.qos is Qos.LATCHED:
                self.latest.pop(topic, None)

    def __getitem__(self, name: str) -> Any:
        return self.runners[name].component

    def connect(self) -> "Port":
        """For a program beside the components, such as the console."""
        port = Port(self)
        self._ports[port] = port, None
        return port

    def tap(self, topic: Topic[Value], callback: Listener[Value]) -> None:
        """Be told of each value as it is published, as a recorder or a referee must."""
        self._taps[topic].append(callback)
        if topic.qos is Qos.LATCHED and topic in self.latest:
            callback(self.latest[topic])

    def wanted(self, topic: Topic[Any]) -> bool:
        return bool(self.listeners[topic] or self._taps[topic])

    def publish(self, topic: Topic[Value], value: Value) -> None:
        self.latest[topic] = value
        for tap in self._taps[topic]:
            tap(value)
        if delay := self._delays.get(topic):
            heapq.heappush(self._held, (self.time + delay, next(self._order), topic, value))
        else:
            self._send(topic, value)

    def call(self, name: str, *data: bool) -> Reply:
        if name not in self.services:
            return Reply(False, f"the {name} service does not answer")
        return self.services[name](*data)

    def send_goal(self, action: Action[Request], request: Request) -> Goal[Request]:
        goal = Goal(request)
        if action in self.actions:
            self.actions[action](goal)
        else:
            goal.end(Outcome.REFUSED, f"no node offers {action.name}")
        return goal

    def advance(self, now: float) -> None:
        went_back, self.time = now < self.time, now
        while self._held and (went_back or self._held[0][0] <= now + _EARLY):
            self._send(*heapq.heappop(self._held)[2:])

    def step(self, motors: Mapping[str, Motors] = {}) -> None:
        for port, runner in self._ports.values():
            if port.inbox:
                port.drain()
                if runner is not None:
                    runner.settle()
            if runner is not None and (bank := motors.get(runner.spec.name)) is not None:
                bank.deliver(runner.tick(self.time, bank.feedback()))

    def is_held(self, topic: Topic[Any]) -> bool:
        return any(entry[2] is topic for entry in self._held)

    def _send(self, topic: Topic[Any], value: Any) -> None:
        for port, listener in self.listeners[topic]:
            port.inbox.append((listener, value))


class Port:
    """One component's `Host`."""

    def __init__(self, lockstep: Lockstep) -> None:
        self.inbox: deque[tuple[Listener[Any], Any]] = deque()
        self.published: list[Topic[Any]] = []
        self._lockstep = lockstep

    def now(self) -> float:
        return self._lockstep.time

    def listen(
        self, topic: Topic[Value], callback: Listener[Value], depth: int = 20, lossy: bool = True
    ) -> None:
        """No value is ever lost here."""
        lockstep = self._lockstep
        lockstep.listeners[topic].append((self, callback))
        if topic.qos is Qos.LATCHED and topic in lockstep.latest and not lockstep.is_held(topic):
            self.inbox.append((callback, lockstep.latest[topic]))

    def outlet(self, topic: Topic[Value]) -> Outlet[Value]:
        self.published.append(topic)
        return _Outlet(self._lockstep, topic)

    def serve(self, name: str, action: Callable[..., Reply], switch: bool = False) -> None:
        self._lockstep.services[name] = action

    def offer(self, action: Action[Request], accept: Listener[Goal[Request]]) -> None:
        self._lockstep.actions[action] = accept

    async def request(self, name: str, *data: bool) -> Reply:
        return self._lockstep.call(name, *data)

    def log(self, text: str) -> None:
        """Whoever runs a lockstep shows the states themselves."""

    def drain(self) -> None:
        while self.inbox:
            callback, value = self.inbox.popleft()
            try:
                callback(value)
            except InputError as error:
                self._lockstep.complaints[str(error)] += 1


@dataclass(frozen=True)
class _Outlet(Generic[Value]):
    lockstep: Lockstep
    topic: Topic[Value]

    @property
    def wanted(self) -> bool:
        return self.lockstep.wanted(self.topic)

    def __call__(self, value: Value) -> None:
        self.lockstep.publish(self.topic, value)
