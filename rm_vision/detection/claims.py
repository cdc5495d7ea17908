"""Each pixel is evidence for one block only: a block that is accepted claims its silhouette."""

import math

import numpy as np

from rm_vision.detection.block import EDGES, SKYLINE, STUD_HEIGHT, UNSEEN, Block, edge
from rm_vision.detection.colours import Pixels
from rm_vision.detection.compiled import compiled, inlined
from rm_vision.detection.view import OUTSIDE, View, project

UNKNOWN = 255  # the label of a pixel that is claimed or beyond the frame
_BORDER = 2  # pixels
_MARGIN = 1.0  # pixels
_PIECES = 4  # of an edge, which the lens may bend

Bounds = tuple[float, float, float, float]  # left, top, right and bottom


@inlined
def in_frame(labels: Pixels, u: float, v: float) -> bool:
    height, width = labels.shape
    return bool(_BORDER <= u < width - 1 - _BORDER and _BORDER <= v < height - 1 - _BORDER)


@inlined
def label_at(labels: Pixels, u: float, v: float) -> int:
    if in_frame(labels, u, v):
        return int(labels[np.uint32(v + 0.5), np.uint32(u + 0.5)])
    return UNKNOWN


@compiled
def claim(labels: Pixels, view: View, block: Block) -> None:
    """A box is convex, so in each row it covers all between its outermost edges."""
    height, width = labels.shape
    lefts, rights = np.empty(height), np.empty(height)
    for row in range(height):
        lefts[row], rights[row] = width, -1.0
    for number in range(EDGES):
        role, (x0, y0, z0), (x1, y1, z1) = edge(view, block, number)
        if role == UNSEEN:
            continue
        studs = STUD_HEIGHT / 2 if role == SKYLINE else 0.0
        u1 = v1 = OUTSIDE
        for piece in range(_PIECES + 1):
            t, u0, v0 = piece / _PIECES, u1, v1
            u1, v1 = project(
                view, x0 + t * (x1 - x0), y0 + t * (y1 - y0), z0 + t * (z1 - z0) + studs
            )
            if u0 == OUTSIDE or u1 == OUTSIDE:
                continue
            first, last = math.ceil(min(v0, v1) - _MARGIN), math.floor(max(v0, v1) + _MARGIN)
            for row in range(max(first, 0), min(last + 1, height)):
                for beside in (-_MARGIN, _MARGIN):
                    share = min(max((row + beside - v0) / (v1 - v0 + 1e-9), 0.0), 1.0)
                    u = u0 + share * (u1 - u0)
                    lefts[row], rights[row] = min(lefts[row], u), max(rights[row], u)
    for row in range(height):
        if lefts[row] <= rights[row]:
            first = max(math.ceil(lefts[row] - _MARGIN), 0)
            for column in range(first, min(math.floor(rights[row] + _MARGIN) + 1, width)):
                labels[row, np.uint32(column)] = UNKNOWN


@compiled
def bounds(view: View, block: Block) -> Bounds:
    left = top = math.inf
    right = bottom = -math.inf
    for number in range(8):
        _, (x, y, z), _ = edge(view, block, number)
        u, v = project(view, x, y, z)
        if u != OUTSIDE:
            left, top, right, bottom = min(left, u), min(top, v), max(right, u), max(bottom, v)
    return left, top, right, bottom


@compiled
def intersect(a: Bounds, b: Bounds) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
