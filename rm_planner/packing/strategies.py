"""The ways of searching. Each goes on for ever, in steps of a fraction of a second.

A step yields a layout worth looking at, or None. No strategy reads a clock, so a seed repeats.
"""

import math
from collections.abc import Callable, Generator, Iterator

import numpy as np

from rm_planner.packing.ants import Colony
from rm_planner.packing.beam import Ranking, beam_search
from rm_planner.packing.repair import Repair, Tactics
from rm_planner.packing.shapes import SKIP, Ints, Shapes, merit

Steps = Iterator[Ints | None]
Strategy = Callable[[Ints, Shapes, np.random.Generator], Steps]

_WIDEST = 20_000  # states; a step then takes about a tenth of a second
_BORDER_ONLY = Ranking(border=1, free=0, dead_end=0, pocket=0)
_PATCHES_A_STEP = 200
_PATCHES_A_STATE = 0.2  # which gives repair about two thirds of the time


def repaired_beams(field: Ints, shapes: Shapes, random: np.random.Generator) -> Steps:
    """Ever wider beams, each followed by repair of its result and of the best layout so far.

    No one ranking suits all problems, so in each round the last winner meets a random rival.
    """
    ranking = Ranking(border=4, free=4, dead_end=4, pocket=16)
    champion = np.full(len(shapes.size), SKIP)
    for width in _widths(1.5):
        layout = yield from beam_search(field, shapes, width, ranking, random)
        yield layout
        rival = Ranking(4, *(int(random.integers(most + 1)) for most in (10, 8, 40)))
        other = yield from beam_search(field, shapes, width, rival, random)
        yield other
        if merit(other, shapes) > merit(layout, shapes):
            ranking, layout = rival, other
        patches = math.ceil(width * len(shapes.size) * _PATCHES_A_STATE)
        layout = yield from _repair(field, shapes, layout, patches, random)
        champion = max(layout, champion, key=lambda layout: merit(layout, shapes))
        champion = yield from _repair(field, shapes, champion, patches, random)


def two_pools(field: Ints, shapes: Shapes, random: np.random.Generator) -> Steps:
    """Ever wider beams that keep states that laid a stone by border, and a sample of the rest."""
    for width in _widths(2.0):
        yield (yield from beam_search(field, shapes, width, _BORDER_ONLY, random, 1 + width // 4))


def ant_colony(field: Ints, shapes: Shapes, random: np.random.Generator) -> Steps:
    """A colony settles on one layout in the end, so each is followed by a longer-lived one."""
    for generations in _widths(2.0):
        colony = Colony(field, shapes, random)
        for _ in range(generations):
            yield colony.generation()


STRATEGIES: dict[str, Strategy] = {"repair": repaired_beams, "beam": two_pools, "ants": ant_colony}


def _widths(growth: float) -> Iterator[int]:
    width = 8.0
    while True:
        yield round(width)
        width = min(width * growth, _WIDEST)


def _repair(
    field: Ints, shapes: Shapes, layout: Ints, patches: int, random: np.random.Generator
) -> Generator[Ints, None, Ints]:
    # Which tactics work best varies with the problem, and from one layout to the next.
    tactics = Tactics(
        effort=int(random.choice([5_000, 20_000])),
        price=float(random.choice([0.2, 0.5])),
        noise=float(random.choice([0.2, 0.6])),
        impatience=float(random.choice([0.0, 1.0, 3.0])),
    )
    repair = Repair(field, shapes, layout, tactics, random)
    for done in range(0, patches, _PATCHES_A_STEP):
        layout = repair.walk(min(patches - done, _PATCHES_A_STEP))
        yield layout
    return layout
