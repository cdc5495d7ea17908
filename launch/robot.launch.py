"""The real robot: CAN buses, the remote and a USB camera."""

from collections.abc import Iterator
from typing import Any

from rm_cli.ros.launching import LAYOUT_ARGUMENTS, RECORD_ARGUMENTS, Stack, describe
from rm_common.robot import STAGE_TWO_REFIT
from rm_console.phone.settings import EVERY_ADDRESS

NODES = ("chassis", "arm", "vision", "planner", "localiser", "mission", "remote", "console")
ARGUMENTS = {
    **LAYOUT_ARGUMENTS,
    **RECORD_ARGUMENTS,
    "number": ("", "1 or 2, to play in an alliance"),
    "side": ("", "defenders or attackers, to play stage two with the refitted robot"),
    "map": ("", "A ROS map's YAML file, for the console's obstacle guard"),
    "camera_device": ("/dev/video0", "The camera's V4L2 device"),
    "camera_config": ("", "A parameter file for v4l2_camera"),
}


def build(stack: Stack) -> Iterator[Any]:
    stack.take_layout()
    stack.take("map", "console.map")
    stack.values.setdefault("console.host", EVERY_ADDRESS)  # a robot's console is for phones
    stack.take("number", "mission.number")
    if number := stack.settings.mission.number:
        stack = stack.member(number)
    if stack.arguments["side"]:
        stack.take("side", "copilot.side")
        stack.values = STAGE_TWO_REFIT | stack.values
        stack.arguments = {**stack.arguments, "mission": "false"}
        yield stack.node("copilot", shared=("mission.", "vision.colours."))
    yield from stack.model_and_rviz()
    yield from stack.nodes(NODES)
    yield from stack.recorder()
    if stack.wants("camera"):
        parameters = {
            "video_device": stack.arguments["camera_device"],
            "image_size": [640, 480],
            "camera_frame_id": stack.frame("camera_optical"),
        }
        yield stack.foreign_node(
            "v4l2_camera",
            "v4l2_camera_node",
            parameters,
            namespace=stack.absolute("camera"),
            files=list(filter(None, [stack.arguments["camera_config"]])),
        )


def generate_launch_description() -> Any:
    return describe(dict.fromkeys((*NODES, "camera"), True), ARGUMENTS, build)
