"""The dimensions of a robot with a gimbal. The gimbal's frame has x along the barrel."""

from dataclasses import dataclass, field

from rm_common.base import Mount
from rm_common.errors import InputError
from rm_common.settings import setting


@dataclass(frozen=True)
class GunCamera(Mount):
    """On the gimbal, above the barrel."""

    x: float = setting(0.1, "m", "Lens ahead of the gimbal's pivot", (-0.2, 0.4))
    y: float = setting(0.0, "m", "Lens left of the barrel", (-0.2, 0.2))
    z: float = setting(0.05, "m", "Lens above the barrel", (-0.2, 0.2))
    tilt: float = setting(0.0, "rad", "Optical axis below the barrel's", (-0.4, 0.4))
    yaw: float = setting(0.0, "rad", "Optical axis left of the barrel's", (-0.2, 0.2))
    roll: float = setting(0.0, "rad", "Turn about that axis, clockwise from behind", (-0.2, 0.2))


@dataclass(frozen=True)
class GimbalGeometry:
    """Its two axes meet on the barrel's line, over or under the middle of the robot."""

    height: float = setting(0.42, "m", "Pivot above `base_link`; negative if it hangs", (-0.8, 0.8))
    muzzle: float = setting(0.18, "m", "Muzzle ahead of the pivot", (0.05, 0.5))
    yaw_zero: float = setting(0.0, "rad", "Yaw motor's angle with the barrel ahead", (0.0, 6.2832))
    pitch_zero: float = setting(0.0, "rad", "Pitch motor's with it level", (0.0, 6.2832))
    lowest: float = setting(-0.436, "rad", "Pitch at the lower stop", (-1.2, 0.0))
    highest: float = setting(0.436, "rad", "Pitch at the upper stop", (0.0, 1.2))
    yaw_travel: float = setting(0.0, "rad", "To either side; 0 with a slip ring", (0.0, 3.0))

    def __post_init__(self) -> None:
        if self.highest - self.lowest < 0.2:
            raise InputError("the gimbal's lowest and highest must be 0.2 rad apart or more")


@dataclass(frozen=True)
class Turret:
    gimbal: GimbalGeometry = field(default_factory=GimbalGeometry)
    camera: GunCamera = field(default_factory=GunCamera)


@dataclass(frozen=True)
class Carriage:
    """A sentry's. `base_link` is in the middle of the rail, with x along it."""

    mass: float = setting(15.0, "kg", "Of the whole robot", (5.0, 30.0))
    wheel_radius: float = setting(0.04, "m", "Of the wheel that grips the rail", (0.02, 0.1))


@dataclass(frozen=True)
class Airframe:
    """A drone's. Its rotors are front right, front left, rear left and rear right."""

    mass: float = setting(11.9, "kg", "Of the whole robot", (6.0, 16.0))
    inertia: float = setting(0.55, "kg m²", "In roll and in pitch", (0.2, 2.0))
    arm: float = setting(0.35, "m", "A rotor is so far ahead, and so far aside", (0.25, 0.6))
    thrust: float = setting(3.5e-4, "N s²", "Of a rotor, over its speed squared", (2e-4, 8e-4))
    torque: float = setting(1.2e-5, "N m s²", "Likewise", (5e-6, 3e-5))
    tether: float = setting(2.4, "m", "From the drone to the ring on its guide rope", (2.0, 5.0))
    guide: float = setting(2.1, "m", "That rope above the landed drone; it runs ahead", (1.0, 2.3))
