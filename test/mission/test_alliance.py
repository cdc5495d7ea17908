"""The mission's decisions, on ideal robots."""

import random
from dataclasses import replace

import numpy as np
import pytest
from ideal_field import ROBOT, IdealField

from rm_common import topics
from rm_common.alliance import alliance_starts
from rm_common.boxes import gaps_to
from rm_common.errors import InputError
from rm_common.field import Colour
from rm_common.geometry import Pose
from rm_common.messages import FieldPlan, Occupation, Replan, Stage
from rm_common.runtime.lockstep import Lockstep
from rm_common.supply import START_POSES
from rm_mission.team.wreck import Wreck
from rm_planner.board import builtin_board
from rm_planner.tiling import plan_board, replan
from rm_robots.bricklayer.components import PLANNER
from rm_sim.bricklayer.settings import checked

CORNERS = list(START_POSES.values())


def crowded(seed, robots=2, **options):
    """All the work is in one corner, and from two supplies."""
    generator, board = random.Random(seed), builtin_board(seed % 14 + 1)
    cells = [cell for cell in board.free_cells if cell // 8 < 4 and cell % 8 < 5]
    bricks = {cell: generator.choice([Colour.RED, Colour.RED, Colour.YELLOW]) for cell in cells}
    plan = FieldPlan(board.castles, bricks, ())
    return IdealField(plan, alliance_starts(CORNERS[seed % 4], robots), **options), plan


def assert_each_laid_once(field, plan):
    assert sorted(field.laid, key=lambda brick: brick[0]) == sorted(plan.bricks.items())


def switch_ally_off(robot):
    robot.mission.configure(replace(robot.mission.settings, ally_off=True))


def play_to(field, condition):
    while not condition():
        assert field.time < 100
        field.step()


@pytest.mark.parametrize("seed", [2, 5, 9, 13, 23])
def test_two_robots_in_each_others_way_share_the_work_and_keep_apart(seed):
    field, plan = crowded(seed, delay=0.12)
    field.play_until(100)
    assert_each_laid_once(field, plan)
    assert all(robot.laid and robot.mission.stage is Stage.DONE for robot in field.robots)
    assert 0.08 < field.least_gap < 0.8


@pytest.mark.parametrize("victim", [0, 1])
def test_the_cells_of_a_robot_that_dies_are_taken_over(victim):
    field, plan = crowded(4)
    robot = field.robots[victim]
    play_to(field, lambda: len(robot.bricks) == 2)
    robot.dead = True
    if victim == 0:
        assert "waiting to hear" in field.play_until(field.time + 20).robots[1].mission.activity
        switch_ally_off(field.robots[1])
    field.play_until(200)
    assert_each_laid_once(field, plan)
    assert (robot.laid, field.robots[1 - victim].mission.stage) == ([], Stage.DONE)
    assert field.least_gap > 0.05


def test_a_cell_under_a_dead_robots_gripper_is_named_and_the_rest_is_laid():
    field, plan = crowded(4)
    survivor, victim = field.robots
    play_to(field, lambda: victim.mission.state.occupation is Occupation.PLACING)
    victim.dead, cell = True, int(victim.mission.state.activity.split()[-1])
    field.play_until(200)
    assert survivor.mission.state.activity == f"there is no path to cell {cell}"
    assert {cell for cell, _ in field.laid} - {None} == plan.bricks.keys() - {cell}
    assert survivor.host.latest[topics.REPLAN].blocked == (cell,)
    assert (survivor.bricks, field.least_gap > 0.05) == ([], True)


def test_a_paused_robot_gives_up_its_cells_at_once():
    field, plan = crowded(4)
    field.play_until(1.0).robots[1].host.call("mission/pause")
    field.play_until(200)
    assert_each_laid_once(field, plan)
    assert [robot.mission.stage for robot in field.robots] == [Stage.DONE, Stage.PAUSED]


def test_a_robot_that_stops_at_speed_keeps_the_floor_that_it_brakes_on():
    field, _ = crowded(4)
    robot, other = field.robots
    play_to(field, lambda: robot.twist.speed > 2.2)
    robot.host.call("mission/abort")
    field.step()
    claim = np.reshape(robot.host.latest[topics.ALLIANCE].claim, (-1, 5))
    play_to(field, lambda: robot.twist.speed == 0.0)
    assert abs(claim[:, :2] - robot.box.pose.point).sum(axis=1).min() < 0.25
    assert len(claim) > 3
    field.play_until(field.time + 0.5)
    assert len(other.mission.teammate.claim) == 1


def test_while_the_ally_is_unheard_no_new_floor_is_claimed():
    field, plan = crowded(2)
    field.play_until(10.0).robots[1].heard = False
    field.play_until(13.9)
    before = field.robots[0].pose.point
    assert field.play_until(14.9).robots[0].pose.point == pytest.approx(before, abs=0.03)
    field.robots[1].heard = True
    assert_each_laid_once(field.play_until(100), plan)


@pytest.mark.parametrize("seed", [0, 37])
def test_whatever_the_link_does_the_robots_keep_apart(seed):
    """Each direction fails and returns by itself, for moments or for longer than the timeout."""
    (field, plan), dice = crowded(seed + 30, delay=0.12), random.Random(seed)
    while field.time < 45 and any(robot.mission.stage is Stage.PLAYING for robot in field.robots):
        for robot in field.robots:
            robot.heard = dice.random() < 0.7
        field.play_until(field.time + dice.choice([0.1, 0.3, 0.7, 2.0, 7.0]))
    for robot in field.robots:
        robot.heard = True
    field.play_until(200)
    assert field.least_gap > 0.05
    # A brick that was put back lies in no cell.
    assert sorted(cell for cell, _ in field.laid if cell is not None) == sorted(plan.bricks)


def test_robots_that_have_never_heard_each_other_stay_in_their_corners():
    field, _ = crowded(2, start=False)
    for robot in field.robots:
        robot.heard = False
        assert robot.host.call("mission/start").success
    starts = [robot.pose for robot in field.robots]
    assert [robot.pose for robot in field.play_until(30).robots] == starts


def test_a_lost_brick_is_made_up_for():
    field, plan = crowded(0, robots=1)
    (robot,) = field.robots
    play_to(field, lambda: len(robot.bricks) == 3)
    del robot.bricks[0]
    assert_each_laid_once(field.play_until(200), plan)


def test_a_brick_that_misses_its_cell_is_followed_by_another():
    board = builtin_board(2)
    field = IdealField(FieldPlan(board.castles, {45: Colour.BLUE}, ()), CORNERS[:1])
    (robot,) = field.robots
    play_to(field, lambda: robot.mission.state.occupation is Occupation.PLACING)
    play_to(field, lambda: robot.mission.navigator.tracker is None)
    robot.pose = robot.pose.compose(Pose(-0.55))
    field.play_until(100)
    assert [cell for cell, _ in field.laid] == [37, 45]
    assert robot.mission.state.laid == (45,)


def test_a_report_has_claims_and_a_bad_one_is_refused():
    field, _ = crowded(2)
    report = field.play_until(15.0).robots[0].mission.teammate.report
    assert (len(report.claim) > 0, len(report.taken) > 0) == (True, True)
    for bad in ({"claim": (1.0,)}, {"laid": (64,)}, {"taken": (-1,)}, {"free_in": float("nan")}):
        with pytest.raises(InputError):
            replace(report, **bad)


def test_a_wreck_is_found_where_it_stands_and_let_go_when_it_moves():
    wreck, promised = Wreck(ROBOT), np.array([(3.0 + n / 5, 3.0, 0.0, 0.4, 0.27) for n in range(9)])
    near_side = np.array([(3.75, y) for y in np.linspace(2.75, 3.25, 20)])
    for now in np.arange(0.0, 2.0, 0.1).tolist():
        wreck.watch(now, np.vstack([near_side, near_side + 4.0]), promised)
    assert gaps_to(wreck.boxes, np.array([(4.23, 3.2), (3.75, 2.75)])).max() <= 0.0
    assert gaps_to(wreck.boxes, np.array([(4.6, 3.0)])) > 0.2
    wreck.watch(2.1, near_side + np.array([1.2, 0.0]), promised)
    assert (len(wreck.boxes), wreck.has_moved) == (0, True)


@pytest.mark.parametrize("number", [2, 3, 10])
def test_roads_are_led_round_a_blocked_cell(number):
    plan = plan_board(builtin_board(number))
    road = max(plan.roads, key=lambda road: len(road.cells))
    blocked, laid = road.cells[len(road.cells) // 2], {road.cells[1]: road.colour}
    detour = replan(plan, laid, [blocked])
    assert detour.bricks.keys() == plan.bricks.keys() - {blocked}
    assert (len(detour.roads) >= 7, laid.items() <= detour.bricks.items()) == (True, True)
    assert replan(detour, laid, [blocked]) == detour
    assert replan(detour, laid).full


def test_robot_2s_planner_is_silent_until_its_mission_asks():
    host = Lockstep([PLANNER], checked({"mission.number": 2, "planner.board": 2}))
    host.step()
    assert host.latest == {}
    host.publish(topics.REPLAN, Replan(builtin_board(2).castles, {}, (45,)))
    host.step()
    assert set(host.latest) == {topics.REPLAN, topics.OWN_PLAN}
    assert len(host.latest[topics.OWN_PLAN].bricks) == 47
