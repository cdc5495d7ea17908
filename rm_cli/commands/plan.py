"""Find the roads that join the castles: count the full tilings, and show one of least haul.

If there is none, it says why, shows the best plan there is, and exits with 1.
"""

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
from rm_cli.terminal import rendered
from rm_common.errors import InputError
from rm_common.files import replacing
from rm_planner.board import Board
from rm_planner.terminal import draw_plan

NO_FULL_TILING = 1
_BOARDS_PER_TASK = 16  # fewer are planned sooner than they are handed to another process


class _Report(NamedTuple):
    full: bool
    text: str
    picture: bytes | None


def add_options(parser: argparse.ArgumentParser) -> None:
    add_board_options(parser, positional_file=True)
    parser.add_argument("--json", action="store_true", help="print one JSON object a board")
    parser.add_argument(
        "--png",
        type=Path,
        metavar="FILE",
        help="also save a picture; several boards become FILE-1.png, FILE-2.png and so on",
    )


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
                with replacing(options.png.with_stem(options.png.stem + suffix)) as draft:
                    draft.write_bytes(picture)
            print(text, end="\n" if options.json or number < len(boards) else "", flush=True)
    return 0 if all_full else NO_FULL_TILING


def _report(board: Board, as_json: bool, with_picture: bool) -> _Report:
    """Plan a board and also draw it, which takes longer and so is worth sharing among cores."""
    from rm_planner.tiling import plan_board

    plan = plan_board(board)
    picture = None
    if with_picture:
        from rm_planner.picture import plan_png

        picture = plan_png(board, plan)
    text = json.dumps(plan.to_json()) if as_json else rendered(draw_plan(board, plan))
    return _Report(plan.full, text, picture)
