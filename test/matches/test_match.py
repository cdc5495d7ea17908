"""Whole matches, from the controllers' first tick."""

import dataclasses
import math

import pytest
from rig import move_brick

from rm_common import actions, topics
from rm_common.base import WHEEL_JOINTS
from rm_common.field import Colour, cell_at
from rm_common.geometry import Pose, Twist
from rm_common.messages import ArmAction, ArmRequest, Driver, FieldPlan, Stage
from rm_common.topics import ARM_STATE, MISSION_STATE, ODOM
from rm_mission.settings import MissionSettings
from rm_planner.board import builtin_board
from rm_sim.bricklayer.settings import checked, simulated
from rm_sim.matches.stage_one import Match
from rm_sim.physics.scene import TIME_STEP
from rm_sim.reports.stage_one import make_report

TWO_BRICKS = {48: Colour.BLUE, 41: Colour.BLUE}


def new_match(bricks=TWO_BRICKS, seed=0, settings=None):
    """Without `bricks` to lay, the planner plans."""
    values, board = {"sim.board": 2, "sim.seed": seed, **(settings or {})}, builtin_board(2)
    return Match(board, checked(simulated(values)), bricks and FieldPlan(board.castles, bricks, ()))


def report_of(match):
    return make_report(match.referee, match.stopwatches, match.world.time, match.settings)


def heard(match, topic):
    if topic not in match.host.latest:
        match.tick()
    return match.host.latest[topic]


def run(match, seconds):
    for _ in range(round(seconds / TIME_STEP)):
        match.tick()


def laid(match):
    cells = {cell_at(brick.x, brick.y): brick.colour for brick in match.referee.floor_bricks()}
    return {cell: colour for cell, colour in cells.items() if cell is not None}


def play_to(match, condition):
    while not condition():
        assert match.playing, heard(match, MISSION_STATE)
        match.tick()


def test_board_2_is_tiled_as_planned_and_played_to_the_whistle_without_touching_a_castle():
    match = new_match(bricks=None)
    plan = heard(match, topics.PLAN)
    match.play_until(420)
    report = report_of(match)
    assert (report["castle_contacts"], report["outcome"]) == (0, "done")
    assert (report["brick_contacts"], report["false_claims"]) == (0, 0)
    assert (laid(match), report["full_tiling"]) == (plan.bricks, True)
    assert report["score"] == 454 + 2 + 2 * (report["bricks_laid"] - 48) > 510
    budget = report["robots"][0]["time_budget"]
    assert sum(budget.values()) == pytest.approx(report["seconds"], abs=0.05)
    assert 0.55 * report["tiled_at"] < report["lower_bound"] < report["tiled_at"] < 265
    assert max(budget, key=budget.get) == "driving"


def test_the_robot_waits_in_its_corner_until_the_start():
    board = builtin_board(2)
    match = Match(board, checked(simulated({"sim.board": 2})), autostart=False)
    run(match, 3.0)
    assert math.dist(match.referee.robot_pose().point, match.world.scene.start.point) < 0.002
    assert heard(match, ARM_STATE).phase == "unhomed"


def test_before_an_emptied_supply_the_robot_turns_to_the_field_and_drives_on():
    start = "0.933 8.397 1.5708"  # at one end of the red supply, and facing it
    values = {"sim.board": 2, "sim.start_pose": start}
    match = Match(builtin_board(2), checked(simulated(values)), autostart=False)
    run(match, 0.5)
    for number, slot in enumerate(match.world.scene.bricks):
        if slot.colour is Colour.RED and 2.0 < slot.pose.x < 8.0:
            move_brick(match.world, number, -5.0, 0.4 * number)
    match.host.publish(topics.ARM_REQUEST, ArmRequest(1, ArmAction.HOME))
    run(match, 0.2)
    goal = match.host.send_goal(actions.GO_TO, end := Pose(8.0, 8.397, math.pi / 2))
    turned = 0.0
    while goal.running:
        match.tick()
        turned = max(turned, abs(match.referee.robot_pose().yaw - end.yaw))
    assert (goal.reason, match.referee.castle_contacts) == ("", 0)
    assert turned > 1.0
    assert math.dist(match.referee.robot_pose().point, end.point) < 0.05


def test_the_same_seed_gives_the_same_match_and_another_does_not():
    states = []
    for seed in (5, 5, 6):
        match = new_match(seed=seed)
        match.play_until(8)
        states.append(match.world.data.qpos.tolist())
    assert states[0] == states[1] != states[2]


def test_with_the_camera_blanked_the_robot_reports_failure_and_stays():
    match = new_match(settings={"sim.camera_brightness": 0.0})
    match.play_until(60)
    report = report_of(match)
    assert (report["outcome"], report["taken"], laid(match)) == ("failed", 0, {})
    assert "the camera sees no grid line" in report["reason"]
    assert math.dist(match.referee.tracks[0][0], match.referee.tracks[0][-1]) < 0.005


def test_a_camera_that_goes_blank_on_the_way_ends_the_mission():
    match = new_match()
    match.play_until(4)
    match.world.settings = dataclasses.replace(match.world.settings, camera_brightness=0.0)
    match.play_until(60)
    report = report_of(match)
    assert (report["outcome"], report["taken"], report["castle_contacts"]) == ("failed", 0, 0)
    assert "the camera sees no" in report["reason"]


def test_with_no_grip_current_no_brick_leaves_the_floor():
    match = new_match(settings={"arm.grip.current": 0.0})
    highest = 0.0
    while match.playing:
        match.play_until(match.world.time + 0.02)
        highest = max(highest, match.world.data.geom_xpos[match.world.brick_geoms, 2].max())
    assert highest == pytest.approx(0.0375, abs=0.001)
    assert "the beam sees no brick on the shelf" in report_of(match)["reason"]


def test_jaws_that_always_slip_end_the_mission_and_move_no_brick():
    match = new_match(settings={"sim.pick_failures": 1.0, "mission.max_failed_picks": 3})
    match.play_until(60)
    report = report_of(match)
    assert "3 picks failed in a row; last, the brick slipped" in report["reason"]
    assert report["taken"] == 0


def test_a_brick_snatched_from_under_the_gripper_is_seen_to_be_gone_and_replaced():
    match = new_match()
    play_to(match, lambda: heard(match, ARM_STATE).phase == "lowering")
    target = match.referee.robot_pose().apply((0.43, 0.0))
    bricks = match.world.scene.bricks
    number = min(range(len(bricks)), key=lambda n: math.dist(bricks[n].pose.point, target))
    move_brick(match.world, number, 8.9, 8.9)
    match.play_until(60)
    assert (report_of(match)["failed_picks"], laid(match)) == (1, TWO_BRICKS)


def test_a_robot_that_is_held_back_gives_up():
    match = new_match()
    play_to(match, lambda: heard(match, ODOM).twist.speed > 0.3)
    for wheel in WHEEL_JOINTS:
        match.world.model.joint(wheel).frictionloss[0] = 50
    match.play_until(20)
    assert "cannot keep to its path" in report_of(match)["reason"]


def test_a_pause_brakes_on_the_path_and_a_start_goes_on():
    match = new_match()
    play_to(match, lambda: "laying" in heard(match, MISSION_STATE).activity)
    play_to(match, lambda: heard(match, ODOM).twist.speed > 0.6)
    assert match.host.call("mission/pause").success
    match.play_until(60)
    run(match, 0.5)
    assert heard(match, MISSION_STATE).stage is Stage.PAUSED
    assert heard(match, ODOM).twist.speed < 0.03
    assert match.host.call("mission/start").success
    match.play_until(60)
    assert (laid(match), match.referee.castle_contacts) == (TWO_BRICKS, 0)


@pytest.mark.parametrize("phase", ["entering the store", "lowering", "raising"])
def test_after_an_emergency_stop_the_mission_goes_on_and_lays_each_brick_once(phase):
    match = new_match()
    play_to(match, lambda: phase[0] == "e" or "laying" in heard(match, MISSION_STATE).activity)
    play_to(match, lambda: heard(match, ARM_STATE).phase == phase)
    match.host.call("estop")
    run(match, 0.8)
    assert "emergency stop" in report_of(match)["reason"]
    assert "emergency stop" in match.host.call("mission/start").message
    match.host.call("estop/reset")
    run(match, 0.04)
    assert match.host.call("mission/start").success
    match.play_until(60)
    assert (laid(match), report_of(match)["taken"], heard(match, MISSION_STATE).stage) == (
        TWO_BRICKS,
        2,
        Stage.DONE,
    )


def test_a_persons_stick_pauses_the_mission():
    match = new_match()
    match.play_until(6)
    match.host.publish(topics.DRIVE[Driver.REMOTE], (0.0, Twist()))
    match.play_until(6.1)
    assert (heard(match, MISSION_STATE).stage, heard(match, MISSION_STATE).activity) == (
        Stage.PAUSED,
        "a person took over",
    )


@pytest.mark.parametrize("delay", [0.0, 0.033, 0.15])
def test_the_robot_finds_how_late_its_images_are_stamped_as_it_plays(delay):
    match = new_match(settings={"sim.stamp_delay": delay})
    match.play_until(60)
    assert (laid(match), match.referee.castle_contacts) == (TWO_BRICKS, 0)
    assert heard(match, topics.STAMP_DELAY).delay == pytest.approx(delay, abs=0.008)


def top_speed(match, seconds):
    fastest = 0.0
    while match.playing and match.world.time < seconds:
        match.tick()
        fastest = max(fastest, math.hypot(*match.world.data.qvel[:2]))
    return fastest


def test_on_its_own_defaults_the_robot_keeps_to_one_metre_a_second():
    match = new_match()
    match.host["mission"].configure(MissionSettings())
    assert 0.9 < top_speed(match, 60) < 1.0
    assert laid(match) == TWO_BRICKS


def test_a_robot_slows_down_as_soon_as_the_field_is_no_longer_clear():
    match = new_match({63: Colour.BLUE}, settings={"chassis.grip": 4.5})
    play_to(match, lambda: heard(match, ODOM).twist.speed > 2.0)
    match.host["mission"].configure(MissionSettings())
    match.play_until(match.world.time + 0.6)
    assert top_speed(match, 60) < 1.0
    assert (heard(match, MISSION_STATE).stage, match.referee.castle_contacts) == (Stage.DONE, 0)
