"""Seeded problems, for practice and for benchmarks."""

import random

from rm_planner.packing.problem import (
    FRAME,
    MAX_STONES,
    SIDE,
    Cell,
    Cells,
    Problem,
    neighbours,
)


def random_problem(
    seed: int, side: int = SIDE, obstacles: float = 0.2, largest: int = 10, supply: float = 1.2
) -> Problem:
    """A square field with that share of obstacles, and stones of `supply` times its free area."""
    chance = random.Random(seed)
    square = {(x, y) for x in range(side) for y in range(side)}
    free = set(square)
    while len(free) > (1 - obstacles) * len(square):
        left, top = chance.randrange(-4, side), chance.randrange(-4, side)
        free -= {(left + x, top + y) for x, y in _blob(chance.randint(1, 12), chance)}
    stones: list[Cells] = []
    while len(stones) < MAX_STONES and sum(map(len, stones)) < supply * len(free):
        stones.append(_blob(round(chance.triangular(1, largest)), chance))
    return Problem(frozenset(free), tuple(stones))


def _blob(size: int, chance: random.Random) -> Cells:
    cells: set[Cell] = {(FRAME // 2, FRAME // 2)}
    while len(cells) < size:
        cell = chance.choice(sorted(neighbours(cells)))
        if min(cell) >= 0 and max(cell) < FRAME:
            cells.add(cell)
    return frozenset(cells)
