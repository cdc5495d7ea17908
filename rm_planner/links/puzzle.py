"""A Numberlink puzzle, and what can be told of it at a glance."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from rm_planner.obstructions import ends_on_light_squares

EMPTY = "."
MOST_LABELS = 250  # so that the sweep needs one byte for each


@dataclass(frozen=True)
class Puzzle:
    """Rows of `.` and labels of one character. A cell is `width * row + column`."""

    rows: tuple[str, ...]
    name: str = field(default="puzzle", compare=False)  # where it came from, for titles
    spellings: Mapping[str, str] = field(default_factory=dict, compare=False)  # of longer labels

    def __post_init__(self) -> None:
        if not self.marks or any(len(row) != self.width for row in self.rows):
            raise ValueError("a puzzle has rows of one length, and at least one cell")
        for label, count in Counter(self.ends.values()).items():
            if count % 2:
                raise ValueError(f"{label!r} needs an even number of ends")
        if len(self.numbers) > MOST_LABELS + 1:
            raise ValueError(f"a puzzle has at most {MOST_LABELS} labels")

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def height(self) -> int:
        return len(self.rows)

    @cached_property
    def marks(self) -> str:
        """The mark of each cell."""
        return "".join(self.rows)

    @cached_property
    def ends(self) -> dict[int, str]:
        """The labels by cell, in reading order."""
        return {cell: mark for cell, mark in enumerate(self.marks) if mark != EMPTY}

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Of each mark: 0 for an empty cell, and from 1 for the labels."""
        return {mark: n for n, mark in enumerate((EMPTY, *sorted(set(self.marks) - {EMPTY})))}

    def plainly_impossible(self) -> bool:
        """True is a proof, at any size. False proves nothing."""
        light, needed = ends_on_light_squares(self.ends, self.height, self.width)
        return not self.ends or light != needed or self._paths_must_cross()

    def _paths_must_cross(self) -> bool:
        """Pairs with both ends on the border must nest like brackets on the way round it."""
        everywhere = Counter(self.ends.values())
        on_border = [self.ends[cell] for cell in self._border() if cell in self.ends]
        unclosed: list[str] = []
        for label in on_border:
            if everywhere[label] == 2 == on_border.count(label):
                if unclosed[-1:] == [label]:
                    unclosed.pop()
                else:
                    unclosed.append(label)
        return bool(unclosed)

    def _border(self) -> Iterator[int]:
        """Clockwise, each cell once."""
        width, last = self.width, len(self.marks) - 1
        top, right = range(width), range(width - 1, last, width)
        bottom, left = range(last, last - width, -1), range(last - width + 1, 0, -width)
        return iter(dict.fromkeys([*top, *right, *bottom, *left]))
