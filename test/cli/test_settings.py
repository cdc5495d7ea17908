from pathlib import Path

import pytest

from rm_cli.main import main
from rm_common.dimensions import STAGE_TWO_REFIT
from rm_common.parameter_file import foreign_parameters, read_parameters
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
        ("mission:", "/robot1/Mission:", "line 12: unknown node 'Mission'; did you mean mission?"),
        ("mission:", "localizer:", "line 12: unknown node 'localizer'; did you mean localiser?"),
        ("/**:", "robot:", "line 3: there is no node robot"),
        ("track:", "trak:", "line 6: unknown setting 'robot.base.trak'"),
        ("grip.current: 2", "robot.base.track: 0.5", "line 9: robot.base.track is one for all"),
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


def test_a_file_may_hold_dumps_lists_and_other_nodes_sections(tmp_path):
    (path := tmp_path / "robot.yaml").write_text(
        """\
/robot1/planner:
  ros__parameters:
    frame_prefix: robot1
    mission: {speed: 2.9, acceleration: 3.0}
    qos_overrides:
      /parameter_events:
        publisher: {depth: 1000, durability: volatile}
    robot: {scanners: true}
    start_pose: [2.0, 3, -1.5]
    start_type_description_service: true
/robot1/mission:
  ros__parameters: {speed: 1.0, map: '', robot.scanners: true}
console:
  ros__parameters: {guard.clearance: 0.1}
chassis:
  ros__parameters:
    can.reversed:
    - 1
    - 4
/camera/v4l2_camera:
  ros__parameters: {image_size: [1280, 720], exposure: {absolute: 50}, pixel_format: YUYV}
planner_server:
  ros__parameters: {planner_plugins: [GridBased], speed: fast}
"""
    )
    assert read_parameters(path, DECLARED) == {
        "mission.speed": 1.0,
        "mission.acceleration": 3.0,
        "mission.map": "",
        "console.guard.clearance": 0.1,
        "robot.scanners": True,
        "planner.start_pose": "2.0 3 -1.5",
        "chassis.can.reversed": "1 4",
    }
    camera = {"image_size": [1280, 720], "exposure.absolute": 50, "pixel_format": "YUYV"}
    assert foreign_parameters(path, "v4l2_camera") == camera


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


def test_the_example_file_does_not_undo_the_refit_for_stage_two():
    assert not read_parameters(ROOT / "config/robot.yaml", DECLARED).keys() & STAGE_TWO_REFIT


def test_the_reference_page_is_current(capsys):
    main(["settings"])
    page = (ROOT / "docs/settings.md").read_text(encoding="utf-8")
    assert page.endswith(capsys.readouterr().out), "run `make docs`"
