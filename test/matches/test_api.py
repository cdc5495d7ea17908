"""`rm_api` and the examples, on the simulated robot."""

import json
import math
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from rm_api import Cancelled, Detection, Failed, Refused, Robot
from rm_common import topics
from rm_common.geometry import Twist
from rm_common.messages import Driver, Presence, Stage

ROOT = Path(__file__).parents[2]
AT_THE_SUPPLY = {"localiser.start_pose": "4.82 0.933 -1.571"}


def example(name, folder):
    command = [sys.executable, ROOT / f"examples/{name}.py"]
    return subprocess.check_output(command, cwd=folder, text=True)


def test_each_example_is_short():
    lengths = [len(file.read_text().splitlines()) for file in ROOT.glob("examples/*.py")]
    assert len(lengths) == 5
    assert max(lengths) < 40


def test_the_manuals_program_lays_a_brick(capsys):
    page = (ROOT / "docs/programming.md").read_text(encoding="utf-8")
    exec(page.split("```python\n")[1].split("```")[0], {})
    x, score = map(float, capsys.readouterr().out.split())
    assert (x, score) == pytest.approx((4.665, 43), abs=0.02)


def test_the_first_example_lays_a_brick_and_writes_its_report(tmp_path):
    assert "Aboard: ['blue']" in example("lay_a_brick", tmp_path)
    report = json.loads((tmp_path / "out/report.json").read_text())
    assert report["robots"][0]["laid"] == [42]
    assert report["false_claims"] + report["castle_contacts"] + report["brick_contacts"] == 0


def test_the_strategy_joins_two_pairs_of_castles(tmp_path):
    scores = re.findall(r"(\d+) points", example("strategy", tmp_path))
    assert 0 < int(scores[0]) < int(scores[1])
    assert json.loads((tmp_path / "out/report.json").read_text())["false_claims"] == 0


def test_the_robot_lines_up_by_the_examples_detector(tmp_path):
    assert example("detector", tmp_path) == "Aboard: ['blue']\n"


def test_the_examples_detector_reads_no_brick_in_the_castle_by_the_start():
    names, colours = {}, set()
    exec((ROOT / "examples/detector.py").read_text().split("\nconnect = ")[0], names)

    def detect(picture):
        found = list(names["detect"](picture))
        colours.update(each.colour for each in found)
        return found

    with Robot.simulated(detector=detect) as robot:
        assert robot.castles[56] == "green"
        robot.pick("blue")
    assert colours == {"blue", "yellow"}  # the two supplies beside the corner


def test_a_brick_that_a_teams_detector_misses_stays_on_the_map():
    facing_a_supply = {"localiser.start_pose": "4.665 1.866 -1.571"}
    with Robot.simulated(detector=lambda _: [], settings=facing_a_supply) as robot:
        robot.sleep(3.0)
        latest = robot._link._match.host.latest
    assert not latest[topics.LOCALISATION].lost
    pieces = latest[topics.MAP]
    assert {piece.presence for piece in pieces} == {Presence.EXPECTED}


def test_what_a_detector_raises_reaches_the_program():
    with pytest.raises(ValueError, match="'pink' is not a valid Colour"):
        Robot.simulated(detector=lambda _: [Detection("pink", 0, 0, 0)]).sleep(1.0)


def test_the_camera_the_detections_and_the_arms_moves():
    with Robot.simulated(settings=AT_THE_SUPPLY) as robot:
        with pytest.raises(Refused, match="the arm is not homed"):
            robot.move_arm("pick")
        with pytest.raises(Refused, match="'wave' is not one of home, pick"):
            robot.move_arm("wave")
        robot.drive(-0.3, seconds=1.0)
        robot.move_arm("home")
        with pytest.raises(Failed, match="the jaws closed on nothing"):
            robot.move_arm("pick", "blue")
        picture = robot.camera()
        brick = min(robot.detections, key=lambda found: math.hypot(found.x, found.y))
        column, row = picture.pixels(brick.x, brick.y, 0.075).astype(int)
        blue, _, red = picture.image[row, column]
        assert (brick.colour, robot.load) == ("blue", [])
        assert blue > 150 > red


def test_driving_by_velocity_ends_at_rest_and_says_what_stops_it():
    with Robot.simulated(settings={"localiser.start_pose": "5.598 1.866 0"}) as robot:
        host = robot._link._match.host
        robot.move_arm("home")
        start = robot.pose
        for _ in range(10):
            robot.drive(0.5, seconds=0.1)
        assert robot.velocity.vx == pytest.approx(0.5, abs=0.05)
        robot.stop()
        assert robot.pose.x - start.x == pytest.approx(0.5, abs=0.05)
        with pytest.raises(Failed, match="the guard is holding the robot back"):
            [robot.drive(vy=-0.8, seconds=0.1) for _ in range(100)]
        assert robot.report()["brick_contacts"] == 0
        host.tap(topics.ODOM, lambda _: host.publish(topics.DRIVE[Driver.REMOTE], (0.0, Twist())))
        with pytest.raises(Cancelled, match="the remote is driving"):
            robot.drive(0.5, seconds=2.0)
        host.publish(topics.ESTOP, True)
        robot.sleep(0.1)
        with pytest.raises(Refused, match="emergency stop"):
            robot.drive(0.5, seconds=1.0)


@pytest.mark.parametrize("call", ["go_to(4.665, 6.531)", "drive(1.0, seconds=9)", "play()"])
def test_ctrl_c_stops_the_robot(call):
    robot = Robot.simulated(settings={"localiser.start_pose": "1.866 3.732 0"})
    match, interrupt = robot._link._match, [signal.SIGINT]
    robot.move_arm("home")

    def press(odometry):
        if odometry.twist.speed > 0.8 and interrupt:
            signal.raise_signal(interrupt.pop())

    match.host.tap(topics.ODOM, press)
    with pytest.raises(KeyboardInterrupt), robot:
        eval(f"robot.{call}")
    assert match.referee.contacts.top_speed() < 0.05
    assert match.host["mission"].stage is not Stage.PLAYING
    with pytest.raises(Refused, match="closed"):
        robot.sleep(1.0)


@pytest.mark.parametrize(
    ("size", "start", "goal"),
    [(0.5, "", (4.665, 4.665, 0.0)), (0.8, "6.531 1.866 0", (7.464, 2.799, math.pi / 2))],
)
def test_a_robot_without_an_arm_navigates(size, start, goal):
    base = {"length": size, "width": size, "wheelbase": size - 0.16, "track": size - 0.06}
    settings = {f"robot.base.{name}": value for name, value in base.items()}
    settings |= {"robot.has_arm": False, "localiser.start_pose": start}
    with Robot.simulated(settings=settings) as robot:
        robot.go_to(*goal)
        true = robot._link._match.referee.robot_pose()
        assert (*true.point, true.yaw) == pytest.approx(goal, abs=0.04)
        assert robot.report()["castle_contacts"] + robot.report()["brick_contacts"] == 0
        with pytest.raises(Refused, match="the robot has no arm"):
            robot.pick("blue")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"board": 99}, "planner.board is 99"),
        ({"world": "moon"}, "standard or gym"),
        ({"settings": {"mission.sped": 1}}, "did you mean mission.speed"),
        (
            {
                "settings": {
                    "robot.has_arm": False,
                    "robot.base.width": 0.8,
                    "robot.base.length": 0.8,
                }
            },
            "in the field's wall",
        ),
    ],
)
def test_a_bad_set_up_is_refused_with_its_cause(options, cause):
    with pytest.raises(Refused, match=cause):
        Robot.simulated(**options)


def test_away_from_a_corner_the_arm_is_homed_only_where_its_gripper_has_room():
    with Robot.simulated(settings={"localiser.start_pose": "1.866 3.732 0"}) as robot:
        robot.home()
        assert robot.pose.point == pytest.approx((1.866, 3.732), abs=0.05)
    with Robot.simulated(settings=AT_THE_SUPPLY) as robot:
        with pytest.raises(Failed, match="where its gripper has room"):
            robot.home()
        assert robot.report()["brick_contacts"] == 0
