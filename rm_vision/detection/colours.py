"""Gives each pixel one of the four colours or none, whatever the floor and the light.

A pixel needs a brick's hue and saturation, and must also differ from the floor's colour. That
second test holds whether the floor has its colour from paint or from a lamp.
"""

from functools import lru_cache

import cv2
import numpy as np

from rm_common.camera import Floats
from rm_common.field import Colour
from rm_vision.detection.compiled import cached, inlined
from rm_vision.detection.surroundings import Channels, Surroundings, surroundings
from rm_vision.detection.surroundings import Pixels as Pixels
from rm_vision.settings import ColourSettings

COLOURS = dict(enumerate(Colour, start=1))  # by label; 0 is no colour
_WOOD_AND_SKIN = (6.0, 14.0, 38.0, 48.0)  # degrees: their hues fade in, and fade out
DARK_CHROMA = 40  # grey levels; with more, a dark pixel shows a colour of its own
_BITS = 6  # of each channel, in the table
_AS_TAKEN = 0.75  # of the least saturation, before any gain: white must not be turned blue
_LIKE_THE_FLOOR = 0.1  # in any channel, as a share of the strongest
_DEEPEST = 1.15  # times the floor's saturation, which is greater in a shadow


class Palette:
    """Decides once for every possible pixel, so that a frame costs one look-up a pixel."""

    def __init__(self, settings: ColourSettings) -> None:
        self._table, self._darkness = _table(settings), settings.darkness
        self._palest = _AS_TAKEN * settings.min_saturation
        labels = {colour.value: label for label, colour in COLOURS.items()}
        self._dark_label = labels.get(settings.dark_brick, 0)

    def label(self, image: Pixels, around: Surroundings | None = None) -> Pixels:
        """Each pixel's key to `COLOURS`. `around` is of the whole picture, if this is a part."""
        gains, floor, brightness = around or surroundings(image)
        dark_level = int(self._darkness * brightness) if self._dark_label else 0
        return _look_up(
            image, gains, floor, self._table, self._palest, dark_level, self._dark_label
        )


def to_hsv(pixels: Floats) -> Floats:
    """Rows of blue, green and red from 0 to 1, as hue in degrees, saturation and value."""
    converted = cv2.cvtColor(pixels[None].astype(np.float32), cv2.COLOR_BGR2HSV)
    return np.asarray(converted[0], float)


def hue_difference(hue: Pixels | float, other: Floats | float) -> Floats:
    return np.asarray((hue - other + 180) % 360 - 180)


def warmth(hue: Floats | float) -> Floats:
    """From 0 to 1, how much this is a hue of wood or skin."""
    return np.asarray(np.interp(hue, _WOOD_AND_SKIN, (0.0, 1.0, 1.0, 0.0)))


def least_saturation(hue: Floats | float, settings: ColourSettings) -> Floats:
    extra = settings.warm_saturation - settings.min_saturation
    return settings.min_saturation + extra * warmth(hue)


def hue_of(colour: Colour, settings: ColourSettings) -> float:
    return float(getattr(settings, f"{colour.value}_hue"))


@lru_cache(maxsize=8)
def _table(settings: ColourSettings) -> Pixels:
    levels = (np.arange(1 << _BITS) + 0.5) / (1 << _BITS)
    cube = np.stack(np.meshgrid(levels, levels, levels, indexing="ij"), axis=-1)
    hue, saturation, value = to_hsv(cube.reshape(-1, 3)).T
    hues = np.array([hue_of(colour, settings) for colour in Colour])
    distances = abs(hue_difference(hue[:, None], hues))
    coloured = (
        (distances.min(axis=1) <= settings.hue_tolerance)
        & (saturation >= least_saturation(hue, settings))
        & (saturation * value >= settings.min_chroma)
    )
    return np.where(coloured, distances.argmin(axis=1) + 1, 0).astype(np.uint8)


@cached
def like_the_floor(b: float, g: float, r: float, floor: Channels) -> bool:
    return _like_the_floor(b, g, r, floor)


@inlined
def _like_the_floor(b: float, g: float, r: float, floor: Channels) -> bool:
    """Whether the colour lies between white and the floor's, as under glare or in a shadow."""
    scale = 1 / max(b, g, r, 1.0)
    b, g, r = 1 - b * scale, 1 - g * scale, 1 - r * scale
    fb, fg, fr = 1 - floor[0], 1 - floor[1], 1 - floor[2]
    share = min((b * fb + g * fg + r * fr) / (fb * fb + fg * fg + fr * fr + 1e-9), _DEEPEST)
    return max(abs(b - share * fb), abs(g - share * fg), abs(r - share * fr)) < _LIKE_THE_FLOOR


@cached
def _look_up(
    image: Pixels,
    gains: Channels,
    floor: Channels,
    table: Pixels,
    palest: float,
    dark_level: int,
    dark_label: int,
) -> Pixels:
    offsets = np.empty((3, 256), np.uint32)
    for channel in range(3):
        for level in range(256):
            balanced = min(int(level * gains[channel] + 0.5), 255)
            offsets[channel, level] = balanced >> (8 - _BITS) << (_BITS * (2 - channel))
    labels = np.empty(image.shape[:2], np.uint8)
    for row in range(image.shape[0]):
        for column in range(image.shape[1]):
            b, g, r = image[row, column, 0], image[row, column, 1], image[row, column, 2]
            label = table[offsets[0, b] | offsets[1, g] | offsets[2, r]]
            high, low = max(b, g, r), min(b, g, r)
            if label and (
                low > (1 - palest) * high or _like_the_floor(float(b), float(g), float(r), floor)
            ):
                label = 0
            if dark_level and high < min(dark_level, low + DARK_CHROMA):
                label = dark_label
            labels[row, column] = label
    return labels
