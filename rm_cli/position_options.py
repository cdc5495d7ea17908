"""The ways of naming a stage-two position, shared by the commands that take one."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from rm_planner.board import BUILTIN_COUNT, builtin_board
from rm_planner.position_file import read_position
from rm_planner.rules import Position

if TYPE_CHECKING:
    from rich.console import RenderableType


def add_position_options(parser: argparse.ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group(required=True)
    choice.add_argument(
        "file", nargs="?", metavar="FILE", help="a position in JSON, or - for standard input"
    )
    choice.add_argument(
        "--board",
        type=int,
        metavar="N",
        help=f"a built-in board, 1 to {BUILTIN_COUNT}, as its plan leaves it after stage one",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def position_of(options: argparse.Namespace) -> Position:
    if options.board is not None:
        from rm_planner.tiling import plan_board  # loads numba

        board = builtin_board(options.board)
        return Position.after_stage_one(board.castles, plan_board(board).bricks)
    if options.file == "-":
        return read_position(sys.stdin.buffer, "standard input")
    with Path(options.file).open("rb") as stream:
        return read_position(stream, options.file)


def show(drawing: "RenderableType") -> None:
    """Left to write by itself, rich exits with 1 on a closed pipe."""
    from rich.console import Console

    console = Console()
    with console.capture() as captured:
        console.print(drawing)
    print(captured.get(), end="")
