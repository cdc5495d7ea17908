import math

import numpy as np
import pytest
from rig import REACH, Rig, brick_at, homed, move_brick

from rm_common import topics
from rm_common.field import CELL_SIZE, Colour, cell_centre
from rm_common.geometry import Pose, Twist
from rm_common.messages import ArmAction
from rm_common.supply import Slot
from rm_planner.board import Board, builtin_board
from rm_robots.bricklayer.components import CHASSIS
from rm_sim.bricklayer.hardware import Hardware, SimulatedRobot, new_world
from rm_sim.bricklayer.settings import checked, simulated
from rm_sim.physics.scene import TIME_STEP, Scene
from rm_sim.referees.stage_one import Referee


def test_the_rule_books_example_played_by_the_robot_scores_30():
    # Blue castles 24 and 28 want a road along 25, 26 and 27. No other two castles are adjacent.
    board = Board.from_cells([24, 28, 0, 2, 4, 6, 9, 11, 13, 15, 56, 58, 60, 62, 49, 51])
    south = Pose(*cell_centre(25), math.pi / 2).compose(Pose(-REACH))
    offsets = [0.0, -CELL_SIZE, -2 * CELL_SIZE, -2.5 * CELL_SIZE]  # the last is across a line
    bricks = [Slot(Colour.BLUE, south.compose(Pose(REACH - 0.4, y))) for y in offsets]
    rig = homed(bricks=bricks, board=board, start=south.compose(Pose(-0.4)))
    for y in offsets:
        rig.go_to(Pose(0.0, y))
        rig.do(ArmAction.PICK)
        rig.go_to(Pose(0.4 if y != offsets[-1] else 0.2, y))
        rig.do(ArmAction.PLACE)
        rig.go_to(Pose(0.0, y))
    sheet = rig.referee.score()
    assert (sheet.taken, sheet.cells, sheet.pairs, sheet.total) == (4, 3, 1, 30)
    assert rig.referee.castle_contacts == 0


@pytest.mark.parametrize(("height", "cells"), [(0.01, 1), (0.06, 0), (0.3, 0)])
def test_a_thrown_brick_does_not_count(height, cells):
    rig = Rig(bricks=[brick_at(2.0)])
    move_brick(rig.world, 0, *cell_centre(9), z=0.0375 + height)
    rig.run(1.5)
    assert rig.referee.score().cells == cells


def test_a_brick_counts_as_taken_but_not_as_laid_while_it_is_carried():
    start = Pose(*cell_centre(9)).compose(Pose(-REACH))
    rig = homed(bricks=[Slot(Colour.RED, Pose(*cell_centre(9)))], start=start)
    assert rig.referee.score().taken == 0
    for action in (ArmAction.PICK, ArmAction.STOW):
        rig.do(action)
        assert (rig.referee.score().taken, rig.referee.floor_bricks()) == (1, [])


def test_each_bump_into_a_castle_counts_once():
    rig = homed(board=builtin_board(2), start=Pose(*cell_centre(28)).compose(Pose(0, -0.45)))
    assert rig.referee.castle_contacts == 0
    for count in (1, 2):
        rig.run(0.8, Twist(0, 0.3, 0))
        rig.run(0.6, Twist(0, -0.2, 0))
        rig.run(0.6, Twist())
        assert rig.referee.castle_contacts == count


def test_two_robots_collide_and_each_bump_counts_once():
    settings, random = checked(simulated({})), np.random.default_rng(0)
    scene = Scene({}, (), Pose(2.8, 3.732, math.pi), other_starts=(Pose(3.5, 3.732, math.pi / 2),))
    referee = Referee(world := new_world(scene, settings, random), builtin_board(2))
    robot, other = (
        SimulatedRobot(Hardware(world, number, settings, random), [CHASSIS], settings)
        for number in range(2)
    )
    for count in (1, 2):
        for seconds, speed in ((0.9, -0.3), (0.7, 0.2)):
            for _ in range(round(seconds / TIME_STEP)):
                robot.host.publish(topics.CMD_VEL, Twist(speed))
                robot.control()
                other.control()
                world.step()
                referee.watch()
        assert referee.robot_contacts == count
