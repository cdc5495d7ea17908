"""The slow moves of a robot that is not ready to drive: it is lost, or its arm is not homed."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import astuple

import numpy as np

from rm_common.approach import FinalApproach
from rm_common.boxes import Box, as_rows, gaps
from rm_common.control import clamp
from rm_common.field import BRICK_LENGTH, BRICK_WIDTH, CELL_SIZE, Colour
from rm_common.geometry import Pose, squared_up
from rm_common.messages import Occupation
from rm_common.supply import supply_pose
from rm_mission.skills.context import Context, MissionError, Skill
from rm_nav.paths import CROSSINGS, start_corner

_FIRST_LOOK, _LAST_LOOK = 1.0, 2.0  # s
_CREEP = FinalApproach(
    gain=8.0, speed=0.35, braking=1.0, yaw_rate=1.5, tolerance=0.015, yaw_tolerance=0.04
)
_CORNER_GLANCE = 0.7  # rad to the right, where the camera sees least
_IN_CORNER = 0.15  # m from its middle
_NO_ROOM = "home the arm first, where its gripper has room"
_ON_LANE, _LANE_END = 0.25, 3.5 * CELL_SIZE  # m from its line, and from its middle
_JAW_ROOM = 0.03  # m
_STEPS = sorted(np.arange(-0.7, 0.71, 0.05).tolist(), key=abs)  # m
_MOVE_TIME = 6.0  # s
_RESTING_SPEED = 0.1  # m/s


def look_ahead(context: Context) -> Skill[None]:
    """Give the localiser time to answer. It may not."""
    end = context.now + _FIRST_LOOK
    while context.localisation.lost and context.now < end:
        yield from context.rest(0.01)


def survey_corner(context: Context) -> Skill[None]:
    """Turn to each supply, which fixes the robot's place and shows the way out between them."""
    here = context.pose
    if (corner := start_corner(here)) is None or math.dist(here.point, corner.point) > _IN_CORNER:
        return
    stops = [Pose(*here.point, corner.yaw + side * _CORNER_GLANCE) for side in (-1, 0.5)]
    yield from _creep(context, stops, until=lambda: False)


def look_round(context: Context) -> Skill[None]:
    """Ends once the robot is found. The arm must be raised."""
    if not context.localisation.lost:
        return
    yield from survey_corner(context)
    stops = _round_a_crossing if context.localisation.on_grid else _along_a_supply
    if context.localisation.on_grid or context.localisation.position_sigma < CELL_SIZE:
        yield from _creep(context, stops(context.pose), lambda: not context.localisation.lost)
    end = context.now + _LAST_LOOK
    while lost := context.localisation.lost:
        if context.now > end:
            raise MissionError(f"the robot is lost: {lost}; check the camera, or give its pose")
        yield from context.rest(0.01)


def make_room_to_home(context: Context) -> Skill[None]:
    """A brick in its jaws will be left where it homes.

    Only an arm that was restarted in play is known to be raised, so only then may the robot move.
    """
    world, here, robot = context.world, context.pose, context.robot
    if lost := context.localisation.lost:
        raise MissionError(f"{lost}; put it in a corner, or {_NO_ROOM}")
    if not world.pieces:
        raise MissionError(_NO_ROOM)
    space, reach = world.free_space(), Pose(robot.lift.reach)
    things = np.vstack([world.low_obstacles(), world.bricks(), world.walls])

    def is_fit(spot: Pose) -> bool:
        jaws = Box(spot.compose(reach), BRICK_LENGTH, robot.gripper.open_stop)
        way = np.linspace(astuple(here), astuple(spot), 20)
        room = space.room_at(way)
        clear = gaps(as_rows([jaws]), things).min() > _JAW_ROOM
        return bool(clear and room.min() >= min(room[0], _JAW_ROOM))

    def spoils_a_cell(spot: Pose) -> bool:
        """A brick that lies across a grid line counts in no cell."""
        off = (abs(math.remainder(at, CELL_SIZE)) for at in spot.compose(reach).point)
        return bool(context.last_load) and min(off) > BRICK_WIDTH / 3

    steps = [0.0] if context.last_load is None else _STEPS
    spots = (here.compose(Pose(*shift)) for step in steps for shift in ((step, 0.0), (0.0, step)))
    if (spot := min(filter(is_fit, spots), key=spoils_a_cell, default=None)) is None:
        raise MissionError(_NO_ROOM)
    yield from _creep(context, [spot], until=lambda: False)


def _round_a_crossing(here: Pose) -> Iterator[Pose]:
    """Every cell looks alike to a robot that keeps to the grid lines, so a guess is enough."""
    x, y = min(CROSSINGS, key=lambda crossing: math.dist(crossing, here.point))
    if max(abs(x - here.x), abs(y - here.y)) > CELL_SIZE / 2:
        return  # among the supplies
    square = squared_up(here.yaw)
    yield Pose(x, here.y, square) if abs(x - here.x) < abs(y - here.y) else Pose(here.x, y, square)
    for quarters in range(5):
        yield Pose(x, y, square + quarters * math.pi / 2)


def _along_a_supply(here: Pose) -> Iterator[Pose]:
    """One stretch of a supply looks like the next, but the lane before it is the same for all."""
    for colour in Colour:
        lane = supply_pose(colour, 0.0, CELL_SIZE)
        off = here.relative_to(lane)
        if abs(off.x) < _ON_LANE and abs(off.yaw) < math.pi / 6 and abs(off.y) < _LANE_END:
            for aside in (0.0, -CELL_SIZE, CELL_SIZE):
                yield lane.compose(Pose(0.0, clamp(off.y + aside, _LANE_END)))


def _creep(context: Context, stops: Iterable[Pose], until: Callable[[], bool]) -> Skill[None]:
    """By odometry, since the pose on the map may jump meanwhile."""
    to_odom = context.localisation.odom_in_map.inverse()
    for stop in list(map(to_odom.compose, stops)):
        deadline = context.now + _MOVE_TIME
        while not (until() or context.cancelling or context.now > deadline):
            target = stop.relative_to(context.odometry.pose)
            if context.chassis.traction.pushing:
                raise MissionError("the robot is pushing against something, as it gets ready")
            if _CREEP.arrived(target, 0.0, context.odometry.twist, math.inf):
                break
            yield _CREEP.twist(target, 0.0)
    while context.odometry.twist.speed + abs(context.odometry.twist.yaw_rate) > _RESTING_SPEED:
        yield Occupation.WAITING
    if context.cancelling:
        yield from context.rest(0.0)
