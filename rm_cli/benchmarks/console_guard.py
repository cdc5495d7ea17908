"""Drives flat out at castles and maze walls from seeded directions, and counts the touches.

The whole robot runs: physics, camera, localiser and guard. Only the judging reads the truth.
"""

import argparse
import math
import time
from dataclasses import dataclass

import numpy as np

from rm_cli.benchmarks import CHECKOUT
from rm_cli.console_robot import PracticeField
from rm_common import topics
from rm_common.boxes import Box, gap
from rm_common.field import CASTLE_WIDTH, CELL_SIZE, cell_centre
from rm_common.geometry import Pose, rotate
from rm_common.wall_map import read_map
from rm_console.phone.driving import Driving
from rm_console.phone.teleop_arbiter import Sticks
from rm_planner.board import Board, builtin_board
from rm_sim.bricklayer.settings import checked, simulated
from rm_sim.physics.mjcf import GRIPPER, HULL, WALL
from rm_sim.physics.scene import TIME_STEP
from rm_sim.referees.stage_one import Referee

MAZE = CHECKOUT / "config" / "maze.yaml"
_SETTLING, _CHARGING, _STEP = 0.06, 2.5, 0.02  # s
_RUN_UP = (0.9, 2.2)  # m
_ROOM_TO_START = 0.12  # m around the chassis and the gripper


@dataclass(frozen=True)
class Charge:
    touched: bool
    least_gap: float  # of the chassis
    top_speed: float


def charge(seed: int, maze: bool, guarded: bool = True) -> Charge:
    """Even seeds go straight, and odd ones also turn. The robot faces anywhere."""
    random = np.random.default_rng([seed, maze])
    walls, layout = read_map(MAZE) if maze else (), {} if maze else builtin_board(2).castles
    castles = [Box(Pose(*cell_centre(cell)), CASTLE_WIDTH, CASTLE_WIDTH) for cell in layout]
    start, target = _line_up(obstacles := [*walls, *castles], random)
    values = {"sim.seed": seed, "sim.start_pose": f"{start.x} {start.y} {start.yaw}"}
    settings = checked(
        simulated(values | ({"console.map": str(MAZE)} if maze else {"sim.board": 2}))
    )
    field = PracticeField(settings)
    driving = Driving(field.robot_link, settings.robot.base.lever, settings.console)
    driving.guarded, base, world = guarded, settings.robot.base, field.robot.hardware.world
    referee = Referee(world, Board(layout))
    turn = seed % 2 * random.uniform(-0.4, 0.4)
    groups = world.model.geom_contype & (WALL | HULL | GRIPPER)
    touched, least_gap, top_speed = False, math.inf, 0.0

    for now in np.arange(0.0, _SETTLING + _CHARGING, _STEP).tolist():
        pose, sticks = referee.robot_pose(), Sticks(now)
        if now >= _SETTLING:  # a driver who keeps aiming at it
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
    parser.add_argument("--runs", type=int, default=100, help="for castles and for the maze each")
    parser.add_argument("--unguarded", action="store_true", help="as a control")


def run(options: argparse.Namespace) -> None:
    for name, maze in (("castles", False), ("maze", True)):
        began = time.monotonic()
        runs = [charge(seed, maze, not options.unguarded) for seed in range(options.runs)]
        gaps = [1000 * each.least_gap for each in runs]
        touches = [seed for seed, each in enumerate(runs) if each.touched]
        print(
            f"{name}: {len(touches)} of {len(runs)} touched {touches}; "
            f"least gap {min(gaps):.0f} mm, "
            f"median {np.median(gaps):.0f} mm; top speed {max(r.top_speed for r in runs):.2f} m/s; "
            f"took {time.monotonic() - began:.0f} s",
            flush=True,
        )
