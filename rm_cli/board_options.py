"""The ways of naming a board, shared by the commands that take one."""

import argparse
from collections.abc import Mapping
from typing import Any

from rm_cli.terminal import read_file
from rm_common.field import Colour
from rm_planner.board import BUILTIN_COUNT, Board, builtin_board
from rm_planner.castle_file import one_board, read_boards
from rm_planner.settings import LAYOUT

_FILE_HELP = "a castle file, or - for standard input"


def add_board_options(parser: argparse.ArgumentParser, *, positional_file: bool = False) -> None:
    """Add the mutually exclusive board options, and on request a bare FILE among them."""
    choice = parser.add_mutually_exclusive_group()
    parser.set_defaults(file=None)
    if positional_file:
        choice.add_argument("file", nargs="?", metavar="FILE", help=_FILE_HELP)
    choice.add_argument(
        "--board", type=int, metavar="N", help=f"a built-in board, 1 to {BUILTIN_COUNT}"
    )
    choice.add_argument(
        "--random", type=_seed, metavar="SEED", help="a random layout that can be tiled"
    )
    choice.add_argument("--castles", metavar="FILE", help=_FILE_HELP)


def boards_from(options: argparse.Namespace) -> list[Board]:
    """The boards that the options name, or an empty list if none was given."""
    if options.board is not None:
        return [builtin_board(options.board)]
    if options.random is not None:
        from rm_planner.tiling import random_board  # loads numba

        return [random_board(options.random)]
    file = options.castles if options.file is None else options.file
    return [] if file is None else read_file(file, read_boards)


def _seed(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"a seed is a whole number from 0 up, not {text!r}")
    return int(text)


def with_board(
    options: argparse.Namespace, values: Mapping[str, Any]
) -> tuple[dict[str, Any], Board | None]:
    """The settings with the board that the options name in place of any other, and that board."""
    from rm_sim.bricklayer.settings import overridden

    if not (boards := boards_from(options)):
        return dict(values), None
    board = one_board(boards, options.castles)
    cells = " ".join(str(cell) for colour in Colour for cell in board.castles_of(colour))
    return overridden(values, LAYOUT, {"planner.castles": cells}), board
