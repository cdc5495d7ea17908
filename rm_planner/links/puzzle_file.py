"""Reads Numberlink files: a list of puzzles, each under its size, or one bare grid."""

import re
import reprlib
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import dropwhile, islice, takewhile
from typing import BinaryIO, NamedTuple

from rm_common.errors import InputError
from rm_planner.links.puzzle import EMPTY, LABELS, Puzzle
from rm_planner.text_file import read_text

MAX_BYTES = 4_000_000

_WORD = re.compile(r'[^\s,;"]+')
_REMARK = re.compile(r"\s#\s.*")
_NUMBER = re.compile(r"[0-9]{1,9}")
_STRANGER = re.compile(f"[^{EMPTY}{LABELS}]")


class _Line(NamedTuple):
    number: int
    words: list[str]

    @property
    def meaningful(self) -> bool:
        return bool(self.words) and not self.words[0].startswith("#")

    @property
    def size(self) -> tuple[int, int] | None:
        if len(self.words) == 2 and all(map(_NUMBER.fullmatch, self.words)):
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
        _Line(number, _WORD.findall(_REMARK.sub("", content)))
        for number, content in enumerate(contents, 1)
    ]
    used = [line for line in lines if line.meaningful]
    try:
        if used and used[0].size is None:
            grids = [_bare_grid(lines[used[0].number - 1 : used[-1].number])]
        else:
            grids = list(_listed_grids(iter(lines)))
    except _LineError as error:
        raise InputError(f"{source}, {error}") from None
    if not grids:
        raise InputError(f"{source}, line {max(len(lines), 1)}: the file ends without a puzzle")
    if len(grids) == 1:
        return [Puzzle(grids[0], source)]
    return [Puzzle(rows, f"{source}, puzzle {number}") for number, rows in enumerate(grids, 1)]


def _listed_grids(lines: Iterator[_Line]) -> Iterator[tuple[str, ...]]:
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
        rows = list(islice(takewhile(lambda line: line.words, below), height))
        if len(rows) < height:
            raise _LineError(header, f"this puzzle should have {height} rows, but has {len(rows)}")
        yield _grid(rows, width)


def _bare_grid(lines: list[_Line]) -> tuple[str, ...]:
    for line in lines:
        if not line.words:
            cause = "a gap in the grid; for several puzzles, put WIDTH HEIGHT above each"
            raise _LineError(line, cause)
    return _grid(lines, len(_row(lines[0])))


def _grid(lines: list[_Line], width: int) -> tuple[str, ...]:
    rows = tuple(_row(line, width) for line in lines)
    for label, count in Counter("".join(rows).replace(EMPTY, "")).items():
        if count % 2:
            line = next(line for line, row in zip(lines, rows, strict=True) if label in row)
            raise _LineError(line, f"label {label!r} needs an even number of ends, but has {count}")
    return rows


def _row(line: _Line, width: int | None = None) -> str:
    row = "".join(line.words)
    if stranger := _STRANGER.search(row):
        raise _LineError(line, f"{stranger[0]!r} is not a letter, a digit or {EMPTY!r}")
    # Read letter by letter, a label such as 12 would silently become two.
    if 1 < len(line.words) < len(row):
        word = reprlib.repr(max(line.words, key=len))
        cause = "is not a cell: a label is one letter or digit, and a comment starts with #"
        raise _LineError(line, f"{word} {cause}")
    if width is not None and len(row) != width:
        raise _LineError(line, f"a row needs {width} cells, but this has {len(row)}")
    return row
