import json
import re
import resource
import signal
import subprocess
import sys

import cv2
import pytest
from PIL import Image

from rm_cli import commands
from rm_cli.catalogue import docstrings
from rm_cli.main import main
from rm_sim.matches.stage_one import Match

BOARD = "24 25 19 4 49 56 28 30 50 43 36 7 11 22 57 58\n"


def test_a_short_match_writes_its_report_picture_and_video(tmp_path, capsys):
    assert main(["sim", "--time-limit", "0.5", "--video", "--gif", "--out", str(tmp_path)]) == 0
    report = json.loads((tmp_path / "report.json").read_text())
    # Board 2 has two pairs of adjacent castles, which need no brick.
    assert (report["score"], report["seconds"], report["castle_contacts"]) == (40, 0.5, 0)
    assert len(report["bricks"]) == 192
    assert set(report["bricks"][0]) == {"colour", "x", "y"}
    assert cv2.imread(str(tmp_path / "field.png")).shape == (940, 900, 3)
    assert cv2.VideoCapture(str(tmp_path / "match.mp4")).get(cv2.CAP_PROP_FRAME_COUNT) == 10
    assert cv2.imread(str(tmp_path / "budget.png")).shape[1] == 900
    assert Image.open(tmp_path / "match.gif").size == (560, 600)
    assert "Time was up after 0.5 simulated seconds" in capsys.readouterr().out


def test_a_parameter_file_sets_the_match_up_unless_an_option_does(tmp_path):
    (config := tmp_path / "robot.yaml").write_text(
        f"sim:\n  ros__parameters: {{seed: 7, robots: 2, time_limit: 9.0, out: '{tmp_path}'}}\n"
    )
    assert main(["sim", "--config", str(config), "--time-limit", "0.3", "--kill", "0.2"]) == 0
    report = json.loads((tmp_path / "report.json").read_text())
    assert (report["seed"], report["seconds"], report["full_tiling"]) == (7, 0.3, False)
    assert [robot["outcome"] for robot in report["robots"]] == ["time up", "failed"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--time-limit 0", "--time-limit must be a positive number"),
        ("--time-limit nan", "--time-limit must be a positive number"),
        ("--seed -1", "--seed must be 0 or more"),
        ("--kill -1", "--kill must be a positive number"),
        ("--board 15", "15"),
        ("--set chassis.kq=1", "unknown setting 'chassis.kq'"),
        ("--set chassis.kp", "expected NAME=VALUE"),
        ("--set arm.grip.current=9", "outside its range of 0 to 3 A"),
        ("--set sim.supply_floor=pink", "not one of grey, blue, yellow"),
        ("--set robot.lift.lower_stop=0", "lower_stop must be less than its floor_angle"),
        ("--config missing.yaml", "missing.yaml: No such file"),
        ("--castles two.txt", "two.txt holds 2 boards"),
        ("--out two.txt", "two.txt: File exists"),
        ("--view", "--view needs a screen"),
    ],
)
def test_bad_input_gets_one_line_and_exit_2(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    for variable in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(variable, raising=False)
    (tmp_path / "two.txt").write_text(2 * BOARD)
    assert main(["sim", *arguments.split()]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def test_the_command_starts_without_the_heavy_libraries():
    code = "import sys, rm_cli.main; rm_cli.main.main(['settings']); "
    code += "print({'cv2', 'mujoco', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).endswith("\nset()\n")


def test_only_the_simulator_needs_mujoco():
    names = [name for name in docstrings(commands) if name not in ("sim", "range", "duel")]
    code = "".join(f"import rm_cli.commands.{name}; " for name in names)
    code += "import sys; print('mujoco' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_a_simulated_match_is_quick_unless_the_user_says_that_the_field_is_not_clear(
    tmp_path, capsys
):
    def planned_seconds(*options):
        arguments = "--time-limit", "0.1", "--set", "mission.time_limit=2000", "--out"
        assert main(["sim", *arguments, str(tmp_path), *options]) == 0
        return int(re.search(r"trips in (\d+) s", capsys.readouterr().out)[1])

    assert planned_seconds("--set", "mission.field_clear=false") > 1.1 * planned_seconds()


def test_ctrl_c_reports_the_match_so_far_and_replaces_each_file_whole(
    tmp_path, monkeypatch, capsys
):
    (gif := tmp_path / "match.gif").write_bytes(b"earlier")
    play_until = Match.play_until

    def interrupted(match, seconds):
        play_until(match, seconds)
        assert gif.read_bytes() == b"earlier"
        if seconds >= 0.2:
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(Match, "play_until", interrupted)
    assert main(["sim", "--gif", "--out", str(tmp_path)]) == 130
    report = json.loads((tmp_path / "report.json").read_text())
    assert (report["outcome"], report["seconds"], Image.open(gif).size) == (
        "interrupted",
        0.2,
        (560, 600),
    )
    assert "Interrupted after 0.2 simulated seconds" in capsys.readouterr().out
    assert not list(tmp_path.glob(".*"))


def test_an_output_that_cannot_be_written_is_found_before_the_match(tmp_path, capsys):
    (tmp_path / "budget.png").mkdir()
    assert main(["sim", "--out", str(tmp_path)]) == 2
    assert capsys.readouterr() == ("", f"rmbot sim: {tmp_path}/budget.png: Is a directory\n")


def test_a_video_that_does_not_fit_is_an_error_and_keeps_the_earlier_one(
    tmp_path, monkeypatch, capsys
):
    (video := tmp_path / "match.mp4").write_bytes(b"earlier")
    limits, play_until = resource.getrlimit(resource.RLIMIT_FSIZE), Match.play_until

    def cramped(match, seconds):
        play_until(match, seconds)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))

    monkeypatch.setattr(Match, "play_until", cramped)
    try:
        status = main(["sim", "--time-limit", "0.3", "--video", "--out", str(tmp_path)])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (status, video.read_bytes()) == (2, b"earlier")
    assert "could not be written whole" in capsys.readouterr().err
