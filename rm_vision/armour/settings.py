"""Settings of the armour detector."""

from dataclasses import dataclass

from rm_common.settings import setting
from rm_vision.settings import CameraSettings


@dataclass(frozen=True)
class ArmourSettings(CameraSettings):
    stamp_delay: float = setting(0.006, "s", "From an exposure to its image's stamp", (-0.05, 0.2))
    least_brightness: int = setting(90, "", "Of a light bar, in its brightest channel", (20, 250))
    min_confidence: float = setting(0.5, "", "Of a pair of bars that counts as a plate", (0.0, 1.0))
