"""The real robot: CAN buses, the remote, a gamepad and a USB camera."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rm_cli.ros.checks import require
from rm_cli.ros.launching import (
    FIGHTER_NODES,
    FIGHTER_OPERATORS,
    GAMEPAD_ARGUMENTS,
    LAYOUT_ARGUMENTS,
    RECORD_ARGUMENTS,
    BricklayerStack,
    FighterStack,
    describe,
    switches,
)
from rm_cli.ros.stack import Stack
from rm_common.errors import InputError
from rm_console.phone.settings import EVERY_ADDRESS
from rm_robots.bricklayer.components import OPERATORS, bricklayer
from rm_robots.bricklayer.settings import for_stage_two

_CAMERA, _DEVICE = "v4l2_camera", "/dev/video0"
NODES = (*(spec.name for spec in bricklayer()), *OPERATORS)
COMMON = {
    **switches(["camera"]),
    **RECORD_ARGUMENTS,
    **GAMEPAD_ARGUMENTS,
    "camera_device": ("", "The camera's V4L2 device; by default /dev/video0"),
    "camera_config": ("", "A parameter file for v4l2_camera"),
}
FIGHTER_ARGUMENTS = {**switches([*FIGHTER_NODES, *FIGHTER_OPERATORS]), **COMMON}
ARGUMENTS = {
    **switches(NODES),
    **COMMON,
    **LAYOUT_ARGUMENTS,
    "field_clear": ("", "true if nobody is on the field; otherwise the mission keeps to 1 m/s"),
    "number": ("", "1 or 2, to play in an alliance"),
    "side": ("", "defenders or attackers, to play stage two with the refitted robot"),
    "map": ("", "A ROS map's YAML file, with walls to keep clear of"),
}


def build(stack: BricklayerStack) -> Iterator[Any]:
    stack.take_layout()
    stack.take("map", "console.map")
    stack.values.setdefault("console.host", EVERY_ADDRESS)  # a robot's console is for phones
    stack.take("field_clear", "mission.field_clear")
    stack.take("number", "mission.number")
    if number := stack.settings.mission.number:
        stack = stack.member(number)
    if stage_two := bool(stack.arguments["side"]):
        stack.take("side", "copilot.side")
        stack.values = for_stage_two(stack.values)
    yield from stack.robot(bricklayer(2 if stage_two else 1, stack.settings.robot.has_arm))
    if stack.wants("camera"):
        yield camera(stack, [640, 480])


def build_fighter(stack: FighterStack) -> Iterator[Any]:
    if not stack.fighter.real:
        raise InputError(f"the {stack.fighter.name} is simulated only; use sim.launch.py")
    yield from stack.robot(stack.fighter.components())
    if stack.wants("camera"):
        yield camera(stack, [1440, 1080])


def camera(stack: Stack[Any], size: list[int]) -> Any:
    if stack.camera.image_transport == "compressed":
        require("compressed_image_transport")
    files = [Path(name).expanduser() for name in [stack.arguments["camera_config"]] if name]
    if files and not files[0].is_file():  # launch would only warn, and leave the lens uncalibrated
        raise InputError(f"camera_config:={files[0]} is not a file")
    section = stack.section(_CAMERA)
    parameters = {
        "video_device": stack.arguments["camera_device"] or section.get("video_device", _DEVICE),
        "image_size": section.get("image_size", size),
        "camera_frame_id": stack.frame("camera_optical"),
    }
    options = {"namespace": stack.absolute("camera"), "files": files, "section": _CAMERA}
    return stack.foreign_node(_CAMERA, "v4l2_camera_node", parameters, **options)


def generate_launch_description() -> Any:
    return describe((ARGUMENTS, build), (FIGHTER_ARGUMENTS, build_fighter))
