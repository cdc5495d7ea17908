"""The settings of all of the infantry's parts, as one parameter file holds them."""

from dataclasses import dataclass, field
from typing import Any

from rm_chassis.settings import ChassisSettings
from rm_common.settings import Values
from rm_common.turret import Turret
from rm_console.settings import GunnerSettings
from rm_drivers.referee_link import RefereeSettings
from rm_drivers.settings import BusSettings, check_layout
from rm_gimbal.settings import AimSettings, GimbalSettings
from rm_vision.armour.settings import ArmourSettings

# The chassis' own defaults are the bricklayer's. The referee system corrects the power limit.
_CHASSIS = {"chassis.spin_rate": 6.0, "chassis.power.limit": 45.0}


@dataclass(frozen=True)
class InfantrySettings:
    """But for `robot`, each group is one node's."""

    robot: Turret = field(default_factory=Turret)
    chassis: ChassisSettings = field(default_factory=ChassisSettings)
    gimbal: GimbalSettings = field(default_factory=GimbalSettings)
    referee: RefereeSettings = field(default_factory=RefereeSettings)
    armour: ArmourSettings = field(default_factory=ArmourSettings)
    aim: AimSettings = field(default_factory=AimSettings)
    gunner: GunnerSettings = field(default_factory=GunnerSettings)

    def __post_init__(self) -> None:
        check_layout(self.buses)

    @property
    def buses(self) -> dict[str, BusSettings]:
        return {"chassis": self.chassis.can, "gimbal": self.gimbal.can}


def completed(values: Values) -> dict[str, Any]:
    """A gimbal without a slip ring would be wound up by a spinning chassis."""
    no_spin = {"chassis.spin_rate": 0.0} if values.get("robot.gimbal.yaw_travel") else {}
    return {**_CHASSIS, **values, **no_spin}
