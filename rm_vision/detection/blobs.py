"""Finds compact blocks of colour in any picture, when nothing is known of the camera."""

from dataclasses import dataclass

import cv2
import numpy as np

from rm_common.camera import Image
from rm_common.field import Colour
from rm_vision.detection.colours import (
    COLOURS,
    DARK_CHROMA,
    Palette,
    Pixels,
    hue_difference,
    least_saturation,
    like_the_floor,
    to_hsv,
)
from rm_vision.detection.regions import Box, Region, find_regions, within
from rm_vision.detection.rejection import Rejection
from rm_vision.detection.surroundings import surroundings
from rm_vision.images import check_image
from rm_vision.settings import ColourSettings

_WORKING_SIZE = 480  # pixels along the longer side
_MIN_SOLIDITY = 0.88  # a box's outline is convex
_MAX_ELONGATION = 3.5
_SMALL, _MAX_SMALL_ELONGATION = 300, 2.2  # pixels at the working size
_TWIN, _MIN_TWINS = 0.85, 5
_MIN_SHARPNESS = 0.72
_MIN_STRAIGHTNESS = 0.87
_MIN_PURITY = 0.8  # share of the inside that has the one colour
_MOST_MOTTLE = 0.55  # a brick's faces and studs differ by less
_BLUISH = 1.4  # times the least saturation
_SAME_HUE = 20.0  # degrees
_DARK = 0.3  # of the picture's brightness; black things take on the tint of the light
_GREY = 0.18  # saturation, below which nobody would expect a brick


@dataclass(frozen=True)
class Blob:
    colour: Colour
    box: Box
    confidence: float
    partial: bool


@dataclass(frozen=True)
class Shade:
    """The median colour of some pixels, with the light's tint taken out as for the labels."""

    hue: float  # degrees
    saturation: float
    brightness: float  # of the brighter ones, as a share of the picture's
    evenness: float  # share of the pixels that have about this hue
    mottle: float  # the spread of their brightness, as a share of its mean
    is_black: bool
    is_floor: bool

    @property
    def stands_out(self) -> bool:
        return not self.is_floor and (self.saturation >= _GREY or self.is_black)


class Picture:
    """Its regions are found once, and can be judged under any settings."""

    def __init__(self, image: Image) -> None:
        check_image(image)
        scale = min(1.0, _WORKING_SIZE / max(image.shape))
        size = [max(1, round(scale * side)) for side in image.shape[1::-1]]
        self._small = cv2.GaussianBlur(
            cv2.resize(image, size, interpolation=cv2.INTER_AREA), (3, 3), 0
        )
        self._enlargement, self._around = image.shape[1] / size[0], surroundings(self._small)
        regions = find_regions(self._small, self._around.brightness)
        # The largest first, so that a whole block goes before one of its faces.
        regions.sort(key=lambda region: -region.area * region.sharpness**2 * region.solidity**4)
        self._regions = [(region, _flaw(region, regions)) for region in regions]

    def judge(self, settings: ColourSettings) -> tuple[list[Blob], list[Rejection]]:
        labels = Palette(settings).label(self._small, self._around)
        blobs: list[Blob] = []
        doubts: list[Rejection] = []
        for region, flaw in self._regions:
            box = self.box_of(region)
            if within(box, (blob.box for blob in blobs)):
                continue
            if (doubted := within(box, (doubt.box for doubt in doubts))) and flaw:
                continue
            shares = np.bincount(region.pixels(labels), minlength=2)
            label = int(shares[1:].argmax()) + 1
            purity, shade = shares[label] / shares.sum(), self.shade_of(region)
            reason = _colour_flaw(region, shade, COLOURS[label], purity, settings)
            if not (flaw or reason):
                confidence = float(region.solidity * region.sharpness * purity)
                blobs.append(Blob(COLOURS[label], box, confidence, region.partial))
            elif shade.stands_out and not ((flaw and reason) or doubted):
                doubts.append(Rejection(box, flaw or reason))
        blobs.sort(key=lambda blob: (list(Colour).index(blob.colour), blob.box))
        boxes = [blob.box for blob in blobs]
        alone = (
            d for d in doubts if not any(within(d.box, [b]) or within(b, [d.box]) for b in boxes)
        )
        return blobs, list(alone)

    def blocks(self) -> list[Region]:
        """Whatever has the shape of a block and one hue, or is black."""
        found: list[Region] = []
        for region, flaw in self._regions:
            if not flaw and not within(region.box, (other.box for other in found)):
                shade = self.shade_of(region)
                if shade.is_black or (shade.evenness >= _MIN_PURITY and not shade.is_floor):
                    found.append(region)
        return found

    def box_of(self, region: Region) -> Box:
        """In the pixels of the full image."""
        x, y, width, height = region.box
        left, top, right, bottom = (
            round(self._enlargement * at) for at in (x, y, x + width, y + height)
        )
        return left, top, right - left, bottom - top

    def shade_of(self, region: Region) -> Shade:
        return self._shade(region.pixels(self._small))

    def shade_at(self, x: int, y: int) -> Shade:
        """Around a pixel of the full image."""
        return self._shade(self._patch(x, y).reshape(-1, 3))

    def colour_at(self, x: int, y: int, settings: ColourSettings) -> Colour | None:
        labels = Palette(settings).label(self._patch(x, y), self._around)
        return COLOURS.get(int(np.bincount(labels.ravel()).argmax()))

    def _patch(self, x: int, y: int, reach: int = 4) -> Pixels:
        column, row = (int(at / self._enlargement) for at in (x, y))
        rows, columns = (slice(max(at - reach, 0), at + reach + 1) for at in (row, column))
        return np.ascontiguousarray(self._small[rows, columns])

    def _shade(self, pixels: Pixels) -> Shade:
        gains, floor, brightness = self._around
        median, values = np.median(pixels, axis=0), pixels.max(axis=1)
        balanced = np.minimum(np.vstack([median, pixels]) * gains / 255, 1.0)
        hues, saturations, _ = to_hsv(balanced).T
        level = float(np.percentile(values, 85) / max(brightness, 1.0))
        return Shade(
            float(hues[0]),
            float(saturations[0]),
            level,
            float(np.mean(abs(hue_difference(hues, hues[0])) < _SAME_HUE)),
            float(values.std() / max(values.mean(), 1.0)),
            is_black=level < _DARK and bool(np.ptp(median) < DARK_CHROMA),
            is_floor=like_the_floor(median[0], median[1], median[2], floor) and level >= _DARK,
        )


def _flaw(region: Region, regions: list[Region]) -> str:
    if region.solidity < _MIN_SOLIDITY:
        return "ragged"
    if region.elongation > _MAX_ELONGATION:
        return "too long"
    if region.area < _SMALL:  # any glint of that size is compact, so it must show at many cuts
        twins = (
            r for r in regions if r.area < 1.4 * region.area and within(region.box, [r.box], _TWIN)
        )
        if region.elongation > _MAX_SMALL_ELONGATION or sum(1 for _ in twins) < _MIN_TWINS:
            return "too small"
    return "soft edges" if region.sharpness < _MIN_SHARPNESS else ""


def _colour_flaw(
    region: Region, shade: Shade, colour: Colour, purity: float, settings: ColourSettings
) -> str:
    if shade.is_black and colour.value != settings.dark_brick:
        return "too dark"
    if purity < _MIN_PURITY:
        if shade.evenness < _MIN_PURITY:
            return "mixed colours"
        needed = least_saturation(shade.hue, settings)
        return "too pale" if shade.saturation < 1.2 * needed else f"hue {shade.hue:.0f}"
    if shade.mottle > _MOST_MOTTLE and not shade.is_black:
        return "patterned"
    bluish = colour is Colour.BLUE and shade.saturation < _BLUISH * settings.min_saturation
    if bluish and shade.brightness > 1.0:  # white, in daylight or through a camera set for wood
        return "too pale"
    # With no size to go by, only its corners tell a pale red brick from a fingertip.
    skin = colour is Colour.RED and shade.saturation < settings.warm_saturation
    return "rounded" if skin and region.straightness < _MIN_STRAIGHTNESS else ""
