"""Stage two's position as the operators know it. All phones share one."""

import reprlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from rm_common.errors import InputError
from rm_common.field import SIDE, Colour
from rm_common.piles import Colours
from rm_planner.adviser.times import MOST_CARRIED
from rm_planner.fields import Fields
from rm_planner.rules import Pile, Position
from rm_planner.rules import stage_two as rules

PARTS = "piles", "studs", "defender", "attacker", "load", "home", "astray"
_CELLS = {str(cell): cell for cell in range(SIDE * SIDE)}


@dataclass(frozen=True)
class RaidPosition:
    """One that cannot exist raises InputError."""

    piles: Mapping[int, Colours] = field(default_factory=dict)
    studs: Mapping[int, int] = field(default_factory=dict)  # of a castle that is no plain tower
    defender: int | None = None  # cells
    attacker: int | None = None
    load: Colours = ()
    home: int = 0
    astray: int = 0
    position: Position = field(init=False, compare=False)

    def __post_init__(self) -> None:
        if len(self.load) > MOST_CARRIED:
            raise InputError(f"a robot carries at most {MOST_CARRIED} bricks")
        piles = {
            cell: Pile(bricks, self.studs.get(cell, rules.TOWER_STUDS))
            for cell, bricks in self.piles.items()
        }
        object.__setattr__(self, "position", Position(piles, self.home, self.astray))

    def with_piles(self, piles: Mapping[int, Colours], **others: Any) -> "RaidPosition":
        """The cells that are not named stay as they are."""
        piles = {cell: bricks for cell, bricks in {**self.piles, **piles}.items() if bricks}
        studs = {
            cell: count
            for cell, count in {**self.studs, **others.pop("studs", {})}.items()
            if count != rules.TOWER_STUDS and len(piles.get(cell, ())) >= rules.CASTLE_BRICKS
        }
        return replace(self, piles=piles, studs=studs, **others)

    def edited(self, fields: Fields) -> "RaidPosition":
        """Only by what the request names, so that two phones and the robot can all edit."""
        piles, studs, given = fields.inner("piles"), fields.inner("studs"), set(fields)
        others: dict[str, Any] = {
            name: None if fields.get(name) is None else fields.cell(name)
            for name in given & {"defender", "attacker"}
        }
        others |= {n: fields.whole(n, 0, rules.ALL_BRICKS) for n in given & {"home", "astray"}}
        if "load" in given:
            others["load"] = tuple(fields.each("load", Fields.colour))
        return self.with_piles(
            {_cell(name): tuple(piles.each(name, Fields.colour)) for name in piles},
            studs={
                _cell(name): studs.whole(name, rules.STUDS_PER_BRICK, rules.MOST_STUDS)
                for name in studs
            },
            **others,
        )

    def to_json(self) -> dict[str, Any]:
        """As `edited` reads it."""
        return {name: getattr(self, name) for name in PARTS} | {
            "piles": {str(cell): _names(bricks) for cell, bricks in sorted(self.piles.items())},
            "studs": {str(cell): count for cell, count in sorted(self.studs.items())},
            "load": _names(self.load),
        }


def _cell(name: str) -> int:
    if name not in _CELLS:
        raise InputError(
            f"there is no cell {reprlib.repr(name)}; they run from 0 to {len(_CELLS) - 1}"
        )
    return _CELLS[name]


def _names(bricks: tuple[Colour, ...]) -> list[str]:
    return [colour.value for colour in bricks]
