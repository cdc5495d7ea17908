"""One depth-first search for a solution, which can be paused."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from rm_planner.links import shapes
from rm_planner.links.puzzle import EMPTY, Puzzle
from rm_planner.links.shapes import DOMAIN, ENTRIES, MATE, MAY_TURN_BACK, SIDES, USING, Integers

CORNERS = 4
BYTES_PER_CELL = 4 * (ENTRIES + 2 * shapes.MOST_CHANGES + 3 + 1)


class Backtracker:
    """Works along the diagonals from one corner.

    Paths may make a U only at the cells in `may_turn_back`, so being refuted is a proof that there
    is no solution only if that is all of them.
    """

    def __init__(
        self, puzzle: Puzzle, corner: int, may_turn_back: NDArray[np.bool_] | bool
    ) -> None:
        self._order = _diagonals(puzzle.height, puzzle.width, corner)
        marks = np.frombuffer(puzzle.marks.encode("utf-32-le"), "<u4").reshape(-1, puzzle.width)
        empty = marks == ord(EMPTY)
        self._state = np.zeros((puzzle.height + 2, puzzle.width + 2, ENTRIES), np.int32)
        self._state[..., DOMAIN] = shapes.UNUSED
        self._state[..., MATE] = np.arange(self._state.size // ENTRIES).reshape(
            -1, puzzle.width + 2
        )
        grid = self._state[1:-1, 1:-1]
        grid[..., DOMAIN] = np.where(empty, shapes.PASSAGE, shapes.END)
        grid[..., MATE] = np.where(empty, grid[..., MATE], -marks.astype(np.int32))
        grid[..., MAY_TURN_BACK] = may_turn_back
        for side, rim in enumerate((grid[:, -1], grid[-1], grid[:, 0], grid[0])):
            rim[:, DOMAIN] &= ~USING[side]
        # The compiled search takes it that every cell starts with some shape.
        self._hopeless = not grid[..., DOMAIN].all()

        cells = len(self._order)
        self._trail = np.empty((shapes.MOST_CHANGES * cells, 2), np.int32)
        self._trail[:cells, 0] = ENTRIES * self._order + DOMAIN  # each is to be followed up
        self._guesses = np.empty((cells, 3), np.int32)
        self._progress = np.zeros(4, np.int32)
        self._progress[shapes.CHANGES] = cells

    def run(self, steps: int) -> int:
        """Go on for some steps, and return UNFINISHED, SOLVED or REFUTED."""
        if self._hopeless:
            return shapes.REFUTED
        memory = self._order, self._trail, self._guesses, self._progress
        return shapes.search(self._state.reshape(-1), self._state.shape[1], *memory, steps)

    def neighbours(self) -> list[int]:
        """The solution, in the form that `chains` reads."""
        domains = self._state[1:-1, 1:-1, DOMAIN].reshape(-1)
        width = self._state.shape[1] - 2
        numbers, sums = np.arange(1, len(domains) + 1), np.zeros(len(domains), np.int64)
        for side, offset in zip(range(SIDES), (1, width, -1, -width), strict=True):
            sums += (domains & USING[side] != 0) * (numbers + offset)
        return list(sums.tolist())


@lru_cache(maxsize=CORNERS)
def _diagonals(height: int, width: int, corner: int) -> Integers:
    """The cells of the ringed grid, diagonal by diagonal."""
    ringed = np.arange((height + 2) * (width + 2), dtype=np.int32).reshape(height + 2, width + 2)
    cells = np.rot90(ringed[1:-1, 1:-1], corner)
    distances = np.indices(cells.shape).sum(axis=0)
    return cells.reshape(-1)[np.argsort(distances, axis=None, kind="stable")]
