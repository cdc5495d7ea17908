"""The colour of the hall's light, and what the camera's own white balance makes of it."""

import cv2
import numpy as np

from rm_common.camera import Floats, Image

_LAMP = np.array([0.62, 0.9, 1.1])  # gains on blue, green and red
_MOST_GAIN = 1.35  # a camera corrects only as far as real lamps need
_STRIDE = 8


def lamplit(image: Image, warmth: float) -> Image:
    return _scaled(image, _LAMP**warmth) if warmth else image


def auto_balanced(image: Image, strength: float) -> Image:
    """The camera cannot tell a warm floor from a warm lamp, so over wood it turns white blue."""
    if not strength:
        return image
    blue, _, red = image[::_STRIDE, ::_STRIDE].mean(axis=(0, 1)) + 1.0
    shift = np.clip(np.sqrt(red / blue), 1 / _MOST_GAIN, _MOST_GAIN) ** strength
    return _scaled(image, np.array([shift, 1.0, 1 / shift]))


def _scaled(image: Image, gains: Floats) -> Image:
    return np.asarray(cv2.transform(image, np.diag(gains)), np.uint8)
