"""Tells a piece from bare floor of its own colour, where grid lines can pass for its edges."""

import numpy as np

from rm_vision.detection.colours import Pixels
from rm_vision.detection.compiled import cached

_CORE, _SURROUND = 0.3, 0.75  # of a box's sides, from its middle
_ALIKE = 0.11  # share of the floor's brightness
_MOST_BARE = 0.65  # of the core


@cached
def is_bare_floor(
    brightness: Pixels, labels: Pixels, left: float, top: float, right: float, bottom: float
) -> bool:
    """Whether the middle of a box is as bright as the floor around it, which has no label."""
    rows, columns = labels.shape
    left, top, right, bottom = max(left, 0), max(top, 0), min(right, columns), min(bottom, rows)
    x, y, width, height = (left + right) / 2, (top + bottom) / 2, right - left, bottom - top
    core, around, count = np.zeros(256, np.int64), np.zeros(256, np.int64), 0
    for row in range(
        max(int(y - _SURROUND * height), 0), min(int(y + _SURROUND * height), rows), 2
    ):
        for column in range(
            max(int(x - _SURROUND * width), 0), min(int(x + _SURROUND * width), columns), 2
        ):
            out = max(abs(column - x) / width, abs(row - y) / height)
            count += out < _CORE
            if labels[row, column] == 0:
                core[brightness[row, column]] += out < _CORE
                around[brightness[row, column]] += out > 0.5
    floor = np.searchsorted(np.cumsum(around), around.sum() / 2)
    bare = core[int((1 - _ALIKE) * floor) : int((1 + _ALIKE) * floor) + 1].sum()
    return bool(bare > _MOST_BARE * count)
