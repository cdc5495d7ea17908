"""Time that runs on evenly when the wall clock is stepped.

A robot's computer often has no battery for its clock, and NTP steps it as soon as the Wi-Fi is up.
ROS and the kernel stamp by the wall clock, so stamps are converted as they come in and go out.
"""

import math
import time
from typing import NamedTuple

_LEAST_STEP = 0.0005  # s; NTP's slewing moves both clocks alike, and is no step
_OLDEST = 0.3  # s; no message is longer on its way


class Lead(NamedTuple):
    """How far the wall clock is ahead of the steady one, since when, and how far it was before."""

    seconds: float = 0.0
    since: float = -math.inf
    before: float = 0.0


class SteadyClock:
    """It shows the wall clock's time until that is first stepped. Any thread may use it."""

    def __init__(self) -> None:
        self._epoch = _wall_less_monotonic()
        self._lead = Lead()

    def now(self) -> float:
        return time.monotonic() + self._epoch

    def lead(self) -> Lead:
        lead, seconds = self._lead, _wall_less_monotonic() - self._epoch
        if abs(seconds - lead.seconds) > _LEAST_STEP:
            lead = self._lead = Lead(seconds, self.now(), lead.seconds)
        return lead


class StampConverter:
    """Puts one stream's wall-clock stamps on the steady clock."""

    def __init__(self, clock: SteadyClock) -> None:
        self._clock, self._latest = clock, -math.inf

    def __call__(self, stamp: float) -> float:
        return self.convert(stamp, self._clock.lead(), self._clock.now())

    def convert(self, stamp: float, lead: Lead, now: float) -> float:
        """For many stamps that came together, with one reading of the clock."""
        steady = stamp - lead.seconds
        if (oldest := now - _OLDEST) < lead.since:
            # It may have been stamped before the step. A stream's stamps rise, so take the
            # earlier of the two readings that comes after the stamp before.
            as_before = stamp - lead.before
            readings = [steady, as_before] if as_before <= lead.since else [steady]
            oldest = max(oldest, self._latest)
            steady = min((each for each in readings if each >= oldest), default=steady)
        self._latest = steady
        return steady


def _wall_less_monotonic() -> float:
    while True:  # until nothing has interrupted us between the readings
        before, wall, after = time.monotonic(), time.time(), time.monotonic()
        if after - before < _LEAST_STEP / 2:
            return wall - before
