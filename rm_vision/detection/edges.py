"""Colour gradients, and the straight edges that they form on coloured things."""

import math
from typing import Any, NamedTuple

import numpy as np

from rm_common.camera import Floats
from rm_vision.detection.colours import Pixels
from rm_vision.detection.compiled import cached, compiled, inlined

_MIN_GRADIENT = 28  # Sobel's answer to a step of 7 grey levels
_STRONG_GRADIENT = 40
_PARALLEL = math.cos(math.radians(20)) ** 2
_ALIGNED = math.cos(math.radians(25)) ** 2
_MIN_LENGTH, _MIN_RUN = 5.0, 9  # pixels
_MOST_SEGMENTS = 400


class Evidence(NamedTuple):
    """What the search knows of an image, a value for each pixel."""

    labels: Pixels
    rightward: Pixels  # gradient of whichever channel changes most
    downward: Pixels


@cached
def gradients(planes: Pixels) -> tuple[Pixels, Pixels]:
    """Sobel's, rightward and downward. `planes` has the image's channel as its first index."""
    _, height, width = planes.shape
    rightward, downward = np.zeros(height * width, np.int16), np.zeros(height * width, np.int16)
    inner = slice(width + 1, -width - 1)
    for channel in range(3):
        _keep_stronger(planes[channel].ravel(), width, rightward[inner], downward[inner])
    return rightward.reshape(height, width), downward.reshape(height, width)


@compiled
def _keep_stronger(above: Pixels, width: int, best_x: Pixels, best_y: Pixels) -> None:
    """With no branch, no signed index and every step in 16 bits, the loop is vectorised."""
    level, below = above[width:], above[2 * width :]
    for left in range(len(best_x)):
        middle, right = np.uint64(left + 1), np.uint64(left + 2)
        x = _sobel(above[left], level[left], below[left], above[right], level[right], below[right])
        y = _sobel(
            above[left], above[middle], above[right], below[left], below[middle], below[right]
        )
        old_x, old_y = best_x[left], best_y[left]
        stronger = _strength(x, y) > _strength(old_x, old_y)
        best_x[left] = x if stronger else old_x
        best_y[left] = y if stronger else old_y


@inlined
def _sobel(a0: Any, b0: Any, c0: Any, a1: Any, b1: Any, c1: Any) -> np.int16:
    """The rise from three pixels in a line to the three opposite them."""
    a, b, c = _rise(a0, a1), _rise(b0, b1), _rise(c0, c1)
    return np.int16(np.int16(a + c) + np.int16(b + b))


@inlined
def _rise(start: Any, end: Any) -> np.int16:
    return np.int16(np.int16(end) - np.int16(start))


@inlined
def _strength(rightward: Any, downward: Any) -> np.int16:
    return np.int16(abs(rightward) + abs(downward))


@inlined
def is_edge(rightward: int, downward: int, normal_u: float, normal_v: float) -> bool:
    """Whether a gradient is strong, and parallel to a normal of any length."""
    x, y = float(rightward), float(downward)
    squared, along = x * x + y * y, x * normal_u + y * normal_v
    parallel = along * along > _ALIGNED * squared * (normal_u * normal_u + normal_v * normal_v)
    return parallel & (squared >= _MIN_GRADIENT**2)


@cached
def straight_edges(labels: Pixels, rightward: Pixels, downward: Pixels) -> Floats:
    """Segments, each as two rows of (x, y): runs of pixels whose gradients are parallel."""
    height, width = labels.shape
    across, down = rightward.ravel(), downward.ravel()
    colours, unused = labels.ravel(), np.empty(height * width, np.uint8)
    for pixel in range(len(unused)):
        strong = _strength(across[pixel], down[pixel]) >= _STRONG_GRADIENT
        unused[pixel] = colours[pixel] * strong
    unused[:width] = unused[-width:] = unused[::width] = unused[width - 1 :: width] = 0
    segments = np.empty((_MOST_SEGMENTS, 2, 2))
    run = np.empty(height * width, np.uint32)
    count = 0
    # Eight pixels at a time, as most are none; and from the bottom, so near things come first.
    words = unused[: len(unused) // 8 * 8].view(np.uint64)
    for word in range(len(words) - 1, -1, -1):
        if words[np.uint32(word)] == 0:
            continue
        for seed in range(8 * word, 8 * word + 8):
            if unused[np.uint32(seed)] and count < _MOST_SEGMENTS:
                size = _grow(seed, unused, across, down, width, run)
                if size >= _MIN_RUN:
                    count += _fit_line(run, size, across, down, width, segments[count])
    return segments[:count]


@inlined
def _grow(seed: int, unused: Pixels, across: Pixels, down: Pixels, width: int, run: Pixels) -> int:
    """Fills `run` with the pixels of the seed's colour that continue its edge, and counts them."""
    label, unused[seed], run[0] = unused[seed], 0, seed
    sum_x, sum_y = float(across[seed]), float(down[seed])
    size, visited = 1, 0
    while visited < size:
        here = run[visited]
        visited += 1
        for step in (-width, -1, 1, width):
            pixel = np.uint32(here + step)
            if unused[pixel] != label:
                continue
            x, y = float(across[pixel]), float(down[pixel])
            along = x * sum_x + y * sum_y
            if along * along >= _PARALLEL * (x * x + y * y) * (sum_x * sum_x + sum_y * sum_y):
                sign = math.copysign(1.0, along)  # two channels may change in opposite senses
                sum_x, sum_y = sum_x + sign * x, sum_y + sign * y
                unused[pixel], run[size] = 0, pixel
                size += 1
    return size


@inlined
def _fit_line(
    run: Pixels, size: int, across: Pixels, down: Pixels, width: int, ends: Floats
) -> bool:
    """Writes the ends of the run's principal axis, and says whether that is long enough."""
    total = x = y = xx = xy = yy = 0.0
    for index in range(size):
        pixel = run[index]
        weight = float(abs(across[pixel]) + abs(down[pixel]))
        row = pixel // width
        column = pixel - row * width
        total, x, y = total + weight, x + weight * column, y + weight * row
        xx, xy, yy = xx + weight * column**2, xy + weight * column * row, yy + weight * row**2
    x, y = x / total, y / total
    angle = math.atan2(2 * (xy / total - x * y), (xx - yy) / total - x * x + y * y) / 2
    cos, sin = math.cos(angle), math.sin(angle)
    first = last = 0.0
    for index in range(size):
        row = run[index] // width
        along = (run[index] - row * width - x) * cos + (row - y) * sin
        first, last = min(first, along), max(last, along)
    ends[0, 0], ends[0, 1] = x + first * cos, y + first * sin
    ends[1, 0], ends[1, 1] = x + last * cos, y + last * sin
    return last - first >= _MIN_LENGTH
