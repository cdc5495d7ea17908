"""Settings of the sentry's patrol and of the simulator's opponents."""

import math
from dataclasses import dataclass

from rm_common.settings import setting


@dataclass(frozen=True)
class LookoutSettings:
    facing: float = setting(0.0, "rad", "The middle of its scan, in `odom`", (-math.pi, math.pi))
    sweep: float = setting(1.0, "rad", "Of its scan, to either side", (0.0, math.pi))
    pitch: float = setting(0.0, "rad", "Of its scan", (-0.8, 0.4))
    seed: int = setting(0, "", "Picks its irregular moves", (0, 2**31 - 1), live=False)


@dataclass(frozen=True)
class PatrolSettings(LookoutSettings):
    facing: float = setting(
        1.5708, "rad", "The middle of its scan, left of the rail", (-math.pi, math.pi)
    )
    pitch: float = setting(-0.22, "rad", "Of its scan", (-0.8, 0.4))
    speed: float = setting(1.3, "m/s", "The most, unless it dodges", (0.2, 3.0))


@dataclass(frozen=True)
class OpponentSettings(LookoutSettings):
    assist: bool = setting(True, "", "It uses the aim assist; else it aims as a person would")
    speed: float = setting(1.2, "m/s", "Along its route", (0.1, 3.0))
    route: str = setting("", "m", "x and y of each point, in `odom`; an arena gives its own")
