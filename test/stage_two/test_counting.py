"""The camera counts the bricks of a pile that it is told nothing about."""

import math
from dataclasses import replace

import mujoco
import numpy as np
import pytest

from rm_common.dimensions import STAGE_TWO_REFIT
from rm_common.field import CELL_SIZE, Colour, cell_centre
from rm_common.geometry import Pose
from rm_common.messages import Laid
from rm_common.piles import QUARTER_TURN, parallel, top_layer, tower
from rm_common.supply import Slot
from rm_sim.bricklayer.hardware import new_world
from rm_sim.bricklayer.settings import checked
from rm_sim.devices import camera
from rm_sim.physics.scene import Scene
from rm_vision.servoing.pile_count import count_pile
from rm_vision.servoing.pile_view import PileView

SETTINGS = checked(STAGE_TWO_REFIT)
RED, GREEN = Colour.RED, Colour.GREEN
MIDDLE = Pose(*cell_centre(27))
NEIGHBOURS = [(Pose(*cell_centre(c)), b) for c in (19, 28, 35) for b in tower([GREEN] * 4)]


def counted(stack, random, settings=SETTINGS):
    """From the lane, with the pile and the robot a little off. Gives the true pile's frame too."""
    frame = MIDDLE.compose(Pose(*random.uniform(-0.02, 0.02, 2), random.uniform(-0.05, 0.05)))
    robot = MIDDLE.compose(Pose(-CELL_SIZE / 2, random.uniform(-0.07, 0.07)))
    bricks = [*((frame, brick) for brick in stack), *NEIGHBOURS]
    slots = tuple(Slot(brick.colour, at.compose(brick.pose)) for at, brick in bricks)
    world = new_world(
        Scene({}, slots, robot, layers=tuple(brick.layer for _, brick in bricks)), settings, random
    )
    world.data.joint("lift").qpos[0], world.data.joint("wrist").qpos[0] = 1.3, -1.3
    mujoco.mj_kinematics(world.model, world.data)
    lens = camera.Camera(world, random)
    view = PileView(settings.robot.camera, lens.intrinsics, settings.vision.colours)
    believed = robot.compose(Pose(*random.uniform(-0.01, 0.01, 3)))
    return count_pile(view, lens.expose(), MIDDLE.relative_to(believed)), frame.relative_to(robot)


def is_right(count, frame, stack):
    if [brick.colour for brick in count.bricks] != [brick.colour for brick in stack]:
        return False
    seen = [count.frame.compose(brick.pose) for brick in top_layer(count.bricks)]
    true = [frame.compose(brick.pose) for brick in top_layer(stack)]
    return all(
        any(math.dist(a.point, b.point) < 0.015 and parallel(a.yaw, b.yaw) for b in true)
        for a in seen
    )


@pytest.mark.parametrize("bricks", range(9))
def test_it_finds_the_number_the_colours_and_which_way_they_lie(bricks):
    random = np.random.default_rng(bricks)
    for quarters in (0, 1 + 2 * (bricks % 2)):
        stack = tower([RED, RED, *[GREEN] * 6][:bricks], quarters * QUARTER_TURN)
        count, frame = counted(stack, random)
        assert is_right(count, frame, stack)
        assert not count.guessed


def test_without_a_seam_it_says_that_it_guesses(monkeypatch):
    monkeypatch.setattr(camera, "_SEAM", 0.0)
    count, _ = counted(tower([RED] * 4), np.random.default_rng(0))
    assert (len(count.bricks), count.guessed) == (4, True)


@pytest.mark.parametrize(
    "heap",
    [
        [Laid(RED, 0, Pose(y=y)) for y in (-0.2, 0.0, 0.2)],
        [Laid(RED, 0, Pose()), Laid(RED, 1, Pose(yaw=0.8))],
        [*tower([RED] * 2), replace(tower([RED] * 3)[-1], pose=Pose(0.1, 0.1, 0.6))],
    ],
)
def test_a_heap_is_not_taken_for_a_tower(heap):
    assert counted(heap, np.random.default_rng(0))[0] is None
