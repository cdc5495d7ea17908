"""The two forms in which puzz.link gives a puzzle: its address, and its `pzprv3` file."""

import re
import reprlib

from rm_planner.links.puzzle import EMPTY

ADDRESS = re.compile(r"(?:\S*\?)?([a-z_+]+)/([0-9]{1,4})/([0-9]{1,4})/([^\s/&#]*)\S*")
MOST_CELLS = 1_000_000
_GENRES = ("numlin", "numberlink", "arukone")
# A run of 1 to 20 empty cells, or a number in hexadecimal. Last, whatever is neither.
_ITEM = re.compile(r"([g-z])|([0-9a-f]|-[0-9a-f]{2}|\+[0-9a-f]{3})|(.)")


def cells_of_address(address: re.Match[str]) -> list[list[str]]:
    """The label or `.` of each cell, by row. Raises ValueError."""
    _check_genre(address[1])
    width, height, cells = int(address[2]), int(address[3]), list[str]()
    if not 0 < width * height <= MOST_CELLS:
        raise ValueError(f"a link's puzzle has 1 to {MOST_CELLS:,} cells")
    for run, number, other in _ITEM.findall(address[4]):
        if other:
            raise ValueError(f"the link has {other!r}, which is no number or run of empty cells")
        cells += [EMPTY] * (ord(run) - ord("f")) if run else [str(int(number.lstrip("-+"), 16))]
        if len(cells) > width * height:
            raise ValueError(f"the link gives more than {width} x {height} cells")
    cells += [EMPTY] * (width * height - len(cells))
    return [cells[start : start + width] for start in range(0, len(cells), width)]


def cells_of_file(lines: list[list[str]]) -> list[list[str]]:
    """From the words of each line. The lines that a player has drawn follow, and are ignored."""
    head = ["".join(words) for words in lines[:4]]
    if len(head) < 4 or not all(re.fullmatch("[1-9][0-9]{0,5}", size) for size in head[2:]):
        raise ValueError("a pzprv3 file gives its genre, height and width, each on a line")
    _check_genre(head[1])
    height, width = int(head[2]), int(head[3])
    rows = lines[4 : 4 + height]
    if len(rows) < height or any(len(row) != width for row in rows):
        raise ValueError(f"this pzprv3 file should have {height} rows of {width} cells")
    if any("-" in row for row in rows):
        raise ValueError("this pzprv3 file has a cell whose number is unknown")
    return rows


def _check_genre(genre: str) -> None:
    if genre.removesuffix("_edit").rstrip("+") not in _GENRES:
        raise ValueError(f"this is a puzzle of the genre {reprlib.repr(genre)}, not Numberlink")
