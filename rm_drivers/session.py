"""Runs a bring-up tool's own controller on real motors, with the nodes' safeguards."""

import threading
from collections.abc import Callable, Iterator

from rm_common.errors import InputError
from rm_common.messages import CanFrame
from rm_common.steady_clock import SteadyClock
from rm_drivers import dji
from rm_drivers.bus import MotorBus
from rm_drivers.links import SteadyLink
from rm_drivers.loop import MotorLoop
from rm_drivers.safety import rival_commands
from rm_drivers.settings import BusSettings

_WARM_UP = 0.1  # s of listening before the first command


def run_on_bus(
    settings: BusSettings,
    step: Callable[[float, list[CanFrame]], list[CanFrame]],
    script: Iterator[None],
) -> None:
    """Each tick, call `step` and then advance the script, until that ends. Then zero current."""
    identifiers = settings.command_identifiers
    finished = threading.Event()
    began: float | None = None

    def tick(now: float, frames: list[CanFrame], problem: str) -> list[CanFrame]:
        nonlocal began
        began = now if began is None else began
        if problem := problem or rival_commands(frames, settings):
            raise InputError(problem)
        command = step(now, frames)
        if now - began > _WARM_UP and next(script, finished) is finished:
            finished.set()
        return dji.zero_currents(now, identifiers) if finished.is_set() else command

    loop = MotorLoop(SteadyLink(MotorBus(settings), SteadyClock()), tick)
    try:
        loop.start()
        while loop.error is None and not finished.wait(0.05):
            pass
    finally:
        loop.close()
    if loop.error is not None:
        raise loop.error
