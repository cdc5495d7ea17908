"""Solve Rubik's cube in few quarter turns, and improve on that until it is proved shortest.

At the time limit or on Ctrl-C, it prints the best solution so far, and exits with 3.
"""

import argparse
import json
import sys
from contextlib import suppress
from itertools import chain
from typing import TYPE_CHECKING

from rm_cli.terminal import progress_bar, read_file
from rm_common.errors import InputError
from rm_planner.cube.net import format_net, read_net
from rm_planner.cube.stickers import turned

if TYPE_CHECKING:
    from rm_planner.cube.race import Best
    from rm_planner.cube.tables import Tables

UNDECIDED = 3
_SOON_PROVED = 14  # turns


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a net, facelets or a scramble; - reads stdin")
    parser.add_argument(
        "--seconds", type=float, default=60.0, metavar="S", help="time limit (default: 60)"
    )
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--nets", action="store_true", help="print every net on the way")
    form.add_argument("--json", action="store_true", help="print one JSON object")


def run(options: argparse.Namespace) -> int:
    if not options.seconds > 0:
        raise InputError("--seconds must be a positive number")
    stickers = read_file(options.file, read_net)
    best = _best(stickers, options.seconds)
    moves, at_least = best
    if options.json:
        print(json.dumps({"moves": moves, "shortest": best.shortest, "at_least": at_least}))
    elif options.nets:
        for count in range(len(moves) + 1):
            print(format_net(turned(stickers, moves[:count])))
    else:
        print(*moves)
    if not options.json:
        doubt = f"not proved shortest: it needs at least {at_least}"
        print(
            f"Quarter turns: {len(moves)}, {'proved shortest' if best.shortest else doubt}.",
            file=sys.stderr,
        )
    return 0 if best.shortest else UNDECIDED


def _best(stickers: str, seconds: float) -> "Best":
    """A long solution is told at once, since the search will go on for long."""
    from rm_planner.cube.race import race  # loads numba, for which bad input need not wait

    advances = race(stickers, _tables, seconds)
    best, told = next(advances), None
    with suppress(KeyboardInterrupt):
        for best in chain([best], advances):  # noqa: B020
            if len(best.moves) > _SOON_PROVED and len(best.moves) != told:
                told = len(best.moves)
                print(f"So far, {told} turns:", *best.moves, file=sys.stderr, flush=True)
    return best


def _tables() -> "Tables":
    from rm_planner.cube.tables import build_tables, cache_file, load_tables, save_tables

    path = cache_file()
    if tables := load_tables(path):
        return tables
    print(f"Building the pattern tables, to be kept in {path}", file=sys.stderr)
    with progress_bar() as progress:
        task = progress.add_task("Building", total=1.0)
        tables = build_tables(lambda share: progress.update(task, completed=share))
    try:
        save_tables(tables, path)
    except OSError as error:
        cause = error.strerror or error
        print(f"They cannot be kept ({cause}); set XDG_CACHE_HOME to a folder", file=sys.stderr)
    return tables
