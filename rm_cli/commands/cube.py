"""`rmbot cube`: a shortest solution of Rubik's cube."""

import argparse
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from rm_common.errors import InputError

if TYPE_CHECKING:
    from rich.progress import Progress

    from rm_planner.cube.tables import Tables

UNDECIDED = 3


def add_parser(
    commands: "argparse._SubParsersAction[argparse.ArgumentParser]",
) -> argparse.ArgumentParser:
    parser = commands.add_parser(
        "cube",
        help="solve Rubik's cube in the fewest quarter turns",
        description="Print a shortest solution. At the time limit or on Ctrl-C, say how many "
        "turns the cube is proved to need, and exit with 3.",
    )
    parser.add_argument("file", metavar="FILE", help="the cube's net, or - for standard input")
    parser.add_argument(
        "--seconds", type=float, default=60.0, metavar="S", help="time limit (default: 60)"
    )
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--nets", action="store_true", help="print every net on the way")
    form.add_argument("--json", action="store_true", help="print one JSON object")
    return parser


def run(options: argparse.Namespace) -> int:
    if not options.seconds > 0:
        raise InputError("--seconds must be a positive number")

    from rm_planner.cube.net import format_net, read_net
    from rm_planner.cube.stickers import turned

    if options.file == "-":
        stickers = read_net(sys.stdin.buffer, "standard input")
    else:
        with Path(options.file).open("rb") as stream:
            stickers = read_net(stream, options.file)

    from rm_planner.cube.search import solve  # loads numba, for which bad input need not wait

    tables = _tables()
    with _progress() as progress:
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
    with _progress() as progress:
        task = progress.add_task("Building", total=1.0)
        tables = build_tables(lambda share: progress.update(task, completed=share))
    try:
        save_tables(tables, path)
    except OSError as error:
        cause = error.strerror or error
        print(f"They cannot be kept ({cause}); set XDG_CACHE_HOME to a folder", file=sys.stderr)
    return tables


def _progress() -> "Progress":
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True, quiet=not sys.stderr.isatty())
    return Progress(console=console, transient=True, disable=console.quiet)
