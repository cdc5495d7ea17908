"""Where the robot may stand to lay a brick in a cell, and so where in the cell the brick goes."""

import math

import numpy as np

from rm_common.camera import Floats
from rm_common.control import clamp
from rm_common.field import BRICK_WIDTH, CASTLE_WIDTH, CELL_SIZE, LINE_WIDTH, Colour, cell_centre
from rm_common.geometry import Point, Pose, squared_up
from rm_common.messages import Row
from rm_common.supply import FACING

_SIDEWAYS = (
    CASTLE_WIDTH - BRICK_WIDTH
) / 2  # m that a brick may lie off centre, clear of the lanes
_FAR_SIDEWAYS = 0.3  # m; well inside the cell, but it closes a lane
_LINE_ROOM = 0.034  # m between a further brick and the grid line
_OUTERMOST = (CELL_SIZE - LINE_WIDTH - BRICK_WIDTH) / 2 - _LINE_ROOM
_LINK_ROOM = 0.04  # m from an open jaw to the next brick: the lift's link, and 15 mm


def stands_at(
    cell: int, here: Pose, following: int | None, reach: float, lean: Point | None = None
) -> list[Pose]:
    """One on each side of the cell, those that need the least turning first.

    The brick's spot lies toward the robot's last and next stops, which shortens both drives.
    Where it can, it lies toward `lean` instead.
    """
    stops = [here.point] if following is None else [here.point, cell_centre(following)]
    stands = []
    for quarters in (0, 1, -1, 2):
        centre = Pose(*cell_centre(cell), squared_up(here.yaw) + quarters * math.pi / 2)
        aside = sum(clamp(centre.inverse().apply(stop)[1], _SIDEWAYS) for stop in stops)
        if lean is not None and abs(wanted := centre.inverse().apply(lean)[1]) > _SIDEWAYS:
            aside = wanted
        stands.append(centre.compose(Pose(-reach, clamp(aside, _SIDEWAYS))))
    return stands


def stands_off_centre(cell: int, reach: float) -> list[Pose]:
    """A last resort, for a cell that a dead robot stands beside."""
    return [
        Pose(*cell_centre(cell), heading).compose(Pose(-reach, aside))
        for heading in FACING.values()
        for aside in (_FAR_SIDEWAYS, -_FAR_SIDEWAYS)
    ]


def open_side(row: Row, colour: Colour) -> Point | None:
    """A first brick that lies toward this point leaves room for two on the other side."""
    aside = (row.right - row.left) * CELL_SIZE / 2
    return Pose(*cell_centre(row.cell), FACING[colour]).apply((0.0, aside)) if aside else None


def spots_beside(row: Row, colour: Colour, lying: Floats, jaws: float) -> list[list[Pose]]:
    """On each side of the boxes `lying` in the cell, the places for more bricks, inner first."""
    centre, sides = Pose(*cell_centre(row.cell), FACING[colour]), []
    aside = np.array([centre.inverse().apply(point)[1] for point in lying[:, :2].tolist()])
    turn = lying[:, 2] - centre.yaw
    widths = abs(np.sin(turn)) * lying[:, 3] + abs(np.cos(turn)) * lying[:, 4]
    clear = jaws / 2 + _LINK_ROOM
    for sign, allowed in ((1, row.left), (-1, row.right)):
        first = float((sign * aside + widths).max()) + clear if len(lying) and allowed else math.inf
        places = np.arange(first, _OUTERMOST, clear + BRICK_WIDTH / 2) if first < _OUTERMOST else ()
        if spots := [centre.compose(Pose(0.0, sign * float(place))) for place in places]:
            sides.append(spots)
    return sides
