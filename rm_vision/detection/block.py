"""The model that is fitted to images: a box of a brick's or a castle's size, on the floor."""

import math
from typing import NamedTuple

from rm_common.field import BRICK_HEIGHT, BRICK_LENGTH, BRICK_WIDTH, CASTLE_HEIGHT, CASTLE_WIDTH
from rm_vision.detection.compiled import compiled, inlined
from rm_vision.detection.view import Triple, View

STUD_HEIGHT = 0.013
EDGES = 12
# What an edge is to the camera. Studs stick out past a far top edge.
UNSEEN, CREASE, OUTLINE, SKYLINE = range(4)
_ALIKE_DISTANCE, _ALIKE_ANGLE = 0.012, 0.1  # m for each metre of range, and rad
_OVERLAP_MARGIN = 0.03  # m by which the errors of two touching blocks may bring them together


class Block(NamedTuple):
    x: float
    y: float
    cos: float  # of the yaw
    sin: float
    half_length: float
    half_width: float
    height: float
    label: int
    base_label: int  # of the lowest layer


@compiled
def new_block(castle: bool, x: float, y: float, cos: float, sin: float) -> Block:
    """With no colour yet."""
    if castle:
        return Block(x, y, cos, sin, CASTLE_WIDTH / 2, CASTLE_WIDTH / 2, CASTLE_HEIGHT, 0, 0)
    return Block(x, y, cos, sin, BRICK_LENGTH / 2, BRICK_WIDTH / 2, BRICK_HEIGHT, 0, 0)


@compiled
def painted(block: Block, label: int, base_label: int) -> Block:
    x, y, cos, sin, half_length, half_width, height, _, _ = block
    return Block(x, y, cos, sin, half_length, half_width, height, label, base_label)


@compiled
def moved(block: Block, dx: float, dy: float, turn: float) -> Block:
    x, y, cos, sin, half_length, half_width, height, label, base_label = block
    c, s = math.cos(turn), math.sin(turn)
    cos, sin = cos * c - sin * s, sin * c + cos * s
    return Block(x + dx, y + dy, cos, sin, half_length, half_width, height, label, base_label)


@inlined
def place(block: Block, along: float, across: float) -> tuple[float, float]:
    """A spot of the footprint, whose sides are at -1 and 1."""
    x, y = along * block.half_length, across * block.half_width
    return block.x + x * block.cos - y * block.sin, block.y + x * block.sin + y * block.cos


@compiled
def shifted(block: Block, along: float, across: float, turn: float) -> Block:
    """Moved to a spot of its own footprint, or beyond it."""
    x, y = place(block, along, across)
    return moved(block, x - block.x, y - block.y, turn)


@inlined
def corner(block: Block, number: int) -> tuple[float, float]:
    """Counter-clockwise from the front right. Side n runs from corner n to the next."""
    return place(block, 1.0 - (number & 2), 1.0 - (number + 3 & 2))


@inlined
def shows_side(view: View, block: Block, side: int) -> bool:
    x, y = local(block, view.x - block.x, view.y - block.y)
    sign = 1.0 - (side & 2)
    return sign * y > block.half_width if side & 1 else sign * x > block.half_length


@inlined
def edge(view: View, block: Block, number: int) -> tuple[int, Triple, Triple]:
    """Its role and its ends. Four are around the top, four around the foot, and four upright."""
    side = number & 3
    shown = shows_side(view, block, side)
    (x0, y0), (x1, y1) = corner(block, side), corner(block, side + 1)
    if number < 4:
        return CREASE if shown else SKYLINE, (x0, y0, block.height), (x1, y1, block.height)
    if number < 8:
        return OUTLINE if shown else UNSEEN, (x0, y0, 0.0), (x1, y1, 0.0)
    before = shows_side(view, block, side + 3)
    role = CREASE if shown and before else OUTLINE if shown or before else UNSEEN
    return role, (x0, y0, 0.0), (x0, y0, block.height)


@compiled
def alike(view: View, a: Block, b: Block) -> bool:
    """Whether fitting would bring both to the same place."""
    apart = (a.x - b.x) ** 2 + (a.y - b.y) ** 2
    near = apart < _ALIKE_DISTANCE**2 * squared_range(view, a)
    return near and a.height == b.height and abs(a.cos * b.sin - a.sin * b.cos) < _ALIKE_ANGLE


@inlined
def squared_range(view: View, block: Block) -> float:
    return (block.x - view.x) ** 2 + (block.y - view.y) ** 2 + view.z**2


@compiled
def overlap(a: Block, b: Block) -> bool:
    """Whether the two could not both stand there."""
    return not (_parted_along_axes(a, b) or _parted_along_axes(b, a))


@compiled
def _parted_along_axes(a: Block, b: Block) -> bool:
    x, y = local(a, b.x - a.x, b.y - a.y)
    cos, sin = local(a, b.cos, b.sin)
    reach_x = a.half_length + abs(cos) * b.half_length + abs(sin) * b.half_width
    reach_y = a.half_width + abs(sin) * b.half_length + abs(cos) * b.half_width
    return abs(x) > reach_x - _OVERLAP_MARGIN or abs(y) > reach_y - _OVERLAP_MARGIN


@inlined
def local(block: Block, x: float, y: float) -> tuple[float, float]:
    return x * block.cos + y * block.sin, y * block.cos - x * block.sin
