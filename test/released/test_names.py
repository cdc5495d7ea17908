"""Every name that a release's docs show still works."""

import json
import pkgutil
import re
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
import yaml
from phone_rig import console

from rm_cli.main import main
from rm_common.settings import declarations
from rm_sim.bricklayer.settings import AllSettings

ROOT = Path(__file__).parents[2]
NAMES = yaml.safe_load((Path(__file__).parent / "0.1.0/names.yaml").read_text())


@pytest.mark.parametrize("command", NAMES["commands"])
def test_a_command_has_its_options(command, capsys, monkeypatch):
    if command == "bench motor-loop" and find_spec("rclpy") is None:
        pytest.skip("it needs ROS 2")
    monkeypatch.setattr(sys, "path", list(sys.path))
    with pytest.raises(SystemExit, match="0"):
        main([*command.split(), "--help"])
    offered = re.findall(r"--[\w-]+", capsys.readouterr().out)
    assert set(NAMES["commands"][command].split()) - set(offered) == set()


def test_the_settings_and_the_nodes():
    assert set(NAMES["settings"].split()) - set(declarations(AllSettings())) == set()
    assert set(NAMES["nodes"].split()) - {file.name for file in ROOT.glob("nodes/*")} == set()


def test_the_topics_and_services_keep_their_types_or_the_changelog_gives_both():
    """The node tests hold the running nodes to this page."""
    page = (ROOT / "docs/ros.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (`[^|]+`) \| `(\w+/\w+)` \|", page, re.MULTILINE)
    listed = {(name, kind) for names, kind in rows for name in re.findall("`([^`]+)`", names)}
    changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8").splitlines()
    for name, old in {*NAMES["topics"].items(), *NAMES["services"].items()} - listed:
        words = f"`{name}`", old.partition("/")[2], dict(listed)[name].partition("/")[2]
        assert any(all(word in line for word in words) for line in changelog), name


def test_the_http_routes(tmp_path):
    with console(tmp_path, "--sim") as client:
        assert client.request("/api/nothing", {})[0] == 404
        for method, route in map(str.split, NAMES["routes"]):
            status, _ = client.request(route, {} if method == "POST" else None)
            assert status in (200, 400, 409), route


def test_the_keys_of_a_report(tmp_path):
    assert main(["sim", "--time-limit", "0.1", "--out", str(tmp_path)]) == 0
    report = json.loads((tmp_path / "report.json").read_text())
    assert set(NAMES["report"].split()) - set(report) == set()


@pytest.mark.parametrize("name", NAMES["python"])
def test_a_python_name(name):
    assert pkgutil.resolve_name(name) is not None
