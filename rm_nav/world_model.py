"""What the robot believes to stand on the field. Everything that must avoid things asks here."""

from collections.abc import Iterable, Mapping
from functools import cache

from rm_common.boxes import Box, as_rows
from rm_common.camera import Floats
from rm_common.dimensions import Dimensions
from rm_common.field import (
    BRICK_LENGTH,
    BRICK_WIDTH,
    CASTLE_WIDTH,
    CELL_SIZE,
    FIELD_SIZE,
    SIDE,
    Colour,
    cell_at,
    cell_centre,
)
from rm_common.geometry import Point, Pose, rotate, squared_up
from rm_common.messages import Laid
from rm_common.supply import ROWS_FROM_WALL, supply_pose, supply_slots
from rm_nav.field_state import FieldState
from rm_nav.free_space import Footprint, FreeSpace
from rm_nav.obstacle_tracker import ObstacleTracker

_MIDDLE = FIELD_SIZE / 2
# As thick as the field, so that a pose which has strayed into a wall still has the right way out.
_BORDER = [
    Box(Pose(_MIDDLE + x * FIELD_SIZE, _MIDDLE + y * FIELD_SIZE), *size)
    for x, y, size in (
        *((side, 0, (FIELD_SIZE, 3 * FIELD_SIZE)) for side in (-1, 1)),
        *((0, side, (3 * FIELD_SIZE, FIELD_SIZE)) for side in (-1, 1)),
    )
]
_DEPTH = ROWS_FROM_WALL[0] + BRICK_LENGTH / 2
_STRIPS = [Box(supply_pose(c, 0.0, _DEPTH / 2), _DEPTH, SIDE * CELL_SIZE) for c in Colour]


class WorldModel:
    def __init__(self, robot: Dimensions, walls: Iterable[Box] = ()) -> None:
        self.robot, self.walls = robot, as_rows(walls)
        self.strangers = ObstacleTracker(robot)
        self.description: FieldState | None = None  # the driver's latest, in stage two
        self.set_out({})

    def set_out(self, castles: Mapping[int, Colour]) -> None:
        """A fresh field: these castles, full supplies and nothing laid."""
        self.castles = castles
        self.state = FieldState.untouched()
        # By cell, with its pose on the map. None is someone else's brick, somewhere in the middle.
        self.laid: dict[int, Laid | None] = {}
        self.strays: list[Pose] = []  # bricks that missed their cell

    @property
    def own_bricks(self) -> dict[int, Laid]:
        return {cell: brick for cell, brick in self.laid.items() if brick is not None}

    def mark(self, laid: Iterable[int], cleared: Iterable[int] = ()) -> None:
        """Take in what people or the teammate say of these cells."""
        for cell in cleared:
            self.laid.pop(cell, None)
        for cell in laid:
            self.laid.setdefault(cell, None)

    @property
    def latest(self) -> FieldState:
        """The driver's description, unless the robot has changed the field since."""
        return max(self.state, self.description or self.state, key=lambda state: state.stamp)

    def catch_up(self) -> None:
        self.state = self.latest.copy()

    def in_doubt(self, cell: int) -> bool:
        """Whether an opponent has been at the cell since the driver last saw it."""
        return self.description is None or self.strangers.visited[cell] > self.description.stamp

    def free_space(self) -> FreeSpace:
        """In stage one, where every brick is known."""
        cells = [*self.castles, *(cell for cell, brick in self.laid.items() if brick is None)]
        bricks = [*(brick.pose for brick in self.own_bricks.values()), *self.strays]
        return FreeSpace(
            [*map(_cell, cells), *map(_brick, bricks), *self._supply()], self.robot.base
        )

    def lanes(self, here: Point, into_supply: bool) -> FreeSpace:
        """In stage two. The other side may have put bricks anywhere, so every cell is shunned."""
        under_robot = {cell_at(*here)} - self.state.piles.keys()
        cells = set(range(SIDE * SIDE)) - under_robot
        supply = self._supply() if into_supply else _supply_places()
        return FreeSpace([*map(_cell, cells), *supply], self.robot.base)

    def low_obstacles(self) -> Floats:
        """The border and the castles, which a raised gripper passes over, as rows of boxes."""
        return as_rows([*_BORDER, *map(_castle, self.castles)])

    def tall_piles(self) -> Floats:
        """What scanners meet in stage two. The other side may heap bricks up in any supply."""
        cells = (cell for cell, stack in self.latest.piles.items() if stack[-1].layer)
        return as_rows([*map(_castle, cells), *_STRIPS])

    def _supply(self) -> list[Footprint]:
        places = zip(supply_slots(), _supply_places(), strict=True)
        return [footprint for slot, footprint in places if self.state.heaps.get(slot)]


def _castle(cell: int) -> Box:
    return Box(Pose(*cell_centre(cell)), CASTLE_WIDTH, CASTLE_WIDTH)


def _cell(cell: int) -> Footprint:
    """A castle's outline, which also holds a brick that points either way."""
    return *cell_centre(cell), CASTLE_WIDTH / 2, CASTLE_WIDTH / 2


def _brick(pose: Pose) -> Footprint:
    half_x, half_y = rotate(BRICK_LENGTH / 2, BRICK_WIDTH / 2, squared_up(pose.yaw))
    return pose.x, pose.y, abs(half_x), abs(half_y)


@cache
def _supply_places() -> list[Footprint]:
    return [_brick(slot.pose) for slot in supply_slots()]
