"""Checked values out of JSON, for requests and files alike."""

import json
import reprlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from rm_common.errors import InputError
from rm_common.field import SIDE, Colour
from rm_common.settings import unknown
from rm_planner.board import Board
from rm_planner.castle_file import one_board, parse_boards

Item = TypeVar("Item")


class Fields:
    """A JSON object. Each method raises InputError with the name of a missing or bad field."""

    def __init__(self, values: object, what: str = "the request") -> None:
        if not isinstance(values, dict):
            raise InputError(f"{what} must be a JSON object")
        self._values: dict[str, Any] = values

    @classmethod
    def parse(cls, text: str | bytes, what: str = "the request") -> "Fields":
        try:
            values = json.loads(text, object_pairs_hook=_without_repeats)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{what} is not valid JSON: {error}") from None
        return cls(values, what)

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def get(self, name: str) -> Any:
        return self._values.get(name)

    def pop(self, name: str) -> Any:
        return self._values.pop(name, None)

    def only(self, *names: str) -> None:
        """A misspelt field must not pass for a missing one."""
        for name in self._values.keys() - set(names):
            raise unknown("field", name[:40], names)

    def number(self, name: str, low: float, high: float, default: float | None = None) -> float:
        value: Any = self._values.get(name, default)
        if type(value) not in (int, float) or not low <= value <= high:
            raise self._bad(name, f"a number from {low:g} to {high:g}")
        return float(value)

    def whole(self, name: str, low: int, high: int, default: int | None = None) -> int:
        value: Any = self._values.get(name, default)
        if type(value) not in (int, float) or not low <= value <= high or value % 1:
            raise self._bad(name, f"a whole number from {low} to {high}")
        return int(value)

    def flag(self, name: str, default: bool | None = None) -> bool:
        value = self._values.get(name, default)
        if not isinstance(value, bool):
            raise self._bad(name, "true or false")
        return value

    def choice(self, name: str, choices: Sequence[str]) -> str:
        if self.get(name) not in choices:
            raise self._bad(name, f"one of {', '.join(choices)}")
        return str(self.get(name))

    def cell(self, name: str = "cell") -> int:
        return self.whole(name, 0, SIDE * SIDE - 1)

    def colour(self, name: str = "colour") -> Colour:
        return Colour(self.choice(name, [colour.value for colour in Colour]))

    def inner(self, name: str) -> "Fields":
        """An object within this one. A missing one is empty."""
        return Fields({} if self.get(name) is None else self.get(name), name)

    def each(self, name: str, read: Callable[["Fields", str], Item]) -> list[Item]:
        """A list, with its items read by a method such as `Fields.cell`. A missing one is empty."""
        items = [] if self.get(name) is None else self.get(name)
        if not isinstance(items, list):
            raise self._bad(name, "a list")
        label = f"each of {name}"
        return [read(Fields({label: item}), label) for item in items]

    def coloured_cells(self, name: str) -> dict[int, Colour]:
        if not isinstance(self.get(name), list):
            raise self._bad(name, "a list of objects with a cell and a colour")
        cells: dict[int, Colour] = {}
        for item in self.each(name, Fields.inner):
            if item.cell() in cells:
                raise InputError(f"cell {item.cell()} is repeated in {name}")
            cells[item.cell()] = item.colour()
        return cells

    def board(self) -> Board:
        """From `layout`: a list of 16 cells, or the text of a castle file."""
        layout = self.get("layout")
        if not isinstance(layout, str | list):
            raise self._bad("layout", "a list of 16 cells, or the text of a castle file")
        boards = parse_boards(str(layout), "layout")  # a castle file may be a printed list
        return one_board(boards)

    def _bad(self, name: str, wanted: str) -> InputError:
        found = f"not {reprlib.repr(self.get(name))}" if name in self._values else "but is missing"
        return InputError(f"{name} must be {wanted}, {found}")


def coloured_cells_json(cells: Mapping[int, Colour]) -> list[dict[str, object]]:
    return [{"cell": cell, "colour": colour.value} for cell, colour in cells.items()]


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Left to itself, `json` keeps the last of two equal names and silently drops the first."""
    for name, count in Counter(name for name, _ in pairs).items():
        if count > 1:
            raise ValueError(f"{reprlib.repr(name)} is given twice")
    return dict(pairs)
