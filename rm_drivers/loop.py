"""The thread that runs a motor controller, with everything that keeps its motors safe."""

import contextlib
import os
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from rm_common.messages import CanFrame
from rm_drivers import dji
from rm_drivers.links import Link, SteadyLink
from rm_drivers.settings import HANG_TIMEOUT, LOOP_RATE
from rm_drivers.watchdog import Watchdog

_PRIORITY = 10  # below the kernel's interrupt threads, which deliver the frames
_BEAT_INTERVAL = 0.008  # s
_LOCKSTEP_HANG_TIMEOUT = 10.0  # s; the simulator waits for us, so being slow is no danger


def raise_priority() -> None:
    """Let this thread go before ordinary ones, if the user's limits allow real-time scheduling."""
    with contextlib.suppress(PermissionError):
        os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(_PRIORITY))


@dataclass(frozen=True)
class Timing:
    """Of the latest second's worth of ticks, in wall time."""

    rate: float
    p99_period: float
    worst_gap: float


class MotorLoop:
    """Calls `tick(now, frames, problem)` for each command. A problem is the bus's or watchdog's."""

    def __init__(
        self,
        link: Link,
        tick: Callable[[float, list[CanFrame], str], list[CanFrame]],
    ) -> None:
        self.error: BaseException | None = None
        self._link, self._tick, settings = link, tick, link.bus.settings
        self._zeros = dji.zero_currents(0.0, settings.command_identifiers)
        timeout = HANG_TIMEOUT if isinstance(link, SteadyLink) else _LOCKSTEP_HANG_TIMEOUT
        self._watchdog = Watchdog(settings, timeout)
        self._periods: deque[float] = deque(maxlen=round(LOOP_RATE))
        self._last_tick = time.monotonic()
        self._ending = threading.Event()
        self._thread = threading.Thread(target=self._run, name="motor loop", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        """Ends with zero current."""
        self._ending.set()
        if self._thread.is_alive():
            self._thread.join()
        self._watchdog.close()

    def timing(self) -> Timing:
        periods, waiting = sorted(self._periods.copy()), time.monotonic() - self._last_tick
        if not periods or waiting > 1.0:
            return Timing(0.0, waiting, waiting)
        return Timing(len(periods) / sum(periods), periods[len(periods) * 99 // 100], periods[-1])

    def _run(self) -> None:
        link, last_beat, watchdog_problem = self._link, 0.0, ""
        if isinstance(link, SteadyLink):
            raise_priority()
        try:
            while not self._ending.is_set():
                tick = link.next_tick()
                clock = time.monotonic()
                if clock - last_beat >= _BEAT_INTERVAL:
                    last_beat = clock
                    if not self._watchdog.beat():
                        watchdog_problem = "the watchdog process has died; restart this node"
                if tick is not None:
                    self._periods.append(clock - self._last_tick)
                    self._last_tick = clock
                    problem = watchdog_problem or link.bus.problem
                    link.send(self._tick(*tick, problem))
        except BaseException as error:
            self.error = error  # for the main thread to raise
        finally:
            for zero in self._zeros:
                link.bus.send(zero)
            link.bus.close()
