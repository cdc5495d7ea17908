"""The sentry: a gimbal that hangs from a rail, and fights by itself."""

from dataclasses import dataclass, field, replace
from xml.etree.ElementTree import Element

from rm_chassis.rail.settings import RailSettings
from rm_common import topics as t
from rm_common.runtime.component import Spec
from rm_common.turret import Carriage, Turret
from rm_mission.combat.settings import PatrolSettings
from rm_robots.fighters import parts
from rm_robots.fighters.definition import Fighter, FighterSettings
from rm_robots.urdf import add_box

RAIL = Spec(
    "rail",
    "rm_chassis.rail.component:RailComponent",
    RailSettings,
    {"robot.carriage": Carriage},
    inputs=(*parts.CARRIER_INPUTS, t.ENERGY),
    outputs=(*parts.CARRIER_OUTPUTS, t.RAIL_STATE, t.RAIL_CAN),
    services=("rail/enable", "estop", "estop/reset"),
    can=t.RAIL_CAN,
)
GIMBAL = replace(
    parts.GIMBAL, factory="rm_gimbal.component:SentryGimbal", executable="sentry_gimbal"
)
PATROL = Spec(
    "patrol",
    "rm_mission.combat.patrol:Patrol",
    PatrolSettings,
    inputs=(*parts.LOOKOUT_INPUTS, t.RAIL_STATE, t.ESTOP),
    outputs=parts.LOOKOUT_OUTPUTS,
    services=("patrol/practise",),
    beat=t.ODOM,
)


@dataclass(frozen=True)
class SentryBuild(Turret):
    carriage: Carriage = field(default_factory=Carriage)


@dataclass(frozen=True)
class SentrySettings(FighterSettings):
    robot: SentryBuild = field(default_factory=SentryBuild)
    rail: RailSettings = field(default_factory=RailSettings)
    patrol: PatrolSettings = field(default_factory=PatrolSettings)


def _add_body(root: Element, base: Element, robot: SentryBuild) -> None:
    add_box(base, "dark", (0, 0, -0.13), (0.5, 0.3, 0.2))


_DEFAULTS = {"robot.gimbal.height": -0.38, "robot.gimbal.lowest": -0.8}
SENTRY = Fighter("sentry", SentrySettings, RAIL, _add_body, _DEFAULTS, GIMBAL, PATROL)
