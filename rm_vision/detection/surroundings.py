"""What a picture shows of its light and its floor."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rm_vision.detection.compiled import cached

Pixels = NDArray[Any]  # an image or one plane of it, in the type that OpenCV's stubs return
Channels = tuple[float, float, float]  # blue, green and red
_STRIDE = 5  # pixels
_BINS = 40  # along the share of blue, and of red
_DARKEST = 24  # grey levels; below that, colour is mostly noise
_PALE = 0.65  # saturation, the most that tinted light gives a grey surface
_LEAST_PALE = 0.03  # of the picture
_WARM_TRUST, _COOL_TRUST = 0.5, 0.35  # cool tints are small, unless they are a mat's
_MOST_GREEN = 0.1  # lamps range from orange to blue, and are hardly green or pink
# Of the picture. Bricks are vivid, and a full supply covers up to a third of it.
_LEAST_FLOOR, _LEAST_VIVID_FLOOR, _VIVID = 0.2, 0.42, 0.65
_RIM, _LEAST_AT_RIM = 0.1, 0.1  # of the shorter side, and of the floor
_AS_VIVID_AS_A_BRICK = 0.5  # its weakest channel
WHITE = 1.0, 1.0, 1.0


class Surroundings(NamedTuple):
    gains: Channels  # that take some of the light's tint out
    floor: Channels  # its colour, scaled so that the most is 1. White if none fills the view
    brightness: float  # grey levels; a quarter of the picture is brighter

    @property
    def has_vivid_floor(self) -> bool:
        """So vivid that a brick of its colour differs from it only by its edges."""
        return min(self.floor) < _AS_VIVID_AS_A_BRICK


def surroundings(image: Pixels) -> Surroundings:
    """One picture cannot tell a warm floor from a warm lamp, so the tint is only half trusted."""
    return Surroundings(*_survey(image))


@cached
def _survey(image: Pixels) -> tuple[Channels, Channels, float]:
    shades = np.zeros(
        (_BINS + 3, _BINS + 3, 5), np.int64
    )  # summed channels, count, count at the rim
    levels = np.zeros(256, np.int64)
    blue = green = red = pales = samples = 0
    rows, columns = image.shape[:2]
    for row in range(0, rows, _STRIDE):
        for column in range(0, columns, _STRIDE):
            b, g, r = image[row, column, 0], image[row, column, 1], image[row, column, 2]
            high, low = max(b, g, r), min(b, g, r)
            samples, levels[high] = samples + 1, levels[high] + 1
            if high <= _DARKEST:
                continue
            at_rim = min(row, column, rows - row, columns - column) < _RIM * min(rows, columns)
            scale = _BINS / (b + g + r)
            across, down = int(b * scale) + 1, int(r * scale) + 1
            for index, value in enumerate((b, g, r)):
                shades[across, down, index] += value
            shades[across, down, 3] += 1
            shades[across, down, 4] += at_rim
            if high < 255 and low > (1 - _PALE) * high:
                blue, green, red, pales = (
                    blue + b * high,
                    green + g * high,
                    red + r * high,
                    pales + 1,
                )
    gains = 1.0, 1.0, 1.0
    if pales >= _LEAST_PALE * samples:
        warmth = math.log(red / blue) / 2
        greenness = max(
            -_MOST_GREEN, min(math.log(green / math.sqrt(red) / math.sqrt(blue)), _MOST_GREEN)
        )
        trust = _WARM_TRUST if warmth > 0.0 else _COOL_TRUST
        gains = math.exp(trust * (greenness + warmth)), 1.0, math.exp(trust * (greenness - warmth))
    return (
        gains,
        _commonest(shades, samples),
        float(np.searchsorted(np.cumsum(levels), 0.75 * samples)),
    )


@cached
def _commonest(shades: NDArray[np.int64], samples: int) -> Channels:
    most = best_across = best_down = 0
    for across in range(_BINS + 1):
        for down in range(_BINS + 1 - across):
            count = 0
            for near in range(9):
                count += shades[across + near // 3, down + near % 3, 3]
            if count > most:
                most, best_across, best_down = count, across, down
    around = shades[best_across : best_across + 3, best_down : best_down + 3]
    b, g, r = around[:, :, 0].sum(), around[:, :, 1].sum(), around[:, :, 2].sum()
    high = max(b, g, r, 1)
    vivid = min(b, g, r) < (1 - _VIVID) * high
    in_the_middle = around[:, :, 4].sum() < _LEAST_AT_RIM * most  # as a brick that is close up
    if in_the_middle or most < (_LEAST_VIVID_FLOOR if vivid else _LEAST_FLOOR) * samples:
        return WHITE
    return b / high, g / high, r / high
