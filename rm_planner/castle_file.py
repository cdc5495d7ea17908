"""Reads castle files: boards given as 16 cell numbers, or drawn as eight rows of letters."""

import reprlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import BinaryIO

from rm_common.errors import InputError
from rm_common.field import SIDE, Colour
from rm_planner.board import CASTLE_COUNT, CASTLES_PER_COLOUR, COLOUR_LETTERS, Board
from rm_planner.castle_text import LABELS, Line, is_number, lines_of
from rm_planner.text_file import read_text

MAX_BYTES = 1_000_000

_FREE_CELL = "."
_COLOURS_BY_LETTER = {letter: colour for colour, letter in COLOUR_LETTERS.items()}
_SYMBOLS = {*_COLOURS_BY_LETTER, _FREE_CELL}
_USUAL_ORDER = list(Colour)


class _LineError(Exception):
    """A fault in some lines, before the file's name is put in front."""

    def __init__(self, lines: list[Line], cause: str) -> None:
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
        for drawn, run in groupby(_without_remarks(lines_of(text)), key=_is_drawn):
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


def _without_remarks(lines: Iterator[Line]) -> Iterator[Line]:
    """A comment on a line of its own must not cut a drawing in two."""
    drawing, held = False, list[Line]()
    for line in lines:
        if not line.words:
            held = [line]
            continue
        was_drawing, drawing = drawing, _is_drawn(line)
        yield from [line] if was_drawing and drawing else [*held, line]
        held = []


def _is_drawn(line: Line) -> bool:
    """Also with a slip in it. A lone letter is a label."""
    row = "".join(line.words).upper()
    symbols = sum(symbol in _SYMBOLS for symbol in row)
    return len(row) > 1 and not line.cells and symbols >= max(len(row) - 2, min(len(row), SIDE - 2))


def _numbered_boards(lines: list[Line]) -> Iterator[Board]:
    # A board may span lines but must end with one. Were the numbers one stream, a missing cell
    # would silently shift the colours of every later board.
    gathered: list[Line] = []
    count = 0
    for line in lines:
        with_line = count + len(line.cells)
        if not count and line.is_prose:
            gathered = [line] if line.colours else []
            continue
        if count and with_line - CASTLE_COUNT >= CASTLE_COUNT - count:
            break  # more likely the next board's first line than this board's last
        gathered.append(line)
        count = with_line
        if count >= CASTLE_COUNT:
            yield _numbered_board(gathered)
            gathered, count = [], 0
    if count:
        yield _numbered_board(gathered)


def _numbered_board(lines: list[Line]) -> Board:
    first = next(index for index, line in enumerate(lines) if line.cells)
    heading, body = lines[:first], lines[first:]
    _check_words(body)
    cells: list[int] = []
    for line in body:
        for cell in line.cells:
            if not 0 <= cell < SIDE * SIDE:
                raise _LineError([line], f"cell {cell} is outside 0 to {SIDE * SIDE - 1}")
            if cell in cells:
                raise _LineError([line], f"cell {cell} is repeated")
            cells.append(cell)
    if len(cells) != CASTLE_COUNT:
        raise _LineError(body, f"a board needs {CASTLE_COUNT} castles, but this has {len(cells)}")
    return Board(dict(zip(cells, _colours(heading, body), strict=True)))


def _check_words(body: list[Line]) -> None:
    """Other words may come before a board and after it, but not within."""
    words = [(line, word) for line in body for word in line.words]
    numbers = [index for index, (_, word) in enumerate(words) if is_number(word)]
    for index, (line, word) in enumerate(words):
        suspect = numbers[0] < index < numbers[-1] or word[0] == "#" or any(map(str.isdigit, word))
        if suspect and word in line.unknown:
            raise _LineError([line], f"{reprlib.repr(word)} is not a cell number or a colour")


def _colours(heading: list[Line], body: list[Line]) -> list[Colour]:
    """Of each cell in turn: by its label, or else by its place."""
    by_place = [colour for colour in _order(heading, body) for _ in range(CASTLES_PER_COLOUR)]
    labels = list(_labels(heading, body))
    if all(label in (None, colour) for label, colour in zip(labels, by_place, strict=True)):
        return by_place
    counts = Counter(labels)
    missing = [colour for colour in Colour if not counts[colour]]
    colours = [label or (missing[0] if len(missing) == 1 else None) for label in labels]
    _check_counts(body, Counter(colours))
    return list(filter(None, colours))


def _order(heading: list[Line], body: list[Line]) -> list[Colour]:
    """A heading or a comment that names all four colours gives their order."""
    for line in (*heading[-1:], *body):
        in_words = not line.cells and line.colours
        named = in_words or line.commented
        if len(named) == len(set(named)) == len(Colour):
            if in_words and [len(each.cells) for each in body] == [len(Colour)] * len(Colour):
                raise _LineError([line], "rows or columns? Put each colour before its cells")
            return named
    return _USUAL_ORDER


def _labels(heading: list[Line], body: list[Line]) -> Iterator[Colour | None]:
    """A label holds until the next. A comment labels one line: its own, or the one below."""
    label = above = None
    for line in (*heading, *body):
        commented = line.commented[0] if len(line.commented) == 1 else None
        if not line.cells:
            above = commented or (line.colours[0] if len(line.colours) == 1 else None)
            label = label if line.unknown or len(line.colours) != 1 else above
            continue
        words = [word.lower() for word in line.words]
        # Words before the board, such as "the red team's layout", are no label.
        while line is body[0] and not is_number(words[0]) and not is_number(words[1]):
            words.pop(0)
        is_one_colours = len(line.cells) <= CASTLES_PER_COLOUR
        own = (commented or above) if is_one_colours else None
        above = None
        if is_number(words[0]) and words[-1] in LABELS and label is None:  # each follows its cells
            yield from reversed([*_carried(words[::-1], None)][:-1])
        else:
            *labels, label = _carried(words, label)
            yield from (own or each for each in labels) if not line.colours else labels


def _carried(words: list[str], label: Colour | None) -> Iterator[Colour | None]:
    """The label of each number, and then the one that still holds."""
    for word in words:
        label = LABELS.get(word, label)
        if is_number(word):
            yield label
    yield label


def _check_counts(lines: list[Line], counts: Counter[Colour | None]) -> None:
    for colour in Colour:
        if (count := counts[colour]) != CASTLES_PER_COLOUR:
            raise _LineError(
                lines,
                f"a board needs {CASTLES_PER_COLOUR} {colour.value} castles, but this has {count}",
            )


def _drawn_boards(lines: list[Line]) -> Iterator[Board]:
    for start in range(0, len(lines), SIDE):
        yield _drawn_board(lines[start : start + SIDE])


def _drawn_board(lines: list[Line]) -> Board:
    symbols = ""
    for line in lines:
        row = "".join(line.words).upper()
        if slips := set(row) - _SYMBOLS:
            raise _LineError([line], f"a drawn row has {min(slips)!r}, which is not B G R Y or .")
        if len(row) != SIDE:
            raise _LineError([line], f"a drawn row needs {SIDE} cells, but this has {len(row)}")
        symbols += row
    if len(lines) != SIDE:
        raise _LineError(lines, f"a drawn board needs {SIDE} rows, but this has {len(lines)}")
    _check_counts(lines, Counter(map(_COLOURS_BY_LETTER.get, symbols)))
    return Board(
        {
            cell: _COLOURS_BY_LETTER[symbol]
            for cell, symbol in enumerate(symbols)
            if symbol != _FREE_CELL
        }
    )
