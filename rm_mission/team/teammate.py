"""What a robot knows of the other robot of its alliance."""

import math
from collections.abc import Iterable

import numpy as np

from rm_common.alliance import BOX_LENGTH, LINK_DOUBT, TeamReport
from rm_common.camera import Floats
from rm_common.field import SIDE
from rm_mission.skills.context import Context
from rm_mission.team.wreck import Wreck
from rm_nav.free_space import NO_BOXES

_BRAKED = 2.0  # s of silence, after which it stands
_ABSENT = 6  # times `ally_timeout`, in which a working robot would have come into sight
_DEAD = 3  # times `ally_timeout`, by when one that was only waiting has moved on


class Teammate:
    """A robot that plays alone has one too, which is never heard and needs no floor.

    A silent teammate may be dead, or may only be out of touch. So the two keep to a rule that is
    safe either way: both brake, robot 2 then stays where it is, and robot 1 goes on round it.
    If both have scanners, robot 2 goes on once they show no sign of life, and each keeps well away
    from whatever moves.
    """

    def __init__(self, context: Context) -> None:
        self.report: TeamReport | None = None
        self.wreck = Wreck(context.robot)
        self._missed = False  # the scanners show no sign that it has gone on
        self._context, self._heard_at = context, -math.inf

    def hear(self, report: TeamReport) -> None:
        self.report, self._heard_at = report, self._context.now
        if self.linked:
            self.wreck, self._missed = Wreck(self._context.robot), False

    def watch(self, hits: Floats) -> None:
        """Call for each scan, with its hits on nothing known."""
        now, timeout = self._context.now, self._context.settings.ally_timeout
        if self.report is None or (silence := now - self._heard_at) < _BRAKED:
            return
        wreck = self.wreck
        wreck.watch(now, hits, self._promised)
        lies_there = len(wreck.boxes) and now - wreck.seen_at < _BRAKED and silence > 2 * timeout
        self._missed |= (
            bool(lies_there) or now - max(wreck.stirred_at, self._heard_at) > _ABSENT * timeout
        )

    def forget(self) -> None:
        """The field has been set out afresh, so a dead teammate is no longer on it."""
        if not self.alive:
            self.report, self.wreck = None, Wreck(self._context.robot)

    def has_heard(self, since: float) -> bool:
        """Whether it has echoed a report that was sent then or later."""
        return self.report is not None and since <= self.report.heard <= self._context.now

    @property
    def linked(self) -> bool:
        return self.has_heard(self._context.now - LINK_DOUBT)

    @property
    def alive(self) -> bool:
        """Whether it has not been given up."""
        settings = self._context.settings
        if self.linked:
            return True
        if settings.ally_off or not settings.number:
            return False
        if self.report is None or math.isinf(self.report.heard):
            return True  # one that has never heard us knows nothing of the rule
        if settings.number > 1:
            return not (self._both_see and self._missed)
        return self.has_heard(self._context.now - settings.ally_timeout)

    @property
    def at_large(self) -> bool:
        """Whether it may be driving about unheard."""
        return self._both_see and not self.alive and not self._context.settings.ally_off

    @property
    def dead(self) -> bool:
        """Whether it has stayed for so long that roads are worth leading round it."""
        settings = self._context.settings
        if self.report is None or self.alive:
            return False
        waited = self._context.now - self._heard_at > _DEAD * settings.ally_timeout
        return settings.ally_off or (waited and (not self.at_large or len(self.wreck.boxes) > 0))

    @property
    def may_have_laid(self) -> Iterable[int]:
        """Cells where it may have left a brick, and could not tell of it."""
        if self.report is None or self.alive:
            return ()
        return range(SIDE * SIDE) if self.at_large and not self.dead else self.report.trip

    @property
    def in_doubt(self) -> bool:
        return self.alive and not self.linked

    @property
    def working(self) -> bool:
        return self.alive and self.report is not None and self.report.playing

    @property
    def trip(self) -> tuple[int, ...]:
        return self.report.trip if self.report and self.working else ()

    @property
    def claim(self) -> Floats:
        found = len(self.wreck.boxes) or (self.wreck.has_moved and self._both_see)
        return self.wreck.boxes if found else self._promised

    @property
    def _both_see(self) -> bool:
        return self._context.robot.scanners and self.report is not None and self.report.scanners

    @property
    def _promised(self) -> Floats:
        if self.report is None:
            return NO_BOXES
        braked = self._context.now - self._heard_at > LINK_DOUBT
        return _boxes(self.report.claim)[: self.report.stops_within if braked else None]

    @property
    def bricks(self) -> Floats:
        return _boxes(self.report.bricks) if self.report else NO_BOXES

    @property
    def wish(self) -> Floats:
        return _boxes(self.report.wish) if self.report and self.working else NO_BOXES


def _boxes(numbers: tuple[float, ...]) -> Floats:
    return np.array(numbers).reshape(-1, BOX_LENGTH)
