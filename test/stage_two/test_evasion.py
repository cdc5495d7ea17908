"""Ideal wheels and no camera, but the real scanners, tracker and driving among castles."""

import math

import mujoco
import numpy as np
import pytest
from ideal_field import CHASSIS

from rm_common.field import CELL_SIZE, Colour, cell_centre
from rm_common.geometry import Pose, Twist
from rm_common.messages import ArmState, Localisation, Mode, Odometry, Progress
from rm_common.piles import tower
from rm_common.supply import Slot
from rm_mission.skills.context import Blocked, Context, MissionError
from rm_mission.skills.navigator import Navigator
from rm_mission.stage_two.evasion import Evasion
from rm_nav.field_state import FieldState
from rm_nav.world_model import tall_piles
from rm_planner.board import builtin_board
from rm_planner.rules import Side
from rm_sim.bricklayer.hardware import new_world
from rm_sim.bricklayer.settings import checked, simulated
from rm_sim.devices.scanner import Scanner
from rm_sim.physics.scene import Scene

STEP = 0.02
SETTINGS = checked(simulated({}))
FIELD = FieldState(dict.fromkeys(builtin_board(2).castles, tower([Colour.RED] * 4)))
RAISED = ArmState(0, Mode.RUNNING, "", True, "", Progress(), True, False, (), 0, 0, 0)
TOUCHING = 1.12  # m between the centres of two robots that hold bricks out to each other


def crossing(x, y, yaw=0.0):
    return Pose(x * CELL_SIZE, y * CELL_SIZE, yaw)


class Runner:
    def __init__(self, world, number, goals, random):
        self.world, self.pose, self.twist = world, world.scene.starts[number], Twist()
        self.scanner, self.scan, self.outcomes = Scanner(world, number, random), None, []
        self.context = context = Context(SETTINGS.robot, SETTINGS.mission)
        context.world.state, context.arm, context.chassis = FIELD, RAISED, CHASSIS
        self.navigator, self.opponents = Navigator(context), context.world.strangers
        self.address = world.model.jnt_qposadr[world.model.body_jntadr[world.robot_bodies[number]]]
        self.script = self.visit(goals, list(Side)[number])

    def visit(self, goals, side):
        traffic = Evasion(self.context, self.navigator, SETTINGS.copilot.evasion, side)
        yield from self.context.rest(0.3)
        for goal in goals:
            try:
                yield from traffic.go([goal], lead=0.0)
                self.outcomes.append("arrived")
            except Blocked as blocked:
                self.outcomes.append(str(blocked))

    def step(self):
        context, now = self.context, self.world.time
        self.scan = self.scanner.poll() or self.scan
        context.now, context.odometry = now, Odometry(now, self.pose, self.twist)
        context.localisation = Localisation(now, Pose(), 0, 0, 0)
        self.opponents.update(context.odometry, Pose(), self.scan, tall_piles)
        outputs = next(self.script, None)
        twist = self.twist = self.navigator.twist()
        self.pose = self.pose.compose(Pose(twist.vx * STEP, twist.vy * STEP, twist.yaw_rate * STEP))
        turn = math.cos(self.pose.yaw / 2), 0, 0, math.sin(self.pose.yaw / 2)
        self.world.data.qpos[self.address : self.address + 7] = *self.pose.point, 0, *turn
        return outputs is not None


def runners(first, second, seed=0):
    """Each is a start, followed by its goals."""
    random = np.random.default_rng(seed)
    bricks = [
        (Slot(brick.colour, Pose(*cell_centre(cell)).compose(brick.pose)), brick.layer)
        for cell, stack in FIELD.piles.items()
        for brick in stack
    ]
    slots, layers = zip(*bricks, strict=True)
    scene = Scene({}, slots, first[0], other_starts=(second[0],), layers=layers)
    world = new_world(scene, SETTINGS, random)
    return [Runner(world, n, poses[1:], random) for n, poses in enumerate((first, second))]


def least_distance(one, other):
    least, world, busy = math.inf, one.world, True
    while busy:
        mujoco.mj_kinematics(world.model, world.data)
        busy = one.step() | other.step()
        world.ticks += 10
        least = min(least, math.dist(one.pose.point, other.pose.point))
    return least


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ((crossing(1, 5), crossing(9, 5)), (crossing(9, 5, math.pi), crossing(1, 5, math.pi))),
        ((crossing(1, 4), crossing(8, 4)), (crossing(5, 8), crossing(5, 1))),
        ((crossing(2, 5), crossing(8, 5)), (crossing(5, 5),)),
    ],
    ids=["head on", "at a crossing", "past one that stands"],
)
def test_robots_that_meet_keep_apart_and_get_through(first, second):
    one, other = runners(first, second)
    assert least_distance(one, other) > TOUCHING
    assert {*one.outcomes, *other.outcomes} == {"arrived"}


def test_a_goal_that_an_opponent_stands_on_is_given_up():
    one, other = runners((crossing(3, 5), crossing(6, 5)), (crossing(6, 5),))
    assert least_distance(one, other) > TOUCHING
    assert one.outcomes == ["an opponent is in the way"]


def test_a_castle_that_nobody_has_described_is_no_opponent():
    one, other = runners((crossing(1, 5), crossing(9, 5)), (crossing(9, 9),))
    one.context.world.state = FieldState()
    least_distance(one, other)
    assert one.outcomes == ["arrived"]
    assert one.opponents.distance(crossing(5, 5).point) > 4.0


def test_the_robot_stops_when_its_scanners_go_silent():
    one, other = runners((crossing(1, 5), crossing(9, 5)), (crossing(9, 9),))
    poll = one.scanner.poll
    one.scanner.poll = lambda: poll() if one.world.time < 0.8 else None
    with pytest.raises(MissionError, match="no scans"):
        least_distance(one, other)
    assert one.twist.speed < 0.06
    assert one.pose.x < 5 * CELL_SIZE
