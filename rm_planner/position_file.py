"""Reads a stage-two position from JSON. See docs/stage-two.md."""

from collections.abc import Callable, Iterator
from typing import BinaryIO

from rm_common.errors import InputError
from rm_common.field import Colour
from rm_planner.fields import Fields
from rm_planner.rules import Pile, Position
from rm_planner.rules import stage_two as rules

MAX_BYTES = 100_000


def read_position(stream: BinaryIO, source: str) -> Position:
    """`source` names the file in errors."""
    data = stream.read(MAX_BYTES + 1)
    try:
        if len(data) > MAX_BYTES:
            raise InputError(f"larger than a position's limit of {MAX_BYTES:,} bytes")
        return position_from(Fields.parse(data, "the position"))
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def position_from(fields: Fields) -> Position:
    fields.only("castles", "roads", "piles", "carried")
    piles: dict[int, Pile] = {}
    names: dict[int, str] = {}
    for cell, name, pile in _entries(fields):
        if cell in piles:
            raise InputError(f"cell {cell} is given twice: as a {names[cell]} and as a {name}")
        piles[cell], names[cell] = pile, name
    carried = fields.inner("carried")
    carried.only("home", "astray")
    home, astray = (carried.whole(name, 0, rules.ALL_BRICKS, 0) for name in ("home", "astray"))
    return Position(piles, home, astray)


def _entries(fields: Fields) -> Iterator[tuple[int, str, Pile]]:
    readers: dict[str, Callable[[Fields], Pile]] = {"castle": _castle, "pile": _pile}
    for name, read in readers.items():
        for entry in fields.each(f"{name}s", Fields.inner):
            place = f"a {name}"
            try:
                cell = entry.cell()
                place = f"the {name} on cell {cell}"
                pile = read(entry)
            except InputError as error:
                raise InputError(f"{place}: {error}") from None
            yield cell, name, pile
    roads = fields.inner("roads")
    try:
        roads.only(*(colour.value for colour in Colour))
        cells = {colour: roads.each(colour.value, Fields.cell) for colour in Colour}
    except InputError as error:
        raise InputError(f"roads: {error}") from None
    for colour in Colour:
        yield from ((cell, f"{colour.value} road", Pile((colour,))) for cell in cells[colour])


def _castle(entry: Fields) -> Pile:
    entry.only("cell", "colours", "studs", "layers")
    colours = entry.each("colours", Fields.colour)
    if not 1 <= len(colours) <= rules.CASTLE_LAYERS:
        raise InputError(
            f"colours are those of its lowest two layers, so 1 or 2, not {len(colours)}"
        )
    most_layers = rules.ALL_BRICKS // rules.BRICKS_PER_LAYER
    return Pile.castle(
        colours,
        entry.whole("layers", rules.CASTLE_LAYERS, most_layers, rules.CASTLE_LAYERS),
        entry.whole("studs", rules.STUDS_PER_BRICK, rules.MOST_STUDS, rules.TOWER_STUDS),
    )


def _pile(entry: Fields) -> Pile:
    entry.only("cell", "bricks")
    return Pile(tuple(entry.each("bricks", Fields.colour)))
