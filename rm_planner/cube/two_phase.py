"""Kociemba's two-phase search, in quarter turns: ever shorter solutions, and no proof.

Phase one rights all corners and edges, and brings the middle layer's edges into it. Phase two
solves the rest with turns that keep it so. A longer phase one often allows a much shorter whole.
"""

from collections.abc import Iterator
from itertools import count, cycle

import numpy as np

from rm_common.compiled import cached
from rm_planner.cube.coordinates import Coordinates, coordinates, locate, seen_from
from rm_planner.cube.phase_tables import STEP_MOVES, STEP_TURNS, PhaseTables, phase_tables
from rm_planner.cube.pieces import pieces, sticker_homes
from rm_planner.cube.search import EXHAUSTED, is_redundant
from rm_planner.cube.stickers import EDGES, MOVES, VIEWS, Ints

_MOVES_A_STEP = 200_000  # tried between two looks at the clock
_MOVE_COUNT = len(MOVES)
_FIRST_SIDE = MOVES.index("F")
_LONGEST = 40  # turns; a first solution is always shorter
_LONGEST_SECOND = 18  # turns of phase two. A longer one takes more time than it is worth


def shorten(stickers: str) -> Iterator[tuple[str, ...]]:
    """The best solution so far, after each short step from the first. It never ends."""
    homes = sticker_homes(stickers)
    best: tuple[str, ...] | None = None
    length = np.array([_LONGEST])
    # With each axis upright, and for the inverse cube, the phases fall differently.
    ways = [(view, inverse) for view in range(len(VIEWS)) for inverse in (False, True)]
    searches = [
        _search(np.argsort(homes) if inverse else homes, view, length) for view, inverse in ways
    ]
    for (view, inverse), search in cycle(zip(ways, searches, strict=True)):
        if (seen := next(search)) is not None:
            moves = np.argsort(coordinates().views[view])[seen]
            best = tuple(MOVES[move] for move in (moves[::-1] ^ 1 if inverse else moves))
        if best is not None:
            yield best


def _search(homes: Ints, view: int, length: Ints) -> Iterator[Ints | None]:
    """Gives each solution that is shorter than `length`, which it then lowers."""
    tables, start = phase_tables(), locate(homes)[view]
    edges = np.array(pieces(seen_from(homes, VIEWS[view]), EDGES).which)
    found = np.zeros(_LONGEST, np.int64)
    for depth in count():
        states = np.tile([start[0], start[1], tables.layer_of[start[2]]], (depth + 1, 1))
        path, level = np.full(depth + 1, -1), 0 if depth < length[0] else EXHAUSTED
        yield None
        while level != EXHAUSTED:
            before = length[0]
            level = _first_phase(
                coordinates(), tables, start, edges, states, path, level, length, found
            )
            yield found[: length[0]].copy() if length[0] < before else None


@cached
def _first_phase(
    moves: Coordinates,
    tables: PhaseTables,
    start: Ints,
    edges: Ints,
    states: Ints,
    path: Ints,
    level: int,
    length: Ints,
    found: Ints,
) -> int:
    """Go on with a depth-first search as `search._descend` does. It stops at a better solution."""
    depth = len(path) - 1
    if depth == 0:
        if (
            tables.layer_twist[states[0, 2], states[0, 0]]
            + tables.layer_flip[states[0, 2], states[0, 1]]
            == 0
        ):
            _finish(moves, tables, start, edges, path[:0], length, found)
        return EXHAUSTED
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
        twist, flip = moves.twist[states[level, 0], move], moves.flip[states[level, 1], move]
        layer = tables.layer[states[level, 2], move]
        if (
            tables.layer_twist[layer, twist] > left
            or tables.layer_flip[layer, flip] > left
            or tables.twist_flip[twist, flip] > left
        ):
            continue
        if left:
            level += 1
            states[level, 0], states[level, 1], states[level, 2], path[level] = (
                twist,
                flip,
                layer,
                -1,
            )
            continue
        if move < _FIRST_SIDE or (level and move == path[level - 1]):
            continue  # that is a step of phase two
        if _finish(moves, tables, start, edges, path[:depth], length, found):
            break
    return level


@cached
def _finish(
    moves: Coordinates,
    tables: PhaseTables,
    start: Ints,
    edges: Ints,
    first: Ints,
    length: Ints,
    found: Ints,
) -> bool:
    """Whether a second phase makes a better solution of this first one. If so, it is noted."""
    middle, corners = start[2], start[3]
    for move in first:
        middle, corners = moves.middle[middle, move], moves.corners[corners, move]
    order, most = tables.order_of[middle], min(length[0] - 1 - len(first), _LONGEST_SECOND)
    if tables.order_corners[order, corners] > most:
        return False
    outer = _outer_edges(tables, edges, first)
    least = max(tables.order_corners[order, corners], tables.order_outer[order, outer])
    last_face = first[-1] >> 1 if len(first) else -1
    for turns in range(least, most + 1, 2):  # the corners fix the parity
        if _second_phase(tables, order, corners, outer, turns, last_face, found[len(first) :]):
            for index, move in enumerate(first):
                found[index] = move
            length[0] = len(first) + turns
            return True
    return False


@cached
def _outer_edges(tables: PhaseTables, edges: Ints, moves: Ints) -> int:
    """The place of their order among all orders, after these moves."""
    ranks, size, index = np.empty(len(edges), np.int64), 0, 0
    for place in range(len(edges)):
        if tables.outer_rank[place] >= 0:
            source = place
            for move in moves[::-1]:
                source = tables.edge_moves[move, source]
            ranks[size], size = tables.outer_rank[edges[source]], size + 1
    for one in range(size):
        index *= size - one
        for other in range(one + 1, size):
            index += ranks[other] < ranks[one]
    return index


@cached
def _second_phase(
    tables: PhaseTables,
    order: int,
    corners: int,
    outer: int,
    turns: int,
    last_face: int,
    found: Ints,
) -> bool:
    """Whether it can be done in just so many turns. If so, they are written to `found`."""
    states, steps = np.empty((turns + 1, 4), np.int64), np.full(turns + 1, -1)
    states[0, 0], states[0, 1], states[0, 2], states[0, 3] = order, corners, outer, turns
    level = 0
    while level != EXHAUSTED and states[level, 3] > 0:
        steps[level] += 1
        step = steps[level]
        if step == len(STEP_MOVES):
            level -= 1
            continue
        move, left = STEP_MOVES[step], states[level, 3] - STEP_TURNS[step]
        if level == 0 and move >> 1 == last_face:
            continue
        if level > 0:
            before = last = STEP_MOVES[steps[level - 1]]  # a side's step is two turns
            if last < _FIRST_SIDE:
                before = STEP_MOVES[steps[level - 2]] if level > 1 else -1
            if is_redundant(move, last, before):
                continue
        order, corners = (
            tables.order[states[level, 0], step],
            tables.corners[states[level, 1], step],
        )
        outer = tables.outer[states[level, 2], step]
        if max(tables.order_corners[order, corners], tables.order_outer[order, outer]) <= left:
            level += 1
            states[level, 0], states[level, 1], states[level, 2] = order, corners, outer
            states[level, 3], steps[level] = left, -1
    for done in range(level):
        for turn in range(STEP_TURNS[steps[done]]):
            found[turns - states[done, 3] + turn] = STEP_MOVES[steps[done]]
    return level != EXHAUSTED
