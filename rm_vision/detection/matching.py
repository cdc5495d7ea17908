"""Finds the image's edge beside a spot on a model's, and the step that brings many together."""

import math

import numpy as np

from rm_common.camera import Floats
from rm_vision.detection.compiled import compiled, inlined
from rm_vision.detection.edges import Evidence, is_edge
from rm_vision.detection.view import Triple

# On x, y, yaw and a pair's slip. A step of 5 cm or 20 degrees costs as much as a pixel's error.
_DAMPING = (400.0, 400.0, 8.0, 400.0)


@inlined
def outward(
    derivatives: tuple[Triple, Triple], along: Triple, from_middle_u: float, from_middle_v: float
) -> tuple[tuple[float, float], Triple]:
    """An edge's outward normal in the image, and the pixels along it for a metre of x, y or z."""
    (u_x, u_y, u_z), (v_x, v_y, v_z) = derivatives
    dx, dy, dz = along
    u, v = v_x * dx + v_y * dy + v_z * dz, -u_x * dx - u_y * dy - u_z * dz
    scale = math.copysign(
        1 / math.sqrt(u * u + v * v + 1e-12), u * from_middle_u + v * from_middle_v
    )
    u, v = scale * u, scale * v
    return (u, v), (u_x * u + v_x * v, u_y * u + v_y * v, u_z * u + v_z * v)


@inlined
def seek(
    evidence: Evidence,
    u: float,
    v: float,
    normal: tuple[float, float],
    reach: int,
    label: int,
    outline: bool,
) -> float:
    """How far along the outward normal the likeliest edge lies, in pixels; not a number if none."""
    labels, rightward, downward = evidence
    height, width = labels.shape
    normal_u, normal_v = normal
    sideways = abs(normal_u) > abs(normal_v)
    step_u = (1 if normal_u > 0 else -1) if sideways else 0
    step_v = 0 if sideways else (1 if normal_v > 0 else -1)
    best, error = 0.0, math.nan
    for offset in range(-reach, reach + 1):
        column, row = int(u + 0.5) + offset * step_u, int(v + 0.5) + offset * step_v
        if not (2 <= column < width - 2 and 2 <= row < height - 2):
            continue
        at = np.uint32(row), np.uint32(column)
        if not is_edge(rightward[at], downward[at], normal_u, normal_v):
            continue
        inner = np.uint32(row - step_v), np.uint32(column - step_u)
        outer = np.uint32(row + step_v), np.uint32(column + step_u)
        here = abs(rightward[at] * normal_u + downward[at] * normal_v)
        before = abs(rightward[inner] * normal_u + downward[inner] * normal_v)
        after = abs(rightward[outer] * normal_u + downward[outer] * normal_v)
        if here < before or here <= after:
            continue
        if labels[at] != label and labels[row - 2 * step_v, column - 2 * step_u] != label:
            continue
        merit = here / (2 + abs(offset))
        if outline and labels[row + 2 * step_v, column + 2 * step_u] != label:
            merit *= 3  # the end of the colour, rather than a stud or a shadow on it
        if merit > best:
            peak = (after - before) / (2 * (2 * here - before - after))  # of a parabola
            best = merit
            error = (column + peak * step_u - u) * normal_u + (row + peak * step_v - v) * normal_v
    return error


@inlined
def add_equation(equations: Floats, row: tuple[float, ...], weight: float) -> None:
    """To the normal equations. `row` is the pixels for a unit of each unknown, then the error."""
    for i in range(len(row) - 1):
        for j in range(len(row)):
            equations[i, j] += weight * row[i] * row[j]


@compiled
def solve(equations: Floats) -> None:
    """Leaves the step in the last column. Damped normal equations need no pivoting."""
    size = len(equations)
    for i in range(size):
        equations[i, i] += _DAMPING[i]
    for pivot in range(size):
        for i in range(size):
            if i != pivot:
                factor = equations[i, pivot] / equations[pivot, pivot]
                for j in range(size + 1):
                    equations[i, j] -= factor * equations[pivot, j]
    for i in range(size):
        equations[i, size] /= equations[i, i]
