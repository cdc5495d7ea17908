"""`rmbot plan`: the best roads for each board, drawn or as JSON."""

import argparse
import json
from pathlib import Path

from rm_cli.board_options import add_board_options, boards_from
from rm_common.errors import InputError

NO_FULL_TILING = 1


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

    from rich.console import Console

    from rm_planner.terminal import draw_plan
    from rm_planner.tiling import plan_board

    console = Console()
    all_full = True
    for number, board in enumerate(boards, 1):
        plan = plan_board(board)
        all_full &= plan.full
        if options.png is not None:
            from rm_planner.picture import plan_png

            suffix = f"-{number}" if len(boards) > 1 else ""
            options.png.with_stem(options.png.stem + suffix).write_bytes(plan_png(board, plan))
        if options.json:
            print(json.dumps(plan.to_json()), flush=True)
        else:
            # Left to write by itself, rich exits with 1 on a closed pipe, which here means "no".
            with console.capture() as drawing:
                console.print(draw_plan(board, plan))
            print(drawing.get(), end="\n" if number < len(boards) else "", flush=True)
    return 0 if all_full else NO_FULL_TILING
