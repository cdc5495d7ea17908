"""Finds compact blocks of colour in any picture, when nothing is known of the camera."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from rm_common.camera import Image
from rm_common.field import Colour
from rm_vision.detection.colours import COLOURS, Palette, Pixels, balanced, hue_difference
from rm_vision.images import check_image
from rm_vision.settings import ColourSettings

_WORKING_SIZE = 480  # pixels along the longer side
_MIN_AREA = 120  # pixels at that size
_MAX_SHARE = 0.4  # of the picture; more is a floor or a mat
_MIN_SOLIDITY = 0.87  # a box's outline is convex
_MAX_ELONGATION = 3.5
_MIN_PURITY = 0.92  # share of the inside that has the colour
_MIN_SHARPNESS = 0.7  # share of the outline at which the colour changes abruptly
_MIN_BRIGHTNESS = 0.3  # of the picture's white; black things take on the tint of the light
_STEP = 0.025  # change across an outline in one channel's share of the light
_NOISE = 1.0  # grey levels
_SATURATION_STEPS = (0.0, 0.1, 0.2, 0.35, 0.5)  # above the least that counts as colour
_CORNER = 3  # pixels
_SPECK = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class Blob:
    colour: Colour
    box: tuple[int, int, int, int]
    confidence: float
    partial: bool
    hue: float  # degrees; this and the saturation are medians, under white light
    saturation: float


class BlobFinder:
    def __init__(self, settings: ColourSettings) -> None:
        self._settings, self._palette = settings, Palette(settings)

    def find(self, image: Image) -> list[Blob]:
        check_image(image)
        scale = min(1.0, _WORKING_SIZE / max(image.shape))
        size = [max(1, round(scale * side)) for side in image.shape[1::-1]]
        small = cv2.GaussianBlur(cv2.resize(image, size, interpolation=cv2.INTER_AREA), (3, 3), 0)
        labels = self._palette.label(small)
        picture = _Picture(balanced(small), image.shape[1] / size[0], self._settings)
        return [
            blob
            for label, colour in COLOURS.items()
            for blob in picture.blobs(colour, labels == label)
        ]


class _Picture:
    def __init__(self, small: Pixels, enlargement: float, settings: ColourSettings) -> None:
        self._small, self._enlargement, self._settings = small, enlargement, settings
        hsv = cv2.cvtColor(small.astype(np.float32) / 255, cv2.COLOR_BGR2HSV)
        self._hue, self._saturation, self._value = cv2.split(hsv)
        self._white = float(np.percentile(self._value, 95))

    def blobs(self, colour: Colour, pixels: Pixels) -> Iterator[Blob]:
        """What has the wrong shape may hold a brick on a duller ground, so it is sifted again."""
        for step in _SATURATION_STEPS:
            vivid = pixels & (self._saturation >= self._settings.min_saturation + step)
            mask = cv2.morphologyEx(vivid.astype(np.uint8), cv2.MORPH_OPEN, _SPECK)
            outlines, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
            for outline in outlines:
                if not _MIN_AREA <= cv2.contourArea(outline) <= _MAX_SHARE * mask.size:
                    continue
                inside = cv2.drawContours(np.zeros_like(mask), [outline], 0, (1,), cv2.FILLED) > 0
                if blob := self._judge(colour, outline, inside, pixels):
                    pixels = pixels & ~inside
                    yield blob

    def _judge(
        self, colour: Colour, outline: Pixels, inside: Pixels, pixels: Pixels
    ) -> Blob | None:
        hull = cv2.convexHull(outline)
        solidity = cv2.contourArea(outline) / cv2.contourArea(hull)
        sides = cv2.minAreaRect(outline)[1]
        if solidity < _MIN_SOLIDITY or max(sides) > _MAX_ELONGATION * min(sides):
            return None
        saturation = float(np.median(self._saturation[inside]))
        purity, sharpness = float(pixels[inside].mean()), self._sharpness(outline)
        if (
            purity < _MIN_PURITY
            or sharpness < _MIN_SHARPNESS
            or np.percentile(self._value[inside], 75) < _MIN_BRIGHTNESS * self._white
            # With no size to go by, only its saturation tells a red brick from a fingertip.
            or (colour is Colour.RED and saturation < self._settings.warm_saturation)
        ):
            return None
        nominal = getattr(self._settings, f"{colour.value}_hue")
        hue = (nominal + np.median(hue_difference(self._hue[inside], nominal))) % 360
        x, y, width, height = cv2.boundingRect(self._with_corners(inside, hue, saturation))
        partial = min(x, y) == 0 or x + width == inside.shape[1] or y + height == inside.shape[0]
        left, top, right, bottom = (
            round(self._enlargement * at) for at in (x, y, x + width, y + height)
        )
        box = left, top, right - left, bottom - top
        return Blob(colour, box, solidity * purity * sharpness, partial, float(hue), saturation)

    def _with_corners(self, inside: Pixels, hue: float, saturation: float) -> Pixels:
        """Blur pales a corner below any threshold. The true edge is at half the saturation."""
        like = abs(hue_difference(self._hue, hue)) <= self._settings.hue_tolerance / 2
        near = cv2.dilate(inside.astype(np.uint8), _SPECK, iterations=_CORNER)
        return near * (inside | like & (self._saturation >= saturation / 2))

    def _sharpness(self, outline: Pixels) -> float:
        """A brick's colour ends at its edge, where a tinted shadow or a patch of skin fades out."""
        points = outline[:, 0].astype(float)
        along = np.roll(points, -3, axis=0) - np.roll(points, 3, axis=0)
        across = 2.5 * along[:, ::-1] * (1, -1) / np.maximum(np.hypot(*along.T), 1)[:, None]
        last = np.array(self._small.shape[1::-1]) - 1
        framed = ((points > 0) & (points < last)).all(axis=1)
        one, other = (
            self._small[tuple(np.clip(np.rint(side), 0, last).astype(int).T[::-1])].astype(float)
            for side in (points + across, points - across)
        )
        one, other = (side / (side.sum(axis=1, keepdims=True) + _NOISE) for side in (one, other))
        abrupt = abs(one - other).max(axis=1) > _STEP
        return float(abrupt[framed].sum() / max(framed.sum(), 1))
