"""Solve and count Numberlink puzzles: join equal labels by paths that cover the grid.

It exits with 3 if a limit stopped the work on a puzzle, or else with 1 if one has no solution.
"""

import argparse
import json
import sys

from rich.console import Console

from rm_cli.terminal import read_file
from rm_common.errors import InputError
from rm_planner.links.answer import DEFAULT_MEGABYTES, DEFAULT_SECONDS, Answer, Limit
from rm_planner.links.drawing import draw
from rm_planner.links.puzzle_file import read_puzzles

NO_SOLUTION = 1
UNDECIDED = 3


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="the puzzles, or - for standard input")
    add("--count", action="store_true", help="also count all solutions, exactly")
    add("--json", action="store_true", help="print one JSON object a puzzle")
    limit = "limit for each puzzle (default: %(default)g)"
    add("--seconds", type=float, default=DEFAULT_SECONDS, metavar="S", help=limit)
    add("--megabytes", type=float, default=DEFAULT_MEGABYTES, metavar="MB", help=limit)


def run(options: argparse.Namespace) -> int:
    limits = {"seconds": options.seconds, "megabytes": options.megabytes}
    for name, value in limits.items():
        if not value > 0:
            raise InputError(f"--{name} must be a positive number")
    puzzles = read_file(options.file, read_puzzles)
    from rm_planner.links.solver import solve  # loads numba, for which bad input need not wait

    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)  # a count may have more than the 4,300 that Python allows
    console = Console()
    coloured = console.color_system is not None and not console.no_color
    status = 0
    for number, puzzle in enumerate(puzzles, 1):
        answer = solve(puzzle, count=options.count, **limits)
        status = max(status, UNDECIDED if answer.limit else 0 if answer.solved else NO_SOLUTION)
        if options.json:
            print(json.dumps(answer.to_json()), flush=True)
            continue
        print(f"{puzzle.name}: {_verdict(answer, **limits)}")
        if answer.solved:
            ascii_only = console.options.ascii_only
            print(draw(puzzle, answer.paths, ascii_only=ascii_only, coloured=coloured))
        print(end="\n" if number < len(puzzles) else "", flush=True)
    return status


def _verdict(answer: Answer, seconds: float, megabytes: float) -> str:
    if answer.limit:
        outcome = "solved, but not counted" if answer.solved else "undecided"
        if answer.limit is Limit.TIME:
            return f"{outcome} within {seconds:g} s (--seconds)"
        return f"{outcome} within {megabytes:g} MB (--megabytes)"
    if answer.count is None:
        return "solved"
    if answer.count == 0:
        return "no solution"
    return f"{answer.count:,} solution{'s' if answer.count > 1 else ''}"
