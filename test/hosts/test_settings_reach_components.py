"""Whichever host runs a component, it is given the settings that the user wrote."""

import contextlib
import re
from pathlib import Path

import pytest
from unusual_settings import DECLARED, UNUSUAL

from rm_cli.main import main
from rm_common.parameter_file import parameter_text
from rm_common.runtime.runner import Runner
from rm_common.settings import declarations, value_of
from rm_console.phone.server import Server
from rm_robots.bricklayer.components import OPERATORS, bricklayer
from rm_sim.physics.world import World

ROOT = Path(__file__).parents[2]
STAGE_ONE = {spec.name for spec in bricklayer()}
HOSTS = {
    "sim --time-limit 0.1": {*STAGE_ONE, "sim"},
    "sim --stage 2 --time-limit 0.1": {*STAGE_ONE, "copilot", "sim"} - {"mission"},
    "console --sim": {*STAGE_ONE, "console", "sim"},
    "console": {"planner", "console"},
    f"replay {ROOT}/test/released/0.1.0/bag": {"chassis", "vision"},
}
REFIT = ("robot.gripper.open_stop", "robot.lift.crank", "robot.camera.y")


class EnoughError(Exception):
    """The host has made its components."""


@pytest.fixture
def given(monkeypatch):
    """Each group of settings that a part is made with: the part, the group's name, the group."""
    groups, make, build = [], Runner._make, World.__init__

    def spy_on_component(runner, settings):
        name, component = runner.spec.name, make(runner, settings)
        shared = zip(runner.spec.shared, runner._shared, strict=True)
        groups.extend((name, *pair) for pair in ((name, component.settings), *shared))
        return component

    def spy_on_world(world, *arguments):
        build(world, *arguments)
        groups.extend([("sim", "sim", world.settings), ("sim", "robot.base", world.robot.base)])

    def spy_on_console(_, console):
        groups.extend([("console", "console", console.settings)])
        groups.extend([("console", "robot", console.robot)])
        raise EnoughError

    def stop(*_):
        raise EnoughError

    monkeypatch.setattr(Runner, "_make", spy_on_component)
    monkeypatch.setattr(Runner, "replay", stop)
    monkeypatch.setattr(World, "__init__", spy_on_world)
    monkeypatch.setattr(Server, "__init__", spy_on_console)
    return groups


@pytest.mark.parametrize("command", HOSTS, ids=lambda command: command.partition("/")[0])
def test_every_setting_reaches_its_component(command, given, tmp_path, monkeypatch):
    values = UNUSUAL | {"console.folder": str(tmp_path)}
    if "--time-limit" in command:
        del values["sim.time_limit"]
    if "--stage 2" in command:  # it has two robots in two corners, one for each side
        values = {name: value for name, value in values.items() if name not in REFIT}
        del values["copilot.side"]
    (tmp_path / "robot.yaml").write_text(parameter_text(values))
    monkeypatch.chdir(tmp_path)
    with contextlib.suppress(EnoughError):
        assert main([*command.split(), "--config", "robot.yaml"]) == 0

    assert {part for part, _, _ in given} == HOSTS[command]
    for part, prefix, group in given:
        names = {f"{prefix}.{name}": name for name in declarations(group)}
        wanted = {full: values[full] for full in names if full in values}
        assert wanted, f"nothing was tried on {prefix}"
        assert {full: value_of(group, names[full]) for full in wanted} == wanted, part


def test_every_setting_has_an_owner_and_is_read_somewhere():
    specs = [*bricklayer(1), *bricklayer(2)]
    owners = {"robot", "sim", *OPERATORS, *(spec.name for spec in specs)}
    assert {name.partition(".")[0] for name in DECLARED} == owners
    source = "".join(file.read_text(encoding="utf-8") for file in ROOT.glob("rm_*/**/*.py"))
    read = set(re.findall(r"(?<=[\w)\]]\.)\w+", source))
    # These are looked up by a colour's or an action's name.
    names = (name for name in DECLARED if not re.search(r"_hue$|\.buttons\.", name))
    assert [name for name in names if name.rpartition(".")[2] not in read] == []
