"""A driver's order as a move, if the robot could carry it out."""

from rm_common.dimensions import SHELVES
from rm_common.errors import InputError
from rm_common.field import SIDE
from rm_common.raid import Order, Task
from rm_mission.skills.context import Context
from rm_planner.adviser import Build, Move, Take, Unload
from rm_planner.rules.stage_two import BRICKS_PER_LAYER, CASTLE_LAYERS


def move_of(order: Order, context: Context) -> Move:
    """Raises InputError with the reason for a refusal."""
    aboard, bricks, cell = context.arm.bricks, order.bricks, order.cell
    if not bricks:
        raise InputError("the move names no brick")
    if order.action is Task.UNLOAD:
        if order.strip is None:
            raise InputError("the move names no strip")
        if aboard[::-1][: len(bricks)] != bricks:
            raise InputError("those are not the bricks that come out of the store next")
        return Unload(order.strip, bricks)
    if cell not in range(SIDE * SIDE):
        raise InputError(f"there is no cell {cell}; they run from 0 to {SIDE * SIDE - 1}")
    if order.action is Task.TAKE:
        if len(aboard) + len(bricks) > SHELVES + 1:
            raise InputError("the store has no room for so many bricks")
        return Take(cell, bricks)
    most = context.robot.lift.most_layers
    if order.layers not in (0, *range(CASTLE_LAYERS, most + 1)):
        raise InputError(f"the robot builds castles of {CASTLE_LAYERS} to {most} layers")
    if len(bricks) > max(BRICKS_PER_LAYER * order.layers, 1):
        raise InputError("the move has more bricks than its layers hold")
    return Build(cell, bricks, order.layers)
