"""Iterative deepening, cut short by the pattern tables."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from typing import NamedTuple

import numpy as np

from rm_common.compiled import cached
from rm_planner.cube.coordinates import Coordinates, coordinates, locate
from rm_planner.cube.pieces import is_odd, pieces, sticker_homes
from rm_planner.cube.stickers import CORNERS, MOVES, Ints
from rm_planner.cube.tables import Tables

_MOVES_A_STEP = 500_000  # tried between two looks at the clock
EXHAUSTED = -1
_MOVE_COUNT = len(MOVES)


class Solution(NamedTuple):
    moves: tuple[str, ...] | None  # a shortest solution, or None if the search was ended first
    at_least: int  # no solution has fewer turns


def solve(
    stickers: str,
    tables: Tables,
    seconds: float = math.inf,
    report: Callable[[int], None] = lambda _: None,
) -> Solution:
    """Search until solved, out of time or interrupted. `report` is given each depth begun."""
    latest, deadline = Solution(None, 0), math.inf
    with suppress(KeyboardInterrupt):
        for step, solution in enumerate(deepen(stickers, tables)):
            before, latest = latest, solution
            if latest.moves is None and latest.at_least > before.at_least:
                report(latest.at_least)
            if step == 1:  # the first may have had to compile
                deadline = time.monotonic() + seconds
            if time.monotonic() > deadline:
                break
    return latest


def deepen(stickers: str, tables: Tables) -> Iterator[Solution]:
    """What is known before each short step of the search, and last a shortest solution."""
    homes = sticker_homes(stickers)
    if (homes == np.arange(len(homes))).all():
        yield Solution((), 0)
        return
    start = locate(homes)
    # A quarter turn is an odd permutation of the corners, which fixes the parity of the length.
    for depth in count(1 if is_odd(pieces(homes, CORNERS).which) else 2, 2):
        states = np.repeat(start[np.newaxis], depth + 1, axis=0)
        path, level = np.full(depth + 1, -1), 0
        while level != EXHAUSTED:
            yield Solution(None, depth)
            level = _descend(coordinates(), tables, states, path, level)
            if level == depth:
                yield Solution(tuple(MOVES[move] for move in path[:depth]), depth)
                return


@cached
def is_redundant(move: int, last: int, before: int) -> bool:
    """About one axis, each position has one spelling: U before D, and U U for U' U'."""
    if move >> 2 != last >> 2:
        return False
    if move >> 1 == last >> 1:
        return move != last or move & 1 == 1 or move == before
    return move >> 1 < last >> 1


@cached
def _descend(moves: Coordinates, tables: Tables, states: Ints, path: Ints, level: int) -> int:
    """Go on with a depth-first search, and return the level that it has come to.

    `path[level]` is the move last tried from `states[level]`. The last level is reached only by a
    solved cube: all corners are home, and the three middle layers hold all the edges.
    """
    depth = len(path) - 1
    for _ in range(_MOVES_A_STEP):
        path[level] += 1
        move = path[level]
        if move == _MOVE_COUNT:
            level -= 1
            if level == EXHAUSTED:
                break
            continue
        if level and is_redundant(move, path[level - 1], path[level - 2] if level > 1 else -1):
            continue

        left = depth - level - 1
        for view in range(3):
            seen = moves.views[view, move]
            twist = moves.twist[states[level, view, 0], seen]
            flip = moves.flip[states[level, view, 1], seen]
            middle = moves.middle[states[level, view, 2], seen]
            if tables.middle_twist[middle, twist] > left or tables.middle_flip[middle, flip] > left:
                break
            if view == 0:  # the corners are equally far from home in every view
                corners = moves.corners[states[level, 0, 3], seen]
                if tables.corners_twist[corners, twist] > left:
                    break
                states[level + 1, 0, 3] = corners
            states[level + 1, view, 0], states[level + 1, view, 1] = twist, flip
            states[level + 1, view, 2] = middle
        else:
            level += 1
            path[level] = -1
            if level == depth:
                break
    return level
