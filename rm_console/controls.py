"""The controls that every device offers, and the mapping of the DR16 remote onto them."""

import math
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial

from rm_common.control import clamp
from rm_console.settings import RemoteSettings
from rm_drivers.dbus import CENTRE, SWING, Key, RemoteFrame, Switch

FULL = 0.85  # of a stick's travel


class Button(Enum):
    STOP = auto()
    POWER_UP = auto()  # reset, and enable the motors; it must be held
    ALIGN = auto()
    FIELD_CENTRIC = auto()
    SPIN = auto()
    BOOST = auto()
    SLOW = auto()
    UNGUARDED = auto()
    HOME = auto()
    PICK = auto()
    STOW = auto()
    FETCH = auto()
    PLACE = auto()
    CANCEL = auto()
    ARM = auto()  # the launcher
    SAFE = auto()  # disarm it
    FIRE = auto()
    SINGLE = auto()
    ASSIST = auto()
    FREE = auto()  # the chassis does not follow the gimbal


@dataclass(frozen=True)
class Controls:
    """Axes run from -1 to 1."""

    forward: float = 0.0
    left: float = 0.0
    turn: float = 0.0
    lift: float = 0.0
    jaws: float = 0.0
    held: frozenset[Button] = frozenset()
    mouse: tuple[float, float] = (0.0, 0.0)  # rad/s of the gimbal, to the left and up


_KEYS = {
    Key.SHIFT: Button.BOOST,
    Key.CTRL: Button.SLOW,
    Key.R: Button.SPIN,
    Key.F: Button.ALIGN,
    Key.G: Button.UNGUARDED,
    Key.Z: Button.STOW,
    Key.X: Button.FETCH,
    Key.C: Button.CANCEL,
    Key.V: Button.HOME,
}


def beyond_dead_band(axis: float, band: float) -> float:
    """Zero within the band, and rising from zero to one beyond it."""
    return math.copysign((abs(axis) - band) / (1 - band), axis) if abs(axis) > band else 0.0


def axes_of(frame: RemoteFrame) -> list[float]:
    """The right stick across and up, the left stick likewise, and the dial."""
    return [(raw - CENTRE) / SWING for raw in (*frame.channels, frame.dial or CENTRE)]


def key_axis(frame: RemoteFrame, plus: int, minus: int) -> int:
    return bool(frame.keys & plus) - bool(frame.keys & minus)


def safety_buttons(frame: RemoteFrame) -> set[Button]:
    """These are the same on every robot."""
    right_x, right_y, left_x, left_y, _ = axes_of(frame)
    # Sources disagree on which switch is which, so either one stops the robot.
    stop = Switch.DOWN in (frame.left_switch, frame.right_switch) or frame.keys & Key.B
    power_up = min(left_x, -left_y, -right_x, -right_y) > FULL
    return {button for button, on in ((Button.STOP, stop), (Button.POWER_UP, power_up)) if on}


def from_remote(frame: RemoteFrame, settings: RemoteSettings) -> Controls:
    right_x, right_y, left_x, left_y, dial = axes_of(frame)
    arm_mode = frame.left_switch is Switch.UP
    conditions = {
        Button.FIELD_CENTRIC: frame.right_switch is Switch.UP,
        Button.SLOW: arm_mode,
        Button.ALIGN: right_y > FULL and not arm_mode,
        Button.SPIN: dial > FULL,
        Button.HOME: dial < -FULL and arm_mode,
        Button.UNGUARDED: dial < -FULL and not arm_mode,
        Button.PICK: frame.left_button,
        Button.PLACE: frame.right_button,
    }
    held = safety_buttons(frame) | {button for button, true in conditions.items() if true}
    held |= {button for key, button in _KEYS.items() if frame.keys & key}
    keys = partial(key_axis, frame)

    # Pushing the right stick up to align must not also count as steering.
    steering = 0.0 if arm_mode or right_y > abs(right_x) else -right_x
    return Controls(
        forward=clamp(left_y + keys(Key.W, Key.S), 1.0),
        left=clamp(-left_x + keys(Key.A, Key.D), 1.0),
        turn=clamp(steering + keys(Key.Q, Key.E) - frame.mouse_x / settings.full_mouse, 1.0),
        lift=right_y if arm_mode else 0.0,
        jaws=round(right_x) if arm_mode else 0.0,
        held=frozenset(held),
    )
