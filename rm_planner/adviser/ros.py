"""The adviser's request and answer in standard ROS messages. See docs/stage-two.md."""

import reprlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from rm_common.errors import InputError
from rm_common.field import Colour
from rm_common.ros.convert import Message
from rm_common.topics import Qos, record
from rm_planner.adviser.advice import Advice, Step
from rm_planner.fields import Fields
from rm_planner.rules import Side

MOST_PARAMETERS = 256
# By rcl_interfaces/ParameterType. A request has no use for the other types.
_VALUES = {
    2: "integer_value",
    3: "double_value",
    4: "string_value",
    7: "integer_array_value",
    9: "string_array_value",
}


@dataclass(frozen=True)
class StepRecord:
    action: str = "none"
    cell: int | None = None
    strip: Colour | None = None
    bricks: tuple[Colour, ...] = ()
    layers: int | None = None
    seconds_left: float = 0.0
    seconds: float = 0.0

    @classmethod
    def of(cls, step: Step | None) -> "StepRecord":
        if step is None:
            return cls()
        fields: dict[str, Any] = step.to_json()
        fields["strip"] = fields["strip"] and Colour(fields["strip"])
        fields["bricks"] = tuple(map(Colour, fields["bricks"]))
        return cls(**fields)


@dataclass(frozen=True)
class AdviceRecord:
    side: Side
    move: StepRecord
    feared: StepRecord
    order: tuple[int, ...]  # the cells that the side expects to work on
    defenders: float
    attackers: float
    depth: int
    exact: bool

    @classmethod
    def of(cls, advice: Advice) -> "AdviceRecord":
        return cls(
            advice.side,
            StepRecord.of(advice.first),
            StepRecord.of(advice.feared),
            tuple(step.cell for step in map(StepRecord.of, advice.plan) if step.cell is not None),
            advice.expected.defenders,
            advice.expected.attackers,
            advice.depth,
            advice.exact,
        )


ADVICE = record("advice", AdviceRecord, Qos.LATCHED)


def read_request(parameters: list[Message]) -> Fields:
    """The fields of a `Question`, from parameters such as `side` and `castles.35.layers`."""
    if len(parameters) > MOST_PARAMETERS:
        raise InputError(f"a request may hold at most {MOST_PARAMETERS} parameters")
    request: dict[str, Any] = {}
    position: dict[str, Any] = {}
    for name, value in _values(parameters).items():
        match name.split("."):
            case ["roads" | "carried" as group, key]:
                position.setdefault(group, {})[key] = value
            case ["castles", cell, key] if key != "cell":
                _entry(position, "castles", cell)[key] = value
            case ["piles", cell]:
                _entry(position, "piles", cell)["bricks"] = value
            case _:
                request[name] = value  # Question names it if it is unknown
    return Fields(({"position": position} if position else {}) | request)


def _values(parameters: Iterable[Message]) -> dict[str, object]:
    values: dict[str, object] = {}
    for parameter in parameters:
        name, kind = parameter.name, parameter.value.type
        if name in values:
            raise InputError(f"{reprlib.repr(name)} is given twice")
        if kind not in _VALUES:
            kinds = ", ".join(f"{number} for {field}" for number, field in _VALUES.items())
            raise InputError(f"{reprlib.repr(name)} has type {kind}; give {kinds}")
        value = getattr(parameter.value, _VALUES[kind])
        values[name] = list(value) if "array" in _VALUES[kind] else value
    return values


def _entry(position: dict[str, Any], group: str, cell: str) -> dict[str, Any]:
    number = int(cell) if cell.isdecimal() and len(cell) < 10 else cell
    entries: list[dict[str, Any]] = position.setdefault(group, [])
    if all(entry["cell"] != number for entry in entries):
        entries.append({"cell": number})
    return next(entry for entry in entries if entry["cell"] == number)
