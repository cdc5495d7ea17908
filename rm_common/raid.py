"""What a driver and the robot tell each other in stage two."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum

from rm_common.field import Colour, cell_centre
from rm_common.geometry import Pose
from rm_common.messages import FieldBricks, Laid, Progress
from rm_common.piles import tower
from rm_common.supply import FACING


class Task(Enum):
    BUILD = "build"
    TAKE = "take"
    UNLOAD = "unload"


@dataclass(frozen=True, slots=True)
class Order:
    number: int
    action: Task
    bricks: tuple[Colour, ...]  # in the order of handling
    cell: int = 0  # to build on or take from
    strip: Colour | None = None  # to unload on
    layers: int = 0  # of the castle that a build leaves, or 0 for a road


@dataclass(frozen=True, slots=True)
class FieldChange:
    number: int
    bricks: tuple[Colour, ...]  # the cell's whole pile, or the brick that was unloaded
    cell: int | None = None
    strip: Colour | None = None
    seen: bool = False  # the camera has found the pile so, against what the robot believed


@dataclass(frozen=True, slots=True)
class CopilotState:
    side: str
    seconds_left: float | None  # once the clock runs
    blackout: bool
    described: bool
    order: Progress
    changes: tuple[FieldChange, ...]  # the latest last


def described(piles: Mapping[int, Sequence[Colour]], beside: Iterable[Laid] = ()) -> FieldBricks:
    """The field by colours and cells, as a person tells it. `beside` lie loose, on the map."""
    bricks = list(beside)
    for cell, colours in piles.items():
        middle = Pose(*cell_centre(cell), FACING[colours[0]])
        stack = tower(colours) if len(colours) > 1 else (Laid(colours[0], 0, Pose()),)
        bricks += [Laid(each.colour, each.layer, middle.compose(each.pose)) for each in stack]
    return FieldBricks(
        tuple(brick.colour for brick in bricks),
        tuple(brick.layer for brick in bricks),
        tuple(brick.pose.x for brick in bricks),
        tuple(brick.pose.y for brick in bricks),
        tuple(brick.pose.yaw for brick in bricks),
        rough=True,
    )
