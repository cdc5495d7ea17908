"""A ball's flight through still air. The formulas are for a flat shot, as all of ours are."""

import numpy as np

from rm_common.camera import Floats
from rm_common.field import GRAVITY


def flight_time(distance: Floats, speed: float, drag: float) -> Floats:
    return np.expm1(drag * distance) / (drag * speed)


def drop(distance: Floats, speed: float, drag: float) -> Floats:
    """How far the ball falls below the barrel's line."""
    slowing = 2 * drag * distance
    return GRAVITY * (np.expm1(slowing) - slowing) / (2 * drag * speed) ** 2
