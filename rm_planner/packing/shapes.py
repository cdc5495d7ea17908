"""A problem as the arrays that the compiled searches read.

A *shape* is a stone in one of its distinct orientations. A *board* is one integer a row, with a bit
set for each free cell, inside a rim of blocked ones: cell (x, y) is bit x + 1 of row y + 1.
A *move* puts the top left corner of a shape's bounding box on a bit of a row, and is packed as
`shape << 12 | row << 6 | bit`. A *layout* holds a move, or SKIP, for each stone.
"""

from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rm_planner.packing.problem import (
    ANGLES,
    MAX_STONE_CELLS,
    SIDE,
    Answer,
    Cells,
    Placement,
    Problem,
    neighbours,
)

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

ROWS = SIDE + 2
SKIP = -1
_MAX_EDGES = 2 * MAX_STONE_CELLS + 2


class Shapes(NamedTuple):
    first: Ints  # stone s has the shapes from first[s] up to first[s + 1]
    size: Ints  # cells, by stone
    edges: Ints  # length of the outline, by stone
    height: Ints  # by shape
    cells: Ints  # (shape, cell, x or y)
    outline: Ints  # (shape, edge, x or y): the cell across each edge of the outline


class Catalogue:
    """The shapes of a problem's stones, and the way back from moves to placements."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        by_stone = [_orientations(stone) for stone in problem.stones]
        shapes = [shape for orientations in by_stone for shape in orientations]
        self._placements = [p for orientations in by_stone for p in orientations.values()]
        self.shapes = Shapes(
            first=np.cumsum([0, *map(len, by_stone)]),
            size=np.array([len(stone) for stone in problem.stones]),
            edges=np.array([len(_outline(stone)) for stone in problem.stones]),
            height=np.array([1 + max(y for _, y in shape) for shape in shapes]),
            cells=np.zeros((len(shapes), MAX_STONE_CELLS, 2), np.int64),
            outline=np.zeros((len(shapes), _MAX_EDGES, 2), np.int64),
        )
        for index, shape in enumerate(shapes):
            outline = _outline(shape)
            self.shapes.cells[index, : len(shape)] = sorted(shape)
            self.shapes.outline[index, : len(outline)] = outline

    def answer(self, layout: Ints) -> Answer:
        return tuple(None if move == SKIP else self._placement(move) for move in layout.tolist())

    def _placement(self, move: int) -> Placement:
        at_origin = self._placements[move >> 12]
        x, y = (move & 63) - 1, (move >> 6 & 63) - 1
        return replace(at_origin, x=at_origin.x + x, y=at_origin.y + y)


def merit(layout: Ints, shapes: Shapes) -> tuple[int, int]:
    """Cells covered, and minus the stones laid. The greater is the better."""
    laid = layout != SKIP
    return int(shapes.size[laid].sum()), -int(laid.sum())


def board_of(free: Cells) -> Ints:
    board = np.zeros(ROWS, np.int64)
    for x, y in free:
        board[y + 1] |= 1 << (x + 1)
    return board


def _orientations(stone: Cells) -> dict[Cells, Placement]:
    """Each distinct shape, and the placement that puts its corner on (0, 0)."""
    found: dict[Cells, Placement] = {}
    for mirrored, angle in product((False, True), ANGLES):
        xs, ys = zip(*Placement(0, 0, mirrored, angle).cells(stone), strict=True)
        placement = Placement(-min(xs), -min(ys), mirrored, angle)
        found.setdefault(placement.cells(stone), placement)
    return found


def _outline(cells: Cells) -> list[tuple[int, int]]:
    return [cell for cell in neighbours(sorted(cells)) if cell not in cells]
