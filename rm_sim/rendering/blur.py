"""Blur and exposure as compiled loops. OpenCV's general filters take longer than the physics."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rm_common.camera import Floats, Image
from rm_common.compiled import cached

EDGE = 8  # pixels round an image that blurring spoils
_RADIUS = 4
_WHOLE = 256  # the sum of a kernel's weights
_CHUNK = 4096  # bytes, which stay in the cache


def gaussian(sigma: float) -> Floats:
    """As a kernel of one row."""
    return np.asarray(np.exp(-(np.arange(-_RADIUS, _RADIUS + 1)[None] ** 2) / (2 * sigma**2)))


def smear(length: float, direction: float) -> Floats:
    """A point dragged along a line."""
    rows, columns = np.indices((2 * _RADIUS + 1,) * 2) - _RADIUS
    steps = np.linspace(-length / 2, length / 2, 9)[:, None, None]
    across, down = columns - steps * math.cos(direction), rows - steps * math.sin(direction)
    return np.asarray((np.maximum(1 - abs(across), 0) * np.maximum(1 - abs(down), 0)).sum(axis=0))


def blurred(image: Image, kernels: Iterable[Floats]) -> Image:
    for kernel in kernels:
        weights = np.diff(np.rint(np.cumsum([0.0, *kernel.ravel()]) * _WHOLE / kernel.sum()))
        rows, columns = np.indices(kernel.shape).reshape(2, -1) - np.array([kernel.shape]).T // 2
        offsets = (rows * image.strides[0] + columns * image.strides[1])[weights > 0]
        source, image = image, np.zeros_like(image)
        _mix(source.ravel(), offsets, weights[weights > 0].astype(np.uint8), image.ravel())
    return image


@cached
def _mix(source: Image, offsets: NDArray[Any], weights: Image, out: Image) -> None:
    sums, margin = np.empty(_CHUNK, np.uint16), np.abs(offsets).max()
    if len(offsets) == 1:  # its weight would not fit a byte
        out[:] = source
        return
    for start in range(margin, len(source) - margin, _CHUNK):
        count = min(_CHUNK, len(source) - margin - start)
        sums[:] = _WHOLE // 2
        for tap in range(len(offsets)):
            shifted, weight = source[start + offsets[tap] :], weights[tap]
            for index in range(count):
                sums[index] += weight * shifted[index]
        target = out[start:]
        for index in range(count):
            target[index] = sums[index] >> 8


@cached
def expose(image: Image, gain: NDArray[Any], veil: NDArray[Any], out: Image) -> None:
    """`out` is the image less its edge, times `gain` and plus `veil`."""
    half, white = np.float32(0.5), np.float32(255.0)
    for row in range(len(out)):
        source, target = image[row + EDGE].ravel()[3 * EDGE :], out[row].ravel()
        gains, veils = gain[row].ravel(), veil[row].ravel()
        for index in range(len(target)):
            level = np.float32(source[index]) * gains[index] + veils[index] + half
            target[index] = np.int32(min(level, white))
