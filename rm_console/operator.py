"""Turns one device's controls into orders, and sees to it that only a deliberate act moves."""

import math
from dataclasses import dataclass, replace

from rm_common.geometry import Twist
from rm_common.messages import ArmAction, DriveMode, Jog
from rm_console.controls import Button, Controls, beyond_dead_band
from rm_console.settings import RemoteSettings

_POWER_UP_TIME = 1.0  # s
_LINGER = 0.5  # s of zero speed after the sticks are let go, so that the robot stops under them
_ARM_BUTTONS = {Button[a.name]: a for a in ArmAction if a.name in Button.__members__}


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


class Operator:
    """Times are wall time. With `toggles`, each press switches field-centric mode."""

    def __init__(self, settings: RemoteSettings, timeout: float, toggles: bool) -> None:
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
        done = now - self._power_up_since >= _POWER_UP_TIME
        if done:
            self._power_up_since = math.inf
        return replace(self._idle(now), power_up=done)

    def _command(self, controls: Controls, pressed: frozenset[Button], now: float) -> Orders:
        settings = self.settings
        switched = self._toggled if self._toggles else controls.held
        mode = DriveMode(
            Button.FIELD_CENTRIC in switched,
            Button.SPIN in controls.held,
            Button.BOOST in controls.held,
            Button.UNGUARDED in controls.held,
        )
        axes = controls.forward, controls.left, controls.turn, controls.lift, controls.jaws
        forward, left, turn, lift, jaws = (beyond_dead_band(a, settings.dead_band) for a in axes)
        driving = any((forward, left, turn, mode.spin))
        # After a lost link, a stop or powering up, the sticks must first return to the centre.
        self._centred_once |= not (driving or lift or jaws)
        if not self._centred_once:
            return self._idle(now)
        share = settings.slow if Button.SLOW in controls.held else 1.0
        speed = share * settings.speed / max(math.hypot(forward, left), 1.0)
        twist = Twist(speed * forward, speed * left, share * settings.yaw_rate * turn)
        took_over = driving and self._lingering(now) is None
        if driving:
            self._last_moved = now
        changed, self._mode = took_over or mode != self._mode, mode
        return Orders(
            twist=twist if driving else self._lingering(now),
            jog=Jog(lift * settings.lift_rate, jaws) if lift or jaws else None,
            mode=mode if changed else None,
            align=Button.ALIGN in pressed,
            took_over=took_over,
            arm=next(
                (action for button, action in _ARM_BUTTONS.items() if button in pressed), None
            ),
        )

    def _idle(self, now: float) -> Orders:
        """Bring the robot to rest, which takes ending a spin as well."""
        self._toggled.clear()
        changed, self._mode = self._mode != DriveMode(), DriveMode()
        return Orders(twist=self._lingering(now), mode=self._mode if changed else None)

    def _lingering(self, now: float) -> Twist | None:
        return Twist() if now - self._last_moved < _LINGER else None
