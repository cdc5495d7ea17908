"""Reads castle files: boards given as 16 cell numbers, or drawn as eight rows of letters."""

import re
import reprlib
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import BinaryIO

from rm_common.errors import InputError
from rm_common.field import SIDE, Colour
from rm_planner.board import CASTLE_COUNT, CASTLES_PER_COLOUR, COLOUR_LETTERS, Board
from rm_planner.text_file import read_text

MAX_BYTES = 1_000_000

_FREE_CELL = "."
_COLOURS_BY_LETTER = {letter: colour for colour, letter in COLOUR_LETTERS.items()}
# Brackets and quotes separate too, so that a pasted list or a spreadsheet's export reads.
_WORD = re.compile(r"""[^\s,;|"'\[\](){}]+""")
# A spreadsheet's #N/A or #REF! is no comment: read as one, it would silently drop a board.
_COMMENT = re.compile(r"#(?!N/A|DIV/0!|NAME\?|NULL!|NUM!|REF!|VALUE!).*")
_WHOLE_NUMBER = re.compile(r"[+-]?[0-9]{1,20}")


@dataclass(frozen=True)
class _Line:
    number: int
    words: list[str]

    @property
    def drawn(self) -> bool:
        return not any(character.isdigit() for word in self.words for character in word)


class _LineError(Exception):
    """A fault in some lines, before the file's name is put in front."""

    def __init__(self, lines: list[_Line], cause: str) -> None:
        first, last = lines[0].number, lines[-1].number
        place = f"line {first}" if first == last else f"lines {first}-{last}"
        super().__init__(f"{place}: {cause}")


def read_boards(stream: BinaryIO, source: str) -> list[Board]:
    """Every board in a castle file. `source` names the file in errors and titles."""
    return parse_boards(read_text(stream, source, "a castle file", MAX_BYTES), source)


def parse_boards(text: str, source: str) -> list[Board]:
    """Every board in the text of a castle file; there is at least one."""
    boards: list[Board] = []
    try:
        # All words are checked first, or a stray title would be reported as a board cut short.
        lines = list(_meaningful_lines(text))
        for drawn, run in groupby(lines, key=lambda line: line.drawn):
            read = _drawn_boards if drawn else _numbered_boards
            boards += read(list(run))
    except _LineError as error:
        raise InputError(f"{source}, {error}") from None
    if not boards:
        raise InputError(
            f"{source}: no board found; give {CASTLE_COUNT} cell numbers or {SIDE} drawn rows"
        )
    if len(boards) == 1:
        return [replace(boards[0], name=source)]
    return [
        replace(board, name=f"{source}, board {number}") for number, board in enumerate(boards, 1)
    ]


def one_board(boards: list[Board], source: str = "the layout") -> Board:
    if len(boards) > 1:
        raise InputError(f"{source} holds {len(boards)} boards, but a match takes one")
    return boards[0]


def _meaningful_lines(text: str) -> Iterator[_Line]:
    # NFKC undoes what keyboards and editors substitute: full-width commas, an ellipsis for "...".
    for number, content in enumerate(unicodedata.normalize("NFKC", text).splitlines(), 1):
        line = _Line(number, _WORD.findall(_COMMENT.sub("", content)))
        if line.words:
            _check_words(line)
            yield line


def _check_words(line: _Line) -> None:
    symbols = {*_COLOURS_BY_LETTER, _FREE_CELL}
    if line.drawn:
        unknown = [word for word in line.words if not set(word.upper()) <= symbols]
        cause = "is neither a cell number nor a row of B G R Y . (start a comment with #)"
    else:
        unknown = [word for word in line.words if not _WHOLE_NUMBER.fullmatch(word)]
        cause = "is not a cell number"
    if unknown:
        raise _LineError([line], f"{reprlib.repr(unknown[0])} {cause}")


def _numbered_boards(lines: list[_Line]) -> Iterator[Board]:
    # A board may span lines but must end with one. Were the numbers one stream, a missing cell
    # would silently shift the colours of every later board.
    gathered: list[_Line] = []
    count = 0
    for line in lines:
        with_line = count + len(line.words)
        if gathered and with_line - CASTLE_COUNT >= CASTLE_COUNT - count:
            break  # more likely the next board's first line than this board's last
        gathered.append(line)
        count = with_line
        if count > CASTLE_COUNT:
            break
        if count == CASTLE_COUNT:
            yield _numbered_board(gathered)
            gathered, count = [], 0
    if gathered:
        raise _LineError(gathered, f"a board needs {CASTLE_COUNT} castles, but this has {count}")


def _numbered_board(lines: list[_Line]) -> Board:
    cells: list[int] = []
    for line in lines:
        for cell in map(int, line.words):
            if not 0 <= cell < SIDE * SIDE:
                raise _LineError([line], f"cell {cell} is outside 0 to {SIDE * SIDE - 1}")
            if cell in cells:
                raise _LineError([line], f"cell {cell} is repeated")
            cells.append(cell)
    return Board.from_cells(cells)


def _drawn_boards(lines: list[_Line]) -> Iterator[Board]:
    for start in range(0, len(lines), SIDE):
        yield _drawn_board(lines[start : start + SIDE])


def _drawn_board(lines: list[_Line]) -> Board:
    symbols = ""
    for line in lines:
        row = "".join(line.words).upper()
        if len(row) != SIDE:
            raise _LineError([line], f"a drawn row needs {SIDE} cells, but this has {len(row)}")
        symbols += row
    if len(lines) != SIDE:
        raise _LineError(lines, f"a drawn board needs {SIDE} rows, but this has {len(lines)}")
    for colour in Colour:
        count = symbols.count(COLOUR_LETTERS[colour])
        if count != CASTLES_PER_COLOUR:
            cause = f"needs {CASTLES_PER_COLOUR} {colour.value} castles, but this has {count}"
            raise _LineError(lines, f"a board {cause}")
    return Board(
        {
            cell: _COLOURS_BY_LETTER[symbol]
            for cell, symbol in enumerate(symbols)
            if symbol != _FREE_CELL
        }
    )
