"""What every hand-held device does alike: its link, the stop, and powering up."""

import math
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from rm_common.combat import FlightCommand, GimbalCommand
from rm_common.geometry import Twist
from rm_common.messages import ArmAction, DriveMode, Jog
from rm_console.controls import Button, Controls
from rm_console.settings import DeviceSettings

HOLDING_TIME = 1.0  # s for a button that must not act by a slip
Settings = TypeVar("Settings", bound=DeviceSettings)


@dataclass(frozen=True)
class Orders:
    twist: Twist | None = None  # None leaves the chassis to others
    jog: Jog | None = None
    mode: DriveMode | None = None
    stop: bool = False
    power_up: bool = False
    align: bool = False
    took_over: bool = False
    arm: ArmAction | None = None
    gimbal: GimbalCommand | None = None
    launcher: bool | None = None  # arm it, or disarm it
    flight: FlightCommand | None = None


class Device(Generic[Settings]):
    """Times are wall time. With `toggles`, a press does what a switch would."""

    LINGER = 0.5  # s of zero speed after the sticks are let go, so that the robot stops under them

    def __init__(self, settings: Settings, timeout: float, toggles: bool) -> None:
        self.settings = settings
        self._timeout, self._toggles = timeout, toggles
        self._controls: Controls | None = None
        self._heard = self._last_moved = -math.inf
        self._held_before: frozenset[Button] | None = None
        self._toggled: set[Button] = set()
        self._power_up_since = math.inf
        self._centred_once = False
        self._mode = DriveMode()

    def linked(self, now: float) -> bool:
        return now - self._heard <= self._timeout

    def hear(self, controls: Controls, now: float) -> None:
        self._controls, self._heard = controls, now

    def step(self, now: float) -> Orders:
        """Call after each `hear`, and at least 20 times a second."""
        if self._controls is None or not self.linked(now):
            self._held_before, self._centred_once, self._power_up_since = None, False, math.inf
            return self._idle(now)
        controls, held = self._controls, self._controls.held
        # A button that is already down when the link comes up has not been pressed.
        pressed = held - (held if self._held_before is None else self._held_before)
        self._held_before = held
        if Button.STOP in held:
            self._centred_once, self._power_up_since = False, math.inf
            return replace(self._idle(now), stop=True)
        if Button.POWER_UP in held:
            return self._hold_power_up(now, began=Button.POWER_UP in pressed)
        self._toggled ^= pressed
        return self._command(controls, pressed, now)

    def _hold_power_up(self, now: float, began: bool) -> Orders:
        self._centred_once = False
        if began:
            self._power_up_since = now
        done = now - self._power_up_since >= HOLDING_TIME
        if done:
            self._power_up_since = math.inf
        return replace(self._idle(now), power_up=done)

    def _command(self, controls: Controls, pressed: frozenset[Button], now: float) -> Orders:
        raise NotImplementedError

    def _idle(self, now: float) -> Orders:
        """Bring the robot to rest, which takes ending a spin as well."""
        self._toggled.clear()
        changed, self._mode = self._mode != DriveMode(), DriveMode()
        return Orders(twist=self._lingering(now), mode=self._mode if changed else None)

    def _lingering(self, now: float) -> Twist | None:
        return Twist() if now - self._last_moved < self.LINGER else None
