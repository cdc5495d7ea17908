"""The console and the simulated robot, stepped by hand: marks go both ways."""

import asyncio
from dataclasses import replace

from rm_cli.console_robot import SimulatedRobot
from rm_common.field import Colour, cell_at, cell_centre
from rm_common.geometry import Pose
from rm_common.messages import ArmAction, FieldPlan, Outcome, Progress, Stage
from rm_common.supply import START_POSES, supply_pose
from rm_console.phone.placements import PlacementWatch
from rm_console.phone.views import robot_view
from rm_planner.board import builtin_board
from rm_sim.settings import MatchSettings

SETTINGS = MatchSettings()
CASTLES = builtin_board(2).castles


def run_until(robot, condition, watch, planned):
    """The marks that were made on the way."""
    marks, deadline = {}, robot.match.world.time + 40
    while True:
        robot.step()
        marks |= watch.changes(robot.status(), planned)
        if condition():
            return marks
        assert robot.match.world.time < deadline, robot.status().mission


def test_a_brick_moved_by_hand_is_unmarked_and_marked_in_the_colour_seen():
    plan = FieldPlan(CASTLES, {45: Colour.RED}, (), frozenset([45]))
    before_it = Pose(*cell_centre(45)).compose(Pose(-0.75))
    robot, watch = SimulatedRobot(SETTINGS, before_it, 0, plan), PlacementWatch(0.43)

    def finish(request):
        assert asyncio.run(request) == ""
        return run_until(robot, idle, watch, {45: Colour.GREEN})

    def idle():
        status = robot.status()
        return Outcome.RUNNING not in (status.arm.progress.outcome, status.alignment.outcome)

    run_until(robot, idle, watch, {})
    finish(robot.align())
    assert finish(robot.move_arm(ArmAction.PICK, watch.colour_at_gripper(robot.status()))) == {
        45: None
    }
    assert finish(robot.move_arm(ArmAction.PLACE, None)) == {45: Colour.RED}


def test_the_mission_reports_its_brick_and_skips_one_that_is_marked_under_way():
    bricks = {44: Colour.BLUE, 45: Colour.BLUE}
    robot = SimulatedRobot(
        SETTINGS, supply_pose(Colour.BLUE, 0, 1.3), 0, FieldPlan(CASTLES, bricks, ())
    )
    watch, mission = PlacementWatch(0.43), robot.match.player.mission
    run_until(robot, lambda: robot.status().arm.homed, watch, bricks)
    assert asyncio.run(robot.play()) == ""
    run_until(robot, lambda: mission.state.activity.startswith("laying"), watch, bricks)
    target = int(mission.state.activity.split()[-1])
    # Someone else fills the cell that the robot is heading for, and 52 now wants its brick.
    bricks = bricks | {52: Colour.BLUE}
    robot.set_plan(FieldPlan(CASTLES, bricks, (), frozenset([target])))
    marks = run_until(robot, lambda: mission.stage is not Stage.PLAYING, watch, bricks)
    truth = {cell_at(brick.x, brick.y) for brick in robot.match.referee.floor_bricks()} - {None}
    assert mission.stage is Stage.DONE, mission.state
    assert set(marks) == truth == bricks.keys() - {target}
    assert robot.match.referee.castle_contacts == 0

    # A brick that is then unmarked no longer counts as laid.
    robot.set_plan(FieldPlan(CASTLES, bricks, (), frozenset(bricks)))
    robot.set_plan(FieldPlan(CASTLES, bricks, (), frozenset(bricks) - {52}))
    assert 52 not in mission.state.laid


def test_a_warning_from_the_chassis_hides_no_other_fault():
    robot = SimulatedRobot(SETTINGS, START_POSES["yellow-blue"], seed=0)
    status = robot.status()
    warned = replace(status.chassis, problem="the heading comes from the wheels")
    failed = Progress(1, Outcome.FAILED, "the camera lost the brick")
    faults = robot_view(replace(status, chassis=warned, alignment=failed))["faults"]
    assert {warned.problem, failed.reason} <= {fault["text"] for fault in faults}
