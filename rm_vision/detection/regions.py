"""Finds the patches of a picture that stand out from their ground, of whatever hue.

Chroma is cut at many levels and in many directions, and so is darkness. A block gives the same
compact outline at several of them, where a shadow or a hand gives a shifting or ragged one.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from rm_common.camera import Floats
from rm_vision.detection.colours import Pixels

Box = tuple[int, int, int, int]  # x, y, width and height
_DIRECTIONS = 12
_CHROMA_LEVELS = np.arange(0.04, 0.9, 0.05)
_DARK_LEVELS = np.arange(0.1, 0.55, 0.06)  # of the picture's brightness
_NOISE = 25.0  # grey levels, which keep the chroma of dark pixels from running wild
_MIN_AREA = 120  # pixels
_MAX_SHARE = 0.4  # of the picture; more is a floor or a mat
_NEARLY_CONVEX = 0.8  # what is less solid is not even a candidate
_ACROSS, _FAR = 2.0, 6.0  # pixels to each side of an outline
_STEP = 0.04  # least change across a sharp outline
_SPECK = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, eq=False)
class Region:
    outline: Pixels
    box: Box
    area: float
    solidity: float  # its share of its convex hull
    sharpness: float  # share of the outline at which the picture changes abruptly
    partial: bool

    @property
    def elongation(self) -> float:
        sides = cv2.minAreaRect(self.outline)[1]
        return float(max(sides) / min(sides))

    @property
    def straightness(self) -> float:
        """The share of its hull that a hexagon holds: near 1 for a box, and 0.83 for an oval."""
        corners = cv2.convexHull(self.outline)[:, 0].astype(float)
        whole = cv2.contourArea(corners.astype(np.float32))
        while len(corners) > 6:
            before, after = (np.roll(corners, turn, axis=0) - corners for turn in (1, -1))
            lost = abs(before[:, 0] * after[:, 1] - before[:, 1] * after[:, 0])
            corners = np.delete(corners, lost.argmin(), axis=0)
        return float(cv2.contourArea(corners.astype(np.float32)) / whole)

    def pixels(self, image: Pixels) -> Pixels:
        """Those inside it, as rows, without the blurred rim."""
        x, y, width, height = self.box
        inside = np.zeros((height, width), np.uint8)
        cv2.drawContours(inside, [self.outline], 0, (1,), cv2.FILLED, offset=(-x, -y))
        core = cv2.erode(inside, _SPECK, borderValue=(0,))
        return image[y : y + height, x : x + width][(core if core.any() else inside) > 0]

    def holds(self, x: float, y: float) -> bool:
        return cv2.pointPolygonTest(self.outline, (float(x), float(y)), False) >= 0


def find_regions(image: Pixels, brightness: float) -> list[Region]:
    b, g, r = cv2.split(image.astype(np.float32))
    high = np.maximum(np.maximum(b, g), r)
    reddish, greenish = (r - (g + b) / 2) / (high + _NOISE), 0.866 * (g - b) / (high + _NOISE)
    cuts = [(-high / max(brightness, 1.0), -_DARK_LEVELS)]
    for angle in np.linspace(0.0, math.tau, _DIRECTIONS, endpoint=False).tolist():
        cuts.append((math.cos(angle) * reddish + math.sin(angle) * greenish, _CHROMA_LEVELS))
    return [region for plane, levels in cuts for region in _cut(plane, levels)]


def within(box: Box, others: Iterable[Box], share: float = 0.6) -> bool:
    """Whether most of it lies in one of the others."""
    return any(_shared_area(box, other) > share * box[2] * box[3] for other in others)


def _shared_area(one: Box, other: Box) -> int:
    width, height = (
        min(one[i] + one[i + 2], other[i] + other[i + 2]) - max(one[i], other[i]) for i in (0, 1)
    )
    return max(width, 0) * max(height, 0)


def _cut(plane: Pixels, levels: Floats) -> Iterator[Region]:
    opened = cv2.morphologyEx(plane, cv2.MORPH_OPEN, _SPECK)
    rows, columns = plane.shape
    for level in levels[levels < opened.max()].tolist():
        mask = (opened >= level).astype(np.uint8)
        outlines, family = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
        for outline, (*_, parent) in zip(outlines, family[0].tolist(), strict=True):
            if (
                parent >= 0
                or not _MIN_AREA <= (area := cv2.contourArea(outline)) <= _MAX_SHARE * mask.size
            ):
                continue
            if (solidity := area / cv2.contourArea(cv2.convexHull(outline))) >= _NEARLY_CONVEX:
                x, y, width, height = cv2.boundingRect(outline)
                partial = min(x, y) == 0 or x + width == columns or y + height == rows
                sharpness = _sharpness(plane, outline)
                yield Region(outline, (x, y, width, height), area, solidity, sharpness, partial)


def _sharpness(plane: Pixels, outline: Pixels) -> float:
    """A brick ends at its edge, where a tinted shadow or a patch of skin fades out."""
    points = outline[:, 0].astype(float)
    along = np.roll(points, -3, axis=0) - np.roll(points, 3, axis=0)
    inward = along[:, ::-1] * (1, -1) / np.maximum(np.hypot(*along.T), 1)[:, None]
    last = np.array(plane.shape[::-1]) - 1

    def rise(reach: float) -> Floats:
        sides = (np.clip(np.rint(points + way * inward), 0, last) for way in (reach, -reach))
        inner, outer = (plane[tuple(side.astype(int).T[::-1])] for side in sides)
        return np.asarray(inner - outer)

    abrupt = rise(_ACROSS) > np.maximum(_STEP, 0.45 * rise(_FAR))
    framed = ((points > 0) & (points < last)).all(axis=1)
    return float(abrupt[framed].sum() / max(framed.sum(), 1))
