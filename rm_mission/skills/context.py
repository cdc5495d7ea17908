"""What every skill is made of, and what it may read.

A skill is a generator. It runs once a step, and yields what it is waiting for. A skill that steers
by itself yields its twist instead.
"""

import math
from collections.abc import Callable, Generator
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from rm_common.dimensions import Dimensions
from rm_common.field import Colour
from rm_common.geometry import Pose, Twist
from rm_common.messages import (
    ArmState,
    Calibration,
    ChassisState,
    GuardState,
    Localisation,
    Mode,
    Occupation,
    Odometry,
    Progress,
    Scan,
    Sighting,
)
from rm_common.wall_map import read_map
from rm_mission.settings import MissionSettings
from rm_nav.world_model import WorldModel

Result = TypeVar("Result")
Skill = Generator[Occupation | Twist, None, Result]

# Without an arm, the robot is always as fit to drive as with one that is parked.
_NO_ARM = ArmState(0.0, Mode.RUNNING, "", True, "", Progress(), True, False, (), 0.0, 0.0, 0.0)


class MissionError(Exception):
    """The robot cannot go on. The message says why."""


class Blocked(MissionError):  # noqa: N818
    """This piece of work cannot be done now, but another may."""


class OutOfStock(MissionError):  # noqa: N818
    """No brick of this colour can be had, but one of another may."""


class Interrupted(MissionError):  # noqa: N818
    """The robot must stop and take stock, after which it may well go on."""


class Cancelled(Exception):  # noqa: N818
    """The robot has come to rest, because its goal was cancelled."""


class Context:
    """The executive keeps it current, and runs no skill until every input has been heard."""

    now = -math.inf
    odometry: Odometry
    chassis: ChassisState
    localisation: Localisation
    arm: ArmState
    alignment: Progress
    sighting: Sighting | None = None
    calibration = Calibration()
    guard = GuardState(-math.inf)
    scan: Scan | None = None
    last_load: tuple[Colour | None, ...] | None = None  # as a homed arm last told it
    whistle = math.inf  # when the match ends, if the goal is to play one
    cancelling = False
    may_be_lost = False  # the skill is one that does not need the robot's place

    def __init__(self, robot: Dimensions, settings: MissionSettings) -> None:
        walls = read_map(Path(settings.map)) if settings.map else ()
        self.robot, self.settings, self.world = robot, settings, WorldModel(robot, walls)
        if not robot.has_arm:
            self.arm = _NO_ARM

    @property
    def pose(self) -> Pose:
        return self.localisation.odom_in_map.compose(self.odometry.pose)

    def limits(self, braking: float) -> MissionSettings:
        """The settings, with the top speed that the sensors and this braking allow."""
        return replace(self.settings, acceleration=braking).with_sensors(self.robot)

    def wait(self, until: Callable[[], bool], timeout: float, complaint: str) -> Skill[None]:
        deadline = self.now + timeout
        while not until():
            if self.now > deadline:
                raise MissionError(complaint)
            yield Occupation.WAITING

    def rest(self, seconds: float) -> Skill[None]:
        """Wait. This is where a cancelled goal ends, so call it only where that is safe."""
        end = self.now + seconds
        yield from self.wait(lambda: self.cancelling or self.now >= end, math.inf, "")
        if self.cancelling:
            yield Occupation.WAITING
            raise Cancelled
