"""The least time in which the motors could lay a set of bricks. See docs/results.md."""

import math
from collections.abc import Mapping

from rm_common.dimensions import Dimensions
from rm_common.field import BRICK_MASS, CELL_SIZE, GRAVITY, Colour
from rm_common.limits import rest_to_rest
from rm_common.supply import ROWS_FROM_WALL
from rm_drivers.dji import M2006, M3508
from rm_planner.board import Board
from rm_planner.trips import CAPACITY


def least_seconds(
    board: Board, bricks: Mapping[int, Colour], robot: Dimensions, friction: float, robots: int = 1
) -> float:
    """Each trip takes as long as its lift or its driving does, whichever is longer."""
    lift = robot.lift
    swing = _lift_time(robot, lift.shelf_angle - lift.floor_angle)
    dip = 2 * _lift_time(robot, lift.travel_angle - lift.floor_angle)

    def drive(cell: int, colour: Colour) -> float:
        # To the near edge of the cell, with the gripper turned toward it at both ends.
        distance = board.haul(cell, colour) * CELL_SIZE - ROWS_FROM_WALL[0] - 2 * lift.reach
        top_speed = M3508.no_load_speed * robot.base.wheel_radius
        return float(rest_to_rest(max(distance, 0.0), top_speed, friction * GRAVITY / math.sqrt(2)))

    homeward = {cell: drive(cell, board.nearest_supply(cell)) for cell in bricks}
    trips = sorted((drive(cell, colour) + homeward[cell] for cell, colour in bricks.items()))
    # A trip costs as its farthest brick does, so the best trips take bricks of like distance.
    least = [0.0]
    for count, farthest in enumerate(trips, 1):
        sizes = range(1, min(count, CAPACITY) + 1)
        least.append(
            min(
                least[count - size] + 2 * dip + max(farthest, 4 * (size - 1) * swing)
                for size in sizes
            )
        )
    return max(least[-1] / robots - max(homeward.values(), default=0.0), 0.0)


def _lift_time(robot: Dimensions, angle: float) -> float:
    lift = robot.lift
    torque = 2 * M2006.rated_current * M2006.torque_constant * lift.reduction
    swung = robot.gripper.mass + lift.link_mass / 3 + BRICK_MASS / 2  # loaded one way in two
    inertia = 2 * M2006.inertia * lift.reduction**2 + swung * lift.length**2
    return float(rest_to_rest(angle, M2006.no_load_speed / lift.reduction, torque / inertia))
