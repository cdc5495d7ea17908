"""Finds the armour plates in an image."""

import math
from dataclasses import replace

import cv2
import numpy as np

from rm_common.armour import Team, bar_ends
from rm_common.camera import Floats, Image, camera_matrix, distortion_coefficients
from rm_common.combat import Plate
from rm_common.geometry import Vector
from rm_common.messages import Intrinsics
from rm_vision.armour import stickers
from rm_vision.armour.bars import find_bars
from rm_vision.armour.pairs import LARGE_FROM, corners_of, find_pairs
from rm_vision.armour.settings import ArmourSettings

_MOST_PAIRS, _MOST_PLATES = 24, 12
_STICKER_ODDS = (-3.5, 4.5)  # the most that a sticker counts against a pair and for it
_BLANK, _BLANK_ODDS = (2.5, 8.0), -1.0  # grey levels up to which an image is too dark to tell
_SURE = 0.9  # of a sticker
_SMALL_SPACING = 2.45


def find_plates(image: Image, settings: ArmourSettings) -> list[Plate]:
    """The surest first. No bar serves two plates."""
    bars = find_bars(image, settings.least_brightness)
    pairs = find_pairs(bars)
    if not len(best := np.argsort(-pairs.odds)[:_MOST_PAIRS]):
        return []
    corners = [corners_of(bars, pairs.left[n], pairs.right[n]) for n in best]
    large = pairs.spacing[best] > LARGE_FROM
    narrowed = np.where(large, _SMALL_SPACING / pairs.spacing[best], 1.0)
    patches = [stickers.patch_of(image, *each) for each in zip(corners, narrowed, strict=True)]
    chances, contrasts = stickers.read_stickers(np.array(patches))
    sticker = np.log((1 - chances[:, 0] + 1e-6) / (chances[:, 0] + 1e-6)).clip(*_STICKER_ODDS)
    telling = np.interp(contrasts, _BLANK, (0.0, 1.0))
    odds = pairs.odds[best] + np.maximum(sticker, telling * sticker + (1 - telling) * _BLANK_ODDS)
    plates, used = [], set[int]()
    for n in np.argsort(-odds):
        confidence, own = 1 / (1 + math.exp(-odds[n])), {pairs.left[best[n]], pairs.right[best[n]]}
        if confidence >= settings.min_confidence and used.isdisjoint(own):
            used |= own
            colour = Team.RED if bars.redness[own.pop()] > 0.0 else Team.BLUE
            name = stickers.CLASSES[chances[n].argmax()]
            read = name if chances[n, 1:].max() > _SURE else ""
            ends = tuple(corners[n].ravel().tolist())
            plates.append(Plate(colour, ends, bool(large[n]) or read == "1", read, confidence))
    return plates[:_MOST_PLATES]


def with_rays(plate: Plate, lens: Intrinsics) -> Plate:
    pixels = np.reshape(plate.corners, (-1, 1, 2))
    rays = cv2.undistortPoints(pixels, camera_matrix(lens), distortion_coefficients(lens))
    return replace(plate, rays=tuple(rays.ravel().tolist()))


def pose_of(plate: Plate) -> tuple[Vector, float]:
    """Its middle in the optical frame, and how far it is turned to the camera's left.

    From one image that turn is rough, and poorest when the plate faces the camera.
    """
    rays: Floats = np.reshape(plate.rays, (-1, 2))
    ends = bar_ends(plate.large)[:, [1, 2, 0]]  # a planar solver wants z to be the normal
    _, turn, place = cv2.solvePnP(ends, rays, np.eye(3), np.zeros(4), flags=cv2.SOLVEPNP_IPPE)
    normal, (x, y, z) = cv2.Rodrigues(turn)[0][:, 2], place.ravel().tolist()
    return (x, y, z), math.atan2(-normal[0], -normal[2]) - math.atan2(x, z)


def warm_up() -> None:
    """Compile now, and not at the first image."""
    find_plates(np.zeros((16, 16, 3), np.uint8), ArmourSettings())
