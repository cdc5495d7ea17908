"""The least time in which a robot with these limits could lay some bricks. See docs/results.md."""

import math
from collections.abc import Mapping
from typing import Protocol

from rm_common.dimensions import LiftGeometry
from rm_common.field import BRICK_HEIGHT, CELL_SIZE, Colour
from rm_common.limits import rest_to_rest
from rm_common.supply import ROWS_FROM_WALL
from rm_planner.board import Board
from rm_planner.trips import CAPACITY


class Limits(Protocol):
    @property
    def speed(self) -> float: ...

    @property
    def acceleration(self) -> float: ...


def least_seconds(
    board: Board,
    bricks: Mapping[int, Colour],
    lift: LiftGeometry,
    wheels: Limits,
    links: Limits,
    robots: int = 1,
) -> float:
    """For a robot that drives straight, lines up in no time, and whose jaws take none.

    The chassis must stand only while the gripper is lower than the top of a brick.
    """
    swing = rest_to_rest(lift.shelf_angle - lift.floor_angle, links.speed, links.acceleration)
    dip = 2 * math.sqrt(2 * (lift.angle_at(BRICK_HEIGHT) - lift.floor_angle) / links.acceleration)
    # While it fetches the next brick it drives on, but from rest to rest and not at top speed.
    hop = min(2 * swing - dip, 2 * wheels.speed / wheels.acceleration)
    stop = dip + hop - wheels.acceleration * hop**2 / (4 * wheels.speed)

    def drive(cell: int, colour: Colour) -> float:
        """With the gripper turned toward the brick at one end, and toward the cell at the other."""
        distance = board.haul(cell, colour) * CELL_SIZE - ROWS_FROM_WALL[0] - lift.reach
        return float(rest_to_rest(distance, wheels.speed, wheels.acceleration))

    homeward = {cell: drive(cell, board.nearest_supply(cell)) for cell in bricks}
    trips = sorted(drive(cell, colour) + homeward[cell] for cell, colour in bricks.items())
    # A trip drives as far as its farthest brick, so the best trips take bricks of like distance.
    least = [0.0]
    for count, farthest in enumerate(trips, 1):
        sizes = range(1, min(count, CAPACITY) + 1)
        handling = (least[count - size] + (size - 1) * (2 * swing + stop) for size in sizes)
        least.append(float(min(handling)) + 2 * dip + farthest)
    return max(least[-1] / robots - max(homeward.values(), default=0.0), 0.0)
