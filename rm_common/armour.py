"""Armour plates, the ball, and the rules of combat that no referee tells."""

import math
from enum import Enum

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


def plate_width(large: bool) -> float:
    return 0.236 if large else 0.135


def bar_ends(large: bool) -> Floats:
    """Top left, bottom left, bottom right and top right, as seen. x is the plate's normal."""
    half = (0.225 if large else 0.135) / 2
    return np.array(
        [(0.0, y * half, z * BAR_LENGTH / 2) for y, z in ((-1, 1), (-1, -1), (1, -1), (1, 1))]
    )


def leaning(points: Floats) -> Floats:
    """Points of a plate, in a frame whose x is level."""
    cos, sin = math.cos(PLATE_LEAN), math.sin(PLATE_LEAN)
    return np.asarray(points @ [[cos, 0.0, sin], [0.0, 1.0, 0.0], [-sin, 0.0, cos]])
