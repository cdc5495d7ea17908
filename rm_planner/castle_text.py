"""Cuts the text of a castle file, as people type and forward it, into lines of plain words."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from rm_common.field import Colour
from rm_planner.board import COLOUR_LETTERS

_SIGNS = {
    Colour.BLUE: "蓝藍🔵🟦",
    Colour.GREEN: "绿綠🟢🟩",
    Colour.RED: "红紅🔴🟥",
    Colour.YELLOW: "黄黃🟡🟨",
}
LABELS = {
    label: colour
    for colour in Colour
    for label in (colour.value, f"{colour.value}s", COLOUR_LETTERS[colour].lower(), *_SIGNS[colour])
}
_SIGN = re.compile(f"([{''.join(_SIGNS.values())}])[色方]?(?:的?城堡)?[是为在]?")
_GLUED = re.compile(
    r"(?<![a-z])(blue|green|red|yellow|[bgry])-?(?=\d)|(?<=\d)(?=[^\x00-\x7f])", re.I
)
_INVISIBLE = re.compile(
    r"[\u00ad\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]"
)
# Brackets and quotes separate too, so that a pasted list or a spreadsheet's export reads.
_WORD = re.compile(r"""[^\s,;|"'\[\](){}/:=`*!~、。•“”\u2018\u2019「」【】]+""")
_FILLERS = {*"-\N{EN DASH}—→>&", "->", "and", "are", "at", "on", "castle", "castles", "和"}
# A spreadsheet's #N/A or #REF! is no comment: read as one, it would silently drop a board.
_COMMENT = re.compile(r"#(?!N/A|DIV/0!|NAME\?|NULL!|NUM!|REF!|VALUE!)(.*)")
_NUMBER = re.compile(r"([+-]?[0-9]{1,20})\.*")
_FENCE = re.compile(r"^\s*```[a-z]*\s*$")
_MOST_IN_A_TITLE = 3  # numbers; four may be one colour's castles


@dataclass(frozen=True)
class Line:
    number: int
    words: list[str]
    commented: list[Colour]  # the colours that its comment names

    @property
    def cells(self) -> list[int]:
        return [int(word) for word in self.words if is_number(word)]

    @property
    def colours(self) -> list[Colour]:
        return [LABELS[word.lower()] for word in self.words if word.lower() in LABELS]

    @property
    def unknown(self) -> list[str]:
        return [word for word in self.words if not is_number(word) and word.lower() not in LABELS]

    @property
    def is_prose(self) -> bool:
        """A greeting or a title."""
        faulty = any(word.startswith("#") for word in self.words)
        return bool(self.unknown) and len(self.cells) <= _MOST_IN_A_TITLE and not faulty


def lines_of(text: str) -> Iterator[Line]:
    """A greeting that ends in a colon becomes a line of its own."""
    # NFKC undoes what keyboards and editors substitute: full-width commas, an ellipsis for "...".
    plain = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
    for number, whole in enumerate(plain.splitlines(), 1):
        content, comment, *_ = *_COMMENT.split(_FENCE.sub("", whole), maxsplit=1), ""
        head, colon, rest = content.partition(":")
        greeting = Line(number, _words(head), [])
        ends_in_label = len(greeting.colours) == 1 and greeting.words[-1].lower() in LABELS
        if colon and greeting.is_prose and not ends_in_label:
            yield greeting
            content = rest
        named = [LABELS.get(word.lower().strip(".")) for word in _words(comment)]
        if (words := _words(content)) or any(named):
            yield Line(number, words, list(filter(None, named)))


def is_number(word: str) -> bool:
    return _NUMBER.fullmatch(word) is not None


def _words(text: str) -> list[str]:
    spaced = _GLUED.sub(lambda found: f"{found[1] or ''} ", _SIGN.sub(r" \1 ", text))
    words = (word for word in _WORD.findall(spaced) if word.lower() not in _FILLERS)
    return [word.rstrip(".") if is_number(word) else word for word in words]
