"""The model of a vehicle with four plates, and of how a camera sees one of them."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from rm_common.armour import Layout, bar_ends, leaning
from rm_common.camera import Floats

# A state's entries. STEP is how much higher plates 1 and 3 are, GLOW the pixels that bloom
# adds to a bar's length, and LATE the seconds by which the images' stamps are still too late.
X, Y, VX, VY, AX, AY, Z, YAW, SPIN, RADIUS, OTHER_RADIUS, STEP, GLOW, LATE = range(STATES := 14)
# What is measured of a plate's corners, whose errors are nearly independent of each other.
ACROSS, DOWN, WIDTH, SKEW, SLANT, LENGTH = range(6)
_FEATURES = (
    np.array(
        [
            [1, 0, 1, 0, 1, 0, 1, 0],
            [0, 1, 0, 1, 0, 1, 0, 1],
            [-2, 0, -2, 0, 2, 0, 2, 0],
            [0, -2, 0, -2, 0, 2, 0, 2],
            [2, 0, -2, 0, -2, 0, 2, 0],
            [0, -2, 0, 2, 0, 2, 0, -2],
        ]
    ).T
    / 4
)
QUARTER = math.pi / 2


class Eye(NamedTuple):
    """The camera at one exposure, in the frame `aim`."""

    place: Floats
    axes: Floats  # rows: the image's right, down and forward
    focal: float  # pixels
    turning: tuple[float, float]  # rad/s, to the left and up


def features_of(rays: Floats, eye: Eye) -> Floats:
    """In pixels, from the eight numbers of four corners."""
    return np.asarray(eye.focal * rays @ _FEATURES)


def plate_places(states: Floats, numbers: Floats) -> tuple[Floats, Floats]:
    """For rows of states, the middle of that plate, and the heading of its normal."""
    odd, heading = numbers % 2, states[..., YAW] + numbers * QUARTER
    radius = np.where(odd, states[..., OTHER_RADIUS], states[..., RADIUS])
    places = np.empty((*heading.shape, 3))
    places[..., 0] = states[..., X] + radius * np.cos(heading)
    places[..., 1] = states[..., Y] + radius * np.sin(heading)
    places[..., 2] = states[..., Z] + odd * states[..., STEP]
    return places, heading


def seen_as(states: Floats, numbers: Floats, layout: Layout, eye: Eye) -> Floats:
    """For rows of states, the features of that plate."""
    (places, heading), ends = plate_places(states, numbers), _ends(layout)
    cos, sin = np.cos(heading)[:, None], np.sin(heading)[:, None]
    corners = np.empty((len(states), len(ends), 3))
    corners[..., 0] = cos * ends[:, 0] - sin * ends[:, 1]
    corners[..., 1] = sin * ends[:, 0] + cos * ends[:, 1]
    corners[..., 2] = ends[:, 2]
    local = (corners + (places - eye.place)[:, None]) @ eye.axes.T
    features = features_of(
        (local[..., :2] / local[..., 2:].clip(0.05)).reshape(len(states), -1), eye
    )
    features[:, LENGTH] += states[:, GLOW]
    features[:, :WIDTH] -= eye.focal * states[:, LATE:] * eye.turning
    return features


def moved_on(state: Floats, seconds: Floats, fading: float) -> Floats:
    """A row for each of these times. The acceleration fades with that time constant."""
    states = np.tile(state, (len(seconds), 1))
    gained = -fading * np.expm1(-seconds / fading)[:, None]
    states[:, X : Y + 1] += seconds[:, None] * state[VX : VY + 1]
    states[:, X : Y + 1] += fading * (seconds[:, None] - gained) * state[AX : AY + 1]
    states[:, VX : VY + 1] += gained * state[AX : AY + 1]
    states[:, YAW] += seconds * state[SPIN]
    return states


@cache
def _ends(layout: Layout) -> Floats:
    return leaning(bar_ends(layout.large), layout.lean)
