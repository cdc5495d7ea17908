"""The collision monitor alone and on the simulated chassis. A benchmark has the long series."""

import math
import random
from dataclasses import replace

import pytest
from rig import REACH, Rig

from rm_common.boxes import Box, gap
from rm_common.dimensions import Dimensions
from rm_common.field import cell_centre
from rm_common.geometry import Pose, Twist, rotate
from rm_common.messages import ArmState, Driver, Mode, Progress
from rm_common.supply import ROWS_FROM_WALL
from rm_nav.collision_monitor import CollisionMonitor, Obstacles
from rm_nav.settings import MonitorSettings
from rm_nav.world_model import WorldModel
from rm_planner.board import Board, builtin_board

ROBOT = Dimensions()
RAISED = ArmState(0, Mode.RUNNING, "", True, "idle", Progress(), True, False, (), 0.6, 0.19, 0)
LOWERED = replace(RAISED, raised=False, lift_angle=ROBOT.lift.floor_angle)
CASTLE = Pose(*cell_centre(27))


def monitor(castles, walls=()):
    world = WorldModel(ROBOT, walls)
    world.set_out(dict.fromkeys(castles))
    return CollisionMonitor(ROBOT, MonitorSettings(), Obstacles(world.walls, world.low_obstacles()))


def limit(wanted, pose, moving=None, arm=RAISED, castles=(), walls=()):
    return monitor(castles, walls).limit(wanted, pose, moving or Twist(), arm)


def test_gaps_match_hand_worked_values():
    square = Box(Pose(), 1.0, 1.0)
    assert gap(square, [Box(Pose(2.0, 0.3), 1.0, 4.0)]) == pytest.approx(1.0)
    assert gap(square, [Box(Pose(2.0, 0, math.pi / 4), 1, 1)]) == pytest.approx(1.5 - 0.5**0.5)
    assert gap(square, [Box(Pose(0.9, 0), 1.0, 1.0)]) == pytest.approx(-0.1)


def test_open_floor_and_a_lane_between_castles_pass_at_full_speed():
    fast, lane = Twist(1.5), Pose(CASTLE.x - 0.5, CASTLE.y + 0.4665)
    assert limit(fast, Pose(4, 4), fast) == fast
    assert limit(fast, lane, fast, castles=[19, 20, 27, 28]) == fast


def test_it_brakes_earlier_the_faster_the_robot_goes():
    pose = CASTLE.compose(Pose(-0.9))
    assert limit(Twist(1.5), pose, Twist(0.3), castles=[27]) == Twist(1.5)
    assert limit(Twist(1.5), pose, Twist(1.5), castles=[27]).vx < 1.5


def test_it_slides_along_a_wall_whichever_way_the_robot_faces():
    yaw = 0.5
    pose = Pose(4.0, 0.25 * math.cos(yaw) + 0.24 * math.sin(yaw) + 0.046, yaw)
    safe = limit(Twist(*rotate(0.5, -0.5, -yaw)), pose)
    assert rotate(safe.vx, safe.vy, yaw) == pytest.approx((0.5, 0.0), abs=1e-6)


def test_a_turn_that_would_swing_a_corner_into_a_wall_is_refused():
    assert limit(Twist(yaw_rate=2.0), Pose(4.0, 0.296)) == Twist()
    assert limit(Twist(yaw_rate=2.0), Pose(4.0, 0.45)) == Twist(yaw_rate=2.0)


@pytest.mark.parametrize("room", [0.04, 0.001, -0.05])
def test_it_always_lets_the_robot_back_away_and_never_closer(room):
    pose = CASTLE.compose(Pose(-0.125 - 0.24 - room))
    assert limit(Twist(-0.5), pose, Twist(0.01), castles=[27]).vx <= -0.5
    assert limit(Twist(0.01), pose, castles=[27]).vx <= 0.0


def test_a_lowered_gripper_counts_and_a_raised_one_only_against_a_map():
    pose, slow = CASTLE.compose(Pose(-0.125 - 0.48)), Twist(0.3)
    assert limit(slow, pose, castles=[27]) == slow
    assert limit(slow, pose, arm=LOWERED, castles=[27]).vx <= 0.0
    assert limit(slow, pose, walls=[Box(CASTLE, 0.25, 0.25)]).vx < 0.3


@pytest.mark.parametrize("arm", [RAISED, LOWERED])
def test_the_back_row_of_a_supply_can_be_reached(arm):
    last_millimetre = Pose(4.0, ROWS_FROM_WALL[1] + REACH + 0.001, -math.pi / 2)
    assert limit(Twist(0.2), last_millimetre, Twist(0.2), arm) == Twist(0.2)


def charge(seed, guarded):
    """Flat out at a castle, steering by odometry. Gives the touches, and the distance driven."""
    generator = random.Random(seed)
    bearing, yaw = generator.uniform(0, math.tau), generator.uniform(0, math.tau)
    start = Pose(*CASTLE.apply(rotate(-1.4, 0.0, bearing)), yaw)
    castles = dict.fromkeys((27, 63), builtin_board(2).castles[4])
    rig, guard = (
        Rig(board=Board(castles), start=start, seed=seed),
        monitor(castles),
    )
    rig.driver = Driver.PHONE
    for _ in range(80):
        odometry = rig.chassis.odometry()
        pose = start.compose(odometry.pose)
        twist = Twist(*rotate(1.5, 0.0, bearing - pose.yaw), seed % 2 * 1.0)
        rig.tick(guard.limit(twist, pose, odometry.twist, None, 0.01) if guarded else twist)
        rig.run(0.018)
    return rig.referee.castle_contacts, math.hypot(*rig.pose.point)


@pytest.mark.parametrize("seed", range(6))
def test_driving_flat_out_at_a_castle_touches_it_only_without_the_guard(seed):
    contacts, distance = charge(seed, guarded=True)
    assert (contacts, distance > 0.5) == (0, True)
    assert charge(seed, guarded=False)[0] > 0
