"""The exact search over all ways of laying roads, as two sweeps across the board.

The first finds which roads are possible and records them as a decision diagram. The second goes
back through that diagram, counts its paths and finds the cheapest.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from rm_common.field import Colour
from rm_planner import frontier
from rm_planner.board import Board
from rm_planner.chains import chains
from rm_planner.frontier import NONE, PAIR_LOSS, Bytes, Integers
from rm_planner.plan import Road

_LABELS = {colour: frontier.COLOURED + index for index, colour in enumerate(Colour)}
# Room for a sweep, in edges or paintings. Most boards fit the first, and every one known the last.
_TRIAL_ROOM = 1 << 16
_FULL_ROOM = 1 << 21


@dataclass(frozen=True)
class _Direction:
    """One way to turn the board before it is swept in reading order."""

    order: Integers
    columns: int


@dataclass(frozen=True)
class Diagram:
    """Every best way of laying roads on a board, each as one path. See `frontier.connect`."""

    board: Board
    direction: _Direction
    last_node: int
    edges: tuple[Integers, Integers, Bytes]


def full_tilings(board: Board) -> Diagram | None:
    """All the full tilings, or None if there is none."""
    return _connect(board, {}, loss_limit=0)


def best_partial_tilings(board: Board, laid: Mapping[int, Colour] | None = None) -> Diagram:
    """All the ways to join the most pairs and, with that, to put the most cells on roads.

    A road passes a `laid` brick only if it has that colour. Such bricks may also lie on loops.
    """
    # Allowing one more unjoined pair at a time keeps out the many states that give up early.
    loss_limit = len(board.free_cells)
    while (diagram := _connect(board, laid or {}, loss_limit)) is None:
        loss_limit += PAIR_LOSS
    return diagram


def cheapest_roads(diagram: Diagram, brick_costs: Integers) -> tuple[tuple[Road, ...], int]:
    """The diagram's cheapest set of roads, and how many sets it holds.

    `brick_costs[cell, colour]` is the price of putting a cell on a road of that colour. The roads
    come by colour, each starting from its lower-numbered castle.
    """
    castles, way = diagram.board.castles, diagram.direction
    neighbours = np.zeros(len(way.order), np.int32)
    room = _TRIAL_ROOM
    while not (
        count := frontier.paint(
            way.order, way.columns, diagram.last_node, *diagram.edges, brick_costs, room, neighbours
        )
    ):
        room *= 2
    roads = [Road(castles[cells[0]], cells) for cells in chains(neighbours.tolist(), castles)]
    return tuple(sorted(roads, key=lambda road: _LABELS[road.colour])), count


def _connect(board: Board, laid: Mapping[int, Colour], loss_limit: int) -> Diagram | None:
    """The roads that lose least by leaving castles and cells out, if that is within the limit."""
    cells = np.zeros(board.rows * board.columns, np.int32)
    for cell, colour in laid.items():
        cells[cell] = _LABELS[colour]
    for cell, colour in board.castles.items():
        cells[cell] = _LABELS[colour] + frontier.CASTLE

    def attempt(way: _Direction, room: int) -> Diagram | int | None:
        """The answer, or else an estimate of the room that it takes."""
        edges = np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room, np.uint8)
        last_node, needed = frontier.connect(cells[way.order], way.columns, loss_limit, *edges)
        if needed > room:
            return needed
        return None if last_node == NONE else Diagram(board, way, last_node, edges)

    # From one side a board may take ten times the states that it takes from another. So each side
    # gets a short trial, and if none finishes, the most promising gets all the room it needs.
    estimates = {}
    for way in _directions(board.rows, board.columns):
        if not isinstance(result := attempt(way, _TRIAL_ROOM), int):
            return result
        estimates[result] = way
    room = _FULL_ROOM
    while isinstance(result := attempt(estimates[min(estimates)], room), int):
        room *= 2
    return result


@cache
def _directions(rows: int, columns: int) -> tuple[_Direction, ...]:
    grid = np.arange(rows * columns, dtype=np.int32).reshape(rows, columns)
    turned = (np.rot90(grid, turns) for turns in range(4))
    return tuple(_Direction(order.flatten(), order.shape[1]) for order in turned)
