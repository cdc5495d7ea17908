"""The arguments and actions that the three launch files have in common."""

import atexit
import copy
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ament_index_python.packages import get_package_share_directory
from launch.actions import DeclareLaunchArgument, ExecuteProcess, OpaqueFunction
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from launch import LaunchDescription
from rm_cli.ros.checks import check_name, require
from rm_cli.ros.supervision import supervised
from rm_common.alliance import MOST_ROBOTS, robot_name
from rm_common.errors import InputError
from rm_common.parameter_file import foreign_parameters, read_parameters
from rm_common.ros import restart_file
from rm_common.runtime.component import Spec
from rm_common.settings import declarations
from rm_common.supply import START
from rm_planner.settings import LAYOUT
from rm_robots.bricklayer.components import OPERATORS
from rm_robots.bricklayer.settings import completed
from rm_robots.bricklayer.urdf import urdf
from rm_robots.shared import recorded_topics
from rm_sim.bricklayer.settings import AllSettings, checked, overridden

PACKAGE = "rm_robot"
_DECLARED = declarations(AllSettings())
_OURS = {name.partition(".")[0] for name in _DECLARED}
_RESPAWN_DELAY = 1.0  # s
# A node that comes back moves nothing that was not moving, and forgets nothing that it has stored.
_ON_RESPAWN = {
    "chassis": {"enable_at_start": False},
    "arm": {"enable_at_start": False},
    "mission": {"start_when_ready": False},
    "copilot": {"mission.start_when_ready": False},
    "console": {"resume": True},
}
_SHARED_BY_ALLIES = ("alliance", "plan", "plan/markers", "planner/state")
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
GAMEPAD_ARGUMENTS = {"gamepad": ("true", "Start game_controller_node with the remote node")}
Arguments = Mapping[str, tuple[str, str]]  # each one's default and description


def describe(
    nodes: Mapping[str, bool], arguments: Arguments, build: Callable[["Stack"], Iterable[Any]]
) -> Any:
    """`nodes` says which run by default. `build` gives the actions from the arguments."""
    everything = {
        **{name: (str(on).lower(), f"Start the {name} node") for name, on in nodes.items()},
        "rviz": ("false", "Open rviz"),
        "detector": ("", "false if a node of yours publishes detector/detections"),
        "monitor": ("true", "Show silent nodes as stale in the diagnostics"),
        "respawn": ("true", "Start a node again when it has died"),
        "config": (str(_shared_file("robot.yaml")), "A parameter file"),
        "namespace": ("", "The namespace of every node"),
        "frame_prefix": ("", "Put before every frame but map; by default the namespace"),
        **arguments,
    }

    def actions(context: Any) -> list[Any]:
        stack = Stack({name: context.launch_configurations[name] for name in everything})
        return list(supervised(build(stack)))  # a list, so that every check precedes every start

    declared = (
        DeclareLaunchArgument(n, default_value=d, description=t) for n, (d, t) in everything.items()
    )
    return LaunchDescription([*declared, OpaqueFunction(function=actions)])


class Stack:
    """The file is read as `rmbot --config` reads it, so a mistake in it stops the launch."""

    def __init__(self, arguments: Mapping[str, str]) -> None:
        self.arguments = arguments
        self.namespace = arguments["namespace"].strip("/")
        if self.namespace:
            check_name("namespace", self.namespace)
        self.frame_prefix = arguments["frame_prefix"].strip("/") or self.namespace
        self.use_sim_time = False
        self.remappings: list[tuple[str, str]] = []
        self._config = Path(arguments["config"]).expanduser() if arguments["config"] else None
        self.values = read_parameters(self._config, _DECLARED) if self._config else {}
        self.take("detector", "vision.detector")
        self._scratch = tempfile.TemporaryDirectory(prefix="rm_robot-")
        atexit.register(self._scratch.cleanup)

    def scratch_file(self, name: str) -> Path:
        """A new path that lasts as long as the launch."""
        return Path(tempfile.mkdtemp(dir=self._scratch.name), name)

    @property
    def settings(self) -> AllSettings:
        return checked(self.values)

    def wants(self, name: str) -> bool:
        text = self.arguments[name].lower()
        if text not in ("true", "false", "1", "0"):
            raise InputError(f"{name}:={text} must be true or false")
        return text in ("true", "1")

    def absolute(self, name: str) -> str:
        name = dict(self.remappings).get(name, name) if name in _SHARED_BY_ALLIES else name
        return (
            name if name.startswith("/") else "/".join(["", *filter(None, [self.namespace]), name])
        )

    def take(self, argument: str, name: str) -> None:
        """Let a launch argument, if it was given, override a setting."""
        if text := self.arguments[argument]:
            self.values[name] = _DECLARED[name].parse(argument, text)

    def take_layout(self) -> None:
        """Apply `LAYOUT_ARGUMENTS`, and choose the kind of image."""
        for names, arguments in (
            (START, {"corner": "localiser.start_corner", "pose": "localiser.start_pose"}),
            (LAYOUT, {"board": "planner.board", "castles": "planner.castles_file"}),
        ):
            given = {
                name: _DECLARED[name].parse(argument, self.arguments[argument])
                for argument, name in arguments.items()
                if self.arguments[argument]
            }
            self.values = overridden(self.values, names, given)
        self.settings.planner.layout()  # a bad castle file stops the launch too
        if self.wants("compressed"):
            self.values["vision.image_transport"] = "compressed"

    def member(self, number: int) -> "Stack":
        """One robot of an alliance, in a namespace under ours. Robot 1 plans for both."""
        member = copy.copy(self)
        member.namespace = self.absolute(robot_name(number)).lstrip("/")
        member.frame_prefix = self.frame(robot_name(number))
        member.values = {**self.values, "mission.number": number, "planner.robots": MOST_ROBOTS}
        member.remappings = [(topic, self.absolute(topic)) for topic in _SHARED_BY_ALLIES]
        member.arguments = {**self.arguments, **({"rviz": "false"} if number > 1 else {})}
        return member

    def robot(self, specs: Sequence[Spec]) -> list[Any]:
        """The components that are switched on, the operators' nodes, and the tools around them."""
        operators = [self.node(name, own) for name, own in OPERATORS.items() if self.wants(name)]
        names = [*(spec.name for spec in specs), *OPERATORS]
        tools = *self.monitor(names), *self.model_and_rviz(), *self.gamepad(), *self.recorder(specs)
        return [*self.components(specs), *operators, *tools]

    def components(self, specs: Sequence[Spec]) -> list[Any]:
        return [self.node(spec.name, spec.shared) for spec in specs if self._runs(spec.name)]

    def monitor(self, names: Iterable[str]) -> list[Any]:
        watched = {"nodes": " ".join(filter(self._runs, names))}
        return [self.foreign_node(PACKAGE, "monitor", watched)] * self.wants("monitor")

    def node(self, name: str, shared: Mapping[str, type], **options: Any) -> Any:
        """One of ours, with its own settings and those that it shares with others."""
        others = {
            f"{group}.{key}" for group, kind in shared.items() for key in declarations(kind())
        }
        parameters = {
            key.removeprefix(f"{name}."): value
            for key, value in completed(self.values).items()
            if key.startswith(f"{name}.") or key in others
        }
        parameters["frame_prefix"] = self.frame_prefix
        changes = self.scratch_file(f"{name}.yaml")
        restart_file.update(changes, {"use_sim_time": self.use_sim_time})
        options = {
            "files": [changes],
            "additional_env": {restart_file.VARIABLE: str(changes)},
            "on_exit": lambda *_: restart_file.update(changes, _ON_RESPAWN.get(name, {})),
            **options,
        }
        return self.foreign_node(PACKAGE, name, parameters, **options)

    def foreign_node(
        self, package: str, executable: str, parameters: Mapping[str, Any], **options: Any
    ) -> Any:
        """`parameters` override the node's section of the config, and `files` override both."""
        require(package, executable)
        # Without a stated type, launch would read text such as "1" or "" as YAML.
        typed = {
            key: ParameterValue(value, value_type=str) if isinstance(value, str) else value
            for key, value in {"use_sim_time": self.use_sim_time, **parameters}.items()
        }
        options = {
            "namespace": self.namespace,
            "remappings": self.remappings,
            "respawn": self.wants("respawn"),
            "respawn_delay": _RESPAWN_DELAY,
            **options,
        }
        name, sections = options.pop("section", executable), []
        if name not in _OURS and (section := self.section(name)):
            restart_file.update(file := self.scratch_file(f"{name}.yaml"), section)
            sections.append(file)
        return Node(
            package=package,
            executable=executable,
            parameters=[*sections, typed, *options.pop("files", [])],
            output="screen",
            **options,
        )

    def section(self, node: str) -> dict[str, Any]:
        """What the config says to a node that is not ours."""
        return foreign_parameters(self._config, node) if self._config else {}

    def gamepad(self) -> list[Any]:
        if not (self.wants("remote") and self.wants("gamepad")):
            return []
        # Silence counts as a lost pad. The node would repeat too slowly on a simulator's clock,
        # and not at all while a stick trembles within its dead zone.
        parameters = {"autorepeat_rate": 20.0, "deadzone": 0.0, "use_sim_time": False}
        return [self.foreign_node("joy", "game_controller_node", parameters)]

    def frame(self, name: str) -> str:
        return f"{self.frame_prefix}/{name}" if self.frame_prefix else name

    def model_and_rviz(self) -> list[Any]:
        model = {"robot_description": urdf(self.settings.robot), "frame_prefix": self.frame("")}
        actions = [self.foreign_node("robot_state_publisher", "robot_state_publisher", model)]
        if self.wants("rviz"):
            # The robot model's TF prefix can only be set in the file.
            view = self.scratch_file("robot.rviz")
            text = _shared_file("robot.rviz").read_text()
            view.write_text(text.replace('TF Prefix: ""', f'TF Prefix: "{self.frame_prefix}"'))
            options = {"arguments": ["-d", str(view)], "respawn": False}
            actions.append(self.foreign_node("rviz2", "rviz2", {}, **options))
        return actions

    def recorder(self, specs: Sequence[Spec]) -> list[Any]:
        if not self.wants("record"):
            return []
        folder = Path(self.arguments["bag"] or time.strftime("rm_robot_%Y-%m-%d_%H-%M-%S"))
        if folder.exists():
            raise InputError(f"bag:={folder} already exists")
        require("ros2bag")
        require("rosbag2_storage_mcap")
        recorded = recorded_topics(specs, self.settings.vision.images)
        names = [*dict.fromkeys(topic.name for topic in recorded), "/diagnostics"]
        command = ["ros2", "bag", "record", "--storage", "mcap", "--output", str(folder)]
        command += ["--use-sim-time"] * self.use_sim_time
        # It needs time to write the index of a long recording.
        return [
            ExecuteProcess(
                cmd=[*command, *map(self.absolute, names)], output="screen", sigterm_timeout="30"
            )
        ]

    def _runs(self, name: str) -> bool:
        return name not in self.arguments or self.wants(name)


def _shared_file(name: str) -> Path:
    return Path(get_package_share_directory(PACKAGE), "config", name)
