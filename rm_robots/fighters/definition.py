"""What defines a fighting robot. See docs/new-robot.md."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from xml.etree.ElementTree import Element

from rm_common.runtime.component import Spec
from rm_common.settings import Values
from rm_common.turret import Turret
from rm_console.settings import GunnerSettings
from rm_drivers.referee_link import RefereeSettings
from rm_drivers.settings import BusSettings, MotorSettings, check_layout
from rm_gimbal.settings import AimSettings, GimbalSettings
from rm_robots.fighters.parts import AIM, ARMOUR, GIMBAL, REFEREE
from rm_robots.urdf import ORIGIN, add_box, add_camera, add_link, as_text, new_robot
from rm_vision.armour.settings import ArmourSettings


@dataclass(frozen=True)
class FighterSettings:
    """But for `robot`, each group is one node's. A subclass adds its own."""

    robot: Turret = field(default_factory=Turret)
    gimbal: GimbalSettings = field(default_factory=GimbalSettings)
    referee: RefereeSettings = field(default_factory=RefereeSettings)
    armour: ArmourSettings = field(default_factory=ArmourSettings)
    aim: AimSettings = field(default_factory=AimSettings)
    gunner: GunnerSettings = field(default_factory=GunnerSettings)

    def __post_init__(self) -> None:
        check_layout(self.buses)

    @property
    def buses(self) -> dict[str, BusSettings]:
        return {name: own.can for name, own in vars(self).items() if isinstance(own, MotorSettings)}


@dataclass(frozen=True)
class Fighter:
    name: str
    settings: type[FighterSettings]
    carrier: Spec  # moves the robot, and answers on the chassis' topics
    add_body: Callable[[Element, Element, Any], None]  # to the URDF's root and base, by `robot`
    defaults: Values = field(default_factory=dict)  # where they differ from the declared ones
    gimbal: Spec = GIMBAL
    behaviour: Spec | None = None  # if it fights by itself
    operators: tuple[str, ...] = ("gunner",)  # these nodes keep to wall time, outside any lockstep
    real: bool = True  # it is not for the simulator only

    def components(self, camera: bool = True) -> list[Spec]:
        """In the order that values flow. Without its `camera`, something else gives the plates."""
        behaviour = [self.behaviour] if self.behaviour else []
        return [REFEREE, self.carrier, self.gimbal, *[ARMOUR] * camera, AIM, *behaviour]

    def completed(self, values: Values) -> dict[str, Any]:
        """A gimbal without a slip ring would be wound up by a spinning chassis."""
        winds_up = self.carrier.name == "chassis" and values.get("robot.gimbal.yaw_travel")
        return {**self.defaults, **values, **({"chassis.spin_rate": 0.0} if winds_up else {})}

    def urdf(self, robot: Turret) -> str:
        (root, base), gimbal = new_robot(), robot.gimbal
        self.add_body(root, base, robot)
        add_link(root, "pivot", "base_link", "fixed", (0, 0, gimbal.height))
        yoke = add_link(root, "yaw", "pivot", "continuous", ORIGIN, (0, 0, 1))
        add_box(yoke, "dark", (0, 0, -0.09 if gimbal.height > 0.0 else 0.09), (0.08, 0.12, 0.1))
        stops = gimbal.lowest, gimbal.highest
        head = add_link(root, "pitch", "yaw_link", "revolute", ORIGIN, (0, -1, 0), stops)
        add_box(head, "metal", (-0.01, 0, 0), (0.16, 0.1, 0.07))
        add_box(head, "orange", (gimbal.muzzle / 2, 0, 0), (gimbal.muzzle, 0.03, 0.03))
        add_camera(root, "pitch_link", robot.camera)
        return as_text(root)
