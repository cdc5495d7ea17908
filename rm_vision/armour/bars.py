"""Finds light bars: bright, upright patches with a red or a blue fringe.

Each patch is cut at half of its own peak, so its size does not depend on the exposure, and a bar
whose middle has burnt out to white is found as well as a dim one. A patch that is no bar is cut
higher, in case a bar has run into a bright wall.
"""

from typing import NamedTuple

import numpy as np

from rm_common.camera import Floats, Image
from rm_vision.detection.compiled import cached, inlined

_MOST_BARS, _MOST_PATCHES, _MOST_PIXELS = 96, 3000, 9000
_ROW_STEP = 3  # a bar is at least so many pixels long
_LEAST_TINT = 30  # grey levels between red and blue, for a pixel to start a patch
_FIRST_CUT, _RAISE, _LAST_CUT = 0.5, 0.42, 0.78  # shares of the peak, or of the way to it
_SHOULDER = 0.87  # of a patch's peak
_ABOVE_SCENE, _SATURATED = 2.5, 235  # times its median, and grey levels
_WALL = 4.0  # times its median light
_SPARSE = 32  # pixels between those that give the median
_FRINGE = 2  # pixels
_SHORTEST, _WIDEST, _MOST_SLANT = 4.0, 1.35, 0.9  # pixels, and shares of the height
_LEAST_FILL = 0.68  # of the parallelogram with the same moments
_LEAST_COLOUR = 0.07  # red less blue, as a share of all channels


class Bars(NamedTuple):
    """One entry each. A bar is a parallelogram, as motion smears it."""

    x: Floats
    y: Floats
    height: Floats
    width: Floats
    slant: Floats  # pixels to the right for each one down
    redness: Floats  # negative for blue


def find_bars(image: Image, least_brightness: int) -> Bars:
    levels = np.sort(image[::_SPARSE, ::_SPARSE, 1], axis=None, kind="stable")
    scene = float(levels[len(levels) // 2])
    rows = _bars(
        image, max(least_brightness, min(round(_ABOVE_SCENE * scene), _SATURATED)), 3 * scene
    )
    return Bars(*rows[np.argsort(rows[:, 0])].T)


@inlined
def _light(image: Image, y: int, x: int) -> int:
    return int(np.int64(image[y, x, 0]) + np.int64(image[y, x, 1]) + np.int64(image[y, x, 2]))


@inlined
def _summit(image: Image, y: int, x: int) -> tuple[int, int]:
    while True:
        top, at_y, at_x = _light(image, y, x), y, x
        for v in range(max(y - 1, 0), min(y + 2, image.shape[0])):
            for u in range(max(x - 1, 0), min(x + 2, image.shape[1])):
                if _light(image, v, u) > top:
                    top, at_y, at_x = _light(image, v, u), v, u
        if at_y == y and at_x == x:
            return y, x
        y, x = at_y, at_x


@inlined
def _flood(image: Image, marks: np.ndarray, mark: int, cut: float, pixels: np.ndarray) -> int:
    """From the first of `pixels`, and gives their number. It ends at one that is much brighter."""
    limit, count, done = _light(image, pixels[0, 0], pixels[0, 1]) / _SHOULDER, 1, 0
    marks[pixels[0, 0], pixels[0, 1]] = mark
    while done < count < len(pixels) - 8:
        y, x = pixels[done, 0], pixels[done, 1]
        done += 1
        for v in range(max(y - 1, 0), min(y + 2, image.shape[0])):
            for u in range(max(x - 1, 0), min(x + 2, image.shape[1])):
                if marks[v, u] != mark and _light(image, v, u) >= cut:
                    pixels[count, 0], pixels[count, 1] = v, u
                    count += 1
                    if _light(image, v, u) > limit:
                        return count
                    marks[v, u] = mark
    return count


@inlined
def _may_be_bar(pixels: np.ndarray) -> bool:
    """A quick look, by its box alone."""
    height, width = np.ptp(pixels[:, 0]) + 1, np.ptp(pixels[:, 1]) + 1
    return bool(len(pixels) < _MOST_PIXELS - 8 and height > 2 and width < 1.7 * height + 2)


@inlined
def _measure(image: Image, marks: np.ndarray, cut: float, pixels: np.ndarray, bar: Floats) -> bool:
    """Pixels at the rim count in part, which places a bar to a small share of one."""
    y0, x0 = pixels[0, 0], pixels[0, 1]
    peak, own = _light(image, y0, x0), marks[y0, x0]
    total = sx = sy = sxx = sxy = syy = red = green = light = 0.0
    rim = -own
    for n in range(len(pixels)):
        for v in range(max(pixels[n, 0] - 1, 0), min(pixels[n, 0] + 2, image.shape[0])):
            for u in range(
                max(pixels[n, 1] - _FRINGE, 0), min(pixels[n, 1] + _FRINGE + 1, image.shape[1])
            ):
                if marks[v, u] == rim:
                    continue
                marks[v, u], dx, dy = rim, u - x0, v - y0
                weight = min(max(1.25 * (_light(image, v, u) - cut) / (peak - cut) + 0.5, 0.0), 1.0)
                total, sx, sy = total + weight, sx + weight * dx, sy + weight * dy
                sxx, syy = sxx + weight * dx * dx, syy + weight * dy * dy
                sxy += weight * dx * dy
                b, g, r = float(image[v, u, 0]), float(image[v, u, 1]), float(image[v, u, 2])
                red, green, light = red + r - b, green + g - max(r, b), light + b + g + r
    sx, sy = sx / total, sy / total
    sxx, sxy, syy = sxx / total - sx * sx, sxy / total - sx * sy, syy / total - sy * sy + 1 / 12
    slant = sxy / syy
    height, width = np.sqrt(12 * syy), np.sqrt(12 * max(sxx - slant * sxy, 0.0) + 1)
    bar[:] = x0 + sx, y0 + sy, height, width, slant, red / light
    upright = height > _SHORTEST and width < _WIDEST * height and abs(slant) < _MOST_SLANT
    coloured = abs(red) > _LEAST_COLOUR * light and green < 0.02 * light
    return bool(upright and coloured and total > _LEAST_FILL * height * (width - 0.5))


@inlined
def _is_known(bars: Floats, y: int, x: int) -> bool:
    for bar in bars:
        off = y - bar[1]
        if abs(off) < bar[2] / 2 + 1 and abs(x - bar[0] - bar[4] * off) < bar[3] / 2 + 1:
            return True
    return False


@cached
def _bars(image: Image, least: int, ground: float) -> Floats:
    bars, found, mark = np.empty((_MOST_BARS, 6)), 0, 0
    marks, pixels = np.zeros(image.shape[:2], np.int16), np.empty((_MOST_PIXELS, 2), np.int64)
    cuts = np.zeros(_MOST_PATCHES + 1)  # at which each mark's patch was tried
    for row in range(1, image.shape[0], _ROW_STEP):
        for column in range(image.shape[1]):
            blue, red = np.int16(image[row, column, 0]), np.int16(image[row, column, 2])
            if max(blue, red) < least or abs(red - blue) < _LEAST_TINT:
                continue
            if cuts[abs(marks[row, column])] > _LAST_CUT * _light(image, row, column):
                continue
            y, x = _summit(image, row, column)
            while cuts[abs(marks[y, x])] < _LAST_CUT * _light(image, y, x):
                if found == _MOST_BARS or mark == _MOST_PATCHES:
                    return bars[:found]
                peak, tried, mark = _light(image, y, x), cuts[abs(marks[y, x])], mark + 1
                cut = (
                    tried + _RAISE * (peak - tried)
                    if tried > 0.9 * _FIRST_CUT * peak
                    else _FIRST_CUT * peak
                )
                cuts[mark], pixels[0, 0], pixels[0, 1] = cut, y, x
                count = _flood(image, marks, mark, cut, pixels)
                patch, last_y, last_x = pixels[:count], pixels[count - 1, 0], pixels[count - 1, 1]
                if peak < _SHOULDER * _light(image, last_y, last_x):
                    y, x = _summit(image, last_y, last_x)
                elif _may_be_bar(patch) and _measure(image, marks, cut, patch, bars[found]):
                    found, cuts[mark] = found + (not _is_known(bars[:found], y, x)), np.inf
                elif cut > _WALL * ground:  # no wall is that bright
                    cuts[mark] = peak
    return bars[:found]
