"""Handling single bricks: onto and off a pile, out of and into a supply."""

import math
from collections.abc import Sequence

from rm_common.control import clamp
from rm_common.dimensions import SHELVES, Dimensions
from rm_common.field import CELL_SIZE, FIELD_SIZE, Colour, cell_centre
from rm_common.geometry import Point, Pose
from rm_common.messages import ArmAction, ArmRequest, Grip, Laid, Outcome
from rm_common.piles import Stack, seats
from rm_common.supply import BRICK_SPACING, BRICKS_PER_ROW, ROWS_FROM_WALL, Slot, supply_slots
from rm_mission.skills.context import MissionError, Pilot, Skill
from rm_mission.skills.docking import Dock
from rm_mission.skills.grasp_poses import Grasp, is_tower, stand_for, ways_to_lay, ways_to_take
from rm_mission.skills.stock import Stock
from rm_mission.stage_two.evasion import KEEP_AWAY, Blocked, Evader
from rm_nav.field_state import FieldState, in_supply
from rm_nav.obstacle_tracker import ObstacleTracker

_LEAD = 0.15  # s before arriving, when the camera takes over
_LANE_PLAY = 0.015  # m from the middle of the lane, within which a drive ends
_INSIDE_SUPPLY = CELL_SIZE - 0.07  # m from the wall to the centre of the robot
_GENTLE = 2.5  # m/s²; a brick that slid on its shelf would miss the studs
_OFF_SEAT = 0.012  # m by which a road's brick may miss its place in a castle
_ELBOW_ROOM = KEEP_AWAY + 0.8  # m from an opponent to a place in the supply that is worth a try
_HEAP_COST = 5.0  # m of driving that it is worth to find an empty place
_FRONT_ROW = [slot for n, slot in enumerate(supply_slots()) if n // BRICKS_PER_ROW % 2 == 0]

_Shape = frozenset[tuple[Colour, int, float, float]]


class Stacking:
    """Each skill raises Blocked if it fails, and leaves `survey` true to what it has done."""

    def __init__(
        self, robot: Dimensions, pilot: Pilot, lookout: ObstacleTracker, courteous: bool
    ) -> None:
        self.survey = FieldState(-math.inf)
        self.description: FieldState | None = None  # the driver's latest
        self._robot, self._pilot, self._lookout = robot, pilot, lookout
        self._evader, self._dock = Evader(robot, pilot, lookout, courteous), Dock(pilot)
        self._seated: set[tuple[int, _Shape]] = set()  # lone bricks that a castle can grow from
        self._spoilt: set[Slot] = set()

    @property
    def latest(self) -> FieldState:
        """The driver's description, unless the robot has changed the field since."""
        return max(self.survey, self.description or self.survey, key=lambda survey: survey.stamp)

    def catch_up(self) -> None:
        self.survey = self.latest.copy()

    @property
    def aboard(self) -> tuple[Colour | None, ...]:
        return self._pilot.inputs.arm.bricks

    def in_doubt(self, cell: int) -> bool:
        """Whether an opponent has been at the cell since the driver last saw it."""
        return self.description is None or self._lookout.visited[cell] > self.description.stamp

    def needs_seating(self, cell: int) -> bool:
        """A road's brick lies anywhere, but a castle stands in the middle, clear of the lanes."""
        stack = self.survey.piles.get(cell, ())
        return len(stack) == 1 and (cell, _shape(stack)) not in self._seated

    def load(self, colour: Colour, count: int, onward: Point) -> Skill[None]:
        """Pick one brick from the supply, the first of `count`."""
        yield from self._empty_gripper()
        stock = Stock(
            self.survey.floor(self._robot.base, self._pilot.pose.point, into_supply=True),
            self._reach(0),
        )
        for place in self._unfit_slots(colour):
            stock.reserve(place)
        room = self._pilot.settings.clearance / 2
        if (slot := stock.choose(colour, count, self._pilot.pose.point, onward, room)) is None:
            raise Blocked(f"no {colour.value} brick is within reach")
        yield from self._go([stock.stand_before(slot)], _LEAD, self._acceleration)
        try:
            yield from self._dock.line_up(in_supply(slot), slot.pose, Pose(), self._reach(0))
            yield from self._use_arm(ArmRequest(0, ArmAction.PICK, colour))
        except Blocked:
            self._spoilt.add(slot)
            raise
        self.survey.change_supply(self._pilot.inputs.now, slot, -1)

    def unload(self, strip: Colour) -> Skill[None]:
        """Set the last brick down in the strip's front row, on other bricks if that is full."""
        yield from self._fill_gripper()
        heaps, here = self.survey.heaps, self._pilot.pose.point

        def cost(slot: Slot) -> tuple[bool, float]:
            crowded = self._lookout.distance(slot.pose.point) < _ELBOW_ROOM
            return crowded, math.dist(here, slot.pose.point) + _HEAP_COST * heaps.get(slot, 0)

        slot = min((slot for slot in _FRONT_ROW if slot.colour is strip), key=cost)
        # From the lane the brick lands a little short, and so never on the row behind.
        stand = slot.pose.compose(Pose(ROWS_FROM_WALL[0] - CELL_SIZE))
        yield from self._go([stand], lead=0.0)
        yield from self._use_arm(ArmRequest(0, ArmAction.PLACE, layer=heaps.get(slot, 0)))
        self.survey.change_supply(self._pilot.inputs.now, slot, 1)

    def take(self, cell: int) -> Skill[None]:
        """Take a brick off the top of the pile."""
        ways = ways_to_take(self._robot, self._tower(cell))
        yield from self._empty_gripper()
        work = yield from self._go_to_work(cell, list(ways), math.inf)
        yield from self._pick(cell, work, ways[work])

    def seat(self, cell: int) -> Skill[None]:
        """Move a road's brick to where the first brick of a castle lies, unless it is there."""
        ways = ways_to_take(self._robot, self._tower(cell))
        yield from self._empty_gripper()
        by_sides = [work for work in ways if work.grip is Grip.SIDES]
        work = yield from self._go_to_work(cell, by_sides, self._acceleration)
        frame, brick = Pose(*cell_centre(cell)), ways[work]
        lies = self._dock.frame.compose(work.jaws).relative_to(frame)
        seat = min(seats(work.jaws.yaw), key=lambda seat: math.dist(seat.point, lies.point))
        if math.dist(seat.point, lies.point) <= _OFF_SEAT:
            self.survey.remove(self._pilot.inputs.now, cell, brick)
            self._note_laid(cell, Laid(brick.colour, 0, seat))
            return
        yield from self._pick(cell, work, brick)
        self._dock.trust_map(frame)
        yield from self._dock.shift(seat, self._reach(0))
        yield from self._place(cell, Grasp(seat, 0, seat))

    def lay(self, cell: int) -> Skill[None]:
        """Add the last brick aboard to the pile."""
        ways = ways_to_lay(self._tower(cell))
        yield from self._fill_gripper()
        work = yield from self._go_to_work(cell, ways, _GENTLE)
        yield from self._place(cell, work)
        if work.squeeze is not None:
            yield from self._dock.shift(work.squeeze, self._reach(work.layer))
            yield from self._use_arm(ArmRequest(0, ArmAction.SQUEEZE, layer=work.layer))
            self.survey.stamp = self._pilot.inputs.now

    @property
    def _acceleration(self) -> float:
        return _GENTLE if self.aboard else math.inf

    def _reach(self, layer: int) -> float:
        return -stand_for(self._robot, Pose(), layer).x

    def _tower(self, cell: int) -> Stack:
        if not is_tower(stack := self.survey.piles.get(cell, ())):
            raise Blocked("the bricks lie in a heap")
        if stack and stack[-1].layer >= self._robot.lift.most_layers:
            raise Blocked("the castle is too high for the lift")
        return stack

    def _unfit_slots(self, colour: Colour) -> list[Slot]:
        """A brick that was brought back may lie across the way to the row behind it."""
        survey = self.survey
        slots = [slot for slot in supply_slots() if slot.colour is colour]
        strays = [s.pose.point for s in slots if survey.heaps.get(s) and s not in survey.stocked]
        return [
            slot
            for slot in slots
            if slot not in survey.stocked
            or slot in self._spoilt
            or self._lookout.distance(slot.pose.point) < _ELBOW_ROOM
            or (
                slot not in _FRONT_ROW
                and any(math.dist(slot.pose.point, stray) < 2.5 * BRICK_SPACING for stray in strays)
            )
        ]

    def _go(self, goals: list[Pose], lead: float, acceleration: float = math.inf) -> Skill[int]:
        ends = (value for pose in (self._pilot.pose, *goals) for value in pose.point)
        off_lanes = any(min(value, FIELD_SIZE - value) < _INSIDE_SUPPLY for value in ends)
        floor = self.survey.floor(self._robot.base, self._pilot.pose.point, into_supply=off_lanes)
        return (yield from self._evader.go(floor, goals, lead, acceleration))

    def _go_to_work(self, cell: int, ways: Sequence[Grasp], acceleration: float) -> Skill[Grasp]:
        """Drive to the handiest of the ways, and line up."""
        frame, stack = Pose(*cell_centre(cell)), self.survey.piles.get(cell, ())
        goals = []
        for work in ways:
            side = frame.compose(Pose(yaw=work.jaws.yaw)).compose(Pose(-CELL_SIZE / 2))
            stand = frame.compose(stand_for(self._robot, work.jaws, work.layer)).relative_to(side)
            goals.append(side.compose(Pose(clamp(stand.x, _LANE_PLAY), stand.y)))
        work = ways[(yield from self._go(goals, _LEAD * bool(stack), acceleration))]
        self.catch_up()
        if self.in_doubt(cell) or _shape(self.survey.piles.get(cell, ())) != _shape(stack):
            yield from self._pilot.travel()
            raise Blocked("an opponent has been at the pile")
        if stack:
            yield from self._dock.line_up(stack, frame, work.jaws, self._reach(work.layer))
        else:
            self._dock.trust_map(frame)
            yield from self._dock.shift(work.jaws, self._reach(0))
        return work

    def _pick(self, cell: int, work: Grasp, brick: Laid) -> Skill[None]:
        yield from self._use_arm(ArmRequest(0, ArmAction.PICK, brick.colour, work.layer, work.grip))
        self.survey.remove(self._pilot.inputs.now, cell, brick)

    def _place(self, cell: int, work: Grasp) -> Skill[None]:
        if (colour := self.aboard[-1]) is None:
            raise MissionError("the robot holds a brick of unknown colour; unload it")
        beside = work.squeeze is not None
        yield from self._use_arm(ArmRequest(0, ArmAction.PLACE, layer=work.layer, beside=beside))
        self._note_laid(cell, Laid(colour, work.layer, work.brick))

    def _note_laid(self, cell: int, brick: Laid) -> None:
        self.survey.add(self._pilot.inputs.now, cell, brick)
        self._seated.add((cell, _shape((brick,))))

    def _empty_gripper(self) -> Skill[None]:
        yield from self._pilot.require_arm()
        if len(self.aboard) > SHELVES:
            raise Blocked("the store is full")
        if self._pilot.inputs.arm.holding:
            yield from self._pilot.start_arm(ArmAction.STOW)

    def _fill_gripper(self) -> Skill[None]:
        yield from self._pilot.require_arm()
        if not self._pilot.inputs.arm.holding:
            yield from self._pilot.start_arm(ArmAction.FETCH)

    def _use_arm(self, request: ArmRequest) -> Skill[None]:
        progress = yield from self._pilot.work_arm(request)
        if progress.outcome is not Outcome.SUCCEEDED:
            raise Blocked(progress.reason)


def _shape(stack: Stack) -> _Shape:
    """The same for the robot's own account of a pile and for the driver's."""
    return frozenset((b.colour, b.layer, round(b.pose.x, 2), round(b.pose.y, 2)) for b in stack)
