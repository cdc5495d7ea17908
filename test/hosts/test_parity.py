"""What once held only in ROS, or only in `rmbot sim`, holds in every host."""

import json

import pytest
from phone_rig import console, wait_for
from rig import REACH, brick_at, homed

from rm_cli.main import main
from rm_common import topics
from rm_common.field import Colour
from rm_common.limits import SpeedLimits
from rm_common.messages import AlignRequest, FieldPlan, Outcome, Stage
from rm_common.runtime.lockstep import Lockstep
from rm_planner.board import builtin_board
from rm_planner.tiling import plan_board
from rm_robots.bricklayer.components import LOCALISER, PLANNER
from rm_robots.bricklayer.settings import for_stage_two
from rm_sim.bricklayer.settings import checked, simulated
from rm_sim.matches.stage_one import Match

BOARD = builtin_board(2)


def report_after(tmp_path, *arguments):
    assert main(["sim", "--time-limit", "0.1", "--out", str(tmp_path), *arguments]) == 0
    return json.loads((tmp_path / "report.json").read_text())


def test_the_consoles_robot_plays_the_plan_of_rmbot_sim(tmp_path):
    played = Match(BOARD, checked(simulated({"planner.board": 2}))).host["planner"].plan
    assert played.bricks != plan_board(BOARD).bricks  # the quickest is not that of least haul
    with console(tmp_path, "--sim", "--board", 2) as client:
        shown = wait_for(lambda: client.state()["plan"])
    assert shown["roads"] == played.to_json()["roads"]


@pytest.mark.parametrize("name", ["sim.board", "planner.board"])
def test_rmbot_sim_plays_the_board_and_the_seed_of_the_settings(name, tmp_path):
    report = report_after(tmp_path, "--set", f"{name}=4", "--set", "sim.seed=9")
    assert {castle["cell"] for castle in report["castles"]} == set(builtin_board(4).castles)
    assert report["seed"] == 9


def test_rmbot_sim_reads_the_castle_file_of_the_settings(tmp_path):
    board = builtin_board(5)
    cells = [cell for colour in Colour for cell in board.castles_of(colour)]
    (file := tmp_path / "castles.txt").write_text(" ".join(map(str, cells)))
    report = report_after(tmp_path, "--set", f"sim.castles_file={file}")
    assert {castle["cell"] for castle in report["castles"]} == set(cells)


@pytest.mark.parametrize("name", ["sim.start_corner", "localiser.start_corner"])
def test_one_start_corner_serves_the_world_the_localiser_and_the_planner(name):
    settings = checked(simulated({name: "green-red"}))
    corners = (group.start_corner for group in (settings.sim, settings.localiser, settings.planner))
    assert set(corners) == {"green-red"}
    assert min(Match(BOARD, settings).referee.world.data.qpos[:2]) > 8.0


def test_the_planner_plans_for_the_missions_speed_also_when_that_changes():
    def planner(values):
        return Lockstep([PLANNER], checked(simulated({"planner.board": 2, **values})))

    fast, slow = planner({}), planner({"mission.speed": 0.7})
    assert slow["planner"].schedule.seconds > fast["planner"].schedule.seconds + 60
    fast.publish(topics.SPEED_LIMITS, SpeedLimits(field_clear=True, speed=0.7))
    fast.step()
    assert fast["planner"].schedule.seconds == slow["planner"].schedule.seconds


def test_a_start_is_refused_with_the_reason():
    settings = checked(simulated({"sim.board": 2}) | {"arm.enable_at_start": False})
    match = Match(BOARD, settings)
    match.play_until(5.0)
    state = match.stopwatches[0].state
    assert (state.stage, state.activity) == (Stage.FAILED, "the arm is not enabled")


def test_other_castles_end_the_mission():
    match = Match(BOARD, checked(simulated({"sim.board": 2})))
    match.play_until(0.5)
    match.host.publish(topics.PLAN, FieldPlan(builtin_board(3).castles, {}, ()))
    match.play_until(1.0)
    assert match.stopwatches[0].state.activity == "the plan has changed"


def test_a_stop_cancels_alignment():
    rig = homed(bricks=[brick_at(REACH + 0.4)], vision=True)

    def stop():
        if rig.pose.x > 0.05:
            rig.host.publish(topics.ESTOP, True)

    assert rig.align(AlignRequest(1, None), stop).outcome is Outcome.CANCELLED


@pytest.mark.parametrize(("values", "listens"), [({}, True), (for_stage_two({}), False)])
def test_the_castles_of_stage_one_are_no_landmarks_in_stage_two(values, listens):
    assert Lockstep([LOCALISER], checked(values)).wanted(topics.PLAN) is listens
