"""Which supply brick to take next."""

from collections.abc import Collection, Iterable

from rm_common.field import CELL_SIZE, Colour
from rm_common.geometry import Point, Pose
from rm_common.supply import BRICK_SPACING, BRICKS_PER_ROW, ROWS_FROM_WALL, Slot, supply_slots
from rm_nav.free_space import FreeSpace
from rm_nav.world_model import WorldModel

_FREE_HOP = 1.1 * BRICK_SPACING  # m that the robot covers while it stows a brick
_JUTTING = 0.02  # m by which a brick may stand forward, before the robot stops short of it
_HOP_WEIGHT = 2.0  # a metre of a short hop takes longer than one of a long drive


class Stock:
    """Slots are numbered as in `supply_slots`."""

    def __init__(self, world: WorldModel) -> None:
        self.tried: set[int] = set()  # or about to be
        self.taken: set[int] = set()
        self._tried_by_teammate: set[int] = set()
        self._taken_by_teammate: set[int] = set()
        self._world, reach = world, world.robot.lift.reach
        # Stopping on the lane along the supply leaves the last few centimetres to the camera.
        stand_off = Pose(-max(CELL_SIZE - ROWS_FROM_WALL[0], reach))
        self._numbers = {slot: number for number, slot in enumerate(supply_slots())}
        self._stands = {slot: slot.pose.compose(stand_off) for slot in supply_slots()}

    @property
    def untried(self) -> list[Slot]:
        tried = self.tried | self._tried_by_teammate
        return [s for s, n in self._numbers.items() if n not in tried and self._world.in_slot(s)]

    def stand_before(self, slot: Slot) -> Pose:
        """Further back for a brick that is seen to jut out."""
        seen = (self._world.in_slot(slot) or slot.pose).relative_to(slot.pose)
        return self._stands[slot].compose(Pose(min(seen.x + _JUTTING, 0.0), seen.y))

    def choose(
        self, space: FreeSpace, colour: Colour, count: int, here: Point, onward: Point, room: float
    ) -> Slot | None:
        """The first of the handiest run of `count` untried bricks that leave the chassis `room`.

        A brick of the back row thus comes up only once the three before it are gone.
        """
        slots = [
            slot
            for slot in self.untried
            if slot.colour is colour and space.room(self.stand_before(slot).point) > room
        ]
        slots.sort(key=lambda slot: slot.pose.inverse().y)  # along the supply
        runs = [slots[first : first + count] for first in range(max(len(slots) - count, 0) + 1)]

        def metres(run: list[Slot]) -> float:
            stops = [self._stands[slot].point for slot in run]
            hops = (max(hop - _FREE_HOP, 0.0) for hop in map(_blocks, stops, stops[1:]))
            return _blocks(here, stops[0]) + _HOP_WEIGHT * sum(hops) + _blocks(stops[-1], onward)

        return min([*runs, *(run[::-1] for run in runs)], key=metres)[0] if slots else None

    def reserve(self, slot: Slot) -> None:
        self.tried.add(self._numbers[slot])

    def release(self, slot: Slot) -> None:
        self.tried.discard(self._numbers[slot])

    def take(self, slot: Slot) -> None:
        self.reserve(slot)
        self.taken.add(self._numbers[slot])
        self._world.state.set_supply(slot, 0)

    @property
    def empty(self) -> set[int]:
        return self.taken | self._taken_by_teammate

    def restore(self, taken: Iterable[int]) -> None:
        for number in taken:
            self.take(supply_slots()[number])

    def emptied(self, here: Point) -> list[Slot]:
        """The slots that this robot has emptied: the front row first, and nearest first."""
        slots = supply_slots()
        order = sorted(
            self.taken, key=lambda n: (n // BRICKS_PER_ROW % 2, _blocks(here, slots[n].pose.point))
        )
        return [slots[number] for number in order]

    def put_back(self, slot: Slot) -> None:
        """A brick stands there again, perhaps of another colour, so it stays tried."""
        self.taken.remove(self._numbers[slot])
        self._world.state.set_supply(slot, 1)

    def note_teammate(self, tried: Iterable[int], taken: Collection[int]) -> None:
        self._tried_by_teammate = set(tried)
        for number in self._taken_by_teammate.symmetric_difference(taken):
            self._world.state.set_supply(supply_slots()[number], int(number not in taken))
        self._taken_by_teammate = set(taken)


def _blocks(start: Point, end: Point) -> float:
    return abs(end[0] - start[0]) + abs(end[1] - start[1])
