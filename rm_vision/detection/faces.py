"""Judges a block by what lies between its edges."""

import math

import numpy as np

from rm_common.field import BRICK_HEIGHT
from rm_vision.detection.block import Block, corner, place, shows_side, squared_range
from rm_vision.detection.claims import UNKNOWN, label_at
from rm_vision.detection.colours import Pixels
from rm_vision.detection.compiled import compiled, inlined
from rm_vision.detection.edges import Evidence
from rm_vision.detection.view import View, project

_STUD_GRADIENT, _SIDE_GRADIENT = 35, 50  # noise alone seldom reaches 30
_AROUND = 1.5  # pixels
_GRAZING = 0.3  # sine of the angle at which a side is too narrow to be judged


@compiled
def filled(labels: Pixels, view: View, block: Block) -> float:
    """The share of the visible faces that has the block's colour."""
    right = seen = 0
    for face in range(5):  # four sides, then the top
        if face < 4 and not shows_side(view, block, face):
            continue
        (x0, y0), (x1, y1) = corner(block, face), corner(block, face + 1)
        weight = 1 if face < 4 else 3  # a side in shadow may be too dark to have a colour
        for along in (0.125, 0.375, 0.625, 0.875):
            for across in (0.27, 0.73):
                if face < 4:
                    x, y, z = x0 + along * (x1 - x0), y0 + along * (y1 - y0), across * block.height
                else:
                    (x, y), z = place(block, 2 * along - 1, 2 * across - 1), block.height
                u, v = project(view, x, y, z)
                here = label_at(labels, u, v)
                if here != UNKNOWN:
                    seen += weight
                    if here == (block.label if z > BRICK_HEIGHT else block.base_label):
                        right += weight
    return right / max(seen, 1)


@compiled
def rough_top(evidence: Evidence, view: View, block: Block) -> float:
    """The share of the top that has the light and shade of studs."""
    labels = evidence.labels
    rough, seen = 0, 2  # so that a sliver of the top proves little
    for along in (-0.7, -0.5, -0.3, -0.1, 0.1, 0.3, 0.5, 0.7):
        for across in (-0.4, 0.0, 0.4):
            x, y = place(block, along, across)
            u, v = project(view, x, y, block.height)
            if label_at(labels, u, v) != UNKNOWN:
                seen += 1
                if _steepness(evidence, u, v) >= _STUD_GRADIENT:
                    # Where the colour ends, the gradient is the edge of something else.
                    above = label_at(labels, u, v - _AROUND)
                    rough += above == label_at(labels, u, v + _AROUND) == block.label
    return rough / seen


@compiled
def rough_sides(evidence: Evidence, view: View, block: Block) -> float:
    """The share of the sides that is not smooth, as when they are really another block's top."""
    labels = evidence.labels
    rough, seen = 0, 1
    for side in range(4):
        (x0, y0), (x1, y1) = corner(block, side), corner(block, side + 1)
        dx, dy = x1 - x0, y1 - y0
        facing = dy * (view.x - x0) - dx * (view.y - y0)
        if facing < _GRAZING * math.sqrt((dx * dx + dy * dy) * squared_range(view, block)):
            continue
        for along in (0.2, 0.35, 0.5, 0.65, 0.8):
            u, v = project(view, x0 + along * dx, y0 + along * dy, block.height - BRICK_HEIGHT / 2)
            if label_at(labels, u, v) != UNKNOWN:
                seen += 1
                rough += _steepness(evidence, u, v) >= _SIDE_GRADIENT
    return rough / seen


@inlined
def _steepness(evidence: Evidence, u: float, v: float) -> int:
    at = np.uint32(v + 0.5), np.uint32(u + 0.5)
    return int(abs(evidence.rightward[at]) + abs(evidence.downward[at]))
