"""Tells a full tiling from a field that only scores like one."""

from collections.abc import Iterable

from rm_planner.board import Board
from rm_planner.rules import FloorBrick, cell_of
from rm_planner.tiling import plan_board, replan


def is_full_tiling(board: Board, bricks: Iterable[FloorBrick]) -> bool:
    """The bonus counts any brick, so 454 can also be had with short roads and spare bricks."""
    laid = {(cell_of(brick), brick.colour) for brick in bricks if brick.counts}
    colours = [(cell, colour) for cell, colour in laid if cell is not None]
    if sorted(cell for cell, _ in colours) != board.free_cells:
        return False
    return replan(plan_board(board), dict(colours)).full
