"""Advise a side in stage two, with the expected score and the reply to fear."""

import argparse
import json
import math
import time
from collections.abc import Callable

from rm_cli.position_options import add_position_options, position_of
from rm_cli.terminal import rendered
from rm_common.errors import InputError
from rm_common.field import SIDE, Colour, cell_centre
from rm_common.geometry import Point
from rm_planner.adviser import Budget, Build, Situation, Take, TimeModel, advise, warm_up, words
from rm_planner.position_drawing import draw_position
from rm_planner.rules import RAID_SECONDS, STAGE_TWO_SECONDS, Side

_SECONDS = 1.0
_STEPS_SHOWN = 8


def add_options(parser: argparse.ArgumentParser) -> None:
    add_position_options(parser)
    add = parser.add_argument
    add("--side", choices=[side.value for side in Side], default=Side.DEFENDERS.value)
    add(
        "--left",
        type=float,
        default=STAGE_TWO_SECONDS,
        metavar="S",
        help=f"seconds left of the stage's {STAGE_TWO_SECONDS:g}; the last {RAID_SECONDS:g} are "
        "the raid (default: all)",
    )
    for robot in ("defender", "attacker"):
        add(f"--{robot}", type=_point, metavar="CELL", help="its place (default: a corner)")
    add(
        "--load",
        type=_load,
        default=(),
        metavar="red,blue",
        help="the attacker's bricks, in the order that they were stowed",
    )
    add("--most-layers", type=int, default=TimeModel.most_layers, metavar="N", help="lift's reach")
    add("--seconds", type=_limit(float), metavar="S", help=f"to think for (default {_SECONDS:g})")
    add("--nodes", type=_limit(int), metavar="N", help="positions to weigh, for repeatable advice")


def run(options: argparse.Namespace) -> int:
    position = position_of(options)
    robots = {name: at for name in ("defender", "attacker") if (at := getattr(options, name))}
    situation = Situation.at(position, options.left, load=options.load, **robots)
    try:
        times = TimeModel(most_layers=options.most_layers)
    except ValueError as error:
        raise InputError(str(error)) from None
    nodes = math.inf if options.nodes is None else options.nodes
    seconds = _SECONDS if options.nodes is None else math.inf
    budget = Budget(nodes, seconds if options.seconds is None else options.seconds, time.monotonic)
    warm_up()
    advice = advise(situation, Side(options.side), budget, times)
    if options.json:
        print(json.dumps(advice.to_json()))
        return 0
    move = advice.move
    cell = move.cell if isinstance(move, Build | Take) else None
    print(rendered(draw_position(position, cell)), *words.sentences(advice), sep="\n")
    if advice.plan:
        print("\nExpected order, by the time left:")
    for step in advice.plan[:_STEPS_SHOWN]:
        print(f"  {words.clock(step)}  {words.describe(step.move)}")
    if len(advice.plan) > _STEPS_SHOWN:
        print(f"  and {len(advice.plan) - _STEPS_SHOWN} more; ask again as the field changes")
    reach = "to the end, so this is exact" if advice.exact else f"to depth {advice.depth}"
    print(f"\nSearched {advice.nodes:,} positions {reach}.")
    return 0


def _point(text: str) -> Point:
    if not text.isdecimal() or int(text) >= SIDE * SIDE:
        raise argparse.ArgumentTypeError(f"a cell is from 0 to {SIDE * SIDE - 1}, not {text!r}")
    return cell_centre(int(text))


def _load(text: str) -> tuple[Colour, ...]:
    try:
        return tuple(map(Colour, text.lower().replace(",", " ").split()))
    except ValueError:
        colours = ", ".join(colour.value for colour in Colour)
        raise argparse.ArgumentTypeError(f"the colours are {colours}, not {text!r}") from None


def _limit(kind: Callable[[str], float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not 0 <= kind(text) < math.inf:
            raise argparse.ArgumentTypeError(f"a limit is finite and from 0 up, not {text}")
        return kind(text)

    return number
