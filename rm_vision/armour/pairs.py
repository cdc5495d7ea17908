"""Judges which two bars could be those of one plate, by their shape alone."""

from typing import NamedTuple

import numpy as np

from rm_common.camera import Floats
from rm_vision.armour.bars import Bars

LARGE_FROM = 3.15  # bars' lengths apart; seen from the front, plates have 2.45 and 4.1
_SPACINGS = ([0.5, 0.9, 1.5, 2.75, 3.3, 4.4, 5.4], [-8.0, -2.0, 0.0, 0.0, -1.0, -1.0, -8.0])
_BEST, _WORST = 2.0, -4.5  # log odds


class Pairs(NamedTuple):
    left: np.ndarray
    right: np.ndarray
    odds: Floats  # their logarithm
    spacing: Floats  # in lengths of a bar


def find_pairs(bars: Bars) -> Pairs:
    """The bars are in order from the left."""
    left, right = np.triu_indices(len(bars.x), 1)
    near = bars.x[right] - bars.x[left] < _SPACINGS[0][-1] * 1.3 * bars.height[left]
    alike = near & (bars.redness[left] * bars.redness[right] > 0.0)
    left, right = left[alike], right[alike]
    lengths, tilts = bars.height * np.hypot(1.0, bars.slant), np.arctan(bars.slant)
    length = (lengths[left] + lengths[right]) / 2
    dx, dy = bars.x[right] - bars.x[left], bars.y[right] - bars.y[left]
    spacing, roll = np.hypot(dx, dy) / length, np.arctan2(dy, dx)
    # The narrower a plate looks, the more it is turned, and the more its lean skews it.
    turned = np.clip(1.0 - spacing / 2.45, 0.0, 1.0)
    stubby = (bars.width[left] + bars.width[right]) / 2 / length
    misfits = (
        np.log(lengths[left] / lengths[right]) / (0.1 + 0.1 * turned + 0.8 / length),
        (tilts[left] - tilts[right]) / (0.06 + 0.1 * stubby + 0.6 / length),
        (roll + (tilts[left] + tilts[right]) / 2) / (0.14 + 0.45 * turned + 0.5 / length),
        roll / 0.45,
    )
    odds = _BEST + np.interp(spacing, *_SPACINGS) - sum(3 * np.log1p(m**2 / 5) for m in misfits)
    kept = [n for n in np.flatnonzero(odds > _WORST) if not _is_split(bars, left[n], right[n])]
    return Pairs(left[kept], right[kept], odds[kept], spacing[kept])


def corners_of(bars: Bars, left: int, right: int) -> Floats:
    which, down = [left, left, right, right], np.array([-0.5, 0.5, 0.5, -0.5])
    down = down * bars.height[which]
    return np.column_stack([bars.x[which] + bars.slant[which] * down, bars.y[which] + down])


def _is_split(bars: Bars, left: int, right: int) -> bool:
    """Whether a bar of like size stands between the two."""
    height = (bars.height[left] + bars.height[right]) / 2
    return any(
        bars.height[n] > 0.6 * height
        and abs(bars.y[n] - np.interp(bars.x[n], bars.x[[left, right]], bars.y[[left, right]]))
        < 0.5 * height
        for n in range(left + 1, right)
    )
