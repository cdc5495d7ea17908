"""The ways of naming a stage-two position, shared by the commands that take one."""

import argparse

from rm_cli.terminal import read_file
from rm_planner.board import BUILTIN_COUNT, builtin_board
from rm_planner.position_file import read_position
from rm_planner.rules import Position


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
    return read_file(options.file, read_position)
