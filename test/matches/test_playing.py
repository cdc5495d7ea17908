"""The whole robot in stage two, on small fields."""

import json
import math

import cv2
import numpy as np
import pytest

from rm_cli.main import main
from rm_common import actions, topics
from rm_common.field import Colour
from rm_common.geometry import Twist
from rm_common.messages import DriveCommand, Driver, Outcome, Stage
from rm_common.piles import on_grid
from rm_common.raid import described
from rm_common.settings import with_values
from rm_common.supply import START_POSES
from rm_planner.adviser import Build, Take, Unload
from rm_planner.rules import BUILDING_SECONDS, Pile, Side
from rm_robots.bricklayer.settings import for_stage_two
from rm_sim.bricklayer.settings import checked, simulated
from rm_sim.matches.layout import scene_of
from rm_sim.matches.stage_two import StageTwo
from rm_sim.matches.trial import COLOUR, Trial
from rm_sim.physics.studs import LOCKING_DISTANCE
from rm_sim.referees.stage_two import strip_at

SETTINGS = checked(simulated(for_stage_two({"sim.camera_rate": 15.0, "sim.board": 2})))
EXACT = with_values(SETTINGS, {"sim.description_errors": 0.0})


def test_a_road_cell_becomes_a_castle_whose_top_brick_is_carried_home():
    trial = Trial(EXACT, seed=1, roads=[48])
    assert not trial.play(Build(48, (COLOUR,) * 3, 2))
    assert trial.referee.position().piles == {48: Pile.castle([COLOUR])}
    top = {brick.number for brick in trial.referee.in_cells()[48][2:]}
    assert not trial.play(Take(48, (COLOUR,)))
    assert not trial.play(Unload(COLOUR, (COLOUR,)))
    assert trial.referee.position().piles == {48: Pile((COLOUR,) * 3)}
    strips = {strip_at(brick.pose) for brick in trial.referee.lying() if brick.number in top}
    assert strips == {None, COLOUR}


def test_a_brick_lands_within_half_of_what_the_studs_allow(monkeypatch):
    trial, misses = Trial(EXACT, seed=3), {}
    studs = trial.referee.studs
    lock = studs._lock

    def note_landing(brick, below):
        if below:  # along its length, since the second of a layer is set down aside
            lies = studs.pose(below[0]).relative_to(studs.pose(brick))
            misses.setdefault(brick, abs(lies.x - on_grid(lies).x))
        lock(brick, below)

    monkeypatch.setattr(studs, "_lock", note_landing)
    assert not trial.play(Build(48, (COLOUR,) * 4, 2))
    assert len(misses) == 2
    assert max(misses.values()) < LOCKING_DISTANCE / 2


@pytest.mark.parametrize("told", [(), (COLOUR,) * 3, (Colour.RED,) * 6])
def test_the_camera_corrects_a_wrong_description_before_the_gripper_moves(told):
    trial = Trial(EXACT, seed=len(told), castles=[48])
    trial.match.teams[Side.DEFENDERS][1].describer.look = lambda *_: False
    trial.host.publish(topics.FIELD, described({48: told} if told else {}))
    assert not trial.play(Take(48, (COLOUR,)))
    assert trial.referee.position().piles == {48: Pile((COLOUR,) * 3)}
    changes = trial.host.latest[topics.COPILOT_STATE].changes
    assert [(len(change.bricks), change.seen) for change in changes] == [(4, True), (3, False)]
    assert trial.play(Take(48, (Colour.RED,))) == "the pile is not as this move needs it"


def test_a_brick_is_stacked_on_request():
    trial = Trial(EXACT, seed=2, roads=[48])
    host, match = trial.host, trial.match
    for action, request in (
        (actions.PICK, actions.Pick(COLOUR)),
        (actions.STACK, actions.Stack(48)),
    ):
        goal = host.send_goal(action, request)
        while goal.running:
            match.tick()
        assert (goal.outcome, goal.reason) == (Outcome.SUCCEEDED, "")
    assert trial.referee.position().piles == {48: Pile((COLOUR,) * 2)}


def test_the_robot_acts_in_a_blackout_yields_to_the_sticks_and_hands_back():
    random, starts = np.random.default_rng(0), [START_POSES["yellow-blue"]]
    scene = scene_of({27: (Colour.GREEN,)}, starts, SETTINGS.sim, random)
    match = StageTwo(scene, EXACT, random, clock=BUILDING_SECONDS + 9.0)
    robot, driver = match.teams[Side.DEFENDERS]
    copilot, chassis = robot.host["copilot"], robot.host["chassis"].controller
    driver.carries_on = False

    match.play_until(BUILDING_SECONDS + 9.2)
    assert copilot.stage is Stage.PLAYING
    chassis.drive(DriveCommand(match.world.time, Driver.REMOTE, Twist()))
    match.play_until(BUILDING_SECONDS + 9.3)
    assert copilot.activity == "a person took over"

    match.play_until(BUILDING_SECONDS + 14.9)
    assert copilot.activity.startswith("build cell")
    assert math.hypot(*chassis.odometry().pose.point) > 0.3
    match.play_until(BUILDING_SECONDS + 16.5)
    assert copilot.activity == "handed back"
    assert chassis.state().driver is None
    assert chassis.odometry().twist.speed < 0.01


def test_the_command_writes_a_position_that_scores_the_same(tmp_path, capsys):
    options = ["--stage", "2", "--time-limit", "0.5", "--video", "--gif", "--bag", "--out"]
    assert main(["sim", *options, str(tmp_path)]) == 0
    assert cv2.VideoCapture(str(tmp_path / "match.mp4")).get(cv2.CAP_PROP_FRAME_COUNT) == 10
    assert (tmp_path / "match.gif").stat().st_size > 1000
    assert "/copilot/field" in (tmp_path / "bag/metadata.yaml").read_text()
    assert "Score sheet" in capsys.readouterr().out
    report = json.loads((tmp_path / "report.json").read_text())
    assert (report["castles"], report["road_cells"], report["attackers"]) == (16, 48, 0)
    assert cv2.imread(str(tmp_path / "field.png")) is not None
    (tmp_path / "position.json").write_text(json.dumps(report["position"]))
    assert main(["score", str(tmp_path / "position.json"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["defenders"] == report["defenders"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--robots 2", "--robots is for stage one only"),
        ("--set robot.gripper.open_stop=0.26", "refitted robot, with robot.gripper.open_stop=0.31"),
    ],
)
def test_what_stage_two_cannot_do_is_refused(tmp_path, capsys, options, cause):
    assert main(["sim", "--stage", "2", "--out", str(tmp_path), *options.split()]) == 2
    assert cause in capsys.readouterr().err
