"""The robot's own nodes and configuration, against the simulator."""

from collections.abc import Iterator
from typing import Any

from launch.actions import Shutdown

from rm_cli.ros.launching import (
    GAMEPAD_ARGUMENTS,
    LAYOUT_ARGUMENTS,
    RECORD_ARGUMENTS,
    Stack,
    describe,
)
from rm_common.alliance import alliance_starts, robot_name
from rm_drivers.settings import LOCAL
from rm_planner.board import DEFAULT_BOARD
from rm_sim.settings import SIMULATED_MATCH

NODES = {
    **dict.fromkeys(("chassis", "arm", "vision", "planner", "localiser", "mission"), True),
    "remote": False,
    "console": False,
}
ARGUMENTS = {
    **LAYOUT_ARGUMENTS,
    **RECORD_ARGUMENTS,
    **GAMEPAD_ARGUMENTS,
    "autostart": ("true", "Start the mission unasked"),
    "map": ("", "A ROS map's YAML file, whose obstacles are built as walls"),
    "robots": ("", "2 for an alliance, in the namespaces robot1 and robot2"),
    "seed": ("", "Picks the world's errors and noise"),
    "speed": ("", "Most simulated seconds to a real one"),
    "time_limit": ("", "Length of the match in seconds"),
    "out": ("", "Folder for report.json and its pictures"),
    "exit_when_over": ("", "End the launch with the match"),
}


def build(stack: Stack) -> Iterator[Any]:
    stack.use_sim_time = True
    stack.values = SIMULATED_MATCH | stack.values
    for name in ("robots", "seed", "speed", "time_limit", "out", "exit_when_over"):
        stack.take(name, f"sim.{name}")
    stack.values.setdefault("mission.time_limit", stack.settings.sim.time_limit)
    stack.take_layout()
    for node in ("sim", "console"):
        stack.take("map", f"{node}.map")
    settings, values = stack.settings, stack.values
    if settings.planner.layout() is None:
        values["planner.board"] = DEFAULT_BOARD
    for name in ("board", "castles", "castles_file"):
        values[f"sim.{name}"] = getattr(stack.settings.planner, name)
    values["sim.start_corner"] = settings.localiser.start_corner
    values["sim.start_pose"] = settings.localiser.start_pose
    # Only the hardware's edge differs from the robot.
    for node, bus in (("chassis", settings.chassis.can), ("arm", settings.arm.can)):
        values[f"{node}.can.interface"] = LOCAL
        values[f"{node}.can.channel"] = f"{stack.namespace}/{bus.channel}".lstrip("/")
        values[f"{node}.enable_at_start"] = True
    values["arm.beam.source"] = "topic"
    values["vision.reliable_images"] = True
    values["console.resume"] = False  # the simulator sets out a fresh field
    values["mission.start_when_ready"] = stack.wants("autostart")

    for robot in alliance(stack) if settings.sim.robots > 1 else [stack]:
        yield from robot.model_and_rviz()
        yield from robot.nodes(NODES)
        yield from robot.gamepad()
        yield from robot.recorder()
    if stack.wants("sim"):
        shared = ("chassis.can.", "chassis.power.", "arm.can.")
        yield stack.node("sim", shared, on_exit=Shutdown())


def alliance(stack: Stack) -> Iterator[Stack]:
    settings = stack.settings
    for number, start in enumerate(alliance_starts(settings.sim.start, settings.sim.robots), 1):
        robot = stack.member(number)
        robot.values["localiser.start_pose"] = f"{start.x} {start.y} {start.yaw}"
        for node in ("chassis", "arm"):
            robot.values[f"{node}.can.channel"] += f"/{robot_name(number)}"
        if number > 1:  # one computer has one port and one folder for these
            robot.arguments |= dict.fromkeys(("remote", "console", "record"), "false")
        yield robot


def generate_launch_description() -> Any:
    return describe({**NODES, "sim": True}, ARGUMENTS, build)
