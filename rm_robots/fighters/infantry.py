"""The infantry: the mecanum chassis under a gimbal that fires 17 mm balls."""

from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from rm_chassis.settings import ChassisSettings
from rm_common.base import Base
from rm_common.turret import Turret
from rm_robots.fighters.definition import Fighter, FighterSettings
from rm_robots.shared import CHASSIS
from rm_robots.urdf import add_box, add_chassis


@dataclass(frozen=True)
class InfantryBuild(Turret):
    base: Base = field(default_factory=Base)


@dataclass(frozen=True)
class InfantrySettings(FighterSettings):
    robot: InfantryBuild = field(default_factory=InfantryBuild)
    chassis: ChassisSettings = field(default_factory=ChassisSettings)


def _add_body(root: Element, base: Element, robot: InfantryBuild) -> None:
    add_chassis(root, base, robot.base)
    add_box(base, "dark", (0, 0, robot.base.height + 0.08), (0.42, 0.32, 0.16))


# The referee system corrects the power limit. Until then, it is the lowest of any infantry.
_DEFAULTS = {"chassis.spin_rate": 6.0, "chassis.power.limit": 45.0}
INFANTRY = Fighter("infantry", InfantrySettings, CHASSIS, _add_body, _DEFAULTS)
