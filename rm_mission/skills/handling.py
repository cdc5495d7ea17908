"""The skills of stage one: picking a brick from a supply, and laying it on the floor."""

import contextlib
import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from rm_common.boxes import Box, as_rows, gap, gaps
from rm_common.camera import Floats
from rm_common.dimensions import SHELVES
from rm_common.field import BRICK_LENGTH, BRICK_WIDTH, CASTLE_WIDTH, Colour, cell_at
from rm_common.geometry import Point, Pose
from rm_common.messages import ArmAction, Laid, Occupation, Outcome
from rm_common.supply import Slot
from rm_mission.skills.clients import UNKNOWN_BRICK, AlignClient, ArmClient
from rm_mission.skills.context import Blocked, Context, MissionError, OutOfStock, Skill
from rm_mission.skills.evidence import brick_in, pieces_in, weigh_evidence
from rm_mission.skills.navigator import Navigator, Traffic
from rm_mission.skills.stands import stands_at, stands_off_centre
from rm_mission.skills.stock import Stock
from rm_mission.team.claims import GAP, gap_between, standing, sweeping
from rm_mission.team.teammate import Teammate

_ALIGN_LEAD = 0.16  # s before arriving; the aligner brakes for about so long before it steers
_PICK_LEAD = 0.25  # s before it is lined up; the jaws need longer to come down
_PLACE_LEAD = 0.38  # s before arriving; the brick stays above the castles for longer
_LOWERING, _FETCHING = 1.4, 2.2  # s until a brick lies at rest, from the jaws and from the store
_BLOCKED_SLOTS = 6  # in a row, before a supply is given up
_STAND_ROOM = 0.8  # of the least clearance, since the robot comes to rest there
_MOST_UNSEEN = 3  # bricks in a row
_LOOK = 0.7  # s in which the map learns whether a brick in plain view is there
_GLANCE = 0.3  # s in which it learns of one that is there
_JAW_ROOM = 0.03  # m
_PICKING_ROOM = 0.008  # m round the chassis, when it is lined up on a brick


class Handling:
    """Each skill leaves the world model true to what it has done, even if it is cut short."""

    def __init__(
        self,
        context: Context,
        navigator: Navigator,
        traffic: Traffic,
        arm: ArmClient,
        aligner: AlignClient,
        teammate: Teammate,
    ) -> None:
        self.stock, self.failed_picks = Stock(context.world), 0
        self._context, self._navigator = context, navigator
        self._go = partial(navigator.keeping_sight, traffic.go)
        self._arm, self._aligner, self._teammate = arm, aligner, teammate
        self._gripper = Pose(context.robot.lift.reach)
        self._failures_in_a_row = self._unseen = 0
        self._placing: tuple[int, Laid, int] | None = None  # cell, brick, bricks aboard before

    @property
    def unconfirmed(self) -> dict[int, Colour]:
        """The cells that may have got a brick, which the camera has yet to see."""
        placing = dict([self._placing[:2]] if self._placing else [])
        return {cell: b.colour for cell, b in (self._context.world.placed | placing).items()}

    def can_reach(self, cell: int, obstacle: Floats) -> bool:
        """Whether a way to the cell goes round these boxes, even once every other cell is laid."""
        context, robot = self._context, self._context.robot
        space = context.world.lanes(context.pose.point, into_supply=True).with_traffic(obstacle)
        stands = (
            s for s in self._stands(cell, None) if gap_between(standing(robot, s), obstacle) > GAP
        )
        curves = filter(None, (self._navigator.curve(space, stand) for stand in stands))
        ways = (sweeping(robot, self._navigator.timed(curve)).boxes for curve in curves)
        now = gap_between(standing(robot, context.pose), obstacle)
        return any(gap_between(way, obstacle) >= min(now, GAP) for way in ways)

    def get_ready(self) -> Skill[None]:
        self._failures_in_a_row = self._unseen = 0
        yield from self._arm.get_ready(when_idle=self._note_placement)

    def pick(self, colour: Colour, count: int, onward: Point) -> Skill[None]:
        """The first of `count` bricks, after which the robot will drive toward `onward`."""
        if len(self._context.arm.bricks) > SHELVES:
            raise Blocked("the store is full")
        if self._context.arm.holding:
            yield from self._arm.start(ArmAction.STOW)
        picked = False
        while not picked:
            slot = yield from self._go_to_supply(colour, count, onward)
            picked = yield from self._try_brick(slot)

    def place(
        self, cell: int, following: int | None = None, lean: Point | None = None
    ) -> Skill[None]:
        """Lay the brick that comes out next. `following` is the cell after this one."""
        context, arm = self._context, self._arm
        self._require_empty(cell)
        colour = yield from self._fetch()
        doubtful = cell in context.world.shunned
        stands = self._stands(cell, following, lean)
        stand = yield from self._go_to_cell(cell, stands, 0.0 if doubtful else _PLACE_LEAD)
        if doubtful:
            yield from context.rest(_GLANCE)
        if pieces_in(context.world, cell):
            yield from self._look()
            if (brick := brick_in(context.world, cell, colour)) is not None:
                context.world.laid[cell] = brick  # it will do, whoever left it there
                return
            stands = [stand, *self._stands(cell, None), *stands_off_centre(cell, self._gripper.x)]
            stands = [each for each in stands if self._has_room(cell, each)]
            stand = yield from self._go_to_cell(cell, stands, lead=0.0)
        yield from self._begin_placing()
        aboard = len(context.arm.bricks)
        self._placing = cell, Laid(colour, 0, stand.compose(self._gripper)), aboard
        yield from arm.require()
        # The robot may have been pushed meanwhile.
        self._placing = cell, Laid(colour, 0, context.pose.compose(self._gripper)), aboard
        self._note_placement()

    def place_beside(self, spots: Sequence[Pose]) -> Skill[None]:
        """Lay the next brick on one of these spots, beside the bricks that their cell holds."""
        context, colour = self._context, (yield from self._fetch())
        stands = [spot.compose(self._gripper.inverse()) for spot in spots]
        spot = spots[(yield from self._go(stands, _PLACE_LEAD))]
        jaws = as_rows([Box(spot, BRICK_LENGTH, context.robot.gripper.open_stop)])
        if gaps(jaws, context.world.bricks_in(cell_at(*spot.point) or 0)).min(initial=1.0) < 0.0:
            yield from self._navigator.travel()
            raise Blocked("a brick lies there already")
        yield from self._begin_placing()
        context.world.further.append(Laid(colour, 0, spot))  # so that no way is planned through it
        yield from self._arm.require()

    def verify(self, cell: int) -> Skill[None]:
        """Go and look for a brick that was placed. If it is not there, the cell is unlaid."""
        context, world = self._context, self._context.world
        with contextlib.suppress(Blocked):
            yield from self._go(self._stands(cell, None), lead=0.0)
        yield from self.watch_for(cell)
        if world.placed.pop(cell, None) is not None:
            self._unseen += 1
            if self._unseen >= _MOST_UNSEEN:
                raise MissionError(
                    f"the camera has not seen the last {_MOST_UNSEEN} bricks where they were laid"
                )
        elif cell in context.world.laid:
            self._unseen = 0

    def watch_for(self, cell: int) -> Skill[None]:
        """Give the camera time to see a brick that has just been placed."""
        context, end = self._context, self._context.now + _LOOK
        while cell in context.world.placed and context.now < end:
            yield Occupation.WAITING

    def put_back(self) -> Skill[None]:
        """Return an unwanted brick to a supply, where it is in no one's way."""
        yield from self._fetch()
        slots = self.stock.emptied(self._context.pose.point)
        stands = [slot.pose.compose(self._gripper.inverse()) for slot in slots]
        try:
            slot = slots[(yield from self._go(stands, lead=0.0))]
        except Blocked:
            complaint = "the robot holds a brick that the plan has no cell for; unload it"
            raise MissionError(complaint) from None
        yield from self._arm.start(ArmAction.PLACE)
        self.stock.put_back(slot)
        yield from self._arm.require()

    def _stands(self, cell: int, following: int | None, lean: Point | None = None) -> list[Pose]:
        stands = stands_at(cell, self._context.pose, following, self._gripper.x, lean)
        if self._teammate.report is not None and not self._teammate.alive:
            stands += stands_off_centre(cell, self._gripper.x)
        return stands

    def _go_to_cell(self, cell: int, stands: list[Pose], lead: float) -> Skill[Pose]:
        stand = stands[(yield from self._go(stands, lead))]
        if cell in self._context.world.laid:  # by a teammate that was out of touch
            yield from self._navigator.travel()
        self._require_empty(cell)
        return stand

    def _begin_placing(self) -> Skill[None]:
        context = self._context
        if context.now + (_LOWERING if context.arm.holding else _FETCHING) > context.whistle:
            yield from self._navigator.travel()
            yield from context.rest(math.inf)  # until the whistle cancels the goal
        yield from self._arm.start(ArmAction.PLACE)

    def _look(self) -> Skill[None]:
        yield from self._navigator.travel()
        yield from self._context.rest(_LOOK)

    def _has_room(self, cell: int, stand: Pose) -> bool:
        """For the open jaws and their brick, among what lies in the cell."""
        jaws = Box(
            stand.compose(self._gripper), BRICK_LENGTH, self._context.robot.gripper.open_stop
        )
        pieces = pieces_in(self._context.world, cell)
        return (
            gap(jaws, (Box(piece.pose, CASTLE_WIDTH, BRICK_WIDTH) for piece in pieces)) > _JAW_ROOM
        )

    def _fetch(self) -> Skill[Colour]:
        """Start to bring the next brick into the gripper."""
        yield from self._arm.require()  # it may be stowing one, for a pick that came to nothing
        if not (aboard := self._context.arm.bricks):
            raise Blocked("the robot holds no brick")
        if (colour := aboard[-1]) is None:
            raise MissionError(UNKNOWN_BRICK)
        if not self._context.arm.holding:
            yield from self._arm.start(ArmAction.FETCH)
        return colour

    def _go_to_supply(self, colour: Colour, count: int, onward: Point) -> Skill[Slot]:
        context, stock = self._context, self.stock
        passed_over: list[Slot] = []
        try:
            for _ in range(_BLOCKED_SLOTS):
                # The teammate will stand on the last box of its claim.
                space = context.world.free_space().with_traffic(self._teammate.claim[-1:])
                room = _STAND_ROOM * context.settings.least_clearance
                slot = stock.choose(space, colour, count, context.pose.point, onward, room)
                if slot is None:
                    raise OutOfStock(f"no {colour.value} brick is left within reach")
                stock.reserve(slot)
                passed_over.append(slot)
                try:
                    yield from self._go([stock.stand_before(slot)], _ALIGN_LEAD)
                except Blocked:
                    continue
                return passed_over.pop()
        finally:
            for slot in passed_over:
                stock.release(slot)
        raise OutOfStock(
            f"there is no path to the {colour.value} supply; put the robot square in a lane"
        )

    def _try_brick(self, slot: Slot) -> Skill[bool]:
        """If that fails the brick stays on the map, but is not tried again."""
        settings = self._context.settings
        for _ in range(settings.pick_attempts):
            if (brick := self._within_reach(slot)) is None:
                yield from self._navigator.travel()
                return False
            self._navigator.release()
            progress = yield from self._aligner.align(slot.colour, brick.point, _PICK_LEAD)
            if progress.outcome is Outcome.FAILED and self._within_reach(slot) is None:
                return False
            if progress.outcome is Outcome.SUCCEEDED:
                yield from self._arm.start(ArmAction.PICK, slot.colour)
                progress = yield from self._arm.result()
            if progress.outcome is Outcome.SUCCEEDED:
                self.stock.take(slot)
                self._failures_in_a_row = 0
                return True
            if progress.outcome is not Outcome.FAILED:
                raise MissionError(f"picking stopped: {progress.reason}")
            self.failed_picks += 1
            self._failures_in_a_row += 1
            if self._failures_in_a_row >= settings.max_failed_picks:
                raise MissionError(
                    f"{self._failures_in_a_row} picks failed in a row; last, {progress.reason}"
                )
        return False

    def _within_reach(self, slot: Slot) -> Pose | None:
        """Where the brick stands, unless it is missing or the chassis has no room before it."""
        world = self._context.world
        if (brick := world.in_slot(slot)) is None:
            return None
        stand = brick.compose(self._gripper.inverse())
        room = world.free_space().room_at(np.array([(stand.x, stand.y, stand.yaw)]))[0]
        return brick if room > _PICKING_ROOM else None

    def _require_empty(self, cell: int) -> None:
        if cell in self._context.world.castles or cell in self._context.world.laid:
            raise Blocked(f"cell {cell} is not empty")

    def _note_placement(self) -> None:
        """Even a placing that was cut short has left its brick, if the jaws let go."""
        if self._placing is not None:
            (cell, brick, aboard), self._placing = self._placing, None
            if len(self._context.arm.bricks) < aboard and cell not in self._context.world.laid:
                self._context.world.placed[cell] = brick
                weigh_evidence(self._context.world)
