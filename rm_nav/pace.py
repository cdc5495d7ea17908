"""How hard the robot may drive, for the grip that it has found and the room that it has."""

import math
from typing import NamedTuple

import numpy as np

from rm_common.camera import Floats
from rm_common.messages import Traction

LEAST_GRIP = 1.0  # m/s²
RESERVE = 0.8  # share of a known limit that is used; the rest keeps the robot on its path
_PROVEN = 0.85  # share of the most that the floor has borne, to brake and corner with
_PROBE = 1.15  # times that, to gather speed with
_CRAWL = 0.6  # m/s
_STILL_ROOM, _ROOM_TIME = 0.015, 0.011  # m, and m for each m/s: how far the robot strays
_USUAL_SIGMA = 0.018  # m; that much doubt is allowed for in those two


class Accelerations(NamedTuple):
    """A slip while gathering speed only leaves the robot behind, so that is where it tries more."""

    launching: float
    braking: float  # and cornering


def accelerations(most: float, first: float, traction: Traction) -> Accelerations:
    """`first` holds until the floor has borne more."""
    if math.isfinite(traction.limit):
        safe = min(most, RESERVE * max(traction.limit, LEAST_GRIP))
        return Accelerations(safe, safe)
    shares = _PROBE, _PROVEN
    return Accelerations(*(min(most, max(first, share * traction.held)) for share in shares))


def room_needed(speed: Floats, sigma: float) -> Floats:
    """Beside the chassis, at this speed and with this sigma of its position."""
    return _STILL_ROOM + 2 * max(sigma - _USUAL_SIGMA, 0.0) + _ROOM_TIME * speed


def speed_for(room: Floats, sigma: float) -> Floats:
    spare = room - room_needed(np.zeros(1), sigma)
    return np.maximum(spare / _ROOM_TIME, _CRAWL)
