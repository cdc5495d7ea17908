"""The skills of stage one: picking a brick from a supply, and laying it on the floor."""

from rm_common.dimensions import SHELVES
from rm_common.field import Colour
from rm_common.geometry import Point, Pose
from rm_common.messages import ArmAction, Laid, Outcome
from rm_common.supply import Slot
from rm_mission.skills.clients import UNKNOWN_BRICK, AlignClient, ArmClient
from rm_mission.skills.context import Blocked, Context, MissionError, Skill
from rm_mission.skills.navigator import Navigator, Traffic
from rm_mission.skills.stands import stands_at, stands_off_centre
from rm_mission.skills.stock import Stock
from rm_mission.team.teammate import Teammate
from rm_planner.rules import FloorBrick, cell_of

_ALIGN_LEAD = 0.16  # s before arriving; the aligner brakes for about so long before it steers
_PLACE_LEAD = 0.3  # s before arriving; the brick stays above the castles for longer
_BLOCKED_SLOTS = 6  # in a row, before a supply is given up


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
        self._context, self._navigator, self._traffic = context, navigator, traffic
        self._arm, self._aligner, self._teammate = arm, aligner, teammate
        self._gripper = Pose(context.robot.lift.reach)
        self._failures_in_a_row = 0
        self._placing: tuple[int, Laid, int] | None = None  # cell, brick, bricks aboard before

    def get_ready(self) -> Skill[None]:
        self._failures_in_a_row = 0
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

    def place(self, cell: int, following: int | None = None) -> Skill[None]:
        """Lay the brick that comes out next. `following` is the cell after this one."""
        context, arm, reach = self._context, self._arm, self._gripper.x
        self._require_empty(cell)
        colour = yield from self._fetch()
        stands = stands_at(cell, context.pose, following, reach)
        if self._teammate.report is not None and not self._teammate.alive:
            stands += stands_off_centre(cell, reach)
        stand = stands[(yield from self._traffic.go(stands, _PLACE_LEAD))]
        if cell in context.world.laid:  # by a teammate that was out of touch
            yield from self._navigator.travel()
        self._require_empty(cell)
        yield from arm.start(ArmAction.PLACE)
        aboard = len(context.arm.bricks)
        self._placing = cell, Laid(colour, 0, stand.compose(self._gripper)), aboard
        yield from arm.require()
        # The robot may have been pushed meanwhile.
        self._placing = cell, Laid(colour, 0, context.pose.compose(self._gripper)), aboard
        self._note_placement()

    def put_back(self) -> Skill[None]:
        """Return an unwanted brick to a supply, where it is in no one's way."""
        yield from self._fetch()
        slots = self.stock.emptied(self._context.pose.point)[:_BLOCKED_SLOTS]
        stands = [slot.pose.compose(self._gripper.inverse()) for slot in slots]
        try:
            slot = slots[(yield from self._traffic.go(stands, lead=0.0))]
        except Blocked:
            complaint = "the robot holds a brick that the plan has no cell for; unload it"
            raise MissionError(complaint) from None
        yield from self._arm.start(ArmAction.PLACE)
        self.stock.put_back(slot)
        yield from self._arm.require()

    def _fetch(self) -> Skill[Colour]:
        """Start to bring the next brick into the gripper."""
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
                room = context.settings.clearance / 2
                slot = stock.choose(space, colour, count, context.pose.point, onward, room)
                if slot is None:
                    raise MissionError(f"no {colour.value} brick is left within reach")
                stock.reserve(slot)
                passed_over.append(slot)
                try:
                    yield from self._traffic.go([stock.stand_before(slot)], _ALIGN_LEAD)
                except Blocked:
                    continue
                return passed_over.pop()
        finally:
            for slot in passed_over:
                stock.release(slot)
        raise MissionError(
            f"there is no path to the {colour.value} supply; put the robot square in a lane"
        )

    def _try_brick(self, slot: Slot) -> Skill[bool]:
        """If that fails the brick stays on the map, but is not tried again."""
        settings = self._context.settings
        for _ in range(settings.pick_attempts):
            self._navigator.release()
            progress = yield from self._aligner.align(slot.colour, slot.pose.point)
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

    def _require_empty(self, cell: int) -> None:
        if cell in self._context.world.castles or cell in self._context.world.laid:
            raise Blocked(f"cell {cell} is not empty")

    def _note_placement(self) -> None:
        """Even a placing that was cut short has laid its brick, if the jaws let go."""
        if self._placing is not None:
            (cell, brick, aboard), self._placing = self._placing, None
            if len(self._context.arm.bricks) >= aboard:
                return
            if cell_of(FloorBrick(brick.colour, *brick.pose.point, brick.pose.yaw)) == cell:
                self._context.world.laid[cell] = brick
            else:  # it is only an obstacle, and the cell gets another
                self._context.world.strays.append(brick.pose)
