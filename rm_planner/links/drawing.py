"""A solution drawn in characters. Labels and lines carry the meaning; colour only repeats it."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from rich.cells import cell_len

from rm_planner.frontier import DOWN, LEFT, RIGHT, TOP
from rm_planner.links.puzzle import Puzzle

_SHAPES = (LEFT | RIGHT, TOP | DOWN, DOWN | RIGHT, DOWN | LEFT, TOP | RIGHT, TOP | LEFT)
_TERMINAL_COLOURS = (31, 32, 33, 34, 35, 36, 91, 92, 93, 94, 95, 96)


def draw(
    puzzle: Puzzle,
    paths: Iterable[Sequence[int]],
    *,
    ascii_only: bool = False,
    coloured: bool = False,
) -> str:
    """The grid with its paths. A line between rows shows whether stacked ends are joined."""
    strokes = dict(zip(_SHAPES, "-|++++" if ascii_only else "─│┌┐└┘", strict=True))
    across, upright = strokes[LEFT | RIGHT], strokes[TOP | DOWN]
    names = {mark: puzzle.spellings.get(mark, mark) for mark in puzzle.numbers}
    pitch = max(map(cell_len, names.values())) + 1

    def padded(text: str, filler: str = " ") -> str:
        return text + filler * (pitch - cell_len(text))

    cells, below = [padded(names[mark]) for mark in puzzle.marks], [" " * pitch] * len(puzzle.marks)
    for path in paths:
        sides = dict.fromkeys(path, 0)
        for first, second in map(sorted, pairwise(path)):
            stacked = second - first == puzzle.width
            sides[first] |= DOWN if stacked else RIGHT
            sides[second] |= TOP if stacked else LEFT
        label = puzzle.marks[path[0]]
        colour = _TERMINAL_COLOURS[(puzzle.numbers[label] - 1) % len(_TERMINAL_COLOURS)]
        on, off = (f"\x1b[{colour}m", "\x1b[0m") if coloured else ("", "")
        for cell, shape in sides.items():
            cells[cell] = (
                on
                + padded(strokes.get(shape, names[label]), across if shape & RIGHT else " ")
                + off
            )
            if shape & DOWN:
                below[cell] = f"{on}{upright}{off}{' ' * (pitch - 1)}"
    lines = [
        "".join(texts[start : start + puzzle.width]).rstrip()
        for start in range(0, len(cells), puzzle.width)
        for texts in (cells, below)
    ]
    return "\n".join(lines[:-1])
