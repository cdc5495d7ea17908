"""The arguments that the three launch files have in common, and each kind of robot's stack."""

import copy
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from launch.actions import DeclareLaunchArgument, OpaqueFunction

from launch import LaunchDescription
from rm_cli.ros.stack import SHARED_BY_ALLIES, Stack, shared_file
from rm_cli.ros.supervision import supervised
from rm_common.alliance import MOST_ROBOTS, robot_name
from rm_common.errors import InputError
from rm_common.settings import Values
from rm_common.supply import START
from rm_planner.settings import LAYOUT
from rm_robots.bricklayer.components import OPERATORS
from rm_robots.bricklayer.settings import completed
from rm_robots.bricklayer.urdf import urdf
from rm_robots.fighters import BRICKLAYER, FIGHTERS, ROBOTS
from rm_sim.bricklayer.settings import AllSettings, checked, overridden
from rm_sim.combat import settings as combat
from rm_vision.settings import CameraSettings

LAYOUT_ARGUMENTS = {
    "board": ("", "A built-in board, 1 to 14"),
    "castles": ("", "A castle file"),
    "corner": ("", "The supplies that the robot starts between, such as yellow-blue"),
    "pose": ("", "`x y yaw` on the map, to start elsewhere"),
}
RECORD_ARGUMENTS = {
    "record": ("false", "Record what a replay needs"),
    "bag": ("", "The folder to record into; by default one named after the time"),
    "compressed": ("false", "Use and record JPEG images in place of raw ones"),
}
GAMEPAD_ARGUMENTS = {
    "gamepad": ("true", "Start game_controller_node with the node that reads the remote")
}
Arguments = Mapping[str, tuple[str, str]]  # each one's default and description


FIGHTER_NODES = [
    *dict.fromkeys(spec.name for each in FIGHTERS.values() for spec in each.components())
]
FIGHTER_OPERATORS = [*dict.fromkeys(name for each in FIGHTERS.values() for name in each.operators)]
_USUAL_CONFIG = str(shared_file("robot.yaml"))


def switches(names: Iterable[str], on: bool = True) -> Arguments:
    return {name: (str(on).lower(), f"Start the {name} node") for name in names}


def describe(
    bricklayer: tuple[Arguments, Callable[["BricklayerStack"], Iterable[Any]]],
    fighter: tuple[Arguments, Callable[["FighterStack"], Iterable[Any]]],
) -> Any:
    """Each kind of robot has its arguments, and what gives the actions from them."""
    common = {
        "robot": (BRICKLAYER, f"One of {', '.join(ROBOTS)}"),
        "rviz": ("false", "Open rviz"),
        "monitor": ("true", "Show silent nodes as stale in the diagnostics"),
        "respawn": ("true", "Start a node again when it has died"),
        "config": (_USUAL_CONFIG, "A parameter file"),
        "namespace": ("", "The namespace of every node"),
        "frame_prefix": ("", "Put before every frame but map; by default the namespace"),
    }
    own = {
        "detector": ("", "false if a node of yours publishes detector/detections"),
        **bricklayer[0],
    }
    everything = {**common, **fighter[0], **own}

    def actions(context: Any) -> list[Any]:
        given = {name: context.launch_configurations[name] for name in everything}
        if (robot := given["robot"]) not in ROBOTS:
            raise InputError(f"robot:={robot} must be one of {', '.join(ROBOTS)}")
        for name in everything.keys() - {*common, *(own if robot == BRICKLAYER else fighter[0])}:
            if given[name] != everything[name][0] and given[name].lower() != "false":
                raise InputError(f"{name}:={given[name]} is not for the {robot}; see robot:=")
        built = (
            bricklayer[1](BricklayerStack(given))
            if robot == BRICKLAYER
            else fighter[1](FighterStack(given))
        )
        return list(supervised(built))  # a list, so that every check precedes every start

    declared = (
        DeclareLaunchArgument(n, default_value=d, description=t) for n, (d, t) in everything.items()
    )
    return LaunchDescription([*declared, OpaqueFunction(function=actions)])


class BricklayerStack(Stack[AllSettings]):
    OPERATORS, VIEW = OPERATORS, "robot.rviz"

    def __init__(self, arguments: Mapping[str, str]) -> None:
        super().__init__(arguments, AllSettings(), arguments["config"])
        self.take("detector", "vision.detector")

    @property
    def settings(self) -> AllSettings:
        return checked(self.values)

    @property
    def camera(self) -> CameraSettings:
        return self.settings.vision

    def completed(self) -> Values:
        return completed(self.values)

    def urdf(self) -> str:
        return urdf(self.settings.robot)

    def take_layout(self) -> None:
        """Apply `LAYOUT_ARGUMENTS`, and choose the kind of image."""
        for names, arguments in (
            (START, {"corner": "localiser.start_corner", "pose": "localiser.start_pose"}),
            (LAYOUT, {"board": "planner.board", "castles": "planner.castles_file"}),
        ):
            given = {
                name: self.declared[name].parse(argument, self.arguments[argument])
                for argument, name in arguments.items()
                if self.arguments[argument]
            }
            self.values = overridden(self.values, names, given)
        self.settings.planner.layout()  # a bad castle file stops the launch too
        if self.wants("compressed"):
            self.values["vision.image_transport"] = "compressed"

    def member(self, number: int) -> "BricklayerStack":
        """One robot of an alliance, in a namespace under ours. Robot 1 plans for both."""
        member = copy.copy(self)
        member.namespace = self.absolute(robot_name(number)).lstrip("/")
        member.frame_prefix = self.frame(robot_name(number))
        member.values = {**self.values, "mission.number": number, "planner.robots": MOST_ROBOTS}
        member.remappings = [(topic, self.absolute(topic)) for topic in SHARED_BY_ALLIES]
        member.arguments = {**self.arguments, **({"rviz": "false"} if number > 1 else {})}
        return member


class FighterStack(Stack[combat.AllSettings]):
    VIEW = "fighter.rviz"

    def __init__(self, arguments: Mapping[str, str]) -> None:
        self.fighter, config = FIGHTERS[arguments["robot"]], arguments["config"]
        self.OPERATORS = {name: {} for name in self.fighter.operators}
        super().__init__(
            arguments, combat.checked(self.fighter), config * (config != _USUAL_CONFIG)
        )
        if "compressed" in arguments and self.wants("compressed"):
            self.values["armour.image_transport"] = "compressed"

    @property
    def settings(self) -> combat.AllSettings:
        return combat.checked(self.fighter, self.values)

    @property
    def camera(self) -> CameraSettings:
        return self.settings.armour

    def completed(self) -> Values:
        return combat.completed(self.fighter, self.values)

    def urdf(self) -> str:
        return self.fighter.urdf(self.settings.robot)

    def node(
        self,
        name: str,
        shared: Mapping[str, type],
        executable: str = "",
        more: Values | None = None,
        **options: Any,
    ) -> Any:
        if name == "pilot" and self.wants("gunner"):  # the one gamepad is then the gunner's
            options["remappings"] = [*self.remappings, ("joy", "pilot/joy")]
        return super().node(name, shared, executable, more, **options)
