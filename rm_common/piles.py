"""How bricks lie in a pile: two to a layer, and each layer across the one below."""

import math
from collections.abc import Sequence

from rm_common.field import BRICK_WIDTH, Colour
from rm_common.geometry import Pose, squared_up, wrap
from rm_common.messages import Laid

STUD_PITCH = BRICK_WIDTH / 2
QUARTER_TURN = math.pi / 2

Colours = tuple[Colour, ...]  # of a pile, from the floor up
Stack = tuple[Laid, ...]  # from the floor up, in a frame in the middle of the cell


def on_grid(pose: Pose) -> Pose:
    """The nearest pose that is square to its frame, and a whole number of studs from its origin."""
    x, y = (round(value / STUD_PITCH) * STUD_PITCH for value in pose.point)
    return Pose(x, y, squared_up(pose.yaw))


def seats(heading: float) -> tuple[Pose, Pose]:
    """Where the two bricks of a layer lie, if they point this way: the left one first."""
    middle = Pose(yaw=heading)
    return middle.compose(Pose(y=STUD_PITCH)), middle.compose(Pose(y=-STUD_PITCH))


def tower(colours: Sequence[Colour], heading: float = 0.0) -> Stack:
    """These bricks from the floor up, with the lowest layer pointing along `heading`."""
    return tuple(
        Laid(colour, index // 2, seats(heading + index // 2 * QUARTER_TURN)[index % 2])
        for index, colour in enumerate(colours)
    )


def colours_of(stack: Stack) -> Colours:
    return tuple(brick.colour for brick in stack)


def shape_of(stack: Stack) -> frozenset[tuple[Colour, int, float, float, bool]]:
    """The same for any two accounts of one pile."""
    return frozenset(
        (b.colour, b.layer, round(b.pose.x, 2), round(b.pose.y, 2), parallel(b.pose.yaw, 0.0))
        for b in stack
    )


def top_layer(stack: Stack) -> Stack:
    return tuple(brick for brick in stack if brick.layer == stack[-1].layer)


def parallel(heading: float, other: float) -> bool:
    """Whether two headings are nearer to parallel, either way round, than to crossed."""
    return abs(wrap(heading - other, math.pi)) < QUARTER_TURN / 2
