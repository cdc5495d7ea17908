"""Any of the nodes, with a bag in place of the sensors. Nothing reaches a running robot."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from launch.actions import ExecuteProcess, Shutdown, TimerAction

from rm_cli.ros.checks import check_name, require
from rm_cli.ros.launching import BricklayerStack, FighterStack, describe, switches
from rm_cli.ros.recording import Recording
from rm_cli.ros.replay_names import ReplayNames, computed_topics
from rm_cli.ros.stack import Stack
from rm_cli.ros.supervision import supervised
from rm_common import topics
from rm_common.errors import InputError
from rm_common.ros.cameras import is_rectified
from rm_common.runtime.component import Spec
from rm_common.settings import parse_number
from rm_drivers.settings import REPLAY
from rm_robots.bricklayer.components import CHASSIS, LOCALISER, bricklayer

AIMING = "armour", "aim"
ARGUMENTS = {
    "bag": ("", "The bag's folder"),
    "config": ("", "A parameter file, over the parameters that the bag holds"),
    "remap": ("", "FROM:=TO rules for the bag's topics, with spaces between them"),
    "loop": ("false", "Play it over and over"),
    "paused": ("false", "Start paused"),
    "rate": ("1.0", "Seconds of the bag to a real one"),
    "wait": ("5.0", "Seconds for the nodes to start before it plays"),
}


def build(stack: BricklayerStack) -> Iterator[Any]:
    recording, as_recorded = open_recording(stack)
    specs = bricklayer(has_arm=stack.settings.robot.has_arm)
    stack.values |= {
        "arm.beam.source": "none" if stack.settings.arm.beam.source == "none" else "topic",
        "vision.link.port": "",
    }
    running = [spec for spec in specs if stack.wants(spec.name)]
    if as_recorded and "tf" not in computed_topics(specs, running):
        # The bag has both transforms, and each needs one source.
        stack.values |= {f"{spec.name}.publish_tf": False for spec in (CHASSIS, LOCALISER)}
    yield from replay(stack, recording, specs, "vision")


def build_fighter(stack: FighterStack) -> Iterator[Any]:
    """The motor nodes' part is played as it was recorded."""
    recording, _ = open_recording(stack)
    specs = stack.fighter.components()
    off = (spec.name for spec in specs if spec.name not in AIMING)
    stack.arguments = {**stack.arguments, **dict.fromkeys(off, "false")}
    yield from replay(stack, recording, specs, "armour")


def open_recording(stack: Stack[Any]) -> tuple[Recording, bool]:
    """The stack takes the bag's parameters. Tells whether it has any."""
    if not stack.arguments["bag"]:
        raise InputError("name a bag, with bag:=FOLDER")
    require("ros2bag")
    path = Path(stack.arguments["bag"]).expanduser()
    recording = Recording(path).migrated(stack.scratch_file("bag"))
    as_recorded = recording.parameters(stack.absolute(topics.PARAMETERS.name), stack.declared)
    stack.values = as_recorded | stack.values
    return recording, bool(as_recorded)


def replay(stack: Stack[Any], recording: Recording, specs: list[Spec], seer: str) -> Iterator[Any]:
    """`seer` is the node that reads the images."""
    recorded, path = recording.reliability, stack.arguments["bag"]
    rules = [rule.split(":=") for rule in stack.arguments["remap"].split()]
    if any(len(rule) != 2 for rule in rules):
        raise InputError("remap:= takes rules of the form FROM:=TO")
    for _, ours in rules:
        check_name("remap", ours)
    renamed = {"/" + theirs.lstrip("/"): stack.absolute(ours) for theirs, ours in rules}
    if missing := set(renamed) - set(recorded):
        raise InputError(f"{path} has no topic {min(missing)}")
    names = ReplayNames(stack.namespace)
    running = [spec for spec in specs if stack.wants(spec.name)]
    computed = computed_topics(specs, running)
    played = {name: names.played(renamed.get(name, name), computed) for name in recorded}

    # The frames keep their prefix, as the bag's messages name them.
    stack.namespace, stack.remappings = names.namespace, names.remappings
    stack.use_sim_time = True
    camera = stack.absolute("camera/image_raw")
    for node in (spec.name for spec in specs if spec.can):
        stack.values |= {f"{node}.can.interface": REPLAY, f"{node}.can.channel": node}
    stack.values |= {
        f"{seer}.image_transport": "raw" if camera in played.values() else "compressed",
        f"{seer}.reliable_images": all(
            reliable for name, reliable in recorded.items() if played[name].startswith(camera)
        ),
    }
    if any(is_rectified(name) and played[name].startswith(camera) for name in recorded):
        stack.values[f"{seer}.rectified"] = True
    yield from stack.model_and_rviz()
    yield from stack.components(running)
    yield from stack.monitor(spec.name for spec in running)
    wait = parse_number("wait", stack.arguments["wait"], 0.0, 3600.0)
    yield TimerAction(
        period=wait, actions=list(supervised([player(stack, recording.path, played)]))
    )


def player(stack: Stack[Any], path: Path, played: dict[str, str]) -> Any:
    rate = parse_number("rate", stack.arguments["rate"], 0.001, 1000.0)
    command = ["ros2", "bag", "play", str(path), "--clock", "50", "--disable-keyboard-controls"]
    command += ["--rate", str(rate), "--delay", "1"]
    command += ["--loop"] * stack.wants("loop") + ["--start-paused"] * stack.wants("paused")
    # The player publishes two topics of its own. Its services keep their names: no robot has them.
    own = {f"/{name}": stack.absolute(name) for name in ("clock", "events/read_split")}
    command += ["--remap", *(f"{name}:={new}" for name, new in (played | own).items())]
    return ExecuteProcess(cmd=command, output="screen", on_exit=Shutdown())


def generate_launch_description() -> Any:
    nodes = {
        **switches((spec.name for spec in bricklayer()), on=False),
        **switches(("chassis", "vision", "localiser")),
    }
    return describe(
        ({**nodes, **ARGUMENTS}, build), ({**switches(AIMING), **ARGUMENTS}, build_fighter)
    )
