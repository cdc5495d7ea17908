"""Stage two's skills: single bricks onto and off a pile, out of and into a supply."""

import contextlib
import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import NoReturn

from rm_common.control import clamp
from rm_common.dimensions import SHELVES
from rm_common.field import CELL_SIZE, Colour, cell_centre
from rm_common.geometry import Point, Pose
from rm_common.messages import ArmAction, Grip, Laid
from rm_common.piles import Stack, colours_of, seats, shape_of
from rm_common.supply import BRICK_SPACING, BRICKS_PER_ROW, ROWS_FROM_WALL, Slot, supply_slots
from rm_mission.skills.clients import UNKNOWN_BRICK, ArmClient
from rm_mission.skills.context import Blocked, Context, MissionError, Skill
from rm_mission.skills.docking import Dock
from rm_mission.skills.grasp_poses import (
    HEADINGS,
    Grasp,
    is_tower,
    stand_for,
    ways_to_lay,
    ways_to_take,
)
from rm_mission.skills.navigator import Navigator
from rm_mission.skills.stock import Stock
from rm_mission.stage_two.account import Account
from rm_mission.stage_two.evasion import Evasion
from rm_nav.field_state import stack_in

_LEAD = 0.15  # s before arriving, when the camera takes over
_LANE_PLAY = 0.015  # m from the middle of the lane, within which a drive ends
_GENTLE = 2.5  # m/s²; a brick that slid on its shelf would miss the studs
_OFF_SEAT = 0.012  # m by which a road's brick may miss its place in a castle
_ELBOW_ROOM = 0.8  # m beyond the room kept to an opponent, for a supply's place to be worth a try
_HEAP_COST = 5.0  # m of driving that it is worth to find an empty place
_FRONT_ROW = [slot for n, slot in enumerate(supply_slots()) if n // BRICKS_PER_ROW % 2 == 0]

_MOST_SLOTS = 10  # that are tried for one brick
_MOST_SURPRISES = 4


class Surprise(Blocked):
    """A pile is not as it was described. The account now has it right, so think again."""


def despite_surprises(attempt: Callable[[], Skill[None]]) -> Skill[None]:
    for _ in range(_MOST_SURPRISES):
        with contextlib.suppress(Surprise):
            return (yield from attempt())
    return (yield from attempt())


class Stacking:
    """Each skill raises Blocked if it fails, and leaves the account true to what it did."""

    def __init__(
        self,
        context: Context,
        navigator: Navigator,
        traffic: Evasion,
        arm: ArmClient,
        dock: Dock,
        account: Account,
    ) -> None:
        self._context, self._world, self._robot = context, context.world, context.robot
        self._navigator, self._traffic, self._arm, self._dock = navigator, traffic, arm, dock
        self._account = account
        self._seated: set[tuple[int, Hashable]] = set()  # lone bricks that a castle can grow from
        self._spoilt: set[Slot] = set()

    def needs_seating(self, cell: int) -> bool:
        """A road's brick lies anywhere, but a castle stands in the middle, clear of the lanes."""
        stack = self._account.pile(cell)
        return len(stack) == 1 and (cell, shape_of(stack)) not in self._seated

    def refuse(self, cell: int, problem: str) -> Skill[NoReturn]:
        """Give up on a pile, but not on hearsay: it is first looked at."""
        if self._account.knows(cell):
            raise Blocked(problem)
        yield from self.inspect(cell)
        raise Surprise(problem)

    def inspect(self, cell: int) -> Skill[None]:
        middle = Pose(*cell_centre(cell))
        sides = [middle.compose(Pose(yaw=yaw)).compose(Pose(-CELL_SIZE / 2)) for yaw in HEADINGS]
        yield from self._go(sides, 0.0, self._acceleration)
        yield from self._count(cell)

    def load(self, colour: Colour, count: int, onward: Point) -> Skill[None]:
        """Pick one brick from the supply, the first of `count`."""
        yield from self._empty_gripper()
        problem = f"no {colour.value} brick is within reach"
        for _ in range(_MOST_SLOTS):
            stock, here = Stock(self._world), self._context.pose.point
            for place in self._unfit_slots(colour):
                stock.reserve(place)
            space = self._world.lanes(here, into_supply=True)
            room = self._context.settings.clearance / 2
            if (slot := stock.choose(space, colour, count, here, onward, room)) is None:
                break
            yield from self._go([stock.stand_before(slot)], _LEAD, self._acceleration)
            try:
                return (yield from self._pick_from(slot))
            except Blocked as blocked:
                self._spoilt.add(slot)
                problem = str(blocked)
        raise Blocked(problem)

    def unload(self, strip: Colour) -> Skill[None]:
        """Set the last brick down in the strip's front row, on other bricks if that is full."""
        yield from self._fill_gripper()
        heaps, here = self._world.state.heaps, self._context.pose.point

        def cost(slot: Slot) -> tuple[bool, float]:
            crowded = self._traffic.crowded(slot.pose.point, _ELBOW_ROOM)
            return crowded, math.dist(here, slot.pose.point) + _HEAP_COST * heaps.get(slot, 0)

        slot = min((slot for slot in _FRONT_ROW if slot.colour is strip), key=cost)
        # From the lane the brick lands a little short, and so never on the row behind.
        stand = slot.pose.compose(Pose(ROWS_FROM_WALL[0] - CELL_SIZE))
        yield from self._go([stand], 0.0)
        yield from self._arm.start(ArmAction.PLACE, layer=heaps.get(slot, 0))
        yield from self._arm.attempt()
        self._account.note_supply(slot, 1)

    def take(self, cell: int) -> Skill[None]:
        """Take a brick off the top of the pile."""
        ways = ways_to_take(self._robot, (yield from self._tower(cell)))
        yield from self._empty_gripper()
        grasp = yield from self._go_to_grasp(cell, list(ways), math.inf)
        yield from self._pick(cell, grasp, ways[grasp])

    def seat(self, cell: int) -> Skill[None]:
        """Move a road's brick to where the first brick of a castle lies, unless it is there."""
        ways = ways_to_take(self._robot, (yield from self._tower(cell)))
        yield from self._empty_gripper()
        by_sides = [grasp for grasp in ways if grasp.grip is Grip.SIDES]
        grasp = yield from self._go_to_grasp(cell, by_sides, self._acceleration)
        frame, brick = Pose(*cell_centre(cell)), ways[grasp]
        lies = self._dock.frame.compose(grasp.jaws).relative_to(frame)
        seat = min(seats(grasp.jaws.yaw), key=lambda seat: math.dist(seat.point, lies.point))
        if math.dist(seat.point, lies.point) <= _OFF_SEAT:
            self._note_laid(cell, (Laid(brick.colour, 0, seat),))
            return
        yield from self._pick(cell, grasp, brick)
        self._dock.trust_map(frame)
        yield from self._dock.shift(seat, self._reach(0))
        yield from self._place(cell, Grasp(seat, 0, seat))

    def stack(self, cell: int) -> Skill[None]:
        """`lay`, after first moving a road's brick to where a castle can grow from it."""
        if not self._context.arm.bricks:
            raise Blocked("the robot holds no brick")

        def attempt() -> Skill[None]:
            if self.needs_seating(cell):
                yield from self.seat(cell)
            yield from self.lay(cell)

        yield from despite_surprises(attempt)

    def lay(self, cell: int) -> Skill[None]:
        """Add the last brick aboard to the pile."""
        ways = ways_to_lay((yield from self._tower(cell)))
        yield from self._fill_gripper()
        grasp = yield from self._go_to_grasp(cell, ways, _GENTLE)
        yield from self._place(cell, grasp)
        if grasp.squeeze is not None:
            yield from self._dock.shift(grasp.squeeze, self._reach(grasp.layer))
            yield from self._arm.start(ArmAction.SQUEEZE, layer=grasp.layer)
            yield from self._arm.attempt()
            self._account.note_pile(cell, self._account.pile(cell))

    @property
    def _acceleration(self) -> float:
        return _GENTLE if self._context.arm.bricks else math.inf

    def _reach(self, layer: int) -> float:
        return -stand_for(self._robot, Pose(), layer).x

    def _go(self, goals: Sequence[Pose], lead: float, most: float = math.inf) -> Skill[int]:
        go = partial(self._traffic.go, acceleration=most)
        return (yield from self._navigator.keeping_sight(go, goals, lead))

    def _tower(self, cell: int) -> Skill[Stack]:
        if not is_tower(stack := self._account.pile(cell)):
            raise Blocked("the bricks lie in a heap")
        if stack and stack[-1].layer >= self._robot.lift.most_layers:
            yield from self.refuse(cell, "the castle is too high for the lift")
        return stack

    def _count(self, cell: int) -> Skill[None]:
        """Put what the camera sees in the place of what was believed."""
        account = self._account
        yield from self._arm.require()  # until it is out of view
        seen = yield from self._dock.count(Pose(*cell_centre(cell)))
        bricks = [replace(brick, pose=seen.pose.compose(brick.pose)) for brick in seen.bricks]
        stack, believed = stack_in(cell, bricks) if bricks else (), account.pile(cell)
        if seen.guessed:
            if not account.is_oriented(cell) or colours_of(stack) != colours_of(believed):
                raise Blocked("the camera does not see which way the top bricks lie")
            stack = believed
        account.note_pile(cell, stack, seen=True)

    def _pick_from(self, slot: Slot) -> Skill[None]:
        if (pose := self._world.in_slot(slot)) is None:
            yield from self._navigator.travel()
            raise Blocked(f"no {slot.colour.value} brick is within reach")
        yield from self._dock.line_up((Laid(slot.colour, 0, Pose()),), pose, Pose(), self._reach(0))
        yield from self._arm.start(ArmAction.PICK, slot.colour)
        yield from self._arm.attempt()
        self._account.note_supply(slot, -1)

    def _unfit_slots(self, colour: Colour) -> list[Slot]:
        """A brick that was brought back may lie across the way to the row behind it."""
        state = self._world.state
        slots = [slot for slot in supply_slots() if slot.colour is colour]
        strays = [s.pose.point for s in slots if state.heaps.get(s) and s not in state.stocked]
        return [
            slot
            for slot in slots
            if slot not in state.stocked
            or slot in self._spoilt
            or self._traffic.crowded(slot.pose.point, _ELBOW_ROOM)
            or (
                slot not in _FRONT_ROW
                and any(math.dist(slot.pose.point, stray) < 2.5 * BRICK_SPACING for stray in strays)
            )
        ]

    def _go_to_grasp(self, cell: int, ways: Sequence[Grasp], acceleration: float) -> Skill[Grasp]:
        """Drive to the handiest of the ways, check the pile, and line up."""
        frame, stack = Pose(*cell_centre(cell)), self._account.pile(cell)
        goals = []
        for grasp in ways:
            side = frame.compose(Pose(yaw=grasp.jaws.yaw)).compose(Pose(-CELL_SIZE / 2))
            stand = frame.compose(stand_for(self._robot, grasp.jaws, grasp.layer)).relative_to(side)
            goals.append(side.compose(Pose(clamp(stand.x, _LANE_PLAY), stand.y)))
        known = self._account.knows(cell)
        grasp = ways[(yield from self._go(goals, _LEAD * bool(stack and known), acceleration))]
        if not known:
            yield from self._count(cell)
            if shape_of(self._account.pile(cell)) != shape_of(stack):
                raise Surprise("the pile has changed")
        if stack:
            yield from self._dock.line_up(stack, frame, grasp.jaws, self._reach(grasp.layer))
        else:
            self._dock.trust_map(frame)
            yield from self._dock.shift(grasp.jaws, self._reach(0))
        return grasp

    def _pick(self, cell: int, grasp: Grasp, brick: Laid) -> Skill[None]:
        yield from self._arm.start(ArmAction.PICK, brick.colour, grasp.layer, grasp.grip)
        yield from self._arm.attempt()
        rest = (other for other in self._account.pile(cell) if not _same(other, brick))
        self._account.note_pile(cell, tuple(rest))

    def _place(self, cell: int, grasp: Grasp) -> Skill[None]:
        if (colour := self._context.arm.bricks[-1]) is None:
            raise MissionError(UNKNOWN_BRICK)
        beside = grasp.squeeze is not None
        yield from self._arm.start(ArmAction.PLACE, layer=grasp.layer, beside=beside)
        yield from self._dock.hold(grasp.jaws, self._reach(grasp.layer), self._arm.is_coming_down)
        yield from self._arm.attempt()
        self._note_laid(cell, (*self._account.pile(cell), Laid(colour, grasp.layer, grasp.brick)))

    def _note_laid(self, cell: int, stack: Stack) -> None:
        self._account.note_pile(cell, stack)
        self._seated.add((cell, shape_of(stack[-1:])))

    def _empty_gripper(self) -> Skill[None]:
        yield from self._arm.require()
        if len(self._context.arm.bricks) > SHELVES:
            raise Blocked("the store is full")
        if self._context.arm.holding:
            yield from self._arm.start(ArmAction.STOW)

    def _fill_gripper(self) -> Skill[None]:
        yield from self._arm.require()
        if not self._context.arm.holding:
            yield from self._arm.start(ArmAction.FETCH)


def _same(one: Laid, other: Laid) -> bool:
    """By their place, since a fresh count may give a brick the opposite heading."""
    return shape_of((one,)) == shape_of((other,))
