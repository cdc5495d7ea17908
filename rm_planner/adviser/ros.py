"""The adviser's request and answer in ROS messages. See docs/stage-two.md."""

from dataclasses import dataclass
from typing import Any

from rm_common.errors import InputError
from rm_common.field import SIDE, Colour
from rm_common.ros.convert import Message
from rm_common.topics import Qos, record
from rm_planner.adviser.advice import Advice, Step
from rm_planner.fields import Fields
from rm_planner.rules import Side

_NUMBERS = "seconds_left", "defender", "attacker", "seconds", "nodes", "most_layers"
_USUAL = -1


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


def read_request(request: Message) -> Fields:
    """The fields of a `Question`, from an `Advise` request."""
    if len(request.castles) + len(request.piles) + len(request.roads) > SIDE * SIDE:
        raise InputError(f"a position has at most {SIDE * SIDE} castles, piles and roads")
    question = {name: value for name in _NUMBERS if (value := getattr(request, name)) != _USUAL}
    roads: dict[str, list[int]] = {}
    for road in request.roads:
        roads.setdefault(road.colour, []).extend(road.cells)
    carried = {"home": request.carried_home, "astray": request.carried_astray}
    if request.castles or request.piles or roads or any(carried.values()):
        question["position"] = {
            "castles": [
                {"cell": c.cell, "colours": list(c.colours), "layers": c.layers, "studs": c.studs}
                for c in request.castles
            ],
            "piles": [{"cell": pile.cell, "bricks": list(pile.bricks)} for pile in request.piles],
            "roads": roads,
            "carried": carried,
        }
    return Fields({"side": request.side, "load": list(request.load), **question})
