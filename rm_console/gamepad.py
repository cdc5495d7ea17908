"""The mapping of a gamepad, as the joy package's `game_controller_node` reports it."""

import math
from collections.abc import Sequence

from rm_common.control import clamp
from rm_common.errors import InputError
from rm_console.controls import Button, Controls, beyond_dead_band
from rm_console.settings import GAMEPAD_BUTTONS, RemoteSettings

# Axes 0 to 3 are the sticks, positive to the left and up. Axes 4 and 5 are the triggers.
_AXIS_COUNT = 6
_ACROSS, _UP = (0, 2), (1, 3)  # of the left stick and of the right one
_PLAY = 0.05  # of a stick's travel; a pad's sticks centre less well than the remote's


def read_pad(axes: Sequence[float], buttons: Sequence[int]) -> tuple[list[float], set[str]]:
    """Raises InputError for another layout, in which any number may stand for any button."""
    if (len(axes), len(buttons)) != (_AXIS_COUNT, len(GAMEPAD_BUTTONS)):
        raise InputError(
            f"ignored a gamepad with {len(axes)} axes and {len(buttons)} buttons, as the standard "
            f"layout has {_AXIS_COUNT} and {len(GAMEPAD_BUTTONS)}. Stop joy_node; the launch files "
            "run `ros2 run joy game_controller_node` in its place"
        )
    values = [beyond_dead_band(clamp(a, 1.0), _PLAY) if math.isfinite(a) else 0.0 for a in axes]
    return values, {name for name, down in zip(GAMEPAD_BUTTONS, buttons, strict=True) if down}


def from_gamepad(
    axes: Sequence[float], buttons: Sequence[int], settings: RemoteSettings
) -> Controls:
    """A pad has no failsafe of its own, so its sticks count only while the dead-man is held."""
    values, pressed = read_pad(axes, buttons)
    actions = {action for action, name in vars(settings.buttons).items() if name in pressed}
    held = frozenset(Button[action.upper()] for action in actions - {"dead_man"})
    if axis_problem(settings):
        return Controls(held=held & {Button.STOP})
    if "dead_man" not in actions:
        return Controls(held=held - {Button.SPIN})
    sticks = values[settings.forward_axis], values[settings.left_axis], values[settings.turn_axis]
    return Controls(*sticks, held=held)


def axis_problem(settings: RemoteSettings) -> str:
    """Why the axis settings do not fit the standard layout, or "" if they do.

    Such numbers were meant for another layout. They must not keep the rest of the robot off.
    """
    chosen = (
        ("forward_axis", settings.forward_axis, _UP),
        ("left_axis", settings.left_axis, _ACROSS),
        ("turn_axis", settings.turn_axis, _ACROSS),
    )
    problems = [
        f"set remote.{name} to {left} (left stick) or {right} (right stick), not {number}"
        for name, number, (left, right) in chosen
        if number not in (left, right)
    ]
    if settings.left_axis == settings.turn_axis:
        problems.append("give remote.left_axis and remote.turn_axis different sticks")
    return f"the gamepad can only stop the robot: {'; '.join(problems)}" if problems else ""
