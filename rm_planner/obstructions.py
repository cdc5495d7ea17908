"""Reasons, short enough to check by eye, why a board has no full tiling."""

from collections.abc import Collection

from rm_planner.board import Board


def find_obstruction(board: Board) -> str | None:
    """A simple proof that there is no full tiling. None proves nothing either way."""
    return _chessboard_count(board) or _walled_in_castle(board) or _walled_in_cell(board)


def ends_on_light_squares(ends: Collection[int], rows: int, columns: int) -> tuple[int, int]:
    """How many ends of paths stand on a chessboard's light squares, and how many a cover needs."""
    # A path alternates between light and dark squares, so its surplus of light squares is half
    # that of its two ends. Paths that cover the board must add up to the board's own surplus.
    light = sum(sum(divmod(cell, columns)) % 2 == 0 for cell in ends)
    return light, len(ends) // 2 + rows * columns % 2


def _chessboard_count(board: Board) -> str | None:
    light, needed = ends_on_light_squares(board.castles, board.rows, board.columns)
    if light == needed:
        return None
    return (
        f"the chessboard count fails: {light} of the {len(board.castles)} castles stand on light "
        f"squares, and a full tiling needs {needed}"
    )


def _walled_in_castle(board: Board) -> str | None:
    for cell, colour in board.castles.items():
        if all(board.castles.get(other, colour) is not colour for other in board.neighbours(cell)):
            return f"the {colour.value} castle on cell {cell} is walled in by other colours"
    return None


def _walled_in_cell(board: Board) -> str | None:
    for cell in board.free_cells:
        beside = board.neighbours(cell)
        colours = [board.castles[other] for other in beside if other in board.castles]
        only_unlike_castles = len(set(colours)) == len(beside)
        if len(beside) < 2 or only_unlike_castles:
            return f"cell {cell} is walled in, so that no road can pass through it"
    return None
