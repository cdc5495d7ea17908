"""Studs, the referee and the locator, on bricks that are set out by hand."""

import math

import mujoco
import numpy as np
import pytest

from rm_common.dimensions import STAGE_TWO_REFIT
from rm_common.field import BRICK_MASS, GRAVITY, Colour, cell_centre
from rm_common.geometry import Pose
from rm_common.messages import Laid
from rm_common.piles import tower
from rm_common.supply import Slot
from rm_mission.skills.grasp_poses import is_tower, stand_for, ways_to_lay, ways_to_take
from rm_nav.field_state import FieldState
from rm_planner.rules import Pile, Side
from rm_sim.bricklayer.hardware import new_world
from rm_sim.bricklayer.settings import checked
from rm_sim.devices.camera import Camera
from rm_sim.physics.scene import Scene
from rm_sim.physics.studs import Studs
from rm_sim.referees.stage_two import StageTwoReferee
from rm_vision.servoing.pile_pose import fit_pile
from rm_vision.servoing.pile_view import PileView

SETTINGS = checked(STAGE_TWO_REFIT)
CELL, RED = 27, Colour.RED
MIDDLE = Pose(*cell_centre(CELL))
AWAY = Pose(1.0, 1.0)


def studs_of(stack, starts=(AWAY,)):
    bricks = tuple(Slot(brick.colour, MIDDLE.compose(brick.pose)) for brick in stack)
    layers = tuple(brick.layer for brick in stack)
    scene = Scene({}, bricks, starts[0], other_starts=starts[1:], layers=layers)
    return Studs(new_world(scene, SETTINGS, np.random.default_rng(0)))


def run(studs, ticks):
    for _ in range(ticks):
        studs.world.step()


@pytest.mark.parametrize(
    ("off", "locks"),
    [
        (Pose(y=-0.007), True),
        (Pose(0.005, -0.005, math.radians(1)), True),
        (Pose(y=-0.009), False),
        (Pose(x=0.009), False),
    ],
)
def test_a_castle_stands_only_if_its_last_brick_is_within_8_mm(off, locks):
    *rest, last = tower([RED] * 4)
    studs = studs_of([*rest, Laid(RED, 1, last.pose.compose(off))])
    run(studs, 150)
    assert StageTwoReferee(studs).position().piles[CELL] == Pile((RED,) * (4 if locks else 3))
    miss = studs.pose(3).relative_to(studs.pose(2))
    assert (math.dist(miss.point, (0.0, -0.125)) < 0.001) == locks


@pytest.mark.parametrize(("degrees", "locks"), [(3.5, True), (4.5, False)])
def test_studs_lock_within_4_degrees(degrees, locks):
    studs = studs_of([Laid(RED, 0, Pose()), Laid(RED, 1, Pose(yaw=math.radians(degrees)))])
    assert (1 in studs.below) == locks


@pytest.mark.parametrize(("pull", "parts"), [(4.7, False), (5.3, True)])
def test_studs_part_at_5_newtons(pull, parts):
    studs = studs_of(tower([RED] * 5))
    run(studs, 100)
    body = studs.world.data.body("brick_4")
    for force in np.linspace(0.0, pull + BRICK_MASS * GRAVITY, 50):
        body.xfrc_applied[2] = force
        run(studs, 3)
    run(studs, 50)
    assert sorted(studs.below) == [2, 3, 4][: 3 - parts]
    assert (body.xpos[2] > 0.2) == parts


@pytest.mark.parametrize(("clock", "side"), [(125.0, Side.DEFENDERS), (140.0, Side.ATTACKERS)])
def test_a_contact_costs_the_side_whose_screen_is_black(clock, side):
    studs = studs_of(tower([RED] * 4), (AWAY, AWAY.compose(Pose(y=0.499))))
    referee = StageTwoReferee(studs)
    for _ in range(5):
        studs.world.step()
        referee.watch(clock)
    assert referee.fouls == {side: 1, side.opponent: 0}
    assert referee.scores().defenders == (10 - 15 if side is Side.DEFENDERS else 10)


@pytest.mark.parametrize("count", [1, 3, 4, 7])
def test_the_camera_finds_a_pile_to_4_mm_from_every_stand(count):
    stack = tower([RED, RED, *[Colour.GREEN] * 6][:count])
    world, random = studs_of(stack).world, np.random.default_rng(count)
    camera = Camera(world, random)
    view = PileView(SETTINGS.robot.camera, camera.intrinsics, SETTINGS.vision.colours)
    world.data.joint("lift").qpos[0], world.data.joint("wrist").qpos[0] = 1.3, -1.3
    for work in (*ways_to_lay(stack), *ways_to_take(SETTINGS.robot, stack)):
        robot = MIDDLE.compose(stand_for(SETTINGS.robot, work.jaws, work.layer))
        turn = math.cos(robot.yaw / 2), 0, 0, math.sin(robot.yaw / 2)
        world.data.qpos[:7] = *robot.point, 0, *turn
        mujoco.mj_kinematics(world.model, world.data)
        truth, labels = MIDDLE.relative_to(robot), view.labels(camera.expose())
        found = fit_pile(view, labels, stack, truth.compose(Pose(*random.uniform(-0.02, 0.02, 3))))
        found = fit_pile(view, labels, stack, found, tracking=True)
        assert math.dist(found.compose(work.jaws).point, truth.compose(work.jaws).point) < 0.004
        assert fit_pile(view, labels, tower([Colour.BLUE] * count), truth) is None


def test_every_tower_can_be_built_and_taken_apart_from_a_rough_description():
    random, stack = np.random.default_rng(0), ()
    for count in range(8):
        work = ways_to_lay(stack)[-1] if stack else ways_to_lay(stack)[0]
        stack = (*stack, Laid(RED, work.layer, work.brick))
        frame = MIDDLE.compose(Pose(*random.uniform(-0.02, 0.02, 3)))
        seen = [Laid(RED, brick.layer, frame.compose(brick.pose)) for brick in stack]
        stack = FieldState.of(seen).piles[CELL]
        assert is_tower(stack)
        assert {brick.layer for brick in ways_to_take(SETTINGS.robot, stack).values()} == {
            count // 2
        }
    assert not is_tower((*stack[:2], Laid(RED, 1, stack[0].pose)))
