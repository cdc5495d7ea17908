"""Solve Rubik's cube in the fewest quarter turns.

At the time limit or on Ctrl-C, it says how many turns the cube needs at least, and exits with 3.
"""

import argparse
import json
import sys
from typing import TYPE_CHECKING

from rm_cli.terminal import progress_bar, read_file
from rm_common.errors import InputError
from rm_planner.cube.net import format_net, read_net
from rm_planner.cube.stickers import turned

if TYPE_CHECKING:
    from rm_planner.cube.tables import Tables

UNDECIDED = 3


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="the cube's net, or - for standard input")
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
    from rm_planner.cube.search import solve  # loads numba, for which bad input need not wait

    tables = _tables()
    with progress_bar() as progress:
        task = progress.add_task("Compiling", total=None)
        moves, at_least = solve(
            stickers,
            tables,
            options.seconds,
            lambda depth: progress.update(task, description=f"Trying {depth} turns"),
        )
    if options.json:
        print(json.dumps({"moves": moves} | ({"at_least": at_least} if moves is None else {})))
    elif moves is None:
        print(f"Not solved yet. It needs at least {at_least} quarter turns.", file=sys.stderr)
    elif options.nets:
        for count in range(len(moves) + 1):
            print(format_net(turned(stickers, moves[:count])))
    else:
        print(*moves)
    return UNDECIDED if moves is None else 0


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
