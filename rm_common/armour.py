"""Armour plates, the ball, and the rules of combat that no referee tells."""

import math
from enum import Enum
from typing import NamedTuple

import numpy as np

from rm_common.camera import Floats

PLATES = 4
PLATE_HEIGHT = 0.125
BAR_LENGTH, BAR_WIDTH = 0.055, 0.01
PLATE_LEAN = math.radians(15)  # of its top, inward
BALL_MASS, BALL_DIAMETER = 0.0032, 0.0168


class Team(Enum):
    RED = "red"
    BLUE = "blue"

    @property
    def opponent(self) -> "Team":
        return Team.BLUE if self is Team.RED else Team.RED


class Layout(NamedTuple):
    """How a vehicle wears its plates. They are evenly spaced round it."""

    large: bool = False
    plates: int = PLATES
    lean: float = PLATE_LEAN
    first: float = 0.0  # the way that plate 0 faces, from ahead

    @property
    def headings(self) -> tuple[float, ...]:
        return tuple(self.first + number * math.tau / self.plates for number in range(self.plates))


SENTRY_LAYOUT = Layout(True, 2, -PLATE_LEAN, math.pi / 2)  # it hangs, so they look down
EMBLEM = "emblem"  # the sticker that is no digit


def plate_width(large: bool) -> float:
    return 0.236 if large else 0.135


def bar_ends(large: bool) -> Floats:
    """Top left, bottom left, bottom right and top right, as seen. x is the plate's normal."""
    half = (0.225 if large else 0.135) / 2
    return np.array(
        [(0.0, y * half, z * BAR_LENGTH / 2) for y, z in ((-1, 1), (-1, -1), (1, -1), (1, 1))]
    )


def leaning(points: Floats, lean: float) -> Floats:
    """Points of a plate, in a frame whose x is level."""
    cos, sin = math.cos(lean), math.sin(lean)
    return np.asarray(points @ [[cos, 0.0, sin], [0.0, 1.0, 0.0], [-sin, 0.0, cos]])
