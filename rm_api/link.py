"""What `Robot` needs of a host. The simulator and ROS each give one."""

from typing import Any, Protocol

from rm_common.actions import Action, Goal, Request
from rm_common.runtime.component import Listener, Outlet, Reply, Value
from rm_common.topics import Topic


class Link(Protocol):
    patience: float  # s by `clock`, for a node that is starting

    def clock(self) -> float:
        """Seconds that pass even while the robot is silent."""

    def wait(self) -> None:
        """Let a little time pass. Raises what a listener has raised."""

    def listen(self, topic: Topic[Value], callback: Listener[Value]) -> None: ...

    def outlet(self, topic: Topic[Value]) -> Outlet[Value]: ...

    def call(self, service: str, *data: bool) -> Reply: ...

    def send_goal(self, action: Action[Request], request: Request) -> Goal[Request]:
        """The goal ends by itself if its node dies."""

    def report(self) -> dict[str, Any]: ...

    def close(self) -> None: ...
