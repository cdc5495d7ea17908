"""A request for advice, as the planner's service and the console's API take it."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from rm_common.errors import InputError
from rm_common.field import cell_centre
from rm_planner.adviser.advice import Advice
from rm_planner.adviser.search import Budget, advise
from rm_planner.adviser.situation import Situation
from rm_planner.adviser.times import MOST_LAYERS, TimeModel
from rm_planner.fields import Fields
from rm_planner.position_file import position_from
from rm_planner.rules import STAGE_TWO_SECONDS, Position, Side
from rm_planner.rules.stage_two import CASTLE_LAYERS

DEFAULT_SECONDS = 1.0
MOST_SECONDS = 5.0  # others wait meanwhile
_MOST_NODES = 10**9
_ROBOTS = ("defender", "attacker")


@dataclass(frozen=True)
class Question:
    situation: Situation
    side: Side
    budget: Budget
    times: TimeModel

    @classmethod
    def read(
        cls, fields: Fields, clock: Callable[[], float], position: Position | None = None
    ) -> "Question":
        """`position` serves if the request has none."""
        fields.only(
            "position", "side", "seconds_left", *_ROBOTS, "load", "seconds", "nodes", "most_layers"
        )
        side = Side(fields.choice("side", [side.value for side in Side]))
        if fields.get("position") is not None:
            position = position_from(fields.inner("position"))
        if position is None:
            raise InputError("position is missing")
        given = {name for name in fields if fields.get(name) is not None}
        situation = Situation.at(
            position,
            fields.number("seconds_left", 0, STAGE_TWO_SECONDS, STAGE_TWO_SECONDS),
            load=tuple(fields.each("load", Fields.colour)),
            **{name: cell_centre(fields.cell(name)) for name in _ROBOTS if name in given},
        )
        nodes = fields.whole("nodes", 0, _MOST_NODES) if "nodes" in given else math.inf
        seconds = MOST_SECONDS if "nodes" in given else DEFAULT_SECONDS
        budget = Budget(nodes, fields.number("seconds", 0, MOST_SECONDS, seconds), clock)
        layers = fields.whole("most_layers", CASTLE_LAYERS, MOST_LAYERS, TimeModel.most_layers)
        return cls(situation, side, budget, TimeModel(most_layers=layers))

    def answer(self) -> Advice:
        return advise(self.situation, self.side, self.budget, self.times)
