"""Rounds the corners of a route as widely as the floor allows.

A point of a curve is x, y and the heading times `TURN_SCALE`, so a turn on the spot is a leg like
any other. Rounding its corners lets the robot turn while it brakes and gathers speed.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from rm_common.camera import Floats
from rm_common.geometry import Pose

TURN_SCALE = 0.38  # m/rad
_BLENDS = (1.2, 0.8, 0.55, 0.4, 0.3, 0.22, 0.16, 0.11, 0.07, 0.04)  # m before and after a corner
_SHARES = np.linspace(0.0, 1.0, 17)[:, None]  # where a blend is sampled
_SPACING = 0.05  # m between the samples of a straight
_NEGLIGIBLE = 1e-4  # m


class Curve(NamedTuple):
    points: Floats
    tangents: Floats  # of unit length
    room: Floats | None = None  # beside the chassis at each point


def as_poses(points: Floats) -> Floats:
    return points / (1.0, 1.0, TURN_SCALE)


def rounded(route: Sequence[Pose], room_at: Callable[[Floats], Floats], room: float) -> Curve:
    """`room_at` gives the chassis' room at rows of poses. No corner is cut to less than `room`."""
    corners = np.array([(pose.x, pose.y, pose.yaw) for pose in route])
    corners[:, 2] = np.unwrap(corners[:, 2]) * TURN_SCALE
    moves = np.linalg.norm(np.diff(corners, axis=0), axis=1) > _NEGLIGIBLE
    corners = corners[[True, *moves]]
    if len(corners) == 1:
        return Curve(corners, np.array([[1.0, 0.0, 0.0]]))
    pieces, here = [], corners[0]
    for index in range(1, len(corners) - 1):
        corner, following = corners[index : index + 2]
        if index + 2 < len(corners):  # the next corner has a right to half of the leg
            following = (corner + following) / 2
        blend = _widest_blend(here, corner, following, room_at, room)
        pieces += [_straight(here, blend.points[0]), blend]
        here = blend.points[-1]
    pieces.append(_straight(here, corners[-1]))
    points, tangents = (np.concatenate([piece[part] for piece in pieces]) for part in range(2))
    distinct = np.r_[True, abs(np.diff(points, axis=0)).max(axis=1) > _NEGLIGIBLE**2]
    return Curve(points[distinct], tangents[distinct], room_at(as_poses(points[distinct])))


def _widest_blend(
    before: Floats, corner: Floats, after: Floats, room_at: Callable[[Floats], Floats], room: float
) -> Curve:
    for reach in _BLENDS:
        start, end = _toward(corner, before, reach), _toward(corner, after, reach)
        blend = _bezier(start, corner, end)
        at_corner, *along = room_at(as_poses(np.vstack([corner, blend.points])))
        # Where the route itself has less room, rounding only has to make it no worse.
        if min(along) >= min(room, at_corner, along[0], along[-1]) - _NEGLIGIBLE:
            break
    return blend


def _toward(origin: Floats, target: Floats, reach: float) -> Floats:
    distance = math.dist(origin, target)
    return (
        target if distance <= reach + _NEGLIGIBLE else origin + (target - origin) * reach / distance
    )


def _bezier(start: Floats, corner: Floats, end: Floats) -> Curve:
    near, far = _SHARES, 1 - _SHARES
    tangents = far * (corner - start) + near * (end - corner)
    lengths = np.maximum(np.linalg.norm(tangents, axis=1, keepdims=True), 1e-12)
    return Curve(far**2 * start + 2 * far * near * corner + near**2 * end, tangents / lengths)


def _straight(start: Floats, end: Floats) -> Curve:
    length = math.dist(start, end)
    count = 2 + math.ceil(length / _SPACING) if length else 0
    tangent = (end - start) / (length or 1.0)
    return Curve(np.linspace(start, end, count), np.tile(tangent, (count, 1)))
