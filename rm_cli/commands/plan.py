"""`rmbot plan`: the best roads for each board, drawn or as JSON."""

import argparse
import json
import signal
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from typing import NamedTuple

from rm_cli.board_options import add_board_options, boards_from
from rm_common.errors import InputError
from rm_planner.board import Board

NO_FULL_TILING = 1
_BOARDS_PER_TASK = 16  # fewer are planned sooner than they are handed to another process


class _Report(NamedTuple):
    full: bool
    text: str
    picture: bytes | None


def add_parser(
    commands: "argparse._SubParsersAction[argparse.ArgumentParser]",
) -> argparse.ArgumentParser:
    parser = commands.add_parser(
        "plan",
        help="find the roads that join the castles",
        description="Count a board's full tilings and show one of least haul. If it has none, "
        "say why, show the best plan there is, and exit with 1.",
    )
    add_board_options(parser, positional_file=True)
    parser.add_argument("--json", action="store_true", help="print one JSON object a board")
    parser.add_argument(
        "--png",
        type=Path,
        metavar="FILE",
        help="also save a picture; several boards become FILE-1.png, FILE-2.png and so on",
    )
    return parser


def run(options: argparse.Namespace) -> int:
    boards = boards_from(options)
    if not boards:
        raise InputError("name a board: a castle FILE, --board N or --random SEED")
    if options.png is not None and options.png.suffix.lower() != ".png":
        raise InputError(f"--png {options.png}: the name must end in .png")

    from rm_planner.tiling import warm_up

    report = partial(_report, as_json=options.json, with_picture=options.png is not None)
    all_full = True
    with ExitStack() as stack:
        reports: Iterator[_Report] = map(report, boards)
        if len(boards) > _BOARDS_PER_TASK:
            warm_up()  # once, before the workers would each compile for themselves
            ignore_ctrl_c = signal.SIGINT, signal.SIG_IGN
            pool = stack.enter_context(Pool(initializer=signal.signal, initargs=ignore_ctrl_c))
            reports = pool.imap(report, boards, _BOARDS_PER_TASK)
        for number, (full, text, picture) in enumerate(reports, 1):
            all_full &= full
            if picture:
                suffix = f"-{number}" if len(boards) > 1 else ""
                options.png.with_stem(options.png.stem + suffix).write_bytes(picture)
            print(text, end="\n" if options.json or number < len(boards) else "", flush=True)
    return 0 if all_full else NO_FULL_TILING


def _report(board: Board, as_json: bool, with_picture: bool) -> _Report:
    """Plan a board and also draw it, which takes longer and so is worth sharing among cores."""
    from rich.console import Console

    from rm_planner.terminal import draw_plan
    from rm_planner.tiling import plan_board

    plan = plan_board(board)
    picture = None
    if with_picture:
        from rm_planner.picture import plan_png

        picture = plan_png(board, plan)
    if as_json:
        return _Report(plan.full, json.dumps(plan.to_json()), picture)
    # Left to write by itself, rich exits with 1 on a closed pipe, which here means "no".
    console = Console()
    with console.capture() as drawing:
        console.print(draw_plan(board, plan))
    return _Report(plan.full, drawing.get(), picture)
