"""The console and the simulated robot, stepped by hand: marks go both ways."""

import asyncio
from dataclasses import replace

from rm_cli.console_robot import PracticeField
from rm_common import topics
from rm_common.field import Colour, cell_at, cell_centre
from rm_common.geometry import Pose
from rm_common.messages import ArmAction, FieldPlan, Outcome, Progress, Stage
from rm_common.supply import supply_pose
from rm_console.phone.placements import PlacementWatch
from rm_console.phone.views import robot_view
from rm_planner.board import builtin_board
from rm_sim.bricklayer.hardware import set_out
from rm_sim.bricklayer.settings import checked, simulated
from rm_sim.referees.stage_one import Referee

BOARD = builtin_board(2)


class Practice:
    def __init__(self, start, planned, laid=None):
        pose = f"{start.x} {start.y} {start.yaw}"
        settings = checked(simulated({"sim.board": 2, "sim.start_pose": pose}))
        self.field, self.planned = PracticeField(settings), planned
        self.link, self.host = self.field.robot_link, self.field.robot.host
        self.watch = PlacementWatch(settings.robot.lift.reach)
        if laid:
            (self.field.robot.hardware,) = set_out(settings, BOARD.castles, laid)
            self.field.run(0.2)
            self.finish(self.link.move_arm(ArmAction.HOME, None))
        self.referee = Referee(self.field.robot.hardware.world, BOARD)
        self.run_until(self.idle)

    def idle(self):
        status = self.link.status()
        return Outcome.RUNNING not in (status.arm.progress.outcome, status.alignment.outcome)

    def plan(self, bricks, laid=()):
        self.planned = bricks
        self.host.publish(topics.PLAN, FieldPlan(BOARD.castles, bricks, (), frozenset(laid)))
        self.field.run(0.14)

    def finish(self, command):
        async def answer():
            task = asyncio.create_task(command)
            while not task.done():
                await asyncio.sleep(0.02)
                self.field.run(0.02)
            return task.result()

        assert asyncio.run(answer()) == ""
        return self.run_until(self.idle)

    def run_until(self, condition):
        """The marks that were made on the way."""
        marks, deadline = {}, self.host.time + 40
        while True:
            self.field.run(0.02)
            marks |= self.watch.changes(self.link.status(), self.planned)
            if condition():
                return marks
            assert self.host.time < deadline, self.link.status().mission


def test_a_brick_moved_by_hand_is_unmarked_and_marked_in_the_colour_seen():
    before_it = Pose(*cell_centre(45)).compose(Pose(-0.75))
    robot = Practice(before_it, {45: Colour.GREEN}, laid={45: Colour.RED})
    robot.finish(robot.link.call("align/start"))
    colour = robot.watch.colour_at_gripper(robot.link.status())
    assert robot.finish(robot.link.move_arm(ArmAction.PICK, colour)) == {45: None}
    assert robot.finish(robot.link.move_arm(ArmAction.PLACE, None)) == {45: Colour.RED}


def test_the_mission_reports_its_brick_and_skips_one_that_is_marked_under_way():
    robot = Practice(supply_pose(Colour.BLUE, 0, 1.3), {})
    mission = robot.host["mission"]
    robot.plan(bricks := {44: Colour.BLUE, 45: Colour.BLUE})
    assert robot.host.call("mission/start").success
    robot.run_until(lambda: mission.activity.startswith("laying"))
    target = int(mission.activity.split()[-1])
    # Someone else fills the cell that the robot is heading for, and 52 now wants its brick.
    robot.plan(bricks := bricks | {52: Colour.BLUE}, [target])
    marks = robot.run_until(lambda: robot.referee.watch() or mission.stage is not Stage.PLAYING)
    truth = {cell_at(brick.x, brick.y) for brick in robot.referee.floor_bricks()} - {None}
    assert mission.stage is Stage.DONE, mission.state
    assert set(marks) == truth == bricks.keys() - {target}
    assert robot.referee.castle_contacts == 0

    # A brick that is then unmarked no longer counts as laid.
    robot.plan(bricks, bricks)
    robot.plan(bricks, bricks.keys() - {52})
    assert 52 not in mission.state.laid


def test_a_warning_from_the_chassis_hides_no_other_fault():
    status = PracticeField(checked(simulated({}))).robot_link.status()
    warned = replace(status.chassis, problem="the heading comes from the wheels")
    failed = Progress(1, Outcome.FAILED, "the camera lost the brick")
    faults = robot_view(replace(status, chassis=warned, alignment=failed))["faults"]
    assert {warned.problem, failed.reason} <= {fault["text"] for fault in faults}
