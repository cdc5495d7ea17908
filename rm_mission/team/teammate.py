"""What a robot knows of the other robot of its alliance."""

import math

import numpy as np

from rm_common.alliance import BOX_LENGTH, TeamReport
from rm_common.camera import Floats
from rm_mission.skills.context import Context
from rm_nav.free_space import NO_BOXES

_STALE = 0.5  # s without a report, after which it may have claimed floor that we do not know


class Teammate:
    """A robot that plays alone has one too, which is never heard and needs no floor."""

    def __init__(self, context: Context) -> None:
        self.report: TeamReport | None = None
        self._context, self._heard_at = context, -math.inf

    def hear(self, report: TeamReport) -> None:
        self.report, self._heard_at = report, self._context.now

    def forget(self) -> None:
        """The field has been set out afresh, so a dead teammate is no longer on it."""
        if not self.alive:
            self.report = None

    @property
    def alive(self) -> bool:
        return self._context.now - self._heard_at <= self._context.settings.ally_timeout

    @property
    def working(self) -> bool:
        return self.alive and self.report is not None and self.report.playing

    @property
    def in_doubt(self) -> bool:
        """Whether it has gone quiet, but not for long enough to be given up."""
        return self.alive and self._context.now - self._heard_at > _STALE

    @property
    def trip(self) -> tuple[int, ...]:
        return self.report.trip if self.report and self.working else ()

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
