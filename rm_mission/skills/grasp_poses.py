"""Where the robot stands to add a brick to a pile or take one off, in the cell's frame."""

import math
from typing import NamedTuple

from rm_common.boxes import Box, gap
from rm_common.dimensions import Dimensions
from rm_common.field import BRICK_LENGTH, BRICK_WIDTH
from rm_common.geometry import Pose
from rm_common.messages import Grip, Laid
from rm_common.piles import QUARTER_TURN, Stack, parallel, seats, top_layer

JAW_ROOM = 0.02  # m left between the two bricks of a layer, until they are pushed flush
_CHASSIS_ROOM = 0.015  # m
HEADINGS = tuple(quarters * QUARTER_TURN for quarters in range(4))


class Grasp(NamedTuple):
    """One way to handle a brick."""

    brick: Pose  # where it lies in the finished pile
    layer: int
    jaws: Pose  # where the gripper goes, with the robot's heading
    grip: Grip = Grip.SIDES
    squeeze: Pose | None = None  # where the gripper then goes to push the layer flush


def stand_for(robot: Dimensions, jaws: Pose, layer: int) -> Pose:
    return jaws.compose(Pose(-robot.lift.gripper_x(robot.lift.layer_angle(layer))))


def is_tower(stack: Stack) -> bool:
    """Whether each layer lies across a whole one, and has at most two bricks side by side."""
    layers = [stack[first : first + 2] for first in range(0, len(stack), 2)]
    return all(
        brick.layer == number
        and parallel(brick.pose.yaw, stack[0].pose.yaw + number * QUARTER_TURN)
        and (len(stack) == 1 or _is_seated(brick, _middle(stack[:2])))
        for number, layer in enumerate(layers)
        for brick in layer
    )


def ways_to_lay(stack: Stack) -> list[Grasp]:
    """The brick is gripped by its sides. A lone brick on the floor must be in a `seat` already."""
    layer, second = divmod(len(stack), 2)
    x, y = _middle(stack[:2]).point if layer else (0.0, 0.0)
    ways = []
    for heading in HEADINGS:
        if stack and parallel(heading, stack[-1].pose.yaw) != second:
            continue
        middle = Pose(x, y, heading)
        left, right = (middle.compose(seat) for seat in seats(0.0))
        if not second:  # on the camera's side, where it is in full view when the second is laid
            ways.append(Grasp(left, layer, left))
            continue
        on_left = stack[-1].pose.relative_to(middle).y < 0.0
        seat, aside = (left, JAW_ROOM) if on_left else (right, -JAW_ROOM)
        ways.append(Grasp(seat, layer, seat.compose(Pose(y=aside)), squeeze=middle))
    return ways


def ways_to_take(robot: Dimensions, stack: Stack) -> dict[Grasp, Laid]:
    """A brick with another beside it can only be gripped by its ends."""
    top, ways = top_layer(stack), {}
    pile = [Box(brick.pose, BRICK_LENGTH, BRICK_WIDTH) for brick in stack]
    for brick in top:
        for heading in HEADINGS:
            jaws = Pose(*brick.pose.point, heading)
            grip = Grip.SIDES if parallel(heading, brick.pose.yaw) else Grip.ENDS
            chassis = Box(stand_for(robot, jaws, brick.layer), robot.base.length, robot.base.width)
            if (grip is Grip.ENDS or len(top) == 1) and gap(chassis, pile) >= _CHASSIS_ROOM:
                ways[Grasp(brick.pose, brick.layer, jaws, grip)] = brick
    return ways


def _middle(layer: Stack) -> Pose:
    first, last = layer[0].pose, layer[-1].pose
    return Pose((first.x + last.x) / 2, (first.y + last.y) / 2)


def _is_seated(brick: Laid, middle: Pose) -> bool:
    point = brick.pose.relative_to(middle).point
    return any(math.dist(point, seat.point) < BRICK_WIDTH / 8 for seat in seats(brick.pose.yaw))
