"""The least time in which this robot could lay some bricks. See docs/results.md."""

from collections.abc import Mapping

from rm_common.field import CELL_SIZE, Colour
from rm_common.limits import rest_to_rest
from rm_common.supply import ROWS_FROM_WALL
from rm_planner.board import Board
from rm_planner.pace import Pace
from rm_planner.trips import CAPACITY


def least_seconds(
    board: Board, bricks: Mapping[int, Colour], reach: float, pace: Pace, robots: int = 1
) -> float:
    """With the arm at its pace, and a chassis that needs no bend, turn or lining up."""
    # While it fetches the next brick it drives on, but from rest to rest and not at top speed.
    hop = min(pace.fetch, 2 * pace.speed / pace.acceleration)
    between = pace.stow + hop - pace.acceleration * hop**2 / (4 * pace.speed)

    def drive(cell: int, colour: Colour) -> float:
        """With the gripper turned toward the brick at one end, and toward the cell at the other."""
        distance = board.haul(cell, colour) * CELL_SIZE - ROWS_FROM_WALL[0] - reach
        return float(rest_to_rest(distance, pace.speed, pace.acceleration))

    homeward = {cell: drive(cell, board.nearest_supply(cell)) for cell in bricks}
    trips = sorted(drive(cell, colour) + homeward[cell] for cell, colour in bricks.items())
    # A trip drives as far as its farthest brick, so the best trips take bricks of like distance.
    least = [0.0]
    for count, farthest in enumerate(trips, 1):
        sizes = range(1, min(count, CAPACITY) + 1)
        handling = (least[count - size] + (size - 1) * between for size in sizes)
        least.append(min(handling) + farthest)
    total = least[-1] + len(bricks) * (pace.pick + pace.place)
    return max(total / robots - max(homeward.values(), default=0.0), 0.0)
