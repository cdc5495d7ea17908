"""The contest's text formats for problems and answers."""

import re
import reprlib
from collections.abc import Iterator
from typing import BinaryIO

from rm_common.errors import InputError
from rm_planner.packing.problem import (
    ANGLES,
    FRAME,
    MAX_STONE_CELLS,
    MAX_STONES,
    SIDE,
    Answer,
    Cells,
    Placement,
    Problem,
    regions,
)
from rm_planner.text_file import read_text

MAX_BYTES = 100_000  # four times the largest problem

_PLACEMENT = re.compile(r"([+-]?[0-9]{1,9})\s+([+-]?[0-9]{1,9})\s+([HT])\s+([0-9]{1,9})", re.I)


class _Lines:
    """The lines that are not blank, and errors that name the one last taken."""

    def __init__(self, text: str, source: str) -> None:
        numbered = enumerate(map(str.strip, text.splitlines()), 1)
        self._lines: Iterator[tuple[int, str]] = (pair for pair in numbered if pair[1])
        self._source, self.number = source, 1

    def take(self, what: str) -> str:
        try:
            self.number, line = next(self._lines)
        except StopIteration:
            raise self.error(f"the file ends before {what}") from None
        return line

    def finish(self, cause: str) -> None:
        if extra := next(self._lines, None):
            raise self.error(cause, extra[0])

    def error(self, cause: str, number: int | None = None) -> InputError:
        return InputError(f"{self._source}, line {number or self.number}: {cause}")


def read_problem(stream: BinaryIO, source: str) -> Problem:
    """`source` names the file in errors."""
    return parse_problem(read_text(stream, source, "a problem file", MAX_BYTES), source)


def read_answer(stream: BinaryIO, source: str, stones: int) -> Answer:
    return parse_answer(read_text(stream, source, "an answer file", MAX_BYTES), source, stones)


def parse_problem(text: str, source: str) -> Problem:
    lines = _Lines(text, source)
    free = _grid(lines, SIDE, "the field", "0")
    count = lines.take("the number of stones")
    if not re.fullmatch("[0-9]{1,3}", count) or not 1 <= int(count) <= MAX_STONES:
        raise lines.error(
            f"the number of stones must be 1 to {MAX_STONES}, not {reprlib.repr(count)}"
        )
    stones = tuple(_stone(lines, f"stone {n} of {count}") for n in range(1, int(count) + 1))
    lines.finish(f"the file goes on after stone {count} of {count}")
    return Problem(free, stones)


def format_problem(problem: Problem) -> str:
    def rows(cells: Cells, side: int, marks: str) -> list[str]:
        return ["".join(marks[(x, y) in cells] for x in range(side)) for y in range(side)]

    lines = [*rows(problem.free, SIDE, "10"), "", str(len(problem.stones))]
    for stone in problem.stones:
        lines += [*rows(stone, FRAME, "01"), ""]
    return "\r\n".join(lines)


def parse_answer(text: str, source: str, stones: int) -> Answer:
    """An answer for that many stones. Whether it is legal is for the referee to say."""
    lines = [line.strip() for line in text.splitlines()]
    while len(lines) > stones and not lines[-1]:
        lines.pop()
    answer = tuple(_placement(line, f"{source}, line {n}") for n, line in enumerate(lines, 1))
    if len(answer) != stones:
        raise InputError(
            f"{source}, line {min(len(answer), stones) + 1}: an answer needs one line for each of "
            f"the {stones} stones, empty for a skip, but this has {len(answer)}"
        )
    return answer


def format_answer(answer: Answer) -> str:
    return "".join(
        f"{p.x} {p.y} {'T' if p.mirrored else 'H'} {p.angle}\r\n" if p else "\r\n" for p in answer
    )


def _grid(lines: _Lines, side: int, name: str, mark: str) -> Cells:
    cells = set()
    for y in range(side):
        line = lines.take(f"row {y + 1} of {name}")
        if not re.fullmatch(f"[01]{{{side}}}", line):
            stray = re.search("[^01]", line)
            found = f"holds {stray[0]!r}" if stray else f"has {len(line)}"
            raise lines.error(f"row {y + 1} of {name} needs {side} digits, 0 or 1, but {found}")
        cells |= {(x, y) for x, digit in enumerate(line) if digit == mark}
    return frozenset(cells)


def _stone(lines: _Lines, name: str) -> Cells:
    cells = _grid(lines, FRAME, name, "1")
    if not 1 <= len(cells) <= MAX_STONE_CELLS:
        raise lines.error(f"{name} needs 1 to {MAX_STONE_CELLS} cells, but has {len(cells)}")
    if len(regions(cells)) > 1:
        raise lines.error(f"the cells of {name} are not joined by their edges")
    return cells


def _placement(line: str, place: str) -> Placement | None:
    if not line:
        return None
    match = _PLACEMENT.fullmatch(line)
    if not match:
        raise InputError(f"{place}: expected X Y SIDE ANGLE, as in 3 -2 T 90: {reprlib.repr(line)}")
    if int(match[4]) not in ANGLES:
        raise InputError(f"{place}: the angle must be 0, 90, 180 or 270, not {match[4]}")
    return Placement(int(match[1]), int(match[2]), match[3].upper() == "T", int(match[4]))
