"""The dimensions that every robot has: its mecanum chassis and its camera's mount.

`base_link` lies on the floor under the middle of the chassis.
"""

import math
from dataclasses import dataclass

from rm_common.settings import setting

WHEEL_JOINTS = ("front_right", "front_left", "rear_left", "rear_right")
WHEEL_SIDES = ((1, -1), (1, 1), (-1, 1), (-1, -1))  # the signs of their x and y


@dataclass(frozen=True)
class Base:
    length: float = setting(0.48, "m", "Chassis length, wheels included", (0.3, 0.8))
    width: float = setting(0.50, "m", "Chassis width, wheels included", (0.3, 0.8))
    height: float = setting(0.14, "m", "Height of the deck", (0.1, 0.2))
    mass: float = setting(15.0, "kg", "Mass of the whole robot, empty", (11.0, 30.0))
    wheel_radius: float = setting(0.07625, "m", "Mecanum wheel radius", (0.04, 0.1))
    wheelbase: float = setting(0.32, "m", "Front axle to rear axle", (0.2, 0.75))
    track: float = setting(0.44, "m", "Middle of left wheels to middle of right", (0.2, 0.8))

    @property
    def lever(self) -> float:
        """A wheel's rim speed for each rad/s of turning on the spot."""
        return (self.wheelbase + self.track) / 2

    @property
    def turning_radius(self) -> float:
        return math.hypot(self.length, self.width) / 2


@dataclass(frozen=True)
class Sensors:
    scanners: bool = setting(False, "", "Two laser scanners are fitted, so the robot sees people")


@dataclass(frozen=True)
class Mount:
    """Where a camera sits on the part that carries it. Each robot gives its own defaults."""

    x: float
    y: float
    z: float
    tilt: float
    yaw: float
    roll: float


@dataclass(frozen=True)
class CameraMount(Mount):
    """On a mast at the front left corner, where the raised gripper is out of view."""

    x: float = setting(0.23, "m", "Lens ahead of the chassis centre", (-0.4, 0.45))
    y: float = setting(0.18, "m", "Lens left of the chassis centre", (-0.4, 0.4))
    z: float = setting(0.45, "m", "Lens above the floor", (0.25, 1.2))
    tilt: float = setting(0.785, "rad", "Optical axis below the horizontal", (0.2, 1.5))
    yaw: float = setting(0.0, "rad", "Optical axis left of straight ahead", (-0.3, 0.3))
    roll: float = setting(0.0, "rad", "Turn about that axis, clockwise from behind", (-0.3, 0.3))
