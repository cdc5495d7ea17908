"""The cube unfolded as text: three lines of Up, three of the four sides, three of Down."""

import re
from typing import BinaryIO

from rm_common.errors import InputError
from rm_planner.cube.pieces import sticker_homes
from rm_planner.text_file import read_text

MAX_BYTES = 10_000
SOLVED = "".join(9 * colour for colour in "512346")

# For each line, where its groups of three stickers start.
_LINES = [
    [9 * face + 3 * row for face in faces] for faces in ([0], [1, 2, 3, 4], [5]) for row in range(3)
]
_BANDS = ("Up", "Front, Right, Back and Left", "Down")


def read_net(stream: BinaryIO, source: str) -> str:
    """The 54 colours of a cube that can be solved. `source` names the file in errors."""
    return parse_net(read_text(stream, source, "a net", MAX_BYTES), source)


def parse_net(text: str, source: str) -> str:
    numbered = enumerate(("".join(line.split()) for line in text.splitlines()), 1)
    lines = [(number, line) for number, line in numbered if line]
    stickers = list(SOLVED)
    for index, ((number, line), starts) in enumerate(zip(lines, _LINES, strict=False)):
        if stray := re.search("[^0-9A-Za-z]", line):
            raise InputError(f"{source}, line {number}: {stray[0]!r} is not a digit or a letter")
        if len(line) != 3 * len(starts):
            raise InputError(
                f"{source}, line {number}: a row of {_BANDS[index // 3]} needs "
                f"{3 * len(starts)} stickers, but this has {len(line)}"
            )
        for group, start in enumerate(starts):
            stickers[start : start + 3] = line[3 * group : 3 * group + 3]
    if len(lines) != len(_LINES):
        number = lines[: len(_LINES) + 1][-1][0] if lines else 1
        raise InputError(
            f"{source}, line {number}: a net needs {len(_LINES)} lines, but this has {len(lines)}"
        )
    try:
        sticker_homes("".join(stickers))
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    return "".join(stickers)


def format_net(stickers: str) -> str:
    return "".join(" ".join(stickers[i : i + 3] for i in starts) + "\n" for starts in _LINES)
