"""How long the robot takes over things."""

import math
from dataclasses import astuple, dataclass

from rm_common.limits import SpeedLimits, rest_to_rest
from rm_planner.rules.stage_two import CASTLE_LAYERS

MOST_LAYERS = 12  # the search keeps a pile's bricks in one machine word
MOST_CARRIED = 12


@dataclass(frozen=True)
class TimeModel:
    """The simulated robot's times in seconds, by `rmbot bench castles`, for both sides."""

    speed: float = SpeedLimits.speed  # m/s
    acceleration: float = SpeedLimits.acceleration  # m/s², braking too
    detour: float = 1.9  # metres for each metre of straight distance, with the time lost in bends
    pick: float = 1.2  # line up with a loose brick and lift it
    stow: float = 1.5  # gripper to store or back; one of these at each stop is done while driving
    place: float = 1.3  # set a loose brick down
    stack: float = 4.9  # set a brick flush beside or on others, and go round between layers
    prise: float = 2.0  # part a brick from others
    capacity: int = 5  # bricks carried; the last in is the first out
    most_layers: int = 4  # the highest castle that the lift can build or take from

    def __post_init__(self) -> None:
        if not CASTLE_LAYERS <= self.most_layers <= MOST_LAYERS:
            raise ValueError(f"the most layers must be from {CASTLE_LAYERS} to {MOST_LAYERS}")
        if not all(0 < value < math.inf for value in astuple(self)):
            raise ValueError("every figure of a time model is positive and finite")
        if self.capacity > MOST_CARRIED:
            raise ValueError(f"capacity is at most {MOST_CARRIED}")

    def drive(self, distance: float) -> float:
        """Seconds from rest to rest between two points that lie this far apart."""
        return float(rest_to_rest(self.detour * distance, self.speed, self.acceleration))
