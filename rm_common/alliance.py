"""What one robot of an alliance tells the other. It needs no clock that both share."""

import math
from dataclasses import dataclass

from rm_common.errors import InputError
from rm_common.field import FIELD_SIZE, SIDE
from rm_common.geometry import Pose
from rm_common.supply import supply_slots

MOST_ROBOTS = 2
LINK_DOUBT = 0.6  # s within which a report must be echoed, or its sender brakes
BOX_LENGTH = 5  # numbers to a box: x, y, yaw, half length and half width, on the map


def robot_name(number: int) -> str:
    """The namespace of an alliance's robot 1 or 2."""
    return f"robot{number}"


def alliance_starts(first: Pose, robots: int) -> list[Pose]:
    """The second robot starts across the field from the first."""
    return [first, Pose(FIELD_SIZE, FIELD_SIZE, math.pi).compose(first)][:robots]


@dataclass(frozen=True, slots=True)
class TeamReport:
    stamp: float
    number: int  # 1 or 2
    playing: bool
    # The floor that it stands on or is about to pass, box after box, in the order of passing.
    claim: tuple[float, ...]
    stops_within: int  # of the first of those boxes, should it die now
    wish: tuple[float, ...]  # the floor that it is waiting for
    trip: tuple[int, ...]  # cells that it is about to lay
    free_at: Pose  # where that trip ends
    free_in: float  # s
    laid: tuple[int, ...]  # cells
    tried: tuple[int, ...]  # supply slots that it has taken, failed at or is driving to
    taken: tuple[int, ...]
    sent: float = 0.0  # by the sender's own clock, which unlike the stamp no host converts
    heard: float = -math.inf  # `sent` of the latest report that it has had from the other
    scanners: bool = False  # it sees a robot that it cannot hear
    bricks: tuple[float, ...] = ()  # a box for each that it has laid or is laying

    def __post_init__(self) -> None:
        if any(len(boxes) % BOX_LENGTH for boxes in (self.claim, self.wish, self.bricks)):
            raise InputError(f"claims, wishes and bricks have {BOX_LENGTH} numbers to a box")
        numbers = (
            *self.claim,
            *self.wish,
            *self.bricks,
            *self.free_at.point,
            self.free_at.yaw,
            self.free_in,
        )
        if not all(map(math.isfinite, (*numbers, self.sent, max(self.heard, 0.0)))):
            raise InputError("a number is not finite")
        if not all(0 <= cell < SIDE * SIDE for cell in (*self.trip, *self.laid)):
            raise InputError("a cell is off the field")
        if not all(0 <= slot < len(supply_slots()) for slot in (*self.tried, *self.taken)):
            raise InputError("there is no such supply slot")
