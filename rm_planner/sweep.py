"""The exact search over all ways of laying roads, as two sweeps across the board.

The first finds which roads are possible and records them as a decision diagram. The second goes
back through that diagram, counts its paths and finds the cheapest.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import count
from typing import NamedTuple

import numpy as np

from rm_common.field import Colour
from rm_common.messages import Road
from rm_planner import frontier
from rm_planner.board import Board
from rm_planner.chains import chains
from rm_planner.frontier import NO_ROOM, NONE, PAIR_LOSS, Bytes, Integers

_LABELS = {colour: frontier.COLOURED + index for index, colour in enumerate(Colour)}
_BLOCKED = frontier.COLOURED + len(Colour)  # as a brick of a colour that no castle has
# Enough for most boards. Asking for more at first would cost page faults on every call.
_FEW_EDGES, _FEW_PAINTINGS = 1 << 16, 1 << 13
_CROWDED = 1 << 18  # edges; from here on, leaving out one more pair adds few


@dataclass(frozen=True, eq=False)
class _Direction:
    """One way to turn the board before it is swept in reading order."""

    order: Integers
    columns: int


class Diagram(NamedTuple):
    """Every best way of laying roads on a board, each as one path. See `frontier.connect`."""

    board: Board
    direction: _Direction
    last_node: int
    edges: tuple[Integers, Integers, Bytes]


def full_tilings(board: Board) -> Diagram | None:
    """All the full tilings, or None if there is none."""
    return _connect(board, {}, full=True)


def best_partial_tilings(
    board: Board, laid: Mapping[int, Colour] | None = None, blocked: Collection[int] = ()
) -> Diagram:
    """All the ways to join the most pairs and, with that, to put the most cells on roads.

    A road passes a `laid` brick only if it has that colour. No road passes a `blocked` cell.
    """
    diagram = _connect(board, laid or {}, full=False, blocked=blocked)
    assert diagram is not None  # at worst it has no roads
    return diagram


def cheapest_roads(diagram: Diagram, brick_costs: Integers) -> tuple[tuple[Road, ...], int]:
    """The diagram's cheapest set of roads, and how many sets it holds.

    `brick_costs[cell, colour]` is the price of putting a cell on a road of that colour. The roads
    come by colour, each starting from its lower-numbered castle.
    """
    castles, way = diagram.board.castles, diagram.direction
    neighbours = np.zeros(len(way.order), np.int32)
    layout = way.order, way.columns, diagram.last_node, *diagram.edges
    room = _FEW_PAINTINGS
    while (paths := frontier.paint(*layout, brick_costs, room, neighbours)) == NO_ROOM:
        room *= 4
    roads = [Road(castles[cells[0]], cells) for cells in chains(neighbours.tolist(), castles)]
    return tuple(sorted(roads, key=lambda road: _LABELS[road.colour])), paths


def _connect(
    board: Board, laid: Mapping[int, Colour], full: bool, blocked: Collection[int] = ()
) -> Diagram | None:
    """The roads that lose least by leaving castles and cells out, or nothing at all if `full`."""
    cells = np.zeros(board.rows * board.columns, np.int32)
    cells[list(blocked)] = _BLOCKED
    for cell, colour in laid.items():
        cells[cell] = _LABELS[colour]
    for cell, colour in board.castles.items():
        cells[cell] = _LABELS[colour] + frontier.CASTLE

    # From one side a board may take ten times the states that it takes from another. So every side
    # is tried before any gets more room, and the one that did best goes first the next time.
    ways = list(_directions(board.rows, board.columns))
    sizes = _sizes()
    room, width = next(sizes)
    # Allowing one more unjoined pair at a time keeps out the many states that give up early.
    loss_limit = 0 if full else PAIR_LOSS - 1
    while True:
        edges = np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room, np.uint8)
        refuted: dict[_Direction, int] = {}
        for way in ways:
            node, used = frontier.connect(cells[way.order], way.columns, loss_limit, width, *edges)
            if node == NO_ROOM:
                continue
            if node != NONE:
                return Diagram(board, way, node, edges)
            if full:
                return None
            refuted[way] = used
            if room > _FEW_EDGES:
                break
        del edges  # before the next are allocated
        if refuted:
            ways.sort(key=lambda way: refuted.get(way, room))
            loss_limit += PAIR_LOSS * (1 if refuted[ways[0]] < _CROWDED else 2)
        else:
            room, width = next(sizes)


def _sizes() -> Iterator[tuple[int, int]]:
    """Ever more room for edges, and for the states of one frontier."""
    yield _FEW_EDGES, 1 << 12
    yield 1 << 21, 1 << 15  # narrow, so that a bad side is given up early
    for doublings in count():
        yield 1 << 22 + doublings, 1 << 17 + doublings


@cache
def _directions(rows: int, columns: int) -> tuple[_Direction, ...]:
    grid = np.arange(rows * columns, dtype=np.int32).reshape(rows, columns)
    turned = (np.rot90(grid, turns) for turns in range(4))
    return tuple(_Direction(order.flatten(), order.shape[1]) for order in turned)
