"""A component: one part of a robot's software, with no ROS, no clock and no device of its own.

It meets the other parts only on topics, services and actions, through the `Host` that it is given.
So the same code runs in the simulator, in a ROS node, in a replay and in a test.
"""

import math
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from rm_common.actions import Action, Goal, Request
from rm_common.messages import CanFrame
from rm_common.topics import Topic

Value = TypeVar("Value")
Sent = TypeVar("Sent", contravariant=True)
Settings = TypeVar("Settings")
Listener = Callable[[Value], object]
SILENCE = 1.0  # s without its beat, after which a component is halted
_EARLY = 0.001  # s, so that jitter never costs a whole period


@dataclass(frozen=True)
class Spec:
    """All that a host must know of a component. Reading it loads none of the component's code."""

    name: str
    factory: str  # `module:Class`, called with the host, the settings and each shared group
    settings: type
    shared: Mapping[str, type] = field(default_factory=dict)  # others' settings, by dotted name
    inputs: tuple[Topic[Any], ...] = ()
    outputs: tuple[Topic[Any], ...] = ()
    services: tuple[str, ...] = ()
    actions: tuple[Action[Any], ...] = ()
    beat: Topic[Any] | None = None  # each of its values is followed by a `step`
    can: Topic[list[CanFrame]] | None = None  # if it drives motors: their feedback, for bags
    executable: str = ""  # of its ROS node, if that is not its name


class Level(IntEnum):
    OK = 0
    WARN = 1
    ERROR = 2


OK, WARN, ERROR = Level
Health = tuple[Level, str, dict[str, object]]  # level, summary, figures


class Reply(NamedTuple):
    success: bool
    message: str


def reply(refusal: str = "", accepted: str = "accepted") -> Reply:
    return Reply(not refusal, refusal or accepted)


def goal_id() -> int:
    """Random, so that no sender takes another's answer for its own, even after a restart."""
    return uuid.uuid4().int >> 65


class Outlet(Protocol[Sent]):
    @property
    def wanted(self) -> bool:
        """Whether anyone listens."""

    def __call__(self, value: Sent) -> None: ...


class Host(Protocol):
    def now(self) -> float: ...

    def listen(
        self, topic: Topic[Value], callback: Listener[Value], depth: int = 20, lossy: bool = True
    ) -> None:
        """The callback raises InputError for a bad value. `depth` values may wait for it.

        A sensor's value may be lost on the way, unless `lossy` is false.
        """

    def outlet(self, topic: Topic[Value]) -> Outlet[Value]: ...

    def serve(self, name: str, action: Callable[..., Reply], switch: bool = False) -> None:
        """Offer a service. The action of a `switch` is given true or false."""

    def offer(self, action: Action[Request], accept: Listener[Goal[Request]]) -> None:
        """Offer an action. `accept` refuses the goal, or keeps it and ends it later."""

    def log(self, text: str) -> None: ...


class Component(Generic[Settings]):
    """A subclass listens, opens its outlets and offers its services as it is made."""

    def __init__(self, host: Host, settings: Settings) -> None:
        self.host, self.settings = host, settings
        self.now = -math.inf  # of the latest step or tick

    @property
    def has_beat(self) -> bool:
        return abs(self.host.now() - self.now) <= SILENCE

    def step(self) -> None:
        """Work on what has been heard. It follows each beat."""

    def tick(self, feedback: list[CanFrame], problem: str) -> list[CanFrame]:
        """One round of a motor loop, as a direct call. `problem` is the bus's."""
        raise NotImplementedError

    def configure(self, settings: Settings) -> None:
        """Take up changed settings, or raise InputError to refuse them."""
        self.settings = settings

    def halt(self, reason: str) -> None:
        """Stop whatever is under way, since the component is ending."""

    def miss_beat(self) -> None:
        self.halt("the chassis has gone silent")

    def inherit(self, previous: Any) -> None:
        """Time has gone back, and this replaces `previous`. Take over what must not be lost."""

    def health(self) -> Health:
        raise NotImplementedError


class Throttle:
    """Keeps a state topic to its declared period, but lets news through at once."""

    def __init__(self, topic: Topic[Any]) -> None:
        self._period, self._told_at = topic.period, -math.inf
        self._told: object = None

    def due(self, now: float, gist: object = None) -> bool:
        if gist == self._told and now - self._told_at < self._period - _EARLY:
            return False
        self._told, self._told_at = gist, now
        return True
