"""What the robot believes of the field: its driver's word, its own deeds, and what it has seen."""

import math
from collections import deque

from rm_common.errors import InputError
from rm_common.field import FIELD_SIZE, Colour
from rm_common.geometry import Pose
from rm_common.messages import FieldBricks, Laid, Presence
from rm_common.piles import Stack, colours_of, shape_of
from rm_common.raid import FieldChange
from rm_common.runtime.component import goal_id
from rm_common.supply import Slot, supply_slots
from rm_mission.skills.context import Context
from rm_nav.field_state import FieldState
from rm_planner.adviser.times import MOST_LAYERS
from rm_planner.rules.stage_two import ALL_BRICKS

_FRESH = 6.0  # s for which the robot knows better than a driver, who may be late
_CHANGES = 32


class Account:
    """Only what is new in a description counts, so an old mistake does not come back."""

    def __init__(self, context: Context) -> None:
        self.described = False
        self.working_on: int | None = None  # the robot will see this cell for itself
        self.changes: deque[FieldChange] = deque(maxlen=_CHANGES)
        self._context, self._state, self._told = (
            context,
            context.world.state,
            FieldState.untouched(),
        )
        self._met: dict[int | Slot, float] = {}
        self._oriented: set[int] = set()

    def pile(self, cell: int) -> Stack:
        return self._state.piles.get(cell, ())

    def knows(self, place: int | Slot) -> bool:
        """Whether the robot has just seen or handled what is there."""
        return self._context.now - self._met.get(place, -math.inf) < _FRESH

    def is_oriented(self, cell: int) -> bool:
        """Whether it knows which way the pile's bricks lie."""
        return cell in self._oriented

    def hear(self, field: FieldBricks) -> None:
        _check(field)
        poses = map(Pose, field.x, field.y, field.yaw)
        told, before = FieldState.of(map(Laid, field.colours, field.layers, poses)), self._told
        for cell in told.piles.keys() | before.piles.keys():
            stack = told.piles.get(cell, ())
            if shape_of(stack) != shape_of(before.piles.get(cell, ())):
                self._hear_pile(cell, stack, field.rough)
        if field.rough:
            told.heaps, told.stocked = before.heaps, before.stocked
        for slot in supply_slots():
            heap, stocked = now = told.heaps.get(slot, 0), slot in told.stocked
            if now != (before.heaps.get(slot, 0), slot in before.stocked) and not self.knows(slot):
                self._state.set_supply(slot, heap)
                self._state.stocked |= {slot} if stocked else set()
        self._told, self.described = told, True

    def watch_supplies(self) -> None:
        """A driver cannot tell which bricks stage one has left, but the camera can."""
        for slot in supply_slots():
            if (piece := self._context.world.piece_of(slot)) is None or self.knows(slot):
                continue
            if piece.presence is Presence.GONE and slot in self._state.stocked:
                self._state.set_supply(slot, 0)
            elif piece.presence is Presence.SEEN and not self._state.heaps.get(slot):
                self._state.set_supply(slot, 1)

    def note_pile(self, cell: int, stack: Stack, seen: bool = False) -> None:
        """As the robot has left it, or as its camera has `seen` it."""
        if colours_of(stack) != colours_of(self.pile(cell)):
            self.changes.append(FieldChange(goal_id(), colours_of(stack), cell, None, seen))
        self._set(cell, stack, oriented=True)
        self._met[cell] = self._context.now

    def note_supply(self, slot: Slot, bricks: int) -> None:
        self._state.set_supply(slot, self._state.heaps.get(slot, 0) + bricks)
        self._met[slot] = self._context.now

    def note_loot(self, colour: Colour, strip: Colour) -> None:
        self.changes.append(FieldChange(goal_id(), (colour,), None, strip))

    def _hear_pile(self, cell: int, stack: Stack, rough: bool) -> None:
        told, own = ([(b.colour, b.layer) for b in each] for each in (stack, self.pile(cell)))
        if not (cell == self.working_on or self.knows(cell) or (rough and told == own)):
            self._set(cell, stack, oriented=not rough)

    def _set(self, cell: int, stack: Stack, oriented: bool) -> None:
        self._state.piles.pop(cell, None)
        self._oriented.discard(cell)
        if stack:
            self._state.piles[cell] = stack
            self._oriented |= {cell} if oriented else set()


def _check(field: FieldBricks) -> None:
    counts = set(map(len, (field.colours, field.layers, field.x, field.y, field.yaw)))
    if len(counts) > 1 or max(counts) > ALL_BRICKS:
        raise InputError(f"each list has one entry a brick, for at most {ALL_BRICKS} bricks")
    if not all(0 <= layer < MOST_LAYERS for layer in field.layers):
        raise InputError(f"layers are from 0 to {MOST_LAYERS - 1}")
    if not (all(0 < at < FIELD_SIZE for at in field.x + field.y) and math.isfinite(sum(field.yaw))):
        raise InputError("a brick is not on the field")
