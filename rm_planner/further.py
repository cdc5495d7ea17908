"""The trips that follow the tiling. Each is the one that lays the most bricks in a second."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

from rm_common.field import CELL_SIZE, SIDE, Colour
from rm_common.geometry import Pose
from rm_common.limits import rest_to_rest
from rm_common.supply import BRICKS_PER_ROW, ROWS_FROM_WALL, Slot, supply_pose
from rm_planner.board import Board
from rm_planner.pace import CELLS, FIRST_STATION, Pace, driving_times
from rm_planner.rows import plan_rows, room_in
from rm_planner.trips import CAPACITY, Trip

_STOCK = BRICKS_PER_ROW * len(ROWS_FROM_WALL)
_CROWDED = 1.3  # times as long at a supply that the teammate uses
_WORTH_A_STOP = 3  # bricks before one row or column
_SPARE = 1.5  # s for the lanes that are closed by now


class Room(NamedTuple):
    colour: Colour
    bricks: int


def quickest_trip(
    rooms: Mapping[int, Room],
    stock: Collection[Slot],
    robot: Pose,
    seconds: float,
    pace: Pace,
    crowded: Colour | None = None,
) -> Trip:
    """It has one colour, and ends within `seconds`. It is empty if no brick can be laid by then."""
    driving = driving_times(pace, [robot])
    best, most = Trip(), 0.0
    for number, colour in enumerate(Colour):
        if not (left_at := _by_station(colour, stock)):
            continue
        enough, capacity = min(max(left_at.values()), _WORTH_A_STOP), min(left_at.total(), CAPACITY)
        stations = [FIRST_STATION + SIDE * number + at for at in left_at if left_at[at] >= enough]
        stands = slice(CELLS * number, CELLS * (number + 1))
        outward = (driving[-1, stations][:, None] + driving[stations, stands]).min(axis=0).tolist()
        hops = driving[stands, stands].clip(pace.fetch).tolist()
        homeward = driving[stands, stations].min(axis=1).tolist()
        own = {cell: room.bricks for cell, room in rooms.items() if room.colour is colour}
        for cell in filter(own.get, own):
            left, cells = Counter(own), [cell]
            end = outward[cell] + pace.pick + pace.place
            while end + _SPARE <= seconds:
                # A trip that leaves no time for another need not come back.
                spent = min(end + homeward[cells[-1]], seconds)
                if (rate := len(cells) / spent / (_CROWDED if colour is crowded else 1.0)) > most:
                    best, most = Trip(tuple((each, colour) for each in cells), end), rate
                left -= Counter(cells[-1:])
                if len(cells) == capacity or not left:
                    break
                here = cells[-1]
                cells.append(here if here in left else min(left, key=hops[here].__getitem__))
                end += pace.stow + pace.pick + hops[here][cells[-1]] + pace.place
    return best


def _by_station(colour: Colour, stock: Collection[Slot]) -> Counter[int]:
    middle = supply_pose(colour, 0.0, 0.0).inverse()
    along = (middle.apply(slot.pose.point)[1] for slot in stock if slot.colour is colour)
    return Counter(int(each / CELL_SIZE + SIDE / 2) for each in along)


def further_stock(bricks: Mapping[int, Colour]) -> int:
    """What the supplies of these bricks' colours hold beyond them."""
    return _STOCK * len(set(bricks.values())) - len(bricks)


def expected_bricks(bricks: Mapping[int, Colour], robot_seconds: float, pace: Pace) -> float:
    """Roughly how many further bricks a field with these first ones takes in that time."""
    stowed = (CAPACITY - 1) * (pace.stow + pace.fetch)
    stock = Counter(dict.fromkeys(Colour, _STOCK)) - Counter(bricks.values())
    hauls = {row: Board({}).haul(row.cell, bricks[row.cell]) for row in plan_rows(bricks)}
    laid = 0.0
    for row in sorted(hauls, key=hauls.__getitem__):
        drive = float(rest_to_rest(hauls[row] * CELL_SIZE, pace.speed, pace.acceleration))
        each = pace.pick + pace.place + (stowed + 2 * (drive + 2 * pace.bend)) / CAPACITY
        count = min(room_in(row), stock[bricks[row.cell]])
        stock[bricks[row.cell]] -= count
        laid += min(count, max(robot_seconds, 0.0) / each)
        robot_seconds -= count * each
    return laid
