"""Drives flat out at castles and maze walls from seeded directions, and counts the touches.

The whole robot runs: physics, camera, localiser and guard. Only the judging reads the truth.
"""

import argparse
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from rm_cli.benchmarks import CHECKOUT
from rm_cli.console_robot import PracticeField
from rm_common import topics
from rm_common.boxes import Box, gap
from rm_common.field import CASTLE_WIDTH, CELL_SIZE, Colour, cell_centre
from rm_common.geometry import Point, Pose, rotate
from rm_common.supply import START_POSES, supply_pose
from rm_common.wall_map import read_map
from rm_console.phone.driving import Driving
from rm_console.phone.teleop_arbiter import Sticks
from rm_planner.board import Board, builtin_board
from rm_sim.bricklayer.settings import checked, simulated
from rm_sim.physics.mjcf import GRIPPER, HULL, WALL
from rm_sim.physics.scene import TIME_STEP
from rm_sim.referees.stage_one import Referee

MAZE = CHECKOUT / "config" / "maze.yaml"
_CHARGING, _PUSHING, _STEP = 2.5, 4.0, 0.02  # s
_SETTLING = 3  # steps with the sticks at rest
_RUN_UP = (0.9, 2.2)  # m
_ROOM_TO_START = 0.12  # m around the chassis and the gripper
_Leg = tuple[float, Point, float]  # for how long, toward what, and the turn stick


@dataclass(frozen=True)
class Charge:
    touched: bool
    least_gap: float  # of the chassis
    top_speed: float


def charge(seed: int, maze: bool, guarded: bool = True) -> Charge:
    """Even seeds go straight, and odd ones also turn. The robot faces anywhere."""
    random = np.random.default_rng([seed, maze])
    start, target = _line_up(_obstacles(maze), random)
    turn = seed % 2 * random.uniform(-0.4, 0.4)
    return _drive(seed, maze, guarded, start, [(_CHARGING, target, turn)])


def push_and_reverse(seed: int, guarded: bool = True) -> Charge:
    """Spinning wheels could lose the robot's place. Even seeds push along a supply, odd across."""
    random, walls = np.random.default_rng(seed), _obstacles(maze=True)
    start = list(START_POSES.values())[random.integers(len(START_POSES))]
    while seed % 2:
        colour, along = list(Colour)[random.integers(len(Colour))], random.uniform(-3.3, 3.3)
        start = supply_pose(colour, along, random.uniform(1.2, 1.5))
        way, behind = Box(start.compose(Pose(0.3)), 1.1, 0.5), Box(start, 4.0, 0.2)
        if gap(way, walls) > _ROOM_TO_START and gap(behind, walls) <= 0.0:
            break
    legs = [(_PUSHING, start.apply((ahead, 0.0)), 0.0) for ahead in (9.0, -9.0)]
    return _drive(seed, True, guarded, start, legs)


def _obstacles(maze: bool) -> list[Box]:
    if maze:
        return list(read_map(MAZE))
    cells = builtin_board(2).castles
    return [Box(Pose(*cell_centre(cell)), CASTLE_WIDTH, CASTLE_WIDTH) for cell in cells]


def _drive(seed: int, maze: bool, guarded: bool, start: Pose, legs: list[_Leg]) -> Charge:
    values = {"sim.seed": seed, "sim.start_pose": f"{start.x} {start.y} {start.yaw}"}
    settings = checked(
        simulated(values | ({"console.map": str(MAZE)} if maze else {"sim.board": 2}))
    )
    field, obstacles = PracticeField(settings), _obstacles(maze)
    driving = Driving(field.robot_link, settings.robot.base.lever, settings.console)
    driving.guarded, base, world = guarded, settings.robot.base, field.robot.hardware.world
    referee = Referee(world, Board({}) if maze else builtin_board(2))
    groups = world.model.geom_contype & (WALL | HULL | GRIPPER)
    touched, least_gap, top_speed = False, math.inf, 0.0
    while (arm := field.robot_link.status().arm) and not arm.raised:  # it is homing
        field.run(_STEP)

    aims = [None] * _SETTLING + [leg for leg in legs for _ in range(round(leg[0] / _STEP))]
    for aim in aims:
        pose, sticks = referee.robot_pose(), Sticks(now := world.time)
        if aim is not None:  # a driver who keeps aiming at it
            _, target, turn = aim
            forward, left = rotate(1.0, 0.0, math.atan2(*pose.inverse().apply(target)[::-1]))
            sticks = Sticks(now, forward, left, turn, fast=True)
        driving.arbiter.hear("phone", sticks, now)
        driving.step(field.robot_link.status(), now)
        for _ in range(round(_STEP / TIME_STEP)):
            field.run(TIME_STEP)
            referee.watch()
            pairs = groups[world.data.contact.geom].sum(axis=1)
            touched |= bool(((pairs == WALL | HULL) | (pairs == WALL | GRIPPER)).any())
        least_gap = min(least_gap, gap(Box(pose, base.length, base.width), obstacles))
        top_speed = max(top_speed, field.robot.host.latest[topics.ODOM].twist.speed)
    return Charge(touched or referee.castle_contacts > 0, least_gap, top_speed)


def _line_up(obstacles: list[Box], random: np.random.Generator) -> tuple[Pose, tuple[float, float]]:
    """A free spot on the road cells, and a point of an obstacle to aim at."""
    while True:
        box = obstacles[random.integers(len(obstacles))]
        target = box.pose.apply(tuple(random.uniform(-0.5, 0.5, 2) * (box.length, box.width)))
        x, y = target + np.array(rotate(random.uniform(*_RUN_UP), 0, random.uniform(0, math.tau)))
        start = Pose(float(x), float(y), random.uniform(-math.pi, math.pi))
        on_roads = min(x, y) > 1.3 * CELL_SIZE and max(x, y) < 8.7 * CELL_SIZE
        if on_roads and gap(Box(start.compose(Pose(0.12)), 0.72, 0.5), obstacles) > _ROOM_TO_START:
            return start, target


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--runs", type=int, default=100, help="of each kind")
    parser.add_argument("--unguarded", action="store_true", help="as a control")


def run(options: argparse.Namespace) -> None:
    kinds: dict[str, Callable[..., Charge]] = {
        "castles": partial(charge, maze=False),
        "maze": partial(charge, maze=True),
        "supply, then reverse": push_and_reverse,
    }
    for name, attempt in kinds.items():
        began = time.monotonic()
        runs = [attempt(seed, guarded=not options.unguarded) for seed in range(options.runs)]
        gaps = [1000 * each.least_gap for each in runs]
        touches = [seed for seed, each in enumerate(runs) if each.touched]
        print(
            f"{name}: {len(touches)} of {len(runs)} touched {touches}; "
            f"least gap {min(gaps):.0f} mm, "
            f"median {np.median(gaps):.0f} mm; top speed {max(r.top_speed for r in runs):.2f} m/s; "
            f"took {time.monotonic() - began:.0f} s",
            flush=True,
        )
