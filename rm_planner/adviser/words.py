"""Advice in English."""

import math
from collections.abc import Sequence
from itertools import groupby

from rm_common.field import Colour
from rm_planner.adviser.advice import Advice, Step
from rm_planner.adviser.moves import Build, Move, Take, Unload
from rm_planner.rules import BUILDING_SECONDS, STAGE_TWO_SECONDS, Side


def describe(move: Move) -> str:
    match move:
        case Build(cell, bricks, layers=0):
            return f"lay a {bricks[0].value} road on cell {cell}"
        case Build(cell, bricks, layers):
            return f"build cell {cell} up to {layers} layers with {_bricks(bricks)}"
        case Take(cell, bricks):
            return f"take {_bricks(bricks)} from cell {cell}"
        case Unload(strip, bricks):
            return f"unload {_bricks(bricks)} on the {strip.value} strip"
    return "wait"


def clock(step: Step) -> str:
    """The time left when the step starts, as minutes and seconds."""
    minutes, seconds = divmod(math.ceil(STAGE_TWO_SECONDS - step.start), 60)
    return f"{minutes}:{seconds:02}"


def sentences(advice: Advice) -> tuple[str, str, str]:
    """The move, the feared reply and the expected score."""
    first, feared, expected = advice.first, advice.feared, advice.expected
    reply = f"{describe(feared.move)}, with {clock(feared)} left" if feared else "none"
    raid_begins = advice.side is Side.ATTACKERS and first.start == BUILDING_SECONDS
    when = f"wait until {clock(first)} is left, then " * raid_begins
    return (
        f"Advice for the {advice.side.value}: {when}{describe(first.move)} "
        f"({first.end - first.start:.0f} s).",
        f"Feared reply: {reply}.",
        f"Expected score: defenders {expected.defenders:g}, attackers {expected.attackers:g}.",
    )


def _bricks(bricks: Sequence[Colour]) -> str:
    return ", then ".join(f"{len(list(run))} {colour.value}" for colour, run in groupby(bricks))
