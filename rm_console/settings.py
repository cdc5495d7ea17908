"""Settings of the remote and the gamepad."""

from dataclasses import dataclass, field

from rm_common.errors import InputError
from rm_common.settings import setting

_AXES = (0, 15)
# In the order of `game_controller_node`. ROS would read a bare y in a parameter file as "true".
GAMEPAD_BUTTONS = (
    *("button_a", "button_b", "button_x", "button_y", "back", "guide", "start"),
    *("left_stick", "right_stick", "left_bumper", "right_bumper"),
    *("cross_up", "cross_down", "cross_left", "cross_right"),
    *("share", "paddle_1", "paddle_2", "paddle_3", "paddle_4", "touchpad"),
)
_NONE = "none"


def _button(default: str, description: str, needed: bool = False) -> str:
    choices = GAMEPAD_BUTTONS if needed else (*GAMEPAD_BUTTONS, _NONE)
    return setting(default, "", description, choices=choices, live=False)


@dataclass(frozen=True)
class ButtonSettings:
    dead_man: str = _button("left_bumper", "The gamepad's button to hold for driving", needed=True)
    stop: str = _button("button_b", "Emergency stop", needed=True)
    power_up: str = _button("start", "Hold to reset a stop and enable the motors")
    boost: str = _button("right_bumper", "Hold to spend the supercapacitor")
    slow: str = _button(_NONE, "Hold to drive slowly")
    unguarded: str = _button(_NONE, "Hold to override the guard")
    field_centric: str = _button("cross_left", "Switch field-centric driving on or off")
    spin: str = _button("cross_right", "Hold to spin")
    align: str = _button("button_y", "Line up on a brick")
    home: str = _button("back", "Home the arm")
    pick: str = _button("button_a", "Pick a brick")
    place: str = _button("button_x", "Place the brick")
    stow: str = _button("cross_up", "Stow the brick")
    fetch: str = _button("cross_down", "Fetch a brick from the store")
    cancel: str = _button(_NONE, "Cancel the arm's action")

    def __post_init__(self) -> None:
        owners: dict[str, str] = {}
        for action, button in vars(self).items():
            if button != _NONE and owners.setdefault(button, action) != action:
                raise InputError(
                    f"remote.buttons.{owners[button]} and remote.buttons.{action} are both "
                    f"{button}; give one of them another button, or {_NONE}"
                )


@dataclass(frozen=True)
class DeviceSettings:
    port: str = setting("", "", "Serial port of the DR16 receiver, if there is one", live=False)
    speed: float = setting(2.0, "m/s", "Speed at full stick", (0.05, 3.3))
    dead_band: float = setting(0.05, "", "Stick travel that counts as centred", (0.01, 0.4))


@dataclass(frozen=True)
class RemoteSettings(DeviceSettings):
    yaw_rate: float = setting(3.0, "rad/s", "Turning rate at full stick", (0.1, 5.2))
    slow: float = setting(0.25, "", "Share of those in slow driving", (0.05, 1.0))
    lift_rate: float = setting(1.2, "rad/s", "Lift speed at full stick", (0.1, 4.0))
    full_mouse: float = setting(60.0, "", "Mouse counts a frame for the full turn", (1.0, 1000.0))
    forward_axis: int = setting(1, "", "The gamepad's axis for forward: 1 or 3", _AXES)
    left_axis: int = setting(0, "", "Its axis for left: 0 or 2", _AXES)
    turn_axis: int = setting(2, "", "Its axis for turning left: 2 or 0", _AXES)
    buttons: ButtonSettings = field(default_factory=ButtonSettings)


@dataclass(frozen=True)
class GunnerSettings(DeviceSettings):
    yaw_rate: float = setting(3.5, "rad/s", "The gimbal's at full stick", (0.1, 8.0))
    pitch_rate: float = setting(1.5, "rad/s", "Likewise", (0.1, 8.0))
    slow: float = setting(0.25, "", "Share of the speed and the rates with Ctrl", (0.05, 1.0))
    mouse: float = setting(0.04, "rad/s", "The gimbal's for a mouse count a frame", (0.001, 0.5))
    invert_pitch: bool = setting(False, "", "Pushing forward lowers the barrel")


@dataclass(frozen=True)
class PilotSettings(DeviceSettings):
    speed: float = setting(1.0, "m/s", "Speed at full stick", (0.05, 3.0))
    yaw_rate: float = setting(0.8, "rad/s", "Turning rate at full stick", (0.1, 1.0))
