"""Gives each pixel one of the four colours or none, whatever the tint of the light."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from rm_common.camera import Floats
from rm_common.field import Colour
from rm_vision.detection.compiled import cached
from rm_vision.settings import ColourSettings

Pixels = NDArray[Any]  # an image or one plane of it, in the type that OpenCV's stubs return
COLOURS = dict(enumerate(Colour, start=1))  # by label; 0 is no colour
WOOD_AND_SKIN = (10.0, 46.0)  # the span of their hues, in degrees
_BITS = 6  # of each channel, in the table
_GREY_SATURATION = 0.42  # the most that tinted light gives a grey surface
_GREY_LEVELS = (24, 250)  # darker is mostly noise, and brighter is clipped
_GREY_STRIDE = 7
_MIN_GREY_SHARE = 0.03


class Palette:
    """Decides once for every possible pixel, so that a frame costs one look-up a pixel."""

    def __init__(self, settings: ColourSettings) -> None:
        levels = (np.arange(1 << _BITS) + 0.5) / (1 << _BITS)
        cube = np.stack(np.meshgrid(levels, levels, levels, indexing="ij"), axis=-1)
        hue, saturation, value = to_hsv(cube.reshape(-1, 3)).T
        hues = np.array([getattr(settings, f"{colour.value}_hue") for colour in Colour])
        distances = abs(hue_difference(hue[:, None], hues))
        needed = np.where(is_warm(hue), settings.warm_saturation, settings.min_saturation)
        coloured = (
            (distances.min(axis=1) <= settings.hue_tolerance)
            & (saturation >= needed)
            & (saturation * value >= settings.min_chroma)
        )
        self._table = np.where(coloured, distances.argmin(axis=1) + 1, 0).astype(np.uint8)

    def label(self, image: Pixels) -> Pixels:
        """Each pixel's key to `COLOURS`."""
        return _look_up(image, white_balance(image), self._table)


def balanced(image: Pixels) -> Pixels:
    """As it would look under white light."""
    return cv2.transform(image, np.diag(white_balance(image)))


def to_hsv(pixels: Floats) -> Floats:
    """Rows of blue, green and red from 0 to 1, as hue in degrees, saturation and value."""
    converted = cv2.cvtColor(pixels[None].astype(np.float32), cv2.COLOR_BGR2HSV)
    return np.asarray(converted[0], float)


def hue_difference(hue: Pixels, other: Floats | float) -> Floats:
    return np.asarray((hue - other + 180) % 360 - 180)


def is_warm(hue: Floats) -> NDArray[np.bool_]:
    return np.asarray((hue - WOOD_AND_SKIN[0]) % 360 < WOOD_AND_SKIN[1] - WOOD_AND_SKIN[0])


@cached
def white_balance(image: Pixels) -> tuple[float, float, float]:
    """The gains on blue, green and red that make the paler surfaces grey on average."""
    blue = green = red = greys = samples = 0
    for row in range(0, image.shape[0], _GREY_STRIDE):
        for column in range(0, image.shape[1], _GREY_STRIDE):
            b, g, r = image[row, column, 0], image[row, column, 1], image[row, column, 2]
            high, low = max(b, g, r), min(b, g, r)
            samples += 1
            if _GREY_LEVELS[0] < high < _GREY_LEVELS[1] and low > (1 - _GREY_SATURATION) * high:
                blue, green, red, greys = blue + b, green + g, red + r, greys + 1
    if greys < _MIN_GREY_SHARE * samples:
        return 1.0, 1.0, 1.0
    return green / blue, 1.0, green / red


@cached
def _look_up(image: Pixels, gains: tuple[float, float, float], table: Pixels) -> Pixels:
    offsets = np.empty((3, 256), np.uint32)
    for channel in range(3):
        for level in range(256):
            balanced = min(int(level * gains[channel] + 0.5), 255)
            offsets[channel, level] = balanced >> (8 - _BITS) << (_BITS * (2 - channel))
    labels = np.empty(image.shape[:2], np.uint8)
    for row in range(image.shape[0]):
        for column in range(image.shape[1]):
            b, g, r = image[row, column, 0], image[row, column, 1], image[row, column, 2]
            labels[row, column] = table[offsets[0, b] | offsets[1, g] | offsets[2, r]]
    return labels
