"""The small tables of the two-phase search, which are built afresh in a moment."""

from functools import cache
from typing import NamedTuple

import numpy as np

from rm_common.compiled import cached
from rm_planner.cube.coordinates import Transitions, coordinates, index_in, locate, spelled_out
from rm_planner.cube.pieces import pieces
from rm_planner.cube.stickers import EDGES, MIDDLE_EDGES, MOVES, TURNS, Ints
from rm_planner.cube.tables import Bytes

# The steps of phase two: a quarter turn of Up or Down, or a half turn of a side.
STEP_MOVES = np.array([MOVES.index(move) for move in ("U", "U'", "D", "D'", "F", "B", "R", "L")])
STEP_TURNS = np.array([1, 1, 1, 1, 2, 2, 2, 2])
_UNREACHED = 255


class PhaseTables(NamedTuple):
    layer: Transitions  # by move: in which four places the middle layer's edges are
    layer_of: Ints  # that, for each value of `middle`
    layer_twist: Bytes  # the turns that these two need, to end phase one
    layer_flip: Bytes
    twist_flip: Bytes
    edge_moves: Ints  # by move, the place that each edge comes from
    outer_rank: Ints  # of each edge among the eight of Up and Down, or -1
    order_of: Ints  # for a `middle` that is within its layer, the order of its edges
    order: Transitions  # this and the next two go by step
    corners: Transitions
    outer: Transitions
    order_corners: Bytes  # the turns that these two need, to end phase two
    order_outer: Bytes


@cache
def phase_tables() -> PhaseTables:
    moves, (_, _, middles, orders) = coordinates(), spelled_out()
    twist, flip, middle, _ = locate(np.arange(54))[0]
    _, examples, layer_of = np.unique(
        (1 << middles).sum(axis=1), return_index=True, return_inverse=True
    )
    layer, home = layer_of[moves.middle[examples]].astype(np.uint16), layer_of[middle]
    within = np.flatnonzero(layer_of == home)
    order_of = np.searchsorted(within, np.arange(len(middles)))
    order = order_of[_by_step(moves.middle)[within]].astype(np.uint16)

    edge_moves = np.array([pieces(turn, EDGES).which for turn in TURNS])
    outer_edges = np.setdiff1d(np.arange(len(EDGES)), MIDDLE_EDGES)
    rank = np.full(len(EDGES), -1)
    rank[outer_edges] = np.arange(len(outer_edges))
    steps = zip(edge_moves[STEP_MOVES], STEP_TURNS, strict=True)
    sources = (rank[(once if turns == 1 else once[once])[outer_edges]] for once, turns in steps)
    outer = np.stack([index_in(orders, orders[:, each]) for each in sources], 1).astype(np.uint16)
    corners, ones = _by_step(moves.corners), np.ones(len(MOVES), np.int64)
    return PhaseTables(
        layer,
        layer_of,
        _distances(layer, moves.twist, ones, home, twist),
        _distances(layer, moves.flip, ones, home, flip),
        _distances(moves.twist, moves.flip, ones, twist, flip),
        edge_moves,
        rank,
        order_of,
        order,
        corners,
        outer,
        _distances(order, corners, STEP_TURNS, order_of[middle], 0),
        _distances(order, outer, STEP_TURNS, order_of[middle], 0),
    )


def _by_step(by_move: Transitions) -> Transitions:
    once = by_move[:, STEP_MOVES]
    return np.ascontiguousarray(np.where(STEP_TURNS == 1, once, by_move[once, STEP_MOVES]))


@cached
def _distances(
    rows: Transitions, columns: Transitions, turns: Ints, row: int, column: int
) -> Bytes:
    """From this row and column to every other, when each move takes so many `turns`."""
    table = np.full((len(rows), len(columns)), _UNREACHED, np.uint8)
    table[row, column] = distance = farthest = 0
    while distance <= farthest:
        for here in range(len(rows)):
            frontier = np.flatnonzero(table[here] == distance)
            for move in range(len(turns) if len(frontier) else 0):
                target, further = table[rows[here, move]], distance + turns[move]
                for each in frontier:
                    target[columns[each, move]] = min(target[columns[each, move]], further)
                farthest = max(farthest, further)
        distance += 1
    return table
