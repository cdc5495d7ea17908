"""Any of the nodes, with a bag in place of the sensors. Nothing reaches a running robot."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from launch.actions import ExecuteProcess, Shutdown, TimerAction

from rm_cli.ros.checks import check_name, require
from rm_cli.ros.launching import Stack, describe
from rm_cli.ros.replay_names import ReplayNames, computed_topics
from rm_cli.ros.supervision import supervised
from rm_common.errors import InputError
from rm_common.settings import parse_number
from rm_drivers.settings import REPLAY
from rm_robots.bricklayer.components import bricklayer

ARGUMENTS = {
    "bag": ("", "The bag's folder"),
    "remap": ("", "FROM:=TO rules for the bag's topics, with spaces between them"),
    "loop": ("false", "Play it over and over"),
    "paused": ("false", "Start paused"),
    "rate": ("1.0", "Seconds of the bag to a real one"),
    "wait": ("5.0", "Seconds for the nodes to start before it plays"),
}


def build(stack: Stack) -> Iterator[Any]:
    if not stack.arguments["bag"]:
        raise InputError("name a bag, with bag:=FOLDER")
    path = Path(stack.arguments["bag"]).expanduser()
    recorded = topics_in(path)
    rules = [rule.split(":=") for rule in stack.arguments["remap"].split()]
    if any(len(rule) != 2 for rule in rules):
        raise InputError("remap:= takes rules of the form FROM:=TO")
    for _, ours in rules:
        check_name("remap", ours)
    renamed = {"/" + theirs.lstrip("/"): stack.absolute(ours) for theirs, ours in rules}
    if missing := set(renamed) - set(recorded):
        raise InputError(f"{path} has no topic {min(missing)}")
    names = ReplayNames(stack.namespace)
    running = [spec for spec in bricklayer() if stack.wants(spec.name)]
    computed = {*computed_topics(bricklayer(), running), "diagnostics"}
    played = {name: names.played(renamed.get(name, name), computed) for name in recorded}

    # The frames keep their prefix, as the bag's messages name them.
    stack.namespace, stack.remappings = names.namespace, names.remappings
    stack.use_sim_time = True
    camera = stack.absolute("camera/image_raw")
    stack.values |= {
        "chassis.can.interface": REPLAY,
        "arm.can.interface": REPLAY,
        "chassis.can.channel": "chassis",
        "arm.can.channel": "arm",
        "arm.beam.source": "none" if stack.settings.arm.beam.source == "none" else "topic",
        "vision.image_transport": "raw" if camera in played.values() else "compressed",
        "vision.reliable_images": all(
            reliable for name, reliable in recorded.items() if played[name].startswith(camera)
        ),
    }
    yield from stack.model_and_rviz()
    yield from stack.components(running)
    wait = parse_number("wait", stack.arguments["wait"], 0.0, 3600.0)
    yield TimerAction(period=wait, actions=list(supervised([player(stack, path, played)])))


def topics_in(bag: Path) -> dict[str, bool]:
    """Each topic, and whether it was published reliably, as it will then be played."""
    index = bag / "metadata.yaml"
    try:
        information = yaml.safe_load(index.read_bytes())["rosbag2_bagfile_information"]
        topics = [entry["topic_metadata"] for entry in information["topics_with_message_count"]]
    except (OSError, yaml.YAMLError, KeyError, TypeError):
        raise InputError(
            f"cannot read {index}. `rmbot replay` can read a recording that was cut short"
        ) from None
    best_effort = re.compile(r"reliability\W+(2|best_effort)")
    return {t["name"]: not best_effort.search(str(t.get("offered_qos_profiles"))) for t in topics}


def player(stack: Stack, path: Path, played: dict[str, str]) -> Any:
    require("ros2bag")
    rate = parse_number("rate", stack.arguments["rate"], 0.001, 1000.0)
    command = ["ros2", "bag", "play", str(path), "--clock", "50", "--disable-keyboard-controls"]
    command += ["--rate", str(rate), "--delay", "1"]
    command += ["--loop"] * stack.wants("loop") + ["--start-paused"] * stack.wants("paused")
    # The player publishes two topics of its own. Its services keep their names: no robot has them.
    own = {f"/{name}": stack.absolute(name) for name in ("clock", "events/read_split")}
    command += ["--remap", *(f"{name}:={new}" for name, new in (played | own).items())]
    return ExecuteProcess(cmd=command, output="screen", on_exit=Shutdown())


def generate_launch_description() -> Any:
    nodes = {spec.name: spec.name in ("chassis", "vision", "localiser") for spec in bricklayer()}
    return describe(nodes, ARGUMENTS, build)
