"""The actions that start one robot's nodes, whichever robot it is."""

import atexit
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Generic, TypeVar

from ament_index_python.packages import get_package_share_directory
from launch.actions import ExecuteProcess
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from rm_cli.ros.checks import check_name, require
from rm_common.errors import InputError
from rm_common.parameter_file import foreign_parameters, read_parameters
from rm_common.ros import restart_file
from rm_common.runtime.component import Spec
from rm_common.settings import Values, declarations
from rm_robots.shared import recorded_topics
from rm_vision.settings import CameraSettings

PACKAGE = "rm_robot"
_RESPAWN_DELAY = 1.0  # s
# A node that comes back moves nothing that was not moving, and forgets nothing that it has stored.
_ON_RESPAWN = {
    **{node: {"enable_at_start": False} for node in ("chassis", "arm", "gimbal", "rail", "flight")},
    "mission": {"start_when_ready": False},
    "copilot": {"mission.start_when_ready": False},
    "console": {"resume": True},
}
_WITH_A_GAMEPAD = {"remote", "gunner", "pilot"}
Settings = TypeVar("Settings")
SHARED_BY_ALLIES = ("alliance", "plan", "plan/markers", "planner/state")


class Stack(Generic[Settings]):
    """The file is read as `rmbot --config` reads it, so a mistake in it stops the launch."""

    OPERATORS: Mapping[
        str, Mapping[str, type]
    ]  # their nodes, each with the settings that it shares
    VIEW: str  # rviz's file

    def __init__(self, arguments: Mapping[str, str], defaults: Settings, config: str) -> None:
        self.arguments, self.declared = arguments, declarations(defaults)
        self.namespace = arguments["namespace"].strip("/")
        if self.namespace:
            check_name("namespace", self.namespace)
        self.frame_prefix = arguments["frame_prefix"].strip("/") or self.namespace
        self.use_sim_time = False
        self.remappings: list[tuple[str, str]] = []
        self._config = Path(config).expanduser() if config else None
        self.values = read_parameters(self._config, self.declared) if self._config else {}
        self._scratch = tempfile.TemporaryDirectory(prefix="rm_robot-")
        atexit.register(self._scratch.cleanup)

    def scratch_file(self, name: str) -> Path:
        """A new path that lasts as long as the launch."""
        return Path(tempfile.mkdtemp(dir=self._scratch.name), name)

    @property
    def settings(self) -> Settings:
        raise NotImplementedError

    @property
    def camera(self) -> CameraSettings:
        """Of the node that reads the images."""
        raise NotImplementedError

    def completed(self) -> Values:
        raise NotImplementedError

    def urdf(self) -> str:
        raise NotImplementedError

    def wants(self, name: str) -> bool:
        text = self.arguments[name].lower()
        if text not in ("true", "false", "1", "0"):
            raise InputError(f"{name}:={text} must be true or false")
        return text in ("true", "1")

    def absolute(self, name: str) -> str:
        name = dict(self.remappings).get(name, name) if name in SHARED_BY_ALLIES else name
        return (
            name if name.startswith("/") else "/".join(["", *filter(None, [self.namespace]), name])
        )

    def take(self, argument: str, name: str) -> None:
        """Let a launch argument, if it was given, override a setting."""
        if text := self.arguments[argument]:
            self.values[name] = self.declared[name].parse(argument, text)

    def robot(self, specs: Sequence[Spec]) -> list[Any]:
        """The components that are switched on, the operators' nodes, and the tools around them."""
        operators = [
            self.node(name, own) for name, own in self.OPERATORS.items() if self.wants(name)
        ]
        names = [*(spec.name for spec in specs), *self.OPERATORS]
        tools = *self.monitor(names), *self.model_and_rviz(), *self.gamepad(), *self.recorder(specs)
        return [*self.components(specs), *operators, *tools]

    def components(self, specs: Sequence[Spec]) -> list[Any]:
        running = (spec for spec in specs if self._runs(spec.name))
        return [self.node(spec.name, spec.shared, spec.executable) for spec in running]

    def monitor(self, names: Iterable[str]) -> list[Any]:
        watched = {"nodes": " ".join(filter(self._runs, names))}
        return [self.foreign_node(PACKAGE, "monitor", watched)] * self.wants("monitor")

    def node(
        self,
        name: str,
        shared: Mapping[str, type],
        executable: str = "",
        more: Values | None = None,
        **options: Any,
    ) -> Any:
        """One of ours, with its own settings and those that it shares with others."""
        others = {
            f"{group}.{key}" for group, kind in shared.items() for key in declarations(kind())
        }
        parameters = {
            key.removeprefix(f"{name}."): value
            for key, value in self.completed().items()
            if key.startswith(f"{name}.") or key in others
        }
        parameters |= {"frame_prefix": self.frame_prefix, **(more or {})}
        changes = self.scratch_file(f"{name}.yaml")
        restart_file.update(changes, {"use_sim_time": self.use_sim_time})
        options = {
            "files": [changes],
            "additional_env": {restart_file.VARIABLE: str(changes)},
            "on_exit": lambda *_: restart_file.update(changes, _ON_RESPAWN.get(name, {})),
            **options,
        }
        return self.foreign_node(PACKAGE, executable or name, parameters, section=name, **options)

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
        ours = any(setting.startswith(f"{name}.") for setting in self.declared)
        if not ours and (section := self.section(name)):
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
        if not (
            self.wants("gamepad") and any(map(self.wants, _WITH_A_GAMEPAD & {*self.OPERATORS}))
        ):
            return []
        # Silence counts as a lost pad. The node would repeat too slowly on a simulator's clock,
        # and not at all while a stick trembles within its dead zone.
        parameters = {"autorepeat_rate": 20.0, "deadzone": 0.0, "use_sim_time": False}
        return [self.foreign_node("joy", "game_controller_node", parameters)]

    def frame(self, name: str) -> str:
        return f"{self.frame_prefix}/{name}" if self.frame_prefix else name

    def model_and_rviz(self) -> list[Any]:
        model = {"robot_description": self.urdf(), "frame_prefix": self.frame("")}
        actions = [self.foreign_node("robot_state_publisher", "robot_state_publisher", model)]
        if self.wants("rviz"):
            # The robot model's TF prefix can only be set in the file.
            view, text = self.scratch_file(self.VIEW), shared_file(self.VIEW).read_text()
            text = text.replace("Fixed Frame: odom", f"Fixed Frame: {self.frame('odom')}")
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
        recorded = recorded_topics(specs, self.camera.images)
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


def shared_file(name: str) -> Path:
    return Path(get_package_share_directory(PACKAGE), "config", name)
