"""The field's border: where the supply bricks and the robots stand at the start."""

import math
from dataclasses import dataclass
from functools import cache

from rm_common.errors import InputError
from rm_common.field import CELL_SIZE, FIELD_SIZE, SIDE, Colour
from rm_common.geometry import Pose
from rm_common.settings import setting

BRICKS_PER_ROW = 24
BRICK_SPACING = SIDE * CELL_SIZE / BRICKS_PER_ROW
ROWS_FROM_WALL = (0.48, 0.19)  # front row, back row

# The heading of a robot that faces each supply from inside the field.
FACING = {
    Colour.GREEN: 0.0,
    Colour.RED: math.pi / 2,
    Colour.YELLOW: math.pi,
    Colour.BLUE: -math.pi / 2,
}

_NEAR, _FAR = CELL_SIZE / 2, FIELD_SIZE - CELL_SIZE / 2
# A robot starts in the middle of a corner square, facing the middle of the field: only along
# that diagonal does it fit between the first bricks of the two supplies.
START_POSES = {
    "yellow-blue": Pose(_NEAR, _NEAR, math.pi / 4),
    "blue-green": Pose(_FAR, _NEAR, 3 * math.pi / 4),
    "green-red": Pose(_FAR, _FAR, -3 * math.pi / 4),
    "red-yellow": Pose(_NEAR, _FAR, -math.pi / 4),
}
DEFAULT_CORNER = "yellow-blue"
START = ("start_corner", "start_pose")  # the settings that name a start


@dataclass(frozen=True)
class StartSettings:
    start_corner: str = setting(
        DEFAULT_CORNER, "", "The supplies that the robot starts between", choices=tuple(START_POSES)
    )
    start_pose: str = setting("", "m, m, rad", "`x y yaw` on the map, to start elsewhere")

    def __post_init__(self) -> None:
        x, y = self.start.point
        if not (0 < x < FIELD_SIZE and 0 < y < FIELD_SIZE):
            raise InputError(f"start_pose {self.start_pose!r} is not on the field")

    @property
    def start(self) -> Pose:
        given = self.start_pose
        return parse_pose("start_pose", given) if given else START_POSES[self.start_corner]


def parse_pose(name: str, text: str) -> Pose:
    try:
        x, y, yaw = map(float, text.replace(",", " ").split())
    except ValueError:
        x = y = yaw = math.nan
    if not math.isfinite(x + y + yaw):
        raise InputError(f"{name} must be `x y yaw`, not {text!r}")
    return Pose(x, y, yaw)


@dataclass(frozen=True, slots=True)
class Slot:
    """The nominal place of one supply brick. Its x axis runs along the brick, toward the wall."""

    colour: Colour
    pose: Pose


def supply_pose(colour: Colour, along: float, from_wall: float) -> Pose:
    """A pose in a supply strip that faces the wall, `along` metres left of the strip's middle."""
    middle = Pose(FIELD_SIZE / 2, FIELD_SIZE / 2, FACING[colour])
    return middle.compose(Pose(FIELD_SIZE / 2 - from_wall, along))


@cache
def supply_slots() -> tuple[Slot, ...]:
    offsets = [(n - (BRICKS_PER_ROW - 1) / 2) * BRICK_SPACING for n in range(BRICKS_PER_ROW)]
    return tuple(
        Slot(colour, supply_pose(colour, along, from_wall))
        for colour in Colour
        for from_wall in ROWS_FROM_WALL
        for along in offsets
    )
