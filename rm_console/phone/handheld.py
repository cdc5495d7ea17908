"""A hand-held IMU as a driver: x points forward and z up, and it has no screen to touch."""

import math

from rm_common.messages import Attitude
from rm_console.phone.settings import TiltSettings
from rm_console.phone.teleop_arbiter import Sticks
from rm_console.phone.tilt import Lean, lean_to_axis


def handheld_sticks(sent: float, attitude: Attitude, settings: TiltSettings) -> Sticks:
    """It drives as a phone does, and turns toward the side that is lowered."""
    x, y, z = attitude.up
    lean = Lean(math.atan2(x, z), settings.imu_rest_angle, attitude.raw)
    turn = lean_to_axis(math.atan2(-y, math.hypot(x, z)), settings) if z > 0.0 else 0.0
    return Sticks(sent, turn=turn, lean=lean)
