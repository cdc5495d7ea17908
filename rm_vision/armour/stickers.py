"""Reads what lies between two bars: a digit, an emblem, or no sticker at all.

A small network does that. `make stickers` trains it, on drawn pictures alone.
"""

from functools import cache
from importlib.resources import files

import cv2
import numpy as np

from rm_common.armour import EMBLEM
from rm_common.camera import Floats, Image

CLASSES = ("none", EMBLEM, "1", "2", "3", "4", "5")
WEIGHTS = "stickers.npz"
PATCH = (20, 28)  # pixels, across and down
# Of the patch: the share of a small plate's bars' spacing, and the bars' lengths.
PATCH_WIDTH, PATCH_HEIGHT = 0.72, 2.4
_NOISE = 5.0  # grey levels, so that the noise of a blank patch is not stretched into a picture
_FINE = 2  # it is sampled so much finer, and then averaged


def patch_of(image: Image, corners: Floats, narrowed: float = 1.0) -> np.ndarray:
    """In its weakest channel, where the bars' glow shows least."""
    width, height = (_FINE * side for side in PATCH)
    top_left, bottom_left, bottom_right, top_right = corners
    across = (top_right + bottom_right - top_left - bottom_left) / 2 * PATCH_WIDTH * narrowed
    down = (bottom_left + bottom_right - top_left - top_right) / 2 * PATCH_HEIGHT
    origin = corners.mean(axis=0) - (across + down) / 2 + (across / width + down / height) / 2
    to_image = np.column_stack([across / width, down / height, origin])
    fine = cv2.warpAffine(
        image, to_image, (width, height), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    )
    blue, green, red = cv2.split(cv2.resize(fine, PATCH, interpolation=cv2.INTER_AREA))
    return cv2.min(cv2.min(blue, green), red)


def normalised(patches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A row for each patch, and its contrast in grey levels."""
    rows = patches.reshape(len(patches), -1).astype(np.float32)
    dark, bright = np.sort(rows)[:, [rows.shape[1] // 5, -rows.shape[1] // 14]].T[:, :, None]
    return ((rows - dark) / (bright - dark + _NOISE)).clip(-0.5, 1.5), (bright - dark)[:, 0]


def layers(rows: np.ndarray, weights: list[np.ndarray]) -> list[np.ndarray]:
    """Each layer's output. The last has a logit for each class."""
    outputs = [rows]
    for number in range(0, len(weights), 2):
        linear = outputs[-1] @ weights[number] + weights[number + 1]
        outputs.append(linear if number + 2 == len(weights) else np.maximum(linear, 0.0))
    return outputs


def read_stickers(patches: np.ndarray) -> tuple[Floats, Floats]:
    """For each patch, the chance of each class, and its contrast."""
    rows, contrasts = normalised(patches)
    logits = layers(rows, _weights())[-1]
    chances = np.exp(logits - logits.max(axis=1, keepdims=True))
    return chances / chances.sum(axis=1, keepdims=True), contrasts


@cache
def _weights() -> list[np.ndarray]:
    with (files(__package__) / WEIGHTS).open("rb") as stream, np.load(stream) as stored:
        return [stored[name].astype(np.float32) for name in stored.files]
