"""What the manual's pages on combat say to type works."""

import json
import re
import sys
import types
from pathlib import Path

from rm_cli.main import main
from rm_robots.fighters import FIGHTERS
from rm_sim.arena.layout import BUILT_IN
from rm_sim.fighters import MODELS, Model

ROOT = Path(__file__).parents[2]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)


def test_the_infantrys_program_runs(capsys):
    exec(*blocks("infantry.md", "python"), {})
    spin, heat = map(float, capsys.readouterr().out.split())
    assert 5.5 < spin < 6.5
    assert heat > 0


def test_the_sample_file_holds_the_defaults(capsys):
    listed = []
    for more in ([], ["--config", str(ROOT / "config/infantry.yaml")]):
        assert main(["settings", "--robot", "infantry", *more]) == 0
        listed.append(capsys.readouterr().out)
    assert listed[0] == listed[1]


def test_the_scout_can_be_added_as_the_page_says(tmp_path, monkeypatch):
    definition, body, entry = blocks("new-robot.md", "python")
    for name, code in (("rm_robots.fighters.scout", definition), ("rm_sim.fighters.scout", body)):
        monkeypatch.setitem(sys.modules, name, module := types.ModuleType(name))
        exec(code, vars(module))
    monkeypatch.setitem(FIGHTERS, "scout", sys.modules["rm_robots.fighters.scout"].SCOUT)
    monkeypatch.setitem(MODELS, "scout", eval(entry, {"Model": Model})["scout"])
    monkeypatch.chdir(tmp_path)
    Path("arena.yaml").write_text(BUILT_IN.read_text() + blocks("new-robot.md", "yaml")[0])
    for line in blocks("new-robot.md", "sh")[0].splitlines():
        assert main([*line.split()[1:], "--set", "sim.arena=arena.yaml"]) == 0
    scout, _ = json.loads(Path("out/report.json").read_text())["robots"]
    assert scout["kind"] == "scout"
    assert scout["health"] <= 150
    assert scout["hits"] > 0
