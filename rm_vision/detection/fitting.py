"""Moves a block until its edges lie on the image's, and judges how well they do."""

import math
from typing import NamedTuple

import numpy as np

from rm_common.camera import Floats
from rm_common.field import BRICK_HEIGHT
from rm_vision.detection.block import (
    CREASE,
    EDGES,
    SKYLINE,
    STUD_HEIGHT,
    UNSEEN,
    Block,
    edge,
    moved,
    overlap,
    squared_range,
)
from rm_vision.detection.claims import UNKNOWN, in_frame, label_at
from rm_vision.detection.colours import Pixels
from rm_vision.detection.compiled import compiled, inlined
from rm_vision.detection.edges import Evidence
from rm_vision.detection.faces import filled, rough_sides, rough_top
from rm_vision.detection.matching import add_equation, outward, seek, solve
from rm_vision.detection.view import View, project, slopes

_REACHES = (3, 2, 2, 2)  # pixels searched to each side of an edge, in each round
_SETTLED = 0.0025  # m for each metre of range: a smaller step ends the rounds
_ON_EDGE = 1.5  # pixels at which a match counts for nothing
_BESIDE_CREASE = 2.5  # pixels
_SPOT_SPACING = 0.035  # m along an edge
_MOST_SPOTS = 5
_CREASE_WEIGHT = 0.5  # two faces may be lit alike, so one crease may not show
_FLAT = 0.6  # what is left of the confidence with neither creases nor studs, as on a mat
_CREASED, _STUDDED = 0.4, 0.7  # shares of the creases and of the top, of which either is enough
_SMOOTH, _ROUGH_COST = 0.2, 0.5  # the share of the sides that may be rough, and the cost of more
_CHANCE = 0.4  # the confidence that clutter gives a wrong block
_DOUBT = 1.5  # spots counted as missing, so that a few lucky ones prove little
_COLOUR_CREDIT = 0.8  # for a spot with no gradient, where the colour ends all the same
_HOPELESS_AT_FIRST, _HOPELESS = 0.2, 0.3  # confidences that end the rounds


class Fit(NamedTuple):
    block: Block
    confidence: float
    visible: float  # spots on its edges that are in the frame and not claimed
    framed: float  # share of the spots that is in the frame


@compiled
def unfitted(block: Block) -> Fit:
    return Fit(block, 0.0, 0.0, 0.0)


@compiled
def merit(fit: Fit) -> float:
    """The spots found beyond chance, so a fit gains nothing by lying mostly out of sight."""
    return (fit.confidence - _CHANCE) * fit.visible


@compiled
def blocked(block: Block, chosen: list[Fit]) -> bool:
    for fit in chosen:  # noqa: SIM110 (numba has no generator expressions)
        if overlap(block, fit.block):
            return True
    return False


@compiled
def refine(evidence: Evidence, view: View, block: Block) -> Fit:
    """Gauss-Newton on x, y and yaw, matching edges anew in each round."""
    equations = np.empty((3, 4))
    distance = math.sqrt(squared_range(view, block))
    for done, reach in enumerate(_REACHES):
        equations.fill(0.0)
        fit, creases = _match_edges(evidence, view, block, reach, equations)
        if fit.confidence < (_HOPELESS if done else _HOPELESS_AT_FIRST):
            break
        solve(equations)
        dx, dy, turn = equations[0, 3], equations[1, 3], equations[2, 3]
        block = moved(block, dx, dy, turn)
        if max(abs(dx), abs(dy), abs(turn) * block.half_length) < _SETTLED * distance:
            break
    relief = creases / _CREASED
    if relief < 1.0:
        relief += rough_top(evidence, view, block) / _STUDDED
    faces = (_FLAT + (1 - _FLAT) * min(relief, 1.0)) * filled(evidence.labels, view, block)
    faces *= 1 - _ROUGH_COST * max(0.0, rough_sides(evidence, view, block) - _SMOOTH)
    return Fit(block, fit.confidence * faces, fit.visible, fit.framed)


@compiled
def _match_edges(
    evidence: Evidence, view: View, block: Block, reach: int, equations: Floats
) -> tuple[Fit, float]:
    """The fit by its edges alone, and the share of creases found. Adds to the normal equations."""
    labels, middle = evidence.labels, project(view, block.x, block.y, block.height / 2)
    whole = framed = visible = found = creases = crease_spots = 0.0
    for number in range(EDGES):
        role, (x0, y0, z0), (x1, y1, z1) = edge(view, block, number)
        if role == UNSEEN:
            continue
        length = math.sqrt((x1 - x0) ** 2 + (y1 - y0) ** 2 + (z1 - z0) ** 2)
        spots = min(int(length / _SPOT_SPACING + 0.5), _MOST_SPOTS)
        dx, dy, dz = (x1 - x0) / spots, (y1 - y0) / spots, (z1 - z0) / spots
        weight = _CREASE_WEIGHT if role == CREASE else 1.0
        whole += weight * spots
        for spot in range(spots):
            x, y, z = x0 + (spot + 0.5) * dx, y0 + (spot + 0.5) * dy, z0 + (spot + 0.5) * dz
            u, v = project(view, x, y, z)
            framed += weight * in_frame(labels, u, v)
            if label_at(labels, u, v) == UNKNOWN:
                continue
            visible += weight
            normal, (by_x, by_y, by_z) = outward(
                slopes(view, x, y, z), (dx, dy, dz), u - middle[0], v - middle[1]
            )
            label = block.label if z > BRICK_HEIGHT else block.base_label
            error = seek(evidence, u, v, normal, reach, label, role != CREASE)
            credit = 0.0
            if not math.isnan(error):
                credit = max(0.0, 1 - (error / _ON_EDGE) ** 2)
                by_yaw = by_y * (x - block.x) - by_x * (y - block.y)
                trust = (0.5 if role == SKYLINE else 1.0) / (1 + (2 * error / reach) ** 2) ** 2
                add_equation(equations, (by_x, by_y, by_yaw, error), trust)
            if role == CREASE:
                crease_spots += 1
                creases += credit * _colour_goes_on(labels, u, v, normal, label)
            elif credit < _COLOUR_CREDIT:
                studs = max(0.0, STUD_HEIGHT * by_z) if role == SKYLINE else 0.0
                if _colour_ends(labels, u, v, normal, studs, label):
                    credit = _COLOUR_CREDIT
            found += weight * credit
    fit = Fit(block, found / (visible + _DOUBT), visible, framed / whole)
    return fit, creases / (crease_spots + 1)


@inlined
def _colour_ends(
    labels: Pixels, u: float, v: float, normal: tuple[float, float], studs: float, label: int
) -> bool:
    """An edge may be too dim, or too ragged with studs, for gradients. The colour still ends."""
    inner, outer = -_ON_EDGE, _ON_EDGE + studs
    inside = label_at(labels, u + inner * normal[0], v + inner * normal[1])
    outside = label_at(labels, u + outer * normal[0], v + outer * normal[1])
    return (inside == label) & (outside != label) & (outside != UNKNOWN)


@inlined
def _colour_goes_on(
    labels: Pixels, u: float, v: float, normal: tuple[float, float], label: int
) -> bool:
    """As it does across a true crease, but not across the rim of a mat."""
    du, dv = _BESIDE_CREASE * normal[0], _BESIDE_CREASE * normal[1]
    return (label_at(labels, u - du, v - dv) == label) & (label_at(labels, u + du, v + dv) == label)
