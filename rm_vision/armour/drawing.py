"""Draws plates on an image, for a person to check."""

from collections.abc import Iterable

import cv2
import numpy as np

from rm_common.armour import Team
from rm_common.camera import Image
from rm_common.combat import Plate

_BRIGHTER = np.rint(255 * (np.arange(256) / 255) ** 0.55).astype(np.uint8)
_INKS = {Team.RED: (120, 120, 255), Team.BLUE: (255, 220, 120)}
_BITS = 4


def draw_plates(image: Image, plates: Iterable[Plate], shrunk: int = 1) -> Image:
    """The exposure is meant for the bars, so the rest is brightened."""
    drawn = np.asarray(
        cv2.LUT(np.ascontiguousarray(image[::shrunk, ::shrunk]), _BRIGHTER), np.uint8
    )
    for plate in plates:
        corners, ink = np.reshape(plate.corners, (-1, 2)) / shrunk, _INKS[plate.colour]
        cross = np.rint(corners[[0, 2, 3, 1]] * (1 << _BITS)).astype(np.int32)
        cv2.polylines(drawn, [cross], True, (0, 255, 0), 1, cv2.LINE_AA, _BITS)
        x, y = corners.min(axis=0).astype(int).tolist()
        cv2.putText(
            drawn, name_of(plate), (x, y - 12), cv2.FONT_HERSHEY_SIMPLEX, 0.45, ink, 1, cv2.LINE_AA
        )
    return drawn


def name_of(plate: Plate) -> str:
    return " ".join(filter(None, ("large" * plate.large, plate.colour.value, plate.sticker)))
