"""Strings linked cells into paths, for castle boards and Numberlink alike."""

from collections.abc import Iterable, Iterator, Sequence


def chains(neighbours: Sequence[int], ends: Iterable[int]) -> Iterator[tuple[int, ...]]:
    """Each path once, starting from whichever of its two ends comes first in `ends`.

    `neighbours[cell]` is the sum of `other + 1` over the cells linked to it, so taking away the
    cell that a walk came from leaves the one that it goes to, or nothing.
    """
    reached = set()
    for start in ends:
        if neighbours[start] and start not in reached:
            cells = [start]
            before, cell = start, neighbours[start] - 1
            while cell >= 0:
                cells.append(cell)
                before, cell = cell, neighbours[cell] - before - 2
            reached.add(before)
            yield tuple(cells)
