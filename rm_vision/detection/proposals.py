"""Guesses from straight edges: every block that could have one as its foot or its rim."""

import math

import numpy as np

from rm_common.camera import Floats
from rm_common.field import BRICK_HEIGHT, BRICK_LENGTH, BRICK_WIDTH, CASTLE_HEIGHT, CASTLE_WIDTH
from rm_common.supply import BRICK_SPACING, ROWS_FROM_WALL
from rm_vision.detection.block import (
    EDGES,
    STUD_HEIGHT,
    UNSEEN,
    Block,
    edge,
    new_block,
    painted,
    place,
    shifted,
    shows_side,
)
from rm_vision.detection.claims import UNKNOWN, label_at
from rm_vision.detection.colours import Pixels
from rm_vision.detection.compiled import compiled, inlined
from rm_vision.detection.edges import Evidence, is_edge
from rm_vision.detection.view import View, on_plane, project

# What a segment may be: the height of the edge, its length, and how far the block reaches from
# it away from the lens. It reaches toward the lens from a far rim.
_READINGS = (
    (0.0, BRICK_LENGTH, BRICK_WIDTH),
    (0.0, BRICK_WIDTH, BRICK_LENGTH),
    (0.0, CASTLE_WIDTH, CASTLE_WIDTH),
    (BRICK_HEIGHT, BRICK_LENGTH, BRICK_WIDTH),
    (BRICK_HEIGHT, BRICK_WIDTH, BRICK_LENGTH),
    (BRICK_HEIGHT, BRICK_LENGTH, -BRICK_WIDTH),
    (BRICK_HEIGHT, BRICK_WIDTH, -BRICK_LENGTH),
    (CASTLE_HEIGHT, CASTLE_WIDTH, CASTLE_WIDTH),
    (CASTLE_HEIGHT, CASTLE_WIDTH, -CASTLE_WIDTH),
)
# From a brick to the next, along it and across it: touching, and as a supply is stocked.
_NEIGHBOURS = (
    (BRICK_LENGTH, 0.0),
    (0.0, BRICK_WIDTH),
    (ROWS_FROM_WALL[0] - ROWS_FROM_WALL[1], 0.0),
    (0.0, BRICK_SPACING),
)
_MIN_PROMISE, _THOROUGH_PROMISE, _NEIGHBOUR_PROMISE = 0.6, 0.45, 0.3
_SLIDE, _MOST_SLIDES = 0.04, 7  # m between the places that are tried along a segment
_SHORTEST = 0.05  # m; a stud's edges are shorter
_WHOLE = 0.15  # a segment within this share of an edge's length is all of that edge
_MIN_RIM = 0.4  # share of the spots around the top
_TOP_SPOTS = ((0.0, 0.0), (0.7, 0.5), (-0.7, -0.5), (0.7, -0.5), (-0.7, 0.5))
_SIDE_SPOTS = ((1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0))


@compiled
def propose(
    evidence: Evidence,
    view: View,
    rays: Floats,
    max_range: float,
    thorough: bool,
    proposals: list[tuple[float, Block]],
) -> None:
    """Adds those of one segment, whose ends are `rays`, each with its promise."""
    least = _THOROUGH_PROMISE if thorough else _MIN_PROMISE
    for height, length, reach in _READINGS:
        # A blurred far rim runs through the studs, so the second look tries it there.
        level = height + (STUD_HEIGHT / 2 if thorough and reach < 0 else 0.0)
        x0, y0 = on_plane(view, rays[0, 0], rays[0, 1], level)
        x1, y1 = on_plane(view, rays[1, 0], rays[1, 1], level)
        seen = math.sqrt((x1 - x0) ** 2 + (y1 - y0) ** 2)
        if not seen > _SHORTEST:
            continue
        cos, sin = (x1 - x0) / seen, (y1 - y0) / seen
        leftward = reach / 2 * math.copysign(1.0, cos * (y0 - view.y) - sin * (x0 - view.x))
        axis_x, axis_y = (cos, sin) if length >= abs(reach) else (-sin, cos)
        # Part of an edge, or the edges of several blocks in line, may end at either corner, or
        # at neither.
        slack = seen - length
        if thorough:
            places = 2 + int(min(abs(slack) / _SLIDE, _MOST_SLIDES))
        else:
            places = 1 if abs(slack) < _WHOLE * length else 2
        for number in range(places):
            along = length / 2 + slack * (number / (places - 1) if places > 1 else 0.5)
            x, y = x0 + along * cos - leftward * sin, y0 + along * sin + leftward * cos
            shape = new_block(length == abs(reach), x, y, axis_x, axis_y)
            _offer(evidence, view, shape, max_range, least, proposals)


@compiled
def propose_neighbours(
    evidence: Evidence,
    view: View,
    brick: Block,
    max_range: float,
    proposals: list[tuple[float, Block]],
) -> None:
    """Adds those in line with a brick. In a crowd, they may show no straight edge of their own."""
    for along, across in _NEIGHBOURS:
        for sign in (-2.0, 2.0):
            shape = shifted(brick, sign * along / BRICK_LENGTH, sign * across / BRICK_WIDTH, 0.0)
            _offer(evidence, view, shape, max_range, _NEIGHBOUR_PROMISE, proposals)


@inlined
def _offer(
    evidence: Evidence,
    view: View,
    shape: Block,
    max_range: float,
    min_promise: float,
    proposals: list[tuple[float, Block]],
) -> None:
    if (shape.x - view.x) ** 2 + (shape.y - view.y) ** 2 <= max_range**2:
        block = coloured(evidence.labels, view, shape)
        promise = promise_of(evidence, view, block) if block.label else 0.0
        if promise >= min_promise:
            proposals.append((promise, block))


@compiled
def coloured(labels: Pixels, view: View, block: Block) -> Block:
    """In the colours that the image has there, or with none if its top has no one colour."""
    label = lead = framed = agreeing = colourless = 0
    for along, across in _TOP_SPOTS:  # Boyer and Moore's majority vote
        x, y = place(block, along, across)
        u, v = project(view, x, y, block.height)
        here = label_at(labels, u, v)
        colourless += here == 0
        if 2 * colourless > len(_TOP_SPOTS):
            return painted(block, 0, 0)
        if here != UNKNOWN:
            framed += 1
            if lead == 0 and here != label:
                label, agreeing = here, 0
            lead += 1 if here == label else -1
            agreeing += here == label
    if 2 * agreeing <= framed:
        return painted(block, 0, 0)
    base_label = label
    if block.height > BRICK_HEIGHT:
        for side in range(4):
            if shows_side(view, block, side):
                along, across = _SIDE_SPOTS[side]
                x, y = place(block, along, across)
                u, v = project(view, x, y, BRICK_HEIGHT / 2)
                here = label_at(labels, u, v)
                base_label = here if here != 0 and here != UNKNOWN and here != label else base_label
    return painted(block, label, base_label)


@compiled
def promise_of(evidence: Evidence, view: View, block: Block) -> float:
    """The share of a few spots on the block's edges that have a like edge within a pixel."""
    labels, rightward, downward = evidence
    found, framed = 0, 2  # so that a few lucky spots at the frame's edge promise little
    for number in range(EDGES):
        role, (x0, y0, z0), (x1, y1, z1) = edge(view, block, number)
        if role == UNSEEN:
            continue
        dx, dy, dz = (x1 - x0) / 4, (y1 - y0) / 4, (z1 - z0) / 4
        u0, v0 = project(view, x0 + dx, y0 + dy, z0 + dz)
        u1, v1 = project(view, x1 - dx, y1 - dy, z1 - dz)
        normal_u, normal_v = v1 - v0, u0 - u1
        step_u, step_v = (1, 0) if abs(normal_u) > abs(normal_v) else (0, 1)
        for u, v in ((u0, v0), (u1, v1)):
            if label_at(labels, u, v) == UNKNOWN:
                continue
            framed += 1
            for offset in (0, -1, 1):
                at = np.uint32(v + 0.5 + offset * step_v), np.uint32(u + 0.5 + offset * step_u)
                if is_edge(rightward[at], downward[at], normal_u, normal_v):
                    found += 1
                    break
        if number == 3 and found < _MIN_RIM * (framed - 2):
            return 0.0  # the rim is all that shows of the most hidden block
    return found / framed
