import math
import random

import numpy as np
import pytest

from rm_chassis.kinematics import Mecanum
from rm_common.dimensions import Dimensions
from rm_common.field import CELL_SIZE, Colour, cell_centre
from rm_common.geometry import Pose, Twist, rotate
from rm_common.messages import Laid
from rm_common.supply import FACING, START_POSES, supply_pose, supply_slots
from rm_mission.settings import MissionSettings
from rm_mission.skills.stock import Stock
from rm_nav.curve import rounded
from rm_nav.paths import route_from, start_corner
from rm_nav.trajectory import Trajectory
from rm_nav.world_model import WorldModel
from rm_planner.pace import stand_before

ROBOT, SETTINGS = Dimensions(), MissionSettings(field_clear=True)
_EDGE = np.linspace(-1, 1, 26)
OUTLINE = np.array([p for t in _EDGE for s in (-1, 1) for p in ((t, s), (s, t))]) * (0.24, 0.25)


def world_with(castles):
    world = WorldModel(ROBOT)
    world.set_out(dict.fromkeys(castles, Colour.RED))
    return world


def brick_box(pose):
    return (*pose.point, *((0.125, 0.0625) if abs(math.cos(pose.yaw)) > 0.5 else (0.0625, 0.125)))


def supply_box(slot):
    return brick_box(slot.pose)


def timed(route, floor):
    room = SETTINGS.clearance - SETTINGS.corner_cut
    return Trajectory(rounded(route, floor.room_at, room), ROBOT.base, SETTINGS)


def least_room(route, floor, boxes):
    """The real outline, turned and swept along the timed path, against the boxes."""
    trajectory, boxes, least = timed(route, floor), np.array(boxes), math.inf
    for time in np.arange(0.0, trajectory.duration, 0.04):
        pose = trajectory.at(time)[0]
        cos, sin = math.cos(pose.yaw), math.sin(pose.yaw)
        outline = OUTLINE @ [[cos, sin], [-sin, cos]] + pose.point
        near = boxes[abs(boxes[:, :2] - pose.point).max(axis=1) < 0.7]
        gaps = np.maximum(abs(outline[:, None] - near[:, :2]) - near[:, 2:], 0.0)
        least = min(least, np.linalg.norm(gaps, axis=2).min(initial=math.inf))
    end = trajectory.at(trajectory.duration)[0].relative_to(route[-1])
    assert (end.x, end.y, end.yaw) == pytest.approx((0, 0, 0), abs=1e-6)
    return least


@pytest.mark.parametrize("seed", range(3))
def test_no_order_of_laying_walls_the_robot_out(seed):
    generator = random.Random(seed)
    cells = generator.sample(range(64), 64)
    world = world_with(cells[:16])
    boxes = [(*cell_centre(cell), 0.125, 0.125) for cell in cells[:16]]
    boxes += map(supply_box, supply_slots())
    here = Pose(CELL_SIZE, CELL_SIZE, 0.0)
    for cell in cells[16:]:
        brick = Pose(*cell_centre(cell), generator.choice(list(FACING.values())))
        stand = brick.compose(Pose(-ROBOT.lift.reach))
        assert (
            least_room(
                route_from(world.free_space(), here, stand, SETTINGS), world.free_space(), boxes
            )
            > 0.045
        )
        world.laid[cell] = Laid(Colour.RED, 0, brick)
        boxes.append(brick_box(brick))
        here = stand


@pytest.mark.parametrize("start", START_POSES.values())
@pytest.mark.parametrize("colour", Colour)
def test_every_corner_can_be_left_past_a_corner_castle(start, colour):
    castles = [(*cell_centre(cell), 0.125, 0.125) for cell in (0, 7, 56, 63)]
    world = world_with((0, 7, 56, 63))
    route = route_from(world.free_space(), start, supply_pose(colour, 0.0, CELL_SIZE), SETTINGS)
    assert least_room(route, world.free_space(), castles) > 0.045
    assert least_room(route, world.free_space(), list(map(supply_box, supply_slots()))) > 0.035


def test_all_48_bricks_of_a_colour_can_be_reached_with_castles_along_their_supply():
    world = world_with(range(8))
    stock, left = Stock(world), set(supply_slots())
    castles = [(*cell_centre(cell), 0.125, 0.125) for cell in range(8)]
    depot = here = Pose(5 * CELL_SIZE, 5 * CELL_SIZE, FACING[Colour.RED])
    for number in range(48):
        slot = stock.choose(
            world.free_space(), Colour.RED, 5, here.point, depot.point, SETTINGS.clearance / 2
        )
        stand = stock.stand_before(slot)
        route = route_from(world.free_space(), here, stand, SETTINGS)
        assert least_room(route, world.free_space(), [*castles, *map(supply_box, left)]) > 0.045
        stock.take(slot)
        left.remove(slot)
        here = stand if number % 5 else depot
    assert stock.choose(world.free_space(), Colour.RED, 1, here.point, depot.point, 0.0) is None


def rim_speeds(trajectory, step):
    rims = []
    for time in np.arange(0.0, trajectory.duration + 2 * step, step):
        pose, (vx, vy, yaw_rate) = trajectory.at(time)
        rims.append(Mecanum(ROBOT.base).wheel_speeds(Twist(*rotate(vx, vy, -pose.yaw), yaw_rate)))
    return np.array(rims) * ROBOT.base.wheel_radius


def nearest_on(trajectory, pose):
    starts, ends = trajectory.poses[:-1], trajectory.poses[1:]
    dense = np.linspace(starts, ends, 20).reshape(-1, 3)
    return dense[abs(dense - pose).sum(axis=1).argmin()]


def random_trajectory(seed):
    generator = random.Random(seed)
    cells, headings = generator.sample(range(64), 32), list(FACING.values())
    world = world_with(cells[2:])
    start, goal = (stand_before(cell, generator.choice(headings)) for cell in cells[:2])
    return timed(route_from(world.free_space(), start, goal, SETTINGS), world.free_space())


@pytest.mark.parametrize("seed", range(20))
def test_every_wheel_keeps_within_its_speed_and_grip_and_uses_them(seed):
    rims = rim_speeds(random_trajectory(seed), 0.02)
    assert not rims[[0, -1]].any()
    assert abs(rims).max() <= SETTINGS.speed * 1.001
    busiest = abs(np.diff(rims, axis=0)).max(axis=1) / 0.02
    assert busiest.max() < 4.0  # what the chassis allows
    at_a_limit = (busiest > 0.85 * SETTINGS.acceleration) | (abs(rims[1:]).max(axis=1) > 2.8)
    assert at_a_limit.mean() > 0.75


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("share", [0.0, 0.3, 0.99, 1.1])
def test_braking_stays_on_the_curve_and_within_the_grip(seed, share):
    trajectory, whole = random_trajectory(seed), random_trajectory(seed)
    moment = share * whole.duration
    trajectory.brake(moment)
    assert trajectory.at(moment)[0].point == pytest.approx(whole.at(moment)[0].point)
    assert trajectory.poses[-1] == pytest.approx(nearest_on(whole, trajectory.poses[-1]), abs=0.01)
    assert trajectory.duration < moment + 1.5
    assert abs(np.diff(rim_speeds(trajectory, 0.02), axis=0)).max() / 0.02 < 4.0


@pytest.mark.parametrize("corners", [[(3, 3)], [(3, 3), (3.001, 3)], [(3, 3), (4, 3), (3.5, 3)]])
def test_a_route_may_be_empty_tiny_or_double_back(corners):
    trajectory = timed([Pose(*corner) for corner in corners], world_with(()).free_space())
    assert 0.0 <= trajectory.duration < 2.5
    assert trajectory.at(trajectory.duration)[0].point == pytest.approx(corners[-1])


def test_a_robot_at_the_back_row_beside_a_corner_is_not_taken_to_be_starting():
    assert start_corner(Pose(1.08, 8.72, math.pi / 2)) is None
    assert start_corner(START_POSES["red-yellow"].compose(Pose(0.6))) == START_POSES["red-yellow"]
