"""Reads Numberlink files: a list of puzzles, each under its size, one bare grid, or puzz.link's."""

import re
import reprlib
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import dropwhile, islice, takewhile
from typing import Any, BinaryIO, NamedTuple

from rm_common.errors import InputError
from rm_planner.links import puzz_link
from rm_planner.links.puzzle import EMPTY, MOST_LABELS, Puzzle
from rm_planner.text_file import read_text

MAX_BYTES = 4_000_000

_WORD = re.compile(r'[^\s,;"]+')
_REMARK = re.compile(r"\s#\s.*")
_GAP = re.compile(r"[0-9][,;]{2,}[0-9]")  # blank cells between two labels
_NUMBER = re.compile(r"[0-9]{1,9}")
_OTHER_EMPTIES = ("-", "_", "0")  # in a grid without a dot that is mostly one of these
_STAND_INS = 0xF0000  # characters for private use, which stand for longer labels
_LONGEST_LABEL = 12
_Grid = tuple[tuple[str, ...], dict[str, str]]  # its rows, and how its longer labels are spelt


class _Line(NamedTuple):
    number: int
    words: list[str]
    text: str

    @property
    def meaningful(self) -> bool:
        return bool(self.words) and not self.words[0].startswith("#")

    @property
    def size(self) -> tuple[int, int] | None:
        if (
            len(self.words) == 2
            and all(map(_NUMBER.fullmatch, self.words))
            and not _GAP.search(self.text)
        ):
            return int(self.words[0]), int(self.words[1])
        return None


class _LineError(Exception):
    """A fault in a line, before the file's name is put in front."""

    def __init__(self, line: _Line, cause: str) -> None:
        super().__init__(f"line {line.number}: {cause}")


def read_puzzles(stream: BinaryIO, source: str) -> list[Puzzle]:
    """Every puzzle in a file. `source` names the file in errors and titles."""
    return parse_puzzles(read_text(stream, source, "a puzzle file", MAX_BYTES), source)


def parse_puzzles(text: str, source: str) -> list[Puzzle]:
    """Every puzzle in the text of a file; there is at least one."""
    # NFKC undoes what keyboards and editors substitute, such as an ellipsis for "...".
    contents = unicodedata.normalize("NFKC", text).splitlines()
    lines = [
        _Line(number, _WORD.findall(_REMARK.sub("", content)), content)
        for number, content in enumerate(contents, 1)
    ]
    used = [line for line in lines if line.meaningful]
    try:
        if used and used[0].text.strip().startswith("pzprv3"):
            grids = [
                _from_puzz_link(used[0], puzz_link.cells_of_file, [line.words for line in used])
            ]
        elif used and puzz_link.ADDRESS.fullmatch(used[0].text.strip()):
            grids = list(map(_from_address, used))
        elif used and used[0].size is None:
            grids = [_bare_grid(lines[used[0].number - 1 : used[-1].number])]
        else:
            grids = list(_listed_grids(iter(lines)))
    except _LineError as error:
        raise InputError(f"{source}, {error}") from None
    if not grids:
        raise InputError(f"{source}, line {max(len(lines), 1)}: the file ends without a puzzle")
    return [
        Puzzle(rows, f"{source}, puzzle {number}" if len(grids) > 1 else source, spellings)
        for number, (rows, spellings) in enumerate(grids, 1)
    ]


def _from_address(line: _Line) -> _Grid:
    if not (address := puzz_link.ADDRESS.fullmatch(line.text.strip())):
        raise _LineError(line, "expected another puzz.link address")
    return _from_puzz_link(line, puzz_link.cells_of_address, address)


def _from_puzz_link(line: _Line, read: Callable[[Any], list[list[str]]], form: object) -> _Grid:
    try:
        rows = read(form)
    except ValueError as error:
        raise _LineError(line, str(error)) from None
    return _labelled([line] * len(rows), rows)


def _listed_grids(lines: Iterator[_Line]) -> Iterator[_Grid]:
    for header in lines:
        if not header.meaningful:
            continue
        if header.size is None:
            found = reprlib.repr(" ".join(header.words))
            raise _LineError(header, f"expected the next puzzle's WIDTH HEIGHT, but found {found}")
        width, height = header.size
        if width == height == 0:
            return
        if width == 0 or height == 0:
            raise _LineError(header, "a puzzle's width and height are at least 1")
        below = dropwhile(lambda line: not line.meaningful, lines)
        rows = list(islice(takewhile(lambda line: line.text.strip(), below), height))
        if len(rows) < height:
            raise _LineError(header, f"this puzzle should have {height} rows, but has {len(rows)}")
        yield _grid(rows, width)


def _bare_grid(lines: list[_Line]) -> _Grid:
    for line in lines:
        if not line.text.strip():
            cause = "a gap in the grid; for several puzzles, put WIDTH HEIGHT above each"
            raise _LineError(line, cause)
    return _grid(lines, None)


def _grid(lines: list[_Line], width: int | None) -> _Grid:
    """The first reading that gives a sound grid. If none does, the usual one's fault is told."""
    faults = []
    for rows in _readings(lines):
        try:
            for line, row in zip(lines, rows, strict=True):
                if len(row) != (wanted := width or len(rows[0])):
                    raise _LineError(line, f"a row needs {wanted} cells, but this has {len(row)}")
            return _labelled(lines, rows)
        except _LineError as fault:
            faults.append(fault)
    raise faults[0]


def _readings(lines: list[_Line]) -> Iterator[list[list[str]]]:
    # Read letter by letter, a label such as 12 would silently become two.
    if any(1 < len(line.words) < len("".join(line.words)) for line in lines):
        usual = [line.words for line in lines]
    else:
        usual = [list("".join(line.words)) for line in lines]
    if not (has_dots := any(EMPTY in line.text for line in lines)):
        for separator in ",;\t":  # a spreadsheet leaves an empty cell blank
            cells = [line.text.split(separator) for line in lines]
            if len(set(map(len, cells))) == 1 and any("" in row[:-1] for row in cells):
                yield [[cell.strip(' "') or EMPTY for cell in row] for row in cells]
        ((commonest, count),) = Counter(cell for row in usual for cell in row).most_common(1) or [
            ("", 0)
        ]
        if commonest in _OTHER_EMPTIES and count > 4 and 2 * count > sum(map(len, usual)):
            usual = [[EMPTY if cell == commonest else cell for cell in row] for row in usual]
    yield usual
    if has_dots and all(len(line.text.split()) == 1 for line in lines):
        yield [list(line.text.strip()) for line in lines]  # the separators may be labels


def _labelled(lines: list[_Line], rows: list[list[str]]) -> _Grid:
    counts = Counter(cell for row in rows for cell in row if cell != EMPTY)
    if len(counts) > MOST_LABELS or not rows[0]:
        raise _LineError(
            lines[0], f"a puzzle has at least one cell, and at most {MOST_LABELS} labels"
        )
    for label, count in counts.items():
        if not label.isprintable() or len(label) > _LONGEST_LABEL or EMPTY in label:
            cause = f"{reprlib.repr(label)} is not a cell; a comment starts with #"
        elif count % 2:
            cause = f"label {label!r} needs an even number of ends, but has {count}"
        else:
            continue
        raise _LineError(
            next(line for line, row in zip(lines, rows, strict=True) if label in row), cause
        )
    marks = {label: chr(_STAND_INS + n) for n, label in enumerate(counts) if len(label) > 1}
    grid = tuple("".join([marks.get(cell, cell) for cell in row]) for row in rows)
    return grid, {mark: label for label, mark in marks.items()}
