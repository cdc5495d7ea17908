"""The dimensions of a robot with a gimbal. The gimbal's frame has x along the barrel."""

from dataclasses import dataclass, field

from rm_common.base import Base, Mount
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
    """Its two axes meet on the barrel's line, over the middle of the chassis."""

    height: float = setting(0.42, "m", "Pivot above the floor", (0.3, 2.0))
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
    base: Base = field(default_factory=Base)
    gimbal: GimbalGeometry = field(default_factory=GimbalGeometry)
    camera: GunCamera = field(default_factory=GunCamera)
