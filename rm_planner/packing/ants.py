"""An ant colony: each ant lays the stones in order, choosing by roulette."""

import numpy as np

from rm_common.compiled import cached
from rm_planner.packing.bitboard import GAIN_SHIFT, MOVE_MASK, inner, snuggest_moves, toggle
from rm_planner.packing.shapes import ROWS, SKIP, Floats, Ints, Shapes, merit

_ANTS = 8  # in a generation
_CHOICES = 6  # moves on the roulette wheel, beside the skip
_LOOK_AHEAD = 3  # stones, the one in hand included
_GREED = 0.8  # the logarithm of how much likelier one edge less of border makes a move
_EVAPORATION = 0.05  # a generation
_STRONGEST = 200.0  # pheromone, where none is 1
_SPOTS = 4096  # a move's row and bit; the last stands for SKIP


class Colony:
    """Pheromone marks where each stone lay in the best layout so far."""

    def __init__(self, field: Ints, shapes: Shapes, random: np.random.Generator) -> None:
        self._field, self._shapes, self._random = field, shapes, random
        self._pheromone = np.zeros((len(shapes.size), _SPOTS))
        self._best = np.full(len(shapes.size), SKIP)

    def generation(self) -> Ints:
        """Send out some ants, and return the best layout so far."""
        stones = len(self._best)
        layouts = [self._ant() for _ in range(_ANTS)]
        self._best = max(*layouts, self._best, key=lambda layout: merit(layout, self._shapes))
        self._pheromone *= 1 - _EVAPORATION
        self._pheromone[np.arange(stones), self._best % _SPOTS] += _EVAPORATION * _STRONGEST
        return self._best

    def _ant(self) -> Ints:
        layout = np.full_like(self._best, SKIP)
        spins = self._random.random((len(layout), _CHOICES + 1))
        salt = int(self._random.integers(MOVE_MASK))
        _crawl(self._field, self._shapes, self._pheromone, spins, salt, layout)
        return layout


@cached
def _crawl(
    field: Ints, shapes: Shapes, pheromone: Floats, spins: Floats, salt: int, layout: Ints
) -> None:
    board, trial, beside = field.copy(), np.empty(ROWS, np.int64), np.empty(ROWS, np.int64)
    choices, best = np.empty(_CHOICES, np.int64), np.empty(1, np.int64)
    for stone in range(len(layout)):
        wheel = 0.0
        for choice in range(-1, snuggest_moves(field, board, shapes, stone, salt, beside, choices)):
            for row in range(ROWS):
                trial[row] = board[row]
            move, gain = SKIP, 0
            if choice >= 0:
                move, gain = (
                    choices[choice] & MOVE_MASK,
                    _lay(trial, shapes, stone, choices[choice]),
                )
            for later in range(stone + 1, min(stone + _LOOK_AHEAD, len(layout))):
                if snuggest_moves(field, trial, shapes, later, salt, beside, best):
                    gain += _lay(trial, shapes, later, best[0])
            weight = (1 + pheromone[stone, move % _SPOTS]) * np.exp(_GREED * gain)
            wheel += weight
            # A roulette in one pass: each choice takes over with its share of the wheel so far.
            if spins[stone, choice] * wheel <= weight:
                layout[stone] = move
        if layout[stone] != SKIP:
            toggle(board, shapes, stone, layout[stone])


@inner
def _lay(board: Ints, shapes: Shapes, stone: int, entry: int) -> int:
    """Make a move, and return the cells that it covers less the border that it adds."""
    toggle(board, shapes, stone, entry & MOVE_MASK)
    return int(shapes.size[stone] + 2 * (entry >> GAIN_SHIFT) - shapes.edges[stone])
