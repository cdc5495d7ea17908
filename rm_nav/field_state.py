"""The loose bricks of the field: those in the supplies and, in stage two, the piles."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from rm_common.field import cell_at, cell_centre
from rm_common.geometry import Pose, wrap
from rm_common.messages import Laid
from rm_common.piles import Stack, on_grid
from rm_common.supply import BRICK_SPACING, Slot, supply_slots

_PLACES = np.array([slot.pose.point for slot in supply_slots()])
_ON_PLACE = 0.6 * BRICK_SPACING
_IN_PLACE, _STRAIGHT = 0.045, 0.15  # m and rad, within which a supply brick looks untouched


@dataclass
class FieldState:
    """It holds what a person can tell by eye: places to the nearest stud, and quarter turns."""

    piles: dict[int, Stack] = field(default_factory=dict)  # by cell; an empty cell has none
    heaps: dict[Slot, int] = field(default_factory=dict)  # the bricks on each place of the supplies
    stocked: set[Slot] = field(default_factory=set)  # places with one brick, just as at the start

    @classmethod
    def of(cls, bricks: Iterable[Laid]) -> "FieldState":
        """From every brick on the field, with its pose on the map."""
        state, piles = cls(), defaultdict(list)
        for brick in sorted(bricks, key=lambda brick: brick.layer):
            if (cell := cell_at(*brick.pose.point)) is not None:
                piles[cell].append(brick)
            else:
                state._add_to_supply(brick)
        state.piles = {cell: stack_in(cell, pile) for cell, pile in piles.items()}
        return state

    @classmethod
    def untouched(cls) -> "FieldState":
        return cls({}, dict.fromkeys(supply_slots(), 1), set(supply_slots()))

    def set_supply(self, slot: Slot, bricks: int) -> None:
        self.heaps[slot] = bricks
        self.stocked.discard(slot)

    def _add_to_supply(self, brick: Laid) -> None:
        distances = np.linalg.norm(_PLACES - brick.pose.point, axis=1)
        if (distance := distances.min()) > _ON_PLACE:
            return
        slot = supply_slots()[distances.argmin()]
        straight = abs(wrap(brick.pose.yaw - slot.pose.yaw, math.pi)) < _STRAIGHT
        self.stocked.discard(slot)
        if (
            straight
            and distance < _IN_PLACE
            and brick.colour is slot.colour
            and slot not in self.heaps
        ):
            self.stocked.add(slot)
        self.heaps[slot] = brick.layer + 1


def stack_in(cell: int, bricks: Sequence[Laid]) -> Stack:
    """From poses on the map. The lowest brick is placed in the cell, and the others by it."""
    first = bricks[0].pose
    rounded = on_grid(first.relative_to(Pose(*cell_centre(cell))))
    return tuple(
        replace(brick, pose=rounded.compose(on_grid(brick.pose.relative_to(first))))
        for brick in bricks
    )
