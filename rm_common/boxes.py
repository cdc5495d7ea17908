"""Rectangles on the floor, and the gaps between them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from rm_common.camera import Floats
from rm_common.geometry import Pose


@dataclass(frozen=True, slots=True)
class Box:
    pose: Pose  # of its centre, x along its length
    length: float
    width: float


def as_rows(boxes: Iterable[Box]) -> Floats:
    """One row a box: x, y, yaw, half length and half width."""
    rows = [(*box.pose.point, box.pose.yaw, box.length / 2, box.width / 2) for box in boxes]
    return np.array(rows, float).reshape(-1, 5)


def gaps(first: Floats, second: Floats) -> Floats:
    """The gaps between rows that broadcast against each other; negative where they overlap.

    Each is measured square to the side that parts the two best. From corner to corner that is
    less than the distance, and otherwise it is the distance.
    """
    dx, dy = second[..., 0] - first[..., 0], second[..., 1] - first[..., 1]
    turn = second[..., 2] - first[..., 2]
    parallel, across = abs(np.cos(turn)), abs(np.sin(turn))

    def beyond_sides(own: Floats, other: Floats) -> Floats:
        cos, sin = np.cos(own[..., 2]), np.sin(own[..., 2])
        reach_x = own[..., 3] + parallel * other[..., 3] + across * other[..., 4]
        reach_y = own[..., 4] + across * other[..., 3] + parallel * other[..., 4]
        return np.asarray(
            np.maximum(abs(cos * dx + sin * dy) - reach_x, abs(cos * dy - sin * dx) - reach_y)
        )

    return np.maximum(beyond_sides(first, second), beyond_sides(second, first))


def gap(box: Box, others: Iterable[Box]) -> float:
    """The gap to the nearest of the others."""
    return float(gaps(as_rows([box]), as_rows(others)).min(initial=math.inf))


def gaps_to(boxes: Floats, points: Floats) -> Floats:
    """From each point to the nearest box."""
    rows = np.pad(points, ((0, 0), (0, 3)))[:, None]
    return np.asarray(gaps(rows, boxes).min(axis=1, initial=math.inf))
