"""Why a skill cannot be carried out, as far as that is known before it begins."""

from collections.abc import Collection

from rm_common.actions import Pick, Place, SkillRequest, Stack
from rm_common.boxes import Box, gap
from rm_common.dimensions import SHELVES
from rm_common.field import FIELD_SIZE, SIDE
from rm_common.geometry import Pose
from rm_mission.skills.context import Context
from rm_nav.world_model import castle_in

_CELLS = range(SIDE * SIDE)


def mistake(request: SkillRequest, context: Context, castles: Collection[int]) -> str:
    """What is wrong with the request itself, whatever state the robot is in."""
    base = context.robot.base
    match request:
        case Pose():
            room = base.turning_radius
            if not (
                all(room < at < FIELD_SIZE - room for at in request.point)
                and abs(request.yaw) < 100
            ):
                return f"go_to needs a pose at least {room:.2f} m inside the field"
            chassis = Box(request, base.length, base.width)
            for cell in castles:
                if gap(chassis, [castle_in(cell)]) <= 0.0:
                    return f"the robot would hit the castle in cell {cell}"
        case Place(cell) | Stack(cell) if cell not in _CELLS:
            return f"there is no cell {cell}; they run from 0 to {_CELLS[-1]}"
        case Place(cell) if cell in castles:
            return f"cell {cell} holds a castle"
    return ""


def wrong_load(request: SkillRequest, context: Context) -> str:
    """An arm that is not homed has not counted its bricks."""
    aboard = context.arm.bricks if context.arm.homed else context.last_load or ()
    if isinstance(request, Place | Stack) and not aboard:
        return "the robot holds no brick"
    return "the store is full" if isinstance(request, Pick) and len(aboard) > SHELVES else ""
