"""Paints lights as a short exposure shows them: smeared, bloomed, and burnt out in the middle."""

from typing import NamedTuple

import cv2
import numpy as np

from rm_common.camera import Floats, Image

_FINE, _BITS = 4, 4  # samples across a pixel, and bits of a corner's place within one
_SMEAR = (-1 / 3, 0.0, 1 / 3)  # of the exposure
_SHARPNESS, _HALO, _HALO_SHARE = 0.75, 3.0, 0.07  # pixels, pixels, and of the light
_MARGIN = 8  # pixels
_LONG = 150  # pixels; a longer light is no bar, and needs no fine grid


class Patch(NamedTuple):
    """Something flat, by its four corners in the image."""

    corners: Floats
    smear: Floats  # pixels that it moves during the exposure
    bgr: Floats  # grey levels, which may be far beyond 255


def paint_light(image: Image, light: Patch) -> None:
    if (window := _window(image, light, _MARGIN)) is None:
        return
    origin, view = window
    fine = _FINE if max(view.shape) < _LONG else 1
    size, cover = (
        view.shape[1::-1],
        np.zeros((fine * view.shape[0], fine * view.shape[1]), np.uint8),
    )
    layer = cover.copy()
    for share in _SMEAR:
        corners = (light.corners + share * light.smear - origin + 0.5) * fine - 0.5
        layer.fill(0)
        cv2.fillConvexPoly(
            layer, np.rint(corners * (1 << _BITS)).astype(np.int32), (85,), cv2.LINE_8, _BITS
        )
        cover += layer
    lit = cv2.resize(cover, size, interpolation=cv2.INTER_AREA).astype(np.float32)
    glow = cv2.GaussianBlur(lit, (5, 5), _SHARPNESS) + _HALO_SHARE * cv2.GaussianBlur(
        lit, (15, 15), _HALO
    )
    _add(view, glow, light.bgr / 255)


def paint_sticker(image: Image, sticker: Patch, mark: np.ndarray) -> None:
    """Its corners are top left, bottom left, bottom right and top right."""
    if (window := _window(image, sticker, 2)) is None:
        return
    origin, view = window
    shrink = min(float(np.ptp(sticker.corners[:, 1])) / len(mark), 1.0)
    small = cv2.resize(
        mark, None, fx=max(shrink, 0.1), fy=max(shrink, 0.1), interpolation=cv2.INTER_AREA
    )
    own = np.array([(0, 0), (0, 1), (1, 1), (1, 0)]) * small.shape[::-1] - 0.5
    to_view = cv2.getPerspectiveTransform(
        own.astype(np.float32), (sticker.corners - origin).astype(np.float32)
    )
    drawn = cv2.warpPerspective(small, to_view, view.shape[1::-1])
    _add(view, cv2.blur(drawn, (2 * round(abs(sticker.smear[0]) / 2) + 1, 1)), sticker.bgr)


def _window(image: Image, patch: Patch, margin: int) -> tuple[Floats, Image] | None:
    reach, size = abs(patch.smear) / 2 + margin, image.shape[1::-1]
    left, top = np.clip(patch.corners.min(axis=0) - reach, 0, size).astype(int)
    right, bottom = np.clip(patch.corners.max(axis=0) + reach + 1, 0, size).astype(int)
    if left >= right or top >= bottom:
        return None
    return np.array([left, top]), image[top:bottom, left:right]


def _add(view: Image, plane: np.ndarray, bgr: Floats) -> None:
    view[:] = cv2.add(view, cv2.merge([cv2.convertScaleAbs(plane, alpha=part) for part in bgr]))
