"""How fast the robot drives by itself. The mission keeps to it, and the planners reckon with it."""

import math
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from rm_common.base import Sensors
from rm_common.settings import setting

CAUTIOUS_SPEED = 1.0  # m/s, the most while people may be about
_FEEDBACK_ROOM = 0.05  # m/s of that, left for keeping to the path
SCAN_REACTION = 0.3  # s from a person's step to the wheels' answer
_STOPPING_ROOM = 1.7  # m, for a person who steps in 2 m ahead

Limits = TypeVar("Limits", bound="SpeedLimits")


@dataclass(frozen=True)
class SpeedLimits:
    field_clear: bool = setting(
        False, "", "Nobody is on the field; until then a robot without scanners keeps to 1 m/s"
    )
    speed: float = setting(2.9, "m/s", "Top speed of any wheel's rim on a path", (0.1, 3.1))
    acceleration: float = setting(3.5, "m/s²", "Most acceleration of any wheel's rim", (0.2, 3.8))

    @property
    def path_speed(self) -> float:
        """The speed that paths are planned for. The robot cannot see people."""
        return self.speed if self.field_clear else min(self.speed, CAUTIOUS_SPEED - _FEEDBACK_ROOM)

    def with_sensors(self: Limits, sensors: Sensors) -> Limits:
        """A robot that sees people needs no promise, but must be able to stop for them."""
        if self.field_clear or not sensors.scanners:
            return self
        lag = self.acceleration * SCAN_REACTION
        safe = math.sqrt(lag**2 + 2 * self.acceleration * _STOPPING_ROOM) - lag
        return replace(self, field_clear=True, speed=min(self.speed, safe))


def rest_to_rest(distance: Any, speed: float, acceleration: float) -> Any:
    """Seconds for a straight drive. `distance` is a number, or an array of them."""
    ramps = np.minimum(distance, speed**2 / acceleration)
    return 2 * np.sqrt(ramps / acceleration) + (distance - ramps) / speed
