"""Draws flat-shaded boxes and floor paint with OpenCV, so that a camera needs no GL."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from rm_common.camera import Floats, Image, camera_matrix
from rm_common.field import BRICK_HEIGHT, BRICK_LENGTH
from rm_common.messages import Intrinsics
from rm_sim.physics.scene import Paint
from rm_sim.rendering.faces import MOST_CORNERS, SUBPIXEL_BITS, box_faces, outline

_BACKGROUND = 105
_MOST_FACES = 3  # of one box that the eye can see
_RECTANGLE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])


class Solids(NamedTuple):
    """What there is to draw, one row each."""

    centres: Floats
    rotations: Floats
    halves: Floats
    rgb: Floats
    studded: np.ndarray  # whether it has studs on top
    rounded: np.ndarray  # whether it is the ellipsoid within its box


def in_view(solids: Solids, eye: Floats, axes: Floats, half_view: Floats, far: float) -> np.ndarray:
    """The rows that may show, the farthest first. `half_view` holds two tangents."""
    offsets, radii = solids.centres - eye, np.linalg.norm(solids.halves, axis=1)
    local = offsets @ axes.T
    slack = radii[:, None] * np.hypot(1.0, half_view)
    inside = (abs(local[:, :2]) < local[:, 2:] * half_view + slack).all(axis=1)
    distances = np.linalg.norm(offsets, axis=1)
    seen = np.flatnonzero(inside & (distances < far + radii))
    # Walls are too long to sort by their centres, and stand behind everything on the field.
    return seen[np.argsort(-np.where(radii[seen] > 1.0, np.inf, distances[seen]), kind="stable")]


def _piles_from_below(solids: Solids, order: np.ndarray) -> np.ndarray:
    """A pile's nearest brick may lie under a farther one, so it is painted layer by layer."""
    centres, bricks = solids.centres[order], solids.studded[order]
    layers = centres[:, 2] // BRICK_HEIGHT
    for top in np.flatnonzero(bricks & (layers == 1) & (solids.halves[order, 2] < BRICK_HEIGHT)):
        apart = abs(centres[:, :2] - centres[top, :2]).max(axis=1)
        pile = np.flatnonzero(bricks & (apart < BRICK_LENGTH))
        rising = pile[np.argsort(layers[pile], kind="stable")]
        order[pile], centres[pile], layers[pile] = order[rising], centres[rising], layers[rising]
    return order


class Painter:
    """Paints far to near, which is right for boxes of like size that do not interlock."""

    def __init__(self, intrinsics: Intrinsics, floor: Sequence[Paint], view_range: float) -> None:
        self._matrix = camera_matrix(intrinsics)
        self._size = np.array([intrinsics.width, intrinsics.height])
        self._range = view_range
        self._half_view = self._size / 2 / np.diag(self._matrix)[:2]
        self._blank: Image = np.full(
            (intrinsics.height, intrinsics.width, 3), _BACKGROUND, np.uint8
        )
        flat = np.array([patch.centre + _RECTANGLE * patch.size for patch in floor]).reshape(
            -1, 4, 2
        )
        self._floor = np.pad(flat, ((0, 0), (0, 0), (0, 1)))
        self._floor_colours = 255 * np.array([patch.rgb for patch in floor]).reshape(-1, 3)

    def paint(self, eye: Floats, axes: Floats, solids: Solids) -> Image:
        """`axes` has the image's right, down and forward as rows. Every solid is a plain box."""
        seen = _piles_from_below(solids, in_view(solids, eye, axes, self._half_view, self._range))
        corners = np.empty((len(self._floor) + _MOST_FACES * len(seen), 4, 3))
        shades, first = np.empty((len(corners), 3)), len(self._floor)
        corners[:first], shades[:first] = self._floor - eye, self._floor_colours
        boxes = solids.centres[seen] - eye, solids.rotations[seen], solids.halves[seen]
        count = first + box_faces(*boxes, solids.rgb[seen], corners[first:], shades[first:])
        outlines, sizes = np.empty((count, MOST_CORNERS, 2), np.int32), np.empty(count, np.int32)
        projected = corners[:count].reshape(-1, 3) @ (self._matrix @ axes).T
        outline(projected.reshape(count, 4, 3), outlines, sizes)
        image = self._blank.copy()
        for pixels, size, bgr in zip(
            outlines, sizes.tolist(), shades[:count, ::-1].tolist(), strict=True
        ):
            if size > 2:
                cv2.fillConvexPoly(image, pixels[:size], bgr, cv2.LINE_8, SUBPIXEL_BITS)
        return image
