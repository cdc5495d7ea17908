"""Where the robot may stand to lay a brick in a cell, and so where in the cell the brick goes."""

import math

from rm_common.control import clamp
from rm_common.field import BRICK_WIDTH, CASTLE_WIDTH, cell_centre
from rm_common.geometry import Pose, squared_up
from rm_common.supply import FACING

_SIDEWAYS = (
    CASTLE_WIDTH - BRICK_WIDTH
) / 2  # m that a brick may lie off centre, clear of the lanes
_FAR_SIDEWAYS = 0.3  # m; well inside the cell, but it closes a lane


def stands_at(cell: int, here: Pose, following: int | None, reach: float) -> list[Pose]:
    """One on each side of the cell, those that need the least turning first.

    The brick's spot lies toward the robot's last and next stops, which shortens both drives.
    """
    stops = [here.point] if following is None else [here.point, cell_centre(following)]
    stands = []
    for quarters in (0, 1, -1, 2):
        centre = Pose(*cell_centre(cell), squared_up(here.yaw) + quarters * math.pi / 2)
        aside = sum(clamp(centre.inverse().apply(stop)[1], _SIDEWAYS) for stop in stops)
        stands.append(centre.compose(Pose(-reach, clamp(aside, _SIDEWAYS))))
    return stands


def stands_off_centre(cell: int, reach: float) -> list[Pose]:
    """A last resort, for a cell that a dead robot stands beside."""
    return [
        Pose(*cell_centre(cell), heading).compose(Pose(-reach, aside))
        for heading in FACING.values()
        for aside in (_FAR_SIDEWAYS, -_FAR_SIDEWAYS)
    ]
