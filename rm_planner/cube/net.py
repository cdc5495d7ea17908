"""A cube as text: unfolded as a net, as a string of facelets, or as the turns that scramble it."""

import re
import reprlib
import unicodedata
from typing import BinaryIO

from rm_common.errors import InputError
from rm_planner.cube.pieces import sticker_homes
from rm_planner.cube.stickers import turned
from rm_planner.text_file import read_text

MAX_BYTES = 10_000
SOLVED = "".join(9 * colour for colour in "512346")

_OUR_FACES = "UFRBLD"
_FEWEST_STICKERS = 40  # so many letters without a ' or a 2 are no scramble
_PRIMES = re.compile("[\u2018\u2019\u2032\u02b9\u02bc`]")
_REMARK = re.compile(r"(#|//).*|^\s*(scramble|facelets)\s*:", re.IGNORECASE | re.MULTILINE)
_RULING = re.compile(r"""[-+|*.,;_=\[\]()"\u2500-\u257f]""")
_TURN = re.compile(r"([UFRBLD])([23]?)('?)")
_ANY_TURNS = re.compile(r"(?:[UFRBLDMESxyzufrbld]w?[23]?'?)+")
_Line = tuple[int, str]  # its number, and its text


def _starts(sides: str) -> list[list[int]]:
    """For each line of a net, where its groups of three stickers start."""
    bands = ([_OUR_FACES.index(face) for face in faces] for faces in ("U", sides, "D"))
    return [[9 * face + 3 * row for face in band] for band in bands for row in range(3)]


_LINES, _CROSS = _starts("FRBL"), _starts("LFRB")


def read_net(stream: BinaryIO, source: str) -> str:
    """The 54 colours of a cube that can be solved. `source` names the file in errors."""
    return parse_net(read_text(stream, source, "a net", MAX_BYTES), source)


def parse_net(text: str, source: str) -> str:
    plain = unicodedata.normalize("NFKC", _PRIMES.sub("'", text)).expandtabs(4)
    numbered = enumerate(_RULING.sub(" ", _REMARK.sub("", plain)).splitlines(), 1)
    lines = [(number, line) for number, line in numbered if line.strip()]
    marks = "".join(_marks(line) for _, line in lines)
    is_net = len(lines) > 3 and len(_marks(lines[0][1])) <= 4 and len(_marks(lines[3][1])) > 9
    if not is_net and _is_scramble(marks):
        return _scrambled(lines, source)
    if not is_net and len(lines) in (1, 6) and len(marks) > 12:
        readings = [_from_facelets(marks.strip("'"), source)]
    else:
        # In a cross, Up stands over the second face. Few cubes can be solved in both orders.
        crossed = is_net and _indent(lines[0][1]) > _indent(lines[3][1]) + 2
        orders = (_CROSS, _LINES) if crossed else (_LINES, _CROSS)
        readings = [_from_net(lines, order, source) for order in orders]
        readings.sort(key=lambda stickers: stickers[4::9].upper() != _OUR_FACES)
    faults = []
    for stickers in readings:
        try:
            sticker_homes(stickers)
            return stickers
        except InputError as error:
            faults.append(error)
    raise InputError(f"{source}: {faults[0]}")


def _marks(line: str) -> str:
    return "".join(line.split())


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_scramble(marks: str) -> bool:
    if not _ANY_TURNS.fullmatch(marks):
        return False
    return len(marks) < _FEWEST_STICKERS or re.search("[23']", marks) is not None


def _scrambled(lines: list[_Line], source: str) -> str:
    moves: list[str] = []
    for number, line in lines:
        for word in line.split():
            if _TURN.sub("", word):
                cause = f"{reprlib.repr(word)} is not a turn of one face, such as R, U' or F2"
                raise InputError(f"{source}, line {number}: {cause}")
            for face, times, way in _TURN.findall(word):
                moves += [face + way] * int(times or 1)
    return turned("".join(9 * face for face in _OUR_FACES), moves)


def _from_facelets(marks: str, source: str) -> str:
    if len(marks) != len(SOLVED):
        raise InputError(f"{source}: a facelet string has 54 stickers, but this has {len(marks)}")
    faces = {face: marks[9 * index : 9 * index + 9] for index, face in enumerate("URFDLB")}
    return "".join(faces[face] for face in _OUR_FACES)


def _from_net(lines: list[_Line], order: list[list[int]], source: str) -> str:
    stickers = list(SOLVED)
    for index, ((number, text), starts) in enumerate(zip(lines, order, strict=False)):
        if stray := re.search(r"\W", line := _marks(text)):
            raise InputError(f"{source}, line {number}: {stray[0]!r} is not a digit or a letter")
        if len(line) != 3 * len(starts):
            band = ("Up", "the four sides", "Down")[index // 3]
            raise InputError(
                f"{source}, line {number}: a row of {band} needs "
                f"{3 * len(starts)} stickers, but this has {len(line)}"
            )
        for group, start in enumerate(starts):
            stickers[start : start + 3] = line[3 * group : 3 * group + 3]
    if len(lines) != len(order):
        number = lines[: len(order) + 1][-1][0] if lines else 1
        raise InputError(
            f"{source}, line {number}: a net needs {len(order)} lines, but this has {len(lines)}"
        )
    return "".join(stickers)


def format_net(stickers: str) -> str:
    return "".join(" ".join(stickers[i : i + 3] for i in starts) + "\n" for starts in _LINES)
