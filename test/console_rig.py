"""A console and its simulated robot in one process, stepped as fast as they run."""

import asyncio
import math
from collections import defaultdict
from contextlib import contextmanager

from rm_cli.console_robot import PracticeField
from rm_common.field import cell_centre
from rm_common.geometry import Pose, wrap
from rm_common.messages import Outcome
from rm_console.phone.commands import Commands, Refused
from rm_console.phone.console import TICK, Console
from rm_console.phone.teleop_arbiter import Sticks
from rm_planner.board import builtin_board
from rm_planner.fields import Fields
from rm_planner.rules import cell_of
from rm_sim.bricklayer.settings import checked, simulated
from rm_sim.physics.scene import TIME_STEP
from rm_sim.referees.stage_one import Referee

BOARD = builtin_board(2)


@contextmanager
def operator(folder, start=None, seed=0):
    values = {"sim.board": 2, "sim.seed": seed, "console.folder": str(folder)}
    if start is not None:
        values["sim.start_pose"] = f"{start.x} {start.y} {start.yaw}"
    desk = Operator(checked(simulated(values)))
    try:
        yield desk
    finally:
        desk.shut_down()
        desk.loop.close()


class Operator:
    """Sees the true field, as a person does, and acts only through the console."""

    def __init__(self, settings):
        self.settings, self.field = settings, PracticeField(settings)
        self.world, self.loop = self.field.robot.hardware.world, asyncio.new_event_loop()
        self.referee, self.notices = Referee(self.world, BOARD), {}
        self.start_up()
        self.settle()

    def start_up(self):
        settings, field = self.settings, self.field
        self.console = Console(
            settings.console, settings.robot, field.planner_link, field.robot_link, True
        )
        chores = self.console.keep_solved(), self.console.keep_saved(), self.console.keep_time()
        self._chores = list(map(self.loop.create_task, chores))
        self.until(lambda: self.console.plan)

    def shut_down(self):
        for chore in self._chores:
            chore.cancel()
        self.loop.run_until_complete(asyncio.wait(self._chores))
        self.console = None

    @property
    def status(self):
        return self.field.robot_link.status()

    def step(self, sticks=None):
        for _ in range(round(TICK / TIME_STEP)):
            self.field.run(TIME_STEP)
            self.referee.watch()
        if self.console is not None:
            now = self.world.time
            self.console.driving.arbiter.hear("phone", Sticks(now, *sticks or ()), now)
            self.console.step(now)
            if news := self.console.match["news"]:
                self.notices[news["number"]] = news["text"]
        self.loop.run_until_complete(asyncio.sleep(0))

    def until(self, condition, sticks=lambda: None):
        deadline = self.world.time + 60
        while not condition():
            assert self.world.time < deadline, self.status
            self.step(sticks())

    def wait(self, seconds):
        end = self.world.time + seconds
        self.until(lambda: self.world.time >= end)

    def settle(self):
        self.wait(0.1)
        self.until(lambda: self.status.arm.progress.outcome is not Outcome.RUNNING)
        self.until(lambda: self.status.alignment.outcome is not Outcome.RUNNING)
        self.wait(0.3)

    def tap(self, name, **fields):
        """Gives the refusal, if any. It does not wait for the robot to finish."""
        task = self.loop.create_task(Commands(self.console).run(name, Fields(fields)))
        self.until(lambda: self.loop.run_until_complete(asyncio.wait([task], timeout=TICK))[0])
        try:
            return task.result()
        except Refused as refusal:
            return str(refusal)

    def do(self, *actions):
        for action in actions:
            name, fields = (
                (action, {}) if action in ("align", "reset") else ("arm", {"action": action})
            )
            assert self.tap(name, **fields) is None
            self.settle()

    def await_new_field(self):
        running = self.loop.create_task(self.field.keep_running())
        self.loop.run_until_complete(asyncio.wait_for(self.field.robot_link.ready.wait(), 60))
        running.cancel()
        self.world = self.field.robot.hardware.world
        self.referee = Referee(self.world, BOARD)
        self.settle()

    def drive_to(self, goal, patience=15.0):
        """In a straight line. Gives up where the guard holds the robot back."""
        end = self.world.time + patience

        def error():
            pose = self.referee.robot_pose()
            return *pose.inverse().apply(goal.point), wrap(goal.yaw - pose.yaw)

        self.until(
            lambda: math.hypot(*error()) < 0.01 or self.world.time > end,
            lambda: [max(min(5 * axis, 1.0), -1.0) for axis in error()],
        )
        self.wait(0.6)

    def bring_gripper_to(self, cell, yaw=0.0, beyond=0.0):
        self.drive_to(
            Pose(*cell_centre(cell), yaw).compose(Pose(beyond - self.settings.robot.lift.reach))
        )

    def marks(self):
        piles = self.console.match_state.bricks.items()
        return {cell: sorted(brick.colour.value for brick in pile) for cell, pile in piles}

    def truth(self):
        piles = defaultdict(list)
        for brick in self.referee.floor_bricks():
            if brick.counts and (cell := cell_of(brick)) is not None:
                piles[cell].append(brick.colour.value)
        return {cell: sorted(colours) for cell, colours in piles.items()}

    def check(self):
        """The marks, once they and the score have been found equal to the referee's."""
        assert self.marks() == self.truth()
        assert self.console.live()["score"] == self.referee.score().total
        return self.marks()
