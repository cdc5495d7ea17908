"""Finding and making moves on a board, in compiled code. `shapes` describes the arrays."""

from typing import Any, cast

import numba
from numba.extending import intrinsic

from rm_common.compiled import Function
from rm_planner.packing.shapes import ROWS, Ints, Shapes

MOVE_BITS = 23
MOVE_MASK = (1 << MOVE_BITS) - 1
GAIN_SHIFT = MOVE_BITS + 8


def inner(function: Function) -> Function:
    """Compile a function that only compiled code calls, and that allocates nothing."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return cast(Function, numba.njit(**options)(function))


def _count_bits(_context: Any, word: Any) -> Any:
    return word(word), lambda _c, builder, _s, arguments: builder.ctpop(arguments[0])


count_bits = intrinsic(_count_bits)


@inner
def lowest_bit(word: int) -> int:
    return count_bits((word & -word) - 1)  # type: ignore[no-any-return]


@inner
def fits(board: Ints, shapes: Shapes, stone: int, shape: int, row: int) -> int:
    """The bits of a row on which the shape lies on free cells only."""
    found = -1
    for cell in range(shapes.size[stone]):
        found &= board[row + shapes.cells[shape, cell, 1]] >> shapes.cells[shape, cell, 0]
    return found


@inner
def toggle(board: Ints, shapes: Shapes, stone: int, move: int) -> None:
    """Lay a stone, or lift it again."""
    shape, row, bit = move >> 12, move >> 6 & 63, move & 63
    for cell in range(shapes.size[stone]):
        board[row + shapes.cells[shape, cell, 1]] ^= 1 << (bit + shapes.cells[shape, cell, 0])


@inner
def snuggest_moves(
    field: Ints, board: Ints, shapes: Shapes, stone: int, salt: int, beside: Ints, best: Ints
) -> int:
    """Fill `best` with the legal moves that touch the most blocked cells, and say how many.

    Each entry, best first, is `edges in contact << GAIN_SHIFT | tie-break << MOVE_BITS | move`.
    `field` is the board before any stone, `salt` varies the ties, and `beside` is scratch.
    """
    top, bottom = ROWS, 0
    for row in range(1, ROWS - 1):
        laid = field[row] ^ board[row]
        above, below = field[row - 1] ^ board[row - 1], field[row + 1] ^ board[row + 1]
        beside[row] = board[row] & (laid << 1 | laid >> 1 | above | below)
        if laid | above | below:
            top, bottom = min(top, row), row
    if bottom == 0:  # the first stone may lie anywhere
        top, bottom = 1, ROWS - 2
        for row in range(ROWS):
            beside[row] = board[row]
    found = 0
    for shape in range(shapes.first[stone], shapes.first[stone + 1]):
        height = shapes.height[shape]
        for row in range(max(1, top - height + 1), min(bottom + 1, ROWS - height)):
            places = fits(board, shapes, stone, shape, row)
            if places == 0:
                continue
            touching = 0
            for cell in range(shapes.size[stone]):
                x, y = shapes.cells[shape, cell, 0], shapes.cells[shape, cell, 1]
                touching |= beside[row + y] >> x
            places &= touching
            while places:
                bit = lowest_bit(places)
                places &= places - 1
                contact = shapes.edges[stone]
                for edge in range(shapes.edges[stone]):
                    x, y = shapes.outline[shape, edge, 0], shapes.outline[shape, edge, 1]
                    contact -= board[row + y] >> (bit + x) & 1
                move = shape << 12 | row << 6 | bit
                tie_break = (move ^ salt) * 0x2545F491 >> 24 & 255
                entry = contact << GAIN_SHIFT | tie_break << MOVE_BITS | move
                found = _insert(best, found, entry)
    return found


@inner
def _insert(best: Ints, count: int, entry: int) -> int:
    if count == len(best):
        if entry < best[count - 1]:
            return count
        count -= 1
    place = count
    while place and best[place - 1] < entry:
        best[place] = best[place - 1]
        place -= 1
    best[place] = entry
    return count + 1
