"""The field, the stones, and what an answer is. x runs right and y down."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

SIDE = 32
FRAME = 8
MAX_STONES = 256
MAX_STONE_CELLS = 16
ANGLES = (0, 90, 180, 270)

Cell = tuple[int, int]  # x, y
Cells = frozenset[Cell]


@dataclass(frozen=True)
class Problem:
    free: Cells
    stones: tuple[Cells, ...]  # each within its frame


@dataclass(frozen=True)
class Placement:
    """Where a stone's frame lies, after it was mirrored and then turned clockwise."""

    x: int
    y: int
    mirrored: bool
    angle: int  # degrees

    def cells(self, stone: Cells) -> Cells:
        cells = [(FRAME - 1 - x if self.mirrored else x, y) for x, y in stone]
        for _ in range(self.angle // 90):
            cells = [(FRAME - 1 - y, x) for x, y in cells]
        return frozenset((self.x + x, self.y + y) for x, y in cells)


Answer = tuple[Placement | None, ...]  # one entry a stone; None skips it


class Score(NamedTuple):
    """The lesser score wins."""

    empty: int
    stones: int

    def __str__(self) -> str:
        cells = "cell" if self.empty == 1 else "cells"
        stones = "stone" if self.stones == 1 else "stones"
        return f"{self.empty} empty {cells}, {self.stones} {stones}"


def neighbours(cells: Iterable[Cell]) -> Iterator[Cell]:
    """The cell across each edge of each cell, with repeats."""
    for x, y in cells:
        yield from ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1))


def regions(cells: Cells) -> list[Cells]:
    """The parts that hang together by edges, largest first."""
    left, found = set(cells), []
    while left:
        region: set[Cell] = set()
        edge = {min(left)}
        while edge:
            region |= edge
            left -= edge
            edge = left.intersection(neighbours(edge))
        found.append(frozenset(region))
    return sorted(found, key=len, reverse=True)
