from pathlib import Path

import pytest

from rm_cli.main import main
from rm_common.parameter_file import read_parameters
from rm_common.settings import declarations
from rm_sim.bricklayer.settings import AllSettings

ROOT = Path(__file__).parents[2]
DECLARED = declarations(AllSettings())
CLEAN = """\
/**:
  ros__parameters:
    use_sim_time: true
    robot:
      base:
        track: 0.4
/**/arm:
  ros__parameters:
    grip.current: 2  # amps
mission:
  ros__parameters:
    speed: 15e-1
    pick_attempts: 3
vision:
  ros__parameters:
"""
VALUES = {
    "robot.base.track": 0.4,
    "arm.grip.current": 2.0,
    "mission.speed": 1.5,
    "mission.pick_attempts": 3,
}


@pytest.mark.parametrize(
    "content",
    [CLEAN.encode(), CLEAN.replace("\n", "\r\n").encode("utf-8-sig"), CLEAN.encode("utf-16")],
)
def test_a_parameter_file_reads_however_it_was_saved(tmp_path, content):
    (path := tmp_path / "robot.yaml").write_bytes(content)
    assert read_parameters(path, DECLARED) == VALUES


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("speed:", "sped:", "line 12: unknown setting 'mission.sped'; did you mean mission.speed?"),
        ("15e-1", "9", "line 12: mission.speed is 9.0, outside its range of 0.1 to 3.1 m/s"),
        ("15e-1", "nan", "line 12: mission.speed is nan, outside its range"),
        ("15e-1", "1,5", "line 12: mission.speed must be a number, not '1,5'"),
        ("15e-1", "", "line 12: mission.speed must be a number, not ''"),
        ("15e-1", "[1]", "line 12: expected `name: value`, not a list"),
        (
            "pick_attempts: 3",
            "pick_attempts: 2.5",
            "line 13: mission.pick_attempts must be a whole",
        ),
        ("pick_attempts: 3", "speed: 1", "line 13: speed is already set on line 12"),
        ("mission:", "mision:", "line 12: unknown node 'mision'; did you mean mission?"),
        ("mission:\n  ros__", "mission:\n  ros_", "line 12: a setting must stand under"),
        ("/**:", "chassis:", "line 6: robot.base.track is shared by all nodes"),
        ("    speed", "\tspeed", "line 12: not valid YAML"),
        ("vision:", "vision: &a {b: *a}\nsim:", "too many or too deeply nested"),
        ("vision:", "#" * 100_000, "at most 100000 bytes"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_file_gets_one_line_with_place_and_cause(tmp_path, capsys, old, new, message):
    (path := tmp_path / "robot.yaml").write_text(CLEAN.replace(old, new))
    assert main(["sim", "--config", str(path)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert str(path) in line
    assert message in line


def test_set_overrides_the_file(tmp_path, capsys):
    (path := tmp_path / "robot.yaml").write_text(CLEAN)
    assert main(["settings", "--config", str(path), "--set", "mission.speed=0.7"]) == 0
    listing = capsys.readouterr().out
    assert "| `mission.speed` | 0.7 |" in listing
    assert "| `robot.base.track` | 0.4 |" in listing


def test_every_default_is_within_its_own_range():
    for name, declaration in DECLARED.items():
        assert declaration.parse(name, str(declaration.default)) == declaration.default


def test_the_example_file_only_repeats_defaults():
    values = read_parameters(ROOT / "config/robot.yaml", DECLARED)
    assert values
    assert values == {name: DECLARED[name].default for name in values}


def test_the_reference_page_is_current(capsys):
    main(["settings"])
    page = (ROOT / "docs/settings.md").read_text(encoding="utf-8")
    assert page.endswith(capsys.readouterr().out), "run `make docs`"
