"""What a robot knows of the other robot of its alliance."""

import math

import numpy as np

from rm_common.alliance import BOX_LENGTH, AllyReport
from rm_common.camera import Floats
from rm_mission.floor_map import NO_BOXES

_STALE = 0.5  # s without a report, after which the ally may have claimed floor that we do not know


class Ally:
    """A robot that plays alone has one too, which is never heard and needs no floor."""

    def __init__(self) -> None:
        self.report: AllyReport | None = None
        self._silence = math.inf
        self._heard_at = -math.inf
        self._timeout = 0.0

    def update(self, now: float, report: AllyReport | None, timeout: float) -> None:
        """Call every tick, with the latest report."""
        if report is not self.report:
            self.report, self._heard_at = report, now
        self._silence, self._timeout = now - self._heard_at, timeout

    @property
    def alive(self) -> bool:
        return self._silence <= self._timeout

    @property
    def working(self) -> bool:
        return self.alive and self.report is not None and self.report.playing

    @property
    def in_doubt(self) -> bool:
        """Whether it has gone quiet, but not for long enough to be given up."""
        return self.alive and self._silence > _STALE

    @property
    def trip(self) -> tuple[int, ...]:
        return self.report.trip if self.report and self.working else ()

    @property
    def laid(self) -> tuple[int, ...]:
        return self.report.laid if self.report else ()

    @property
    def claim(self) -> Floats:
        if self.report is None:
            return NO_BOXES
        return _boxes(self.report.claim)[: None if self.alive else self.report.stops_within]

    @property
    def wish(self) -> Floats:
        return _boxes(self.report.wish) if self.report and self.working else NO_BOXES


def _boxes(numbers: tuple[float, ...]) -> Floats:
    return np.array(numbers).reshape(-1, BOX_LENGTH)
