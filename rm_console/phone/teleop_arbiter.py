"""Decides which phone drives, and turns its sticks into a twist while they are fresh."""

import math
from dataclasses import dataclass, replace

from rm_common.geometry import Twist
from rm_console.phone.settings import ConsoleSettings
from rm_console.phone.tilt import FreezeWatch, Lean, lean_to_axis

OTHER_DRIVER = "another phone is driving"
LATE = "the link is too slow, so commands are dropped"
FROZEN = "the tilt sensor has frozen"
NOT_CENTRED = "let go of the controls first"

_SEAT_TIME = 2.0  # s for which a driver who has let go keeps the others out
_LINGER = 0.4  # s of zero speed after the last motion, so that nobody else takes over a skid
_CLOCK_SLACK = 0.02  # s by which a phone's reckoning of our clock may run ahead
_STUTTER = 1.0  # s without a fresh command, after which the hand must come to rest again
_NOTICE_TIME = 1.0  # s


@dataclass(frozen=True)
class Sticks:
    """Axes run from -1 to 1. `sent` is on the console's clock, and never later than the truth."""

    sent: float
    forward: float = 0.0
    left: float = 0.0
    turn: float = 0.0
    fast: bool = False
    lean: Lean | None = None  # takes the place of `forward`
    held: bool = False  # a finger is on a control, even if at its centre


@dataclass
class _Hand:
    sensor: FreezeWatch
    centred: bool = False  # since it came, or was last refused: only a deliberate act may move
    trusted: float = -math.inf  # when its last command was taken
    notice: str = ""
    noticed: float = -math.inf


class TeleopArbiter:
    """Times are wall time. A hand is a phone or a hand-held sensor, known by its name."""

    def __init__(self, settings: ConsoleSettings, lever: float) -> None:
        self._settings, self._lever = settings, lever
        self._hands: dict[str, _Hand] = {}
        self._driver: str | None = None
        self._twist = Twist()
        self._lapses = self._last_moved = -math.inf

    def driver(self, now: float) -> str | None:
        return self._driver if now - self._last_moved < _SEAT_TIME else None

    def is_touched(self, now: float) -> bool:
        return now - self._last_moved < self._settings.link_timeout

    def notice(self, name: str, now: float) -> str:
        """Why this hand's commands were recently refused."""
        hand = self._hands.get(name)
        return hand.notice if hand and now - hand.noticed < _NOTICE_TIME else ""

    def hear(self, name: str, sticks: Sticks, now: float) -> None:
        settings = self._settings
        hand = self._hands.setdefault(name, _Hand(FreezeWatch(settings.tilt.freeze_time)))
        if sticks.lean is not None:
            hand.sensor.hear(sticks.lean.reading, now)
        twist = self._twist_of(sticks)
        hand.centred &= now - hand.trusted < settings.link_timeout + _STUTTER
        if twist == Twist():  # however late it comes, letting go counts
            hand.centred, hand.trusted = True, now
            if sticks.held and not self._refusal(name, replace(sticks, lean=None), now):
                self._driver, self._last_moved = name, now
        elif refusal := self._refusal(name, sticks, now):
            hand.notice, hand.noticed, twist = refusal, now, Twist()
            hand.centred &= refusal == LATE  # one slow packet should only cause a stutter
        else:
            self._driver, self._last_moved, hand.trusted = name, now, now
        if name == self._driver:
            self._twist, self._lapses = twist, min(sticks.sent, now) + settings.link_timeout

    def leave(self, name: str) -> None:
        self._hands.pop(name, None)
        if name == self._driver:
            self._driver, self._twist = None, Twist()

    def halt(self) -> None:
        """After this, a stick that is still held moves nothing."""
        self._twist = Twist()
        for hand in self._hands.values():
            hand.centred = False

    def twist(self, now: float) -> Twist | None:
        """None leaves the chassis to others."""
        if now <= self._lapses and self._twist != Twist():
            return self._twist
        return Twist() if now - self._last_moved < self._settings.link_timeout + _LINGER else None

    def _refusal(self, name: str, sticks: Sticks, now: float) -> str:
        hand = self._hands[name]
        if self.driver(now) not in (None, name):
            return OTHER_DRIVER
        if sticks.lean is not None and hand.sensor.frozen(now):
            return FROZEN
        if not hand.centred:
            return NOT_CENTRED
        return "" if -_CLOCK_SLACK <= now - sticks.sent <= self._settings.link_timeout else LATE

    def _twist_of(self, sticks: Sticks) -> Twist:
        settings, lean = self._settings, sticks.lean
        forward = lean_to_axis(lean.rest - lean.pitch, settings.tilt) if lean else sticks.forward
        # The fastest wheel sets the time to brake, so it is that wheel's speed which is limited.
        speed = settings.fast_speed if sticks.fast else settings.speed
        speed /= max(abs(forward) + abs(sticks.left) + abs(sticks.turn), 1.0)
        return Twist(speed * forward, speed * sticks.left, speed * sticks.turn / self._lever)
