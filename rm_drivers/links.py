"""Where a motor loop's ticks come from: the computer's clock, or the simulator."""

import time
from typing import Protocol

from rm_common.can_records import TICK_IDENTIFIER, tick_frame
from rm_common.messages import CanFrame
from rm_common.steady_clock import StampConverter, SteadyClock
from rm_drivers.bus import MotorBus
from rm_drivers.settings import LOOP_RATE

Tick = tuple[float, list[CanFrame]]  # the time, and the frames since the last tick
_PATIENCE = 0.1  # s that `next_tick` may block, so that the loop can end


class Link(Protocol):
    bus: MotorBus

    def next_tick(self) -> Tick | None:
        """Wait for the next tick, or give None if it is long in coming."""

    def send(self, frames: list[CanFrame]) -> None: ...


class SteadyLink:
    """Ticks at 500 Hz on the steady clock, and puts the frames' stamps on that clock too."""

    def __init__(self, bus: MotorBus, clock: SteadyClock) -> None:
        self.bus, self._clock = bus, clock
        self._to_steady = StampConverter(clock)
        self._deadline = clock.now()
        self._motors_answer = False

    def next_tick(self) -> Tick:
        now = self._clock.now()
        self._deadline = max(self._deadline + 1 / LOOP_RATE, now)  # missed ticks are not made up
        time.sleep(self._deadline - now)
        received, lead, now = self.bus.receive(), self._clock.lead(), self._clock.now()
        frames = [
            CanFrame(self._to_steady.convert(frame.stamp, lead, now), frame.identifier, frame.data)
            for frame in received
        ]
        ours = self.bus.settings.feedback_identifiers
        self._motors_answer = any(frame.identifier in ours for frame in frames)
        return now, frames

    def send(self, frames: list[CanFrame]) -> None:
        """A current goes out only in answer to feedback.

        Unpowered motors acknowledge nothing, so the kernel would keep it until they return.
        """
        for frame in frames:
            if self._motors_answer or not any(frame.data):
                self.bus.send(frame)


class LockstepLink:
    """Ticks when the simulator does. Echoing its tick frame makes it wait for our command."""

    def __init__(self, bus: MotorBus) -> None:
        self.bus = bus
        self._joined = 0

    def next_tick(self) -> Tick | None:
        frames = self.bus.receive(_PATIENCE)
        if self._joined != self.bus.openings:
            self._joined = self.bus.openings
            self.bus.send(tick_frame(0.0))
        if not frames or frames[-1].identifier != TICK_IDENTIFIER:
            return None
        now = frames[-1].stamp
        # Frames from before we joined have the wall clock's stamps.
        return now, [frame for frame in frames[:-1] if frame.stamp == now]

    def send(self, frames: list[CanFrame]) -> None:
        for frame in (*frames, tick_frame(frames[0].stamp)):
            self.bus.send(frame)
