"""A hand-held IMU as a driver: x points forward and z up. It drives while a button is held."""

import math

from rm_common.messages import Attitude
from rm_console.phone.settings import TiltSettings
from rm_console.phone.teleop_arbiter import Sticks
from rm_console.phone.tilt import Lean, lean_to_axis

_BUTTON_TIMEOUT = 0.25  # s, so that a button whose sender has died counts as let go


class Handheld:
    def __init__(self, settings: TiltSettings) -> None:
        self._settings, self._held_until = settings, -math.inf

    def hear_button(self, held: bool, now: float) -> None:
        self._held_until = now + _BUTTON_TIMEOUT if held else -math.inf

    def sticks(self, sent: float, attitude: Attitude, now: float) -> Sticks:
        """It drives as a phone does, and turns toward the side that is lowered."""
        (x, y, z), rest = attitude.up, self._settings.imu_rest_angle
        if now > self._held_until:
            return Sticks(sent, lean=Lean(rest, rest, attitude.raw))
        turn = lean_to_axis(math.atan2(-y, math.hypot(x, z)), self._settings) if z > 0.0 else 0.0
        return Sticks(sent, turn=turn, lean=Lean(math.atan2(x, z), rest, attitude.raw), held=True)
