"""A launch starts whole or not at all, and never ends before its processes have."""

import signal
import time
from collections.abc import Iterable, Iterator
from typing import Any

from launch.actions import ExecuteProcess, OpaqueFunction, RegisterEventHandler
from launch.event_handlers import OnProcessExit

# Later, a crash ends only that process: the motor nodes must go on holding the robot and its load.
_START_UP_TIME = 20.0  # s
_REFUSED = 2  # the exit code of a node that rejects its settings, however long it took to load
_DELIBERATE = (0, -signal.SIGINT, -signal.SIGTERM, -signal.SIGKILL)


def supervised(actions: Iterable[Any]) -> Iterator[Any]:
    for action in actions:
        if isinstance(action, ExecuteProcess):
            yield OpaqueFunction(function=_end_launch_on_failed_start, args=[action])
            yield action
            yield OpaqueFunction(function=_wait_for_exit, args=[action])
        else:
            yield action


def _end_launch_on_failed_start(_context: Any, process: Any) -> list[Any]:
    deadline = time.monotonic() + _START_UP_TIME

    def on_exit(event: Any, context: Any) -> None:
        crashed = event.returncode not in _DELIBERATE and time.monotonic() < deadline
        if (crashed or event.returncode == _REFUSED) and not context.is_shutdown:
            # Unlike the Shutdown action, an exception makes `ros2 launch` exit with an error.
            raise RuntimeError(
                f"{event.process_name} failed to start, so the whole launch ends. "
                f"The reason is in the lines above that begin with [{event.process_name}]"
            )

    first_exit = OnProcessExit(target_action=process, on_exit=on_exit, handle_once=True)
    return [RegisterEventHandler(first_exit)]


def _wait_for_exit(context: Any, process: Any) -> None:
    """When a later action raises, launch otherwise forgets the process and leaves it running."""
    if (exited := process.get_asyncio_future()) is not None:
        context.add_completion_future(exited)
