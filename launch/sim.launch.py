"""The robot's own nodes and configuration, against the simulator."""

from collections.abc import Iterator
from typing import Any

from launch.actions import Shutdown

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
from rm_common.alliance import robot_name
from rm_common.errors import InputError
from rm_drivers.settings import LOCAL
from rm_robots.bricklayer.components import OPERATORS, bricklayer
from rm_sim.bricklayer.settings import SHARED_WITH_SIM, alliance_member, simulated, with_a_layout
from rm_sim.bricklayer.worlds import STANDARD, WORLDS, in_world
from rm_sim.combat import settings as combat
from rm_sim.combat.drill import DRILLS

COMMON = {
    **switches(["sim"]),
    **RECORD_ARGUMENTS,
    **GAMEPAD_ARGUMENTS,
    "seed": ("", "Picks the world's errors and noise"),
    "speed": ("", "Most simulated seconds to a real one"),
}
FIGHTER_ARGUMENTS = {
    **switches(FIGHTER_NODES),
    **switches(FIGHTER_OPERATORS, on=False),
    **COMMON,
    "target": ("", f"What the range's target does: {DRILLS}"),
    "distance": ("", "To that target, in metres"),
    "drill": ("", "true lets the simulator arm the launcher and hold the trigger"),
}
ARGUMENTS = {
    **switches(spec.name for spec in bricklayer()),
    **switches(OPERATORS, on=False),
    **COMMON,
    **LAYOUT_ARGUMENTS,
    "autostart": ("true", "Start the mission unasked"),
    "map": ("", "A ROS map's YAML file, whose obstacles are built as walls"),
    "robots": ("", "2 for an alliance, in the namespaces robot1 and robot2"),
    "side": ("", "defenders or attackers, to play stage two with the refitted robot"),
    "opponent": ("", "false leaves the other side's robot in its corner"),
    "world": (STANDARD, "gym is a student-built robot in a school hall"),
    "time_limit": ("", "Length of the match in seconds"),
    "out": ("", "Folder for report.json and its pictures"),
    "exit_when_over": ("", "End the launch with the match"),
}


def build(stack: BricklayerStack) -> Iterator[Any]:
    stack.use_sim_time = True
    for name in (
        "robots",
        "side",
        "opponent",
        "seed",
        "speed",
        "time_limit",
        "out",
        "exit_when_over",
    ):
        stack.take(name, f"sim.{name}")
    stack.take_layout()
    for node in ("sim", "console"):
        stack.take("map", f"{node}.map")
    if (world := stack.arguments["world"]) not in WORLDS:
        raise InputError(f"world:={world} must be {' or '.join(WORLDS)}")
    stack.values = values = simulated(in_world(world, with_a_layout(stack.values)))
    plug_in(stack)
    values["vision.reliable_images"] = True
    values["console.resume"] = False  # the simulator sets out a fresh field
    has_arm = stack.settings.robot.has_arm
    values["mission.start_when_ready"] = stack.wants("autostart") and has_arm

    if stage_two := bool(stack.settings.sim.side):
        if stack.settings.sim.robots > 1:
            raise InputError("robots:=2 is for stage one only")
        # Without an operator, the simulator describes the field, and the robot plays by itself.
        values.setdefault("sim.driver", not stack.wants("console"))
        values["mission.start_when_ready"] &= values["sim.driver"]
        values["planner.robots"] = 0  # so that the console's plan is the one that lies there

    specs = bricklayer(2 if stage_two else 1, has_arm)
    if (robots := stack.settings.sim.robots) == 1:
        yield from stack.robot(specs)
    else:
        for number in range(1, robots + 1):
            yield from member(stack, number).robot(specs)
    if stack.wants("sim"):
        yield stack.node("sim", SHARED_WITH_SIM, on_exit=Shutdown(), respawn=False)


def build_fighter(stack: FighterStack) -> Iterator[Any]:
    stack.use_sim_time, fighter = True, stack.fighter
    for name in ("seed", "speed", "target", "distance", "drill"):
        stack.take(name, f"sim.{name}")
    stack.values = combat.simulated(fighter, {**combat.LIGHTER_CAMERA, **stack.values})
    stack.values |= {"armour.reliable_images": True, "referee.port": ""}
    plug_in(stack)
    yield from stack.robot(fighter.components(not stack.settings.sim.true_plates))
    if stack.wants("sim"):
        shared, kind = combat.shared_with_sim(fighter), {"kind": fighter.name}
        yield stack.node("sim", shared, "range", kind, on_exit=Shutdown(), respawn=False)


def plug_in(stack: BricklayerStack | FighterStack) -> None:
    """Only the hardware's edge differs from the robot."""
    for node, bus in stack.settings.buses.items():
        stack.values[f"{node}.can.interface"] = LOCAL
        stack.values[f"{node}.can.channel"] = f"{stack.namespace}/{bus.channel}".lstrip("/")


def member(stack: BricklayerStack, number: int) -> BricklayerStack:
    robot = stack.member(number)
    robot.values |= alliance_member(stack.settings, number)
    for node in stack.settings.buses:
        robot.values[f"{node}.can.channel"] += f"/{robot_name(number)}"
    if number > 1:  # one computer has one port and one folder for these
        robot.arguments = {**robot.arguments, **dict.fromkeys((*OPERATORS, "record"), "false")}
    return robot


def generate_launch_description() -> Any:
    return describe((ARGUMENTS, build), (FIGHTER_ARGUMENTS, build_fighter))
