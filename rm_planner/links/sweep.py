"""One sweep across a puzzle, a cell at a time, that counts its solutions or finds one."""

import numpy as np

from rm_planner.frontier import DOWN, NO_ROAD, NONE, RIGHT, Integers
from rm_planner.links import frontier
from rm_planner.links.frontier import CHOICES, COLOURED, DIGIT_BITS
from rm_planner.links.puzzle import Puzzle

SIDES = 4
_WORD_BYTES = 8
_MOST_STATES = 1 << 28  # beyond which `origins` would overflow


def narrow_sides(puzzle: Puzzle) -> list[int]:
    """The sides worth starting a sweep from, as quarter turns, the narrow ones first."""
    widths = [(puzzle.width, puzzle.height)[turns % 2] for turns in range(SIDES)]
    worthwhile = [turns for turns in range(SIDES) if widths[turns] <= min(widths) + 3]
    return sorted(worthwhile, key=widths.__getitem__)


class Sweep:
    """Either counts the ways to each state, or remembers one."""

    def __init__(self, puzzle: Puzzle, turns: int, counting: bool) -> None:
        cells = np.rot90(np.arange(len(puzzle.marks)).reshape(-1, puzzle.width), turns)
        self._order, self._width, self._marks = cells.flatten(), cells.shape[1], puzzle.marks
        self._labels = {mark: n and COLOURED + n - 1 for mark, n in puzzle.numbers.items()}
        self._done = 0
        self._states = np.zeros((1, self._width // _WORD_BYTES + 1), np.int64)
        self._counts = np.ones((1, int(counting)), np.int64)
        self._counting = counting
        self._origins: list[Integers] = []
        self.bytes_held = 0
        self._origin_bytes = 0
        self.exact = True  # until a state is dropped

    @property
    def size(self) -> int:
        return len(self._states)

    @property
    def finished(self) -> bool:
        """If so, its size is 1 or, without a solution, 0."""
        return self._done == len(self._order) or self.size == 0

    def step(self, spare_bytes: float) -> bool:
        """Cross one cell, unless that takes more memory than is spare."""
        # While the highest digit is under half full, adding up all the counts cannot overflow it.
        if self._counting and self._counts[:, -1].max() >> DIGIT_BITS // 2:
            digits = self._counts.shape[1] + 1
        else:
            digits = self._counts.shape[1]
        words, room = self._states.shape[1], 2 * self.size
        slots = 1 << (room + room // 4).bit_length()
        layer_bytes = room * (_WORD_BYTES * (words + digits) + 4)
        if layer_bytes + 4 * slots > spare_bytes or room > _MOST_STATES:
            return False
        if digits > self._counts.shape[1]:
            self._counts = np.pad(self._counts, ((0, 0), (0, 1)))

        cell, column = self._done, self._done % self._width
        below, beside = cell + self._width, cell + 1
        closed = DOWN * (below >= len(self._order)) + RIGHT * (column + 1 == self._width)
        ends = (
            self._label(cell),
            NO_ROAD if closed & DOWN else self._label(below),
            NO_ROAD if closed & RIGHT else self._label(beside),
        )
        table, origins = np.full(slots, NONE, np.int32), np.empty(room, np.int32)
        states, counts = np.empty((room, words), np.int64), np.empty((room, digits), np.int64)
        size = frontier.advance(
            self._states, self._counts, column, closed, ends, table, states, counts, origins
        )
        self._states, self._counts = states[:size], counts[:size]
        if not self._counting:
            self._origins.append(origins[:size].copy())
            self._origin_bytes += self._origins[-1].nbytes
        self.bytes_held = layer_bytes + self._origin_bytes
        self._done += 1
        return True

    def thin(self, most: int) -> None:
        """Keep only the states that the fewest paths cross, which are the easiest to finish."""
        if self.size <= most:
            return
        crossings = np.count_nonzero(self._states.view(np.uint8), axis=1).astype(np.uint16)
        kept = np.argsort(crossings, kind="stable")[:most]
        self._origin_bytes -= self._origins[-1][most:].nbytes
        self._states, self._counts = self._states[kept], self._counts[kept]
        self._origins[-1] = self._origins[-1][kept]
        self.exact = False

    def count(self) -> int:
        digits = self._counts.reshape(-1).tolist()
        return sum(digit << DIGIT_BITS * place for place, digit in enumerate(digits))

    def neighbours(self) -> list[int]:
        """The solution, in the form that `chains` reads."""
        order, sums, state = self._order.tolist(), [0] * len(self._order), 0
        for cell in reversed(range(len(order))):
            state, exits = divmod(int(self._origins[cell][state]), CHOICES)
            for side, other in ((DOWN, cell + self._width), (RIGHT, cell + 1)):
                if exits & side:
                    sums[order[cell]] += order[other] + 1
                    sums[order[other]] += order[cell] + 1
        return sums

    def _label(self, cell: int) -> int:
        return self._labels[self._marks[self._order[cell]]]
