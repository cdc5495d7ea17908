"""How long the robot takes, as far as planning can tell. The times are the simulated robot's."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from rm_common.camera import Floats
from rm_common.field import CELL_SIZE, SIDE, Colour, cell_centre
from rm_common.geometry import Pose
from rm_common.limits import SpeedLimits, rest_to_rest
from rm_common.supply import FACING, supply_pose

# The places where a robot can stand are numbered: before each cell with each supply's heading,
# then before each supply, level with each row or column.
CELLS = SIDE * SIDE
FIRST_STATION = CELLS * len(Colour)
PLACES = FIRST_STATION + SIDE * len(Colour)


@dataclass(frozen=True)
class Pace:
    speed: float = SpeedLimits.speed  # m/s at the wheels' rims
    acceleration: float = SpeedLimits.acceleration  # m/s², likewise
    bend: float = 0.5  # s lost in rounding a corner
    quarter_turn: float = 1.5  # with the way to a place that has room for it
    pick: float = 1.1  # from arriving until the brick is high enough to drive off
    stow: float = 0.7  # what must pass between two picks, driving or not
    place: float = 0.55
    fetch: float = 1.3  # and between two placings

    @classmethod
    def of(cls, limits: SpeedLimits) -> "Pace":
        return cls(limits.path_speed, limits.acceleration)


def stand_before(cell: int, heading: float) -> Pose:
    """On the lane from which a robot with this heading lays a brick in the cell."""
    return Pose(*cell_centre(cell), heading).compose(Pose(-CELL_SIZE / 2))


def driving_times(pace: Pace, starts: Sequence[Pose]) -> Floats:
    """Seconds to each place from each place, followed by a row for each start."""
    return np.vstack([_between_places(pace), _times(pace, _rows(starts), slide=0.0)])


@lru_cache(maxsize=4)
def _between_places(pace: Pace) -> Floats:
    # While it loads, the robot moves along the supply at no cost.
    cells, stations = np.split(_places(), [FIRST_STATION])
    return np.vstack([_times(pace, cells, slide=0.0), _times(pace, stations, slide=CELL_SIZE)])


def _times(pace: Pace, starts: Floats, slide: float) -> Floats:
    """As if every cell were taken. On mecanum wheels, a diagonal is as slow as its two sides."""
    start, goal = starts[:, None], _places()[None]
    dx, dy, turn = np.moveaxis(goal - start, 2, 0)
    cos, sin = np.cos(start[..., 2]), np.sin(start[..., 2])
    ahead, aside = abs(cos * dx + sin * dy), abs(cos * dy - sin * dx)
    turns = abs(np.remainder(turn + math.pi, math.tau) - math.pi) / (math.pi / 2)
    aside = np.maximum(aside - slide, 0.0)
    other_lane = ahead > CELL_SIZE / 2
    # A stand before a cell is halfway between two crossings; one at a supply can be on a crossing.
    bends = other_lane * ((slide == 0.0) * 1.0 + (np.arange(PLACES) < FIRST_STATION))
    distance = ahead + np.maximum(aside, bends * CELL_SIZE / 2)
    seconds: Floats = rest_to_rest(distance, pace.speed, pace.acceleration) + bends * pace.bend
    seconds += np.sqrt(turns) * pace.quarter_turn
    return seconds


@lru_cache(maxsize=1)
def _places() -> Floats:
    stands = [stand_before(cell, FACING[colour]) for colour in Colour for cell in range(CELLS)]
    offsets = [(line - (SIDE - 1) / 2) * CELL_SIZE for line in range(SIDE)]
    stations = [supply_pose(colour, along, CELL_SIZE) for colour in Colour for along in offsets]
    return _rows(stands + stations)


def _rows(poses: Sequence[Pose]) -> Floats:
    return np.array([(pose.x, pose.y, pose.yaw) for pose in poses])
