"""The drone: a quadrotor on a tether, with a gimbal under it. It is simulated only."""

from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, SubElement

from rm_chassis.flight.settings import FlightSettings
from rm_common import topics as t
from rm_common.base import WHEEL_SIDES
from rm_common.runtime.component import Spec
from rm_common.turret import Airframe, Turret
from rm_console.settings import PilotSettings
from rm_robots.fighters import parts
from rm_robots.fighters.definition import Fighter, FighterSettings
from rm_robots.urdf import ORIGIN, add_box, add_visual

FLIGHT = Spec(
    "flight",
    "rm_chassis.flight.component:FlightComponent",
    FlightSettings,
    {"robot.airframe": Airframe},
    inputs=(
        *parts.CARRIER_INPUTS,
        t.PILOT,
        t.FLIGHT_COMMAND,
        t.FLIGHT_IMU,
        t.FIX,
        t.GIMBAL_HEADING,
    ),
    outputs=(*parts.CARRIER_OUTPUTS, t.FLIGHT_STATE, t.FLIGHT_CAN),
    services=("flight/enable", "estop", "estop/reset"),
    can=t.FLIGHT_CAN,
)


@dataclass(frozen=True)
class DroneBuild(Turret):
    airframe: Airframe = field(default_factory=Airframe)


@dataclass(frozen=True)
class DroneSettings(FighterSettings):
    robot: DroneBuild = field(default_factory=DroneBuild)
    flight: FlightSettings = field(default_factory=FlightSettings)
    pilot: PilotSettings = field(default_factory=PilotSettings)


def _add_body(root: Element, base: Element, robot: DroneBuild) -> None:
    arm = robot.airframe.arm
    add_box(base, "dark", ORIGIN, (2 * arm, 2 * arm, 0.03))
    for x, y in WHEEL_SIDES:
        disc = add_visual(base, "metal", (x * arm, y * arm, 0.06), ORIGIN)
        SubElement(disc, "cylinder", radius=str(0.95 * arm), length="0.005")


_DEFAULTS = {"robot.gimbal.height": -0.24, "robot.gimbal.lowest": -0.9}
DRONE = Fighter(
    "drone", DroneSettings, FLIGHT, _add_body, _DEFAULTS, operators=("gunner", "pilot"), real=False
)
