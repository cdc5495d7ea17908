"""Chooses the lanes that further bricks may close, once the tiling is laid.

A cell's further bricks lie in a row beside its first, and so jut into the lane on that side. The
cells on both sides of a closed lane form one block. A block is small and encloses nothing, so every
crossing can still be reached, in whatever order the rows are laid and by whichever robot.
The lanes along the supplies stay open, and so does the middle crossing, to turn in.
"""

import math
import random
from collections.abc import Mapping
from functools import lru_cache

from rm_common.field import SIDE, Colour
from rm_common.messages import Row
from rm_planner.board import Board

MOST_IN_A_BLOCK = 4  # cells
_STEPS, _HOT, _COLD = 4000, 0.6, 0.1  # of the search; temperatures are in bricks
_FARTHER = 0.025  # share of a brick's worth that each cell of haul costs
# The step in rows and columns toward each supply.
_TOWARD = {Colour.RED: (-1, 0), Colour.BLUE: (1, 0), Colour.YELLOW: (0, -1), Colour.GREEN: (0, 1)}
_MIDDLE = {SIDE * row + column for row in (3, 4) for column in (3, 4)}

Lane = tuple[int, int]  # the cells beside it, the lower first


def plan_rows(bricks: Mapping[int, Colour]) -> tuple[Row, ...]:
    """For a field with these first bricks. The same bricks always give the same rows."""
    return _plan_rows(frozenset(bricks.items()))


def room_in(row: Row) -> int:
    """How many further bricks fit. A first brick that lies a little aside makes room for one."""
    return row.left + row.right + (row.left or row.right)


def lanes_of(cell: int, colour: Colour) -> tuple[Lane | None, Lane | None, Lane | None]:
    """Left, right, and the one that the robot stands in. None is a lane along a supply."""
    down, right = _TOWARD[colour]
    return _lane(cell, -right, down), _lane(cell, right, -down), _lane(cell, -down, -right)


def _lane(cell: int, down: int, right: int) -> Lane | None:
    row, column = divmod(cell, SIDE)
    if not (0 <= row + down < SIDE and 0 <= column + right < SIDE):
        return None
    other = cell + SIDE * down + right
    return min(cell, other), max(cell, other)


@lru_cache(maxsize=32)
def _plan_rows(bricks: frozenset[tuple[int, Colour]]) -> tuple[Row, ...]:
    """Simulated annealing, which opens or closes one lane at a step."""
    colours, cells = dict(bricks), range(SIDE * SIDE)
    around = [[lane for step in _TOWARD.values() if (lane := _lane(c, *step))] for c in cells]
    sides = {cell: lanes_of(cell, colour) for cell, colour in colours.items()}
    shares = {cell: 1 - _FARTHER * Board({}).haul(cell, colour) for cell, colour in colours.items()}
    beside = {lane for both in sides.values() for lane in both[:2] if lane}
    lanes = sorted(lane for lane in beside if not _MIDDLE.issuperset(lane))
    closed: set[Lane] = set()

    def row_in(cell: int) -> Row:
        left, right, behind = (lane in closed for lane in sides[cell])
        return Row(cell, left and not behind, right and not behind)

    def worth(lane: Lane) -> float:
        return sum(shares[cell] * room_in(row_in(cell)) for cell in lane if cell in colours)

    def block_of(cell: int) -> list[int]:
        block = [cell]
        for member in block:
            block += {c for lane in closed.intersection(around[member]) for c in lane} - set(block)
        return block

    dice = random.Random(0)
    for step in range(_STEPS * bool(lanes)):
        one, other = lane = lanes[int(dice.random() * len(lanes))]
        if lane not in closed:
            block = block_of(one)
            if other in block or len(block) + len(block_of(other)) > MOST_IN_A_BLOCK:
                continue
        before, temperature = worth(lane), _HOT * (_COLD / _HOT) ** (step / _STEPS)
        closed ^= {lane}
        if worth(lane) - before < temperature * math.log(1 - dice.random()):
            closed ^= {lane}
    return tuple(filter(room_in, map(row_in, sorted(colours))))
