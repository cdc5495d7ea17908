"""A fighting robot's controls, from the remote, a gamepad or a browser, and what they order."""

import math
from collections.abc import Sequence
from dataclasses import replace

from rm_common.combat import FlightCommand, GimbalCommand
from rm_common.control import clamp
from rm_common.geometry import Twist
from rm_common.messages import DriveMode
from rm_console.controls import (
    FULL,
    Button,
    Controls,
    axes_of,
    beyond_dead_band,
    key_axis,
    safety_buttons,
)
from rm_console.device import HOLDING_TIME, Device, Orders
from rm_console.gamepad import read_pad
from rm_console.settings import GunnerSettings, PilotSettings
from rm_drivers.dbus import Key, RemoteFrame, Switch

_KEYS = {Key.SHIFT: Button.BOOST, Key.CTRL: Button.SLOW, Key.R: Button.SPIN, Key.F: Button.SINGLE}
_PAD = {"button_b": Button.STOP, "start": Button.POWER_UP, "button_x": Button.SAFE}
_PAD |= {"button_y": Button.ARM, "cross_left": Button.FREE}
_WITH_DEAD_MAN = {
    "right_bumper": Button.BOOST,
    "cross_right": Button.SPIN,
    "button_a": Button.SINGLE,
}
_DEAD_MAN = "left_bumper"
_REPEAT = 0.25  # s between orders to disarm, since one may be lost or the switch moved unseen
_PULLED = 0.5  # of a trigger's travel


def from_remote(frame: RemoteFrame, mouse_gain: float = 0.0) -> Controls:
    right_x, right_y, left_x, left_y, dial = axes_of(frame)
    conditions = {
        Button.ARM: frame.left_switch is Switch.UP,
        Button.SAFE: frame.left_switch is not Switch.UP,
        Button.FREE: frame.right_switch is Switch.UP,
        Button.SPIN: dial > FULL,
        Button.ASSIST: frame.right_button or dial < -_PULLED / 2,
        Button.FIRE: frame.left_button or dial < -FULL,
    }
    held = safety_buttons(frame) | {button for button, true in conditions.items() if true}
    held |= {button for key, button in _KEYS.items() if frame.keys & key}
    return Controls(
        forward=clamp(left_y + key_axis(frame, Key.W, Key.S), 1.0),
        left=clamp(-left_x + key_axis(frame, Key.A, Key.D), 1.0),
        turn=-right_x,
        lift=right_y,
        held=frozenset(held),
        mouse=(-mouse_gain * frame.mouse_x, -mouse_gain * frame.mouse_y),
    )


def from_gamepad(axes: Sequence[float], buttons: Sequence[int]) -> Controls:
    """A pad has no failsafe of its own, so sticks and triggers count only with the dead-man."""
    (left, forward, turn, lift, assist, fire), pressed = read_pad(axes, buttons)
    held = {button for name, button in _PAD.items() if name in pressed}
    if _DEAD_MAN not in pressed:
        return Controls(held=frozenset(held))
    held |= {button for name, button in _WITH_DEAD_MAN.items() if name in pressed}
    held |= {b for b, axis in ((Button.ASSIST, assist), (Button.FIRE, fire)) if abs(axis) > _PULLED}
    return Controls(forward, left, turn, lift, held=frozenset(held))


class Gunner(Device[GunnerSettings]):
    """It speaks to the gimbal for as long as it is linked, and its silence disarms the launcher."""

    LINGER = 1.5  # for the chassis to come round after the gimbal

    def __init__(self, settings: GunnerSettings, timeout: float, toggles: bool) -> None:
        super().__init__(settings, timeout, toggles)
        self._arming_at, self._disarmed = math.inf, -math.inf

    def _command(self, controls: Controls, pressed: frozenset[Button], now: float) -> Orders:
        settings, held = self.settings, controls.held
        axes = controls.forward, controls.left, controls.turn, controls.lift
        forward, left, turn, lift = (beyond_dead_band(axis, settings.dead_band) for axis in axes)
        aiming = turn or lift or any(controls.mouse) or Button.ASSIST in held
        active = bool(forward or left or aiming or Button.SPIN in held)
        # After a lost link, a stop or powering up, the hands must first come off.
        self._centred_once |= not (active or Button.FIRE in held)
        if not self._centred_once:
            return self._idle(now)
        share = settings.slow if Button.SLOW in held else 1.0
        speed = share * settings.speed / max(math.hypot(forward, left), 1.0)
        pitch_rate = share * (settings.pitch_rate * lift + controls.mouse[1])
        gimbal = GimbalCommand(
            yaw_rate=share * (settings.yaw_rate * turn + controls.mouse[0]),
            pitch_rate=-pitch_rate if settings.invert_pitch else pitch_rate,
            assist=Button.ASSIST in held,
            trigger=Button.FIRE in held and Button.SAFE not in held,
            single=Button.SINGLE in held,
        )
        free = Button.FREE in (self._toggled if self._toggles else held)
        self._last_moved = now if active else self._last_moved
        twist = Twist(speed * forward, speed * left) if active else self._lingering(now)
        mode = DriveMode(
            False, Button.SPIN in held, Button.BOOST in held, by_gimbal=True, follow=not free
        )
        launcher = self._arming(held, pressed, now)
        return Orders(twist, mode=mode if twist else None, gimbal=gimbal, launcher=launcher)

    def _arming(
        self, held: frozenset[Button], pressed: frozenset[Button], now: float
    ) -> bool | None:
        """A switch arms as it is moved, and a button once it has been held."""
        if Button.ARM in pressed:
            self._arming_at = now + HOLDING_TIME * self._toggles
        elif Button.ARM not in held:
            self._arming_at = math.inf
        if Button.SAFE in pressed or (Button.SAFE in held and now > self._disarmed + _REPEAT):
            self._disarmed = now
            return False
        if now >= self._arming_at:
            self._arming_at = math.inf
            return True
        return None

    def _idle(self, now: float) -> Orders:
        self._arming_at, twist = math.inf, self._lingering(now)
        return replace(super()._idle(now), mode=DriveMode(by_gimbal=True) if twist else None)


class Pilot(Device[PilotSettings]):
    """The left stick climbs and turns the drone, and the right one moves it."""

    def _command(self, controls: Controls, pressed: frozenset[Button], now: float) -> Orders:
        settings, axes = (
            self.settings,
            (controls.lift, controls.turn, controls.forward, controls.left),
        )
        forward, left, up, turn = (beyond_dead_band(axis, settings.dead_band) for axis in axes)
        self._centred_once |= not (flying := any((forward, left, up, turn)))
        self._last_moved = now if flying and self._centred_once else self._last_moved
        if not self._centred_once or self._lingering(now) is None:
            return Orders()
        speeds = settings.speed * forward, settings.speed * left, settings.speed * up
        return Orders(flight=FlightCommand(0.0, *speeds, settings.yaw_rate * turn))

    def _idle(self, now: float) -> Orders:
        return Orders()  # so it hovers
