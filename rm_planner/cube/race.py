"""The two searches by turns: one shortens the solution, and the other proves what is the least."""

import math
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from rm_planner.cube.search import Solution, deepen
from rm_planner.cube.tables import Tables
from rm_planner.cube.two_phase import shorten

_HEAD_START = 0.3  # s for the two-phase search, before the large tables are asked for
_HOPELESS = 19  # turns; from this depth on, the proof takes many minutes
_SHARE_WHEN_HOPELESS = 0.25  # of the other search's time


class Best(NamedTuple):
    moves: tuple[str, ...]
    at_least: int  # no solution has fewer turns

    @property
    def shortest(self) -> bool:
        return len(self.moves) <= self.at_least


def race(stickers: str, tables: Callable[[], Tables], seconds: float = math.inf) -> Iterator[Best]:
    """Each advance, until one is proved shortest or time is up. There is always a first.

    The clock runs only while a search does, and not while they compile or `tables` are built.
    """
    quick = shorten(stickers)
    moves = next(quick)
    began = time.monotonic()
    while len(moves) > 2 and time.monotonic() - began < min(_HEAD_START, seconds):
        moves = next(quick)
    quick_time, exact_time = time.monotonic() - began, 0.0
    yield (best := Best(moves, min(2 - len(moves) % 2, len(moves))))
    if best.shortest or quick_time >= seconds:
        return
    exact = deepen(stickers, tables())
    next(exact)
    proof: Solution = next(exact)
    while True:
        moves = min(proof.moves or moves, moves, key=len)
        if best != (best := Best(moves, proof.at_least)):
            yield best
        if best.shortest or quick_time + exact_time >= seconds:
            return
        began = time.monotonic()
        if exact_time < quick_time * (1.0 if proof.at_least < _HOPELESS else _SHARE_WHEN_HOPELESS):
            proof = next(exact)
            exact_time += time.monotonic() - began
        else:
            moves = next(quick)
            quick_time += time.monotonic() - began
