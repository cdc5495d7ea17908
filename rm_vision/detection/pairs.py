"""Fits two bricks that lie side by side as one shape.

They make a square that a crosswise pair would fill as well, and the seam is lost among the studs.
Only a step in the outline tells the two apart, often by less than a pixel. So this fit takes many
spots on the outline and none on the seam, and gives both bricks one yaw.
"""

import math
from typing import NamedTuple

import numpy as np

from rm_common.camera import Floats
from rm_common.field import BRICK_WIDTH
from rm_vision.detection.block import (
    CREASE,
    EDGES,
    SKYLINE,
    UNSEEN,
    Block,
    edge,
    local,
    moved,
    shifted,
)
from rm_vision.detection.claims import UNKNOWN, label_at
from rm_vision.detection.compiled import compiled
from rm_vision.detection.edges import Evidence
from rm_vision.detection.matching import add_equation, outward, seek, solve
from rm_vision.detection.view import View, project, slopes

_REACHES = (3, 2, 2, 2)  # pixels searched to each side of an edge, in each round
_LEVEL_SPOTS, _UPRIGHT_SPOTS = 12, 3  # on each edge
_RIGHT_ON_EDGE = 0.3  # pixels at which a match counts for half
_OUTLIER = 0.7  # pixels in the last rounds
_SKYLINE_WEIGHT = 0.4  # studs make it ragged
_SEAM = 0.002  # m
_DOUBT = 3.0  # spots counted as missing


class Pair(NamedTuple):
    left: Block
    right: Block
    found: float  # spots that lie right on an edge
    share: float  # of those that are visible


@compiled
def fit_pair(evidence: Evidence, view: View, a: Block, b: Block) -> Pair:
    """Gauss-Newton on x, y, yaw and slip: how far the left brick lies ahead of the middle."""
    x, y, half_width = (a.x + b.x) / 2, (a.y + b.y) / 2, BRICK_WIDTH + _SEAM / 2
    square = Block(x, y, a.cos, a.sin, a.half_length, half_width, a.height, a.label, a.label)
    along, across = local(a, a.x - x, a.y - y)
    slip = along if across > 0 else -along
    equations = np.empty((4, 5))
    for reach in _REACHES:
        equations.fill(0.0)
        found, visible = _match_outline(evidence, view, square, slip, reach, equations)
        solve(equations)
        square = moved(square, equations[0, 4], equations[1, 4], equations[2, 4])
        slip += equations[3, 4]
    x, y, cos, sin = square.x, square.y, square.cos, square.sin
    middle = Block(x, y, cos, sin, a.half_length, a.half_width, a.height, a.label, a.label)
    ahead = slip / a.half_length
    left, right = shifted(middle, ahead, 1.0, 0.0), shifted(middle, -ahead, -1.0, 0.0)
    return Pair(left, right, found, found / (visible + _DOUBT))


@compiled
def _match_outline(
    evidence: Evidence, view: View, square: Block, slip: float, reach: int, equations: Floats
) -> tuple[float, float]:
    """The spots that are found and that are visible. Adds to the normal equations."""
    middle = project(view, square.x, square.y, square.height / 2)
    found = visible = 0.0
    for number in range(EDGES):
        role, (x0, y0, z0), (x1, y1, z1) = edge(view, square, number)
        if role == UNSEEN:
            continue
        spots = _LEVEL_SPOTS if z0 == z1 else _UPRIGHT_SPOTS
        dx, dy, dz = (x1 - x0) / spots, (y1 - y0) / spots, (z1 - z0) / spots
        weight = _SKYLINE_WEIGHT if role == SKYLINE else 1.0
        for spot in range(spots):
            x, y, z = x0 + (spot + 0.5) * dx, y0 + (spot + 0.5) * dy, z0 + (spot + 0.5) * dz
            side = math.copysign(1.0, local(square, x - square.x, y - square.y)[1])
            x, y = x + side * slip * square.cos, y + side * slip * square.sin
            u, v = project(view, x, y, z)
            if label_at(evidence.labels, u, v) == UNKNOWN:
                continue
            visible += weight
            normal, (by_x, by_y, _) = outward(
                slopes(view, x, y, z), (dx, dy, dz), u - middle[0], v - middle[1]
            )
            error = seek(evidence, u, v, normal, reach, square.label, role != CREASE)
            if not math.isnan(error):
                by_yaw = by_y * (x - square.x) - by_x * (y - square.y)
                by_slip = side * (by_x * square.cos + by_y * square.sin)
                trust = weight / (1 + (error / (_OUTLIER * (reach - 1))) ** 2) ** 2
                add_equation(equations, (by_x, by_y, by_yaw, by_slip, error), trust)
                found += weight / (1 + (error / _RIGHT_ON_EDGE) ** 2)
    return found, visible
