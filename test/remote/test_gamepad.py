import math

import pytest

from rm_common.errors import InputError
from rm_common.geometry import Twist
from rm_common.messages import DriveMode
from rm_common.parameter_file import read_parameters
from rm_common.settings import declarations
from rm_console.controls import Button, Controls
from rm_console.device import Orders
from rm_console.gamepad import axis_problem, from_gamepad
from rm_console.operator import Operator
from rm_console.settings import RemoteSettings
from rm_sim.bricklayer.settings import AllSettings, checked

# The numbers that the joy package's README gives for game_controller_node.
A, B, X, Y, BACK, START, LB, RB, UP, DOWN, LEFT, RIGHT = 0, 1, 2, 3, 4, 6, 9, 10, 11, 12, 13, 14
SETTINGS = RemoteSettings()
FORWARD = (0, 1, 0, 0, 0, 0)


def pad(*pressed, axes=(0,) * 6, settings=SETTINGS):
    return from_gamepad(axes, [int(number in pressed) for number in range(21)], settings)


def orders_after(*controls):
    operator = Operator(SETTINGS, 0.25, toggles=True)
    for now, each in enumerate([pad(), *controls]):
        operator.hear(each, now)
        orders = operator.step(now)
    return orders


def from_file(folder, text):
    (path := folder / "robot.yaml").write_text(f"/**/remote:\n  ros__parameters: {{{text}}}\n")
    return checked(read_parameters(path, declarations(AllSettings()))).remote


def test_each_button_does_what_the_manual_says_and_the_others_nothing():
    meanings = {
        A: Button.PICK,
        B: Button.STOP,
        X: Button.PLACE,
        Y: Button.ALIGN,
        BACK: Button.HOME,
        START: Button.POWER_UP,
        RB: Button.BOOST,
        UP: Button.STOW,
        DOWN: Button.FETCH,
        LEFT: Button.FIELD_CENTRIC,
        RIGHT: Button.SPIN,
    }
    assert {number: held for number in range(21) if (held := pad(LB, number).held)} == {
        number: {button} for number, button in meanings.items()
    }


@pytest.mark.parametrize(
    ("axes", "twist"),
    [
        (FORWARD, Twist(2, 0, 0)),
        ((1, 0, 0, 0, 0, 0), Twist(0, 2, 0)),
        ((0, 0, -1, 0, 0, 0), Twist(0, 0, -3)),
        ((math.nan, 9, 0, 0, 0, 0), Twist(2, 0, 0)),
        ((0, 0, 0, 1, -1, -1), None),  # the right stick up, and both triggers pulled
        ((0.09, -0.09, 0.09, 0, 0, 0), None),  # worn sticks at rest
    ],
)
def test_the_sticks_drive_only_with_the_dead_man_held(axes, twist):
    assert orders_after(pad(LB, axes=axes)).twist == twist
    assert orders_after(pad(axes=axes)) == Orders()


def test_it_spins_only_with_the_dead_man_held_but_stops_without():
    assert orders_after(pad(RIGHT)) == Orders()
    assert orders_after(pad(LB, RIGHT)).mode == DriveMode(spin=True)
    assert orders_after(pad(LB, RIGHT), pad(RIGHT)).mode == DriveMode()
    assert orders_after(pad(B)).stop


@pytest.mark.parametrize(("axes", "buttons"), [(8, 11), (8, 15), (8, 13), (6, 12), (8, 21), (0, 0)])
def test_another_layout_is_refused_with_the_cure(axes, buttons):
    with pytest.raises(InputError, match=f"{axes} axes and {buttons} .* game_controller_node"):
        from_gamepad([0.0] * axes, [1] * buttons, SETTINGS)


def test_buttons_can_be_mapped(tmp_path):
    text = "buttons: {dead_man: right_bumper, boost: none, slow: left_bumper, cancel: guide}"
    settings = from_file(tmp_path, text)
    assert pad(RB, axes=FORWARD, settings=settings) == Controls(forward=1)
    assert pad(LB, 5, axes=FORWARD, settings=settings) == Controls(
        held={Button.SLOW, Button.CANCEL}
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("buttons.home: left_bumper", "dead_man and remote.buttons.home are both left_bumper"),
        ("buttons.stop: start", "stop and remote.buttons.power_up are both start"),
        ("buttons.stop: none", "stop is 'none', not one of button_a"),
        ("buttons.dead_man: none", "dead_man is 'none', not one of button_a"),
    ],
)
def test_a_clash_or_a_missing_safety_button_is_refused(tmp_path, text, words):
    with pytest.raises(InputError, match=words):
        from_file(tmp_path, text)


def test_the_sticks_can_be_swapped(tmp_path):
    settings = from_file(tmp_path, "forward_axis: 3, left_axis: 2, turn_axis: 0")
    assert pad(LB, axes=(-1, 0, 0, 1, 0, 0), settings=settings) == Controls(forward=1, turn=-1)


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        ("forward_axis: 1, left_axis: 0, turn_axis: 3", "set remote.turn_axis to 0"),
        ("forward_axis: 4", "set remote.forward_axis to 1"),
        ("left_axis: 15", "set remote.left_axis to 0"),
        ("turn_axis: 0", "different sticks"),
    ],
)
def test_a_file_with_another_layouts_axes_opens_and_the_pad_can_only_stop(tmp_path, text, cure):
    settings = from_file(tmp_path, text)
    assert cure in axis_problem(settings)
    assert pad(*range(21), axes=(1,) * 6, settings=settings) == Controls(held={Button.STOP})
