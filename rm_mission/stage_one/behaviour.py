"""Stage one as a script: trips between the supplies and the field until every brick is laid."""

import itertools

from rm_common.dimensions import Dimensions
from rm_common.field import Colour, cell_centre
from rm_common.geometry import Point, Pose
from rm_common.messages import ArmAction, FieldPlan, Outcome
from rm_common.supply import Slot, supply_pose
from rm_mission.skills.context import MissionError, Pilot, Skill
from rm_mission.skills.stands import stands_at, stands_off_centre
from rm_mission.skills.stock import Stock
from rm_mission.stage_one.dispatcher import Dispatcher
from rm_mission.team.right_of_way import Navigator
from rm_mission.team.teammate import Ally
from rm_nav.free_space import FloorMap
from rm_nav.paths import start_corner
from rm_planner.rules import FloorBrick, cell_of
from rm_planner.trips import Trip

_ALIGN_LEAD = 0.16  # s before arriving; the aligner brakes for about so long before it steers
_PLACE_LEAD = 0.3  # s before arriving; the brick stays above the castles for longer
_ROUND_TRIP = 0.3  # s for a report to reach the ally and one to come back
_IDLING = 0.5  # s between looks for work
_BLOCKED_SLOTS = 6  # in a row, before a supply is given up


class Script:
    """All progress is kept here and in the arm, so `play` can be dropped and begun again."""

    def __init__(self, plan: FieldPlan, robot: Dimensions, pilot: Pilot, ally: Ally) -> None:
        self.activity = ""
        self.failed_picks = 0
        self._pilot, self._ally, self._reach = pilot, ally, robot.lift.reach
        self._floor = FloorMap(plan.castles, robot.base)
        self.dispatcher = Dispatcher(plan, ally)
        self.navigator = Navigator(robot, self._floor, pilot, ally)
        self.stock = Stock(self._floor, self._reach)
        self._kick_off: float | None = None
        self._failures_in_a_row = 0
        self._placing: tuple[int, Pose, int] | None = None  # cell, pose, bricks aboard before
        self._marked: frozenset[int] = frozenset()
        self.revise(plan)

    def revise(self, plan: FieldPlan) -> None:
        """Follow another plan for the same castles. If it changes the work, begin `play` again."""
        for brick in self.dispatcher.revise(plan):
            self._floor.remove_brick(brick)
        self.note_others()

    def note_others(self) -> None:
        """Put on the map what people and the ally have done."""
        work, report = self.dispatcher, self._ally.report
        if (marked := work.plan.laid.union(self._ally.laid) - work.laid.keys()) != self._marked:
            self._marked = marked
            self._floor.set_marked(marked)
        if report is not None:
            self.stock.note_ally(report.tried, report.taken)

    def play(self) -> Skill[None]:
        pilot, work = self._pilot, self.dispatcher
        if self._kick_off is None:
            self._kick_off = pilot.inputs.now
        self._failures_in_a_row = 0
        work.out_of_reach.clear()
        if work.unlaid:
            yield from self._set_out()
        while work.unlaid:
            if pilot.inputs.arm.bricks:
                yield from self._lay(pilot.inputs.arm.bricks[-1])
            elif (yield from self._claim_trip(self._kick_off + pilot.settings.time_limit)):
                yield from self._load()
            else:
                self.activity = "leaving the rest to the other robot"
                yield from self.navigator.give_way()
                yield from pilot.rest(_IDLING)
        if cells := sorted(work.out_of_reach.difference(self._ally.laid)):
            raise MissionError(f"there is no path to cell {', '.join(map(str, cells))}")

    def _set_out(self) -> Skill[None]:
        pilot = self._pilot
        self.activity = "getting ready"
        yield from pilot.await_idle_arm()
        self._note_placement()
        if not pilot.inputs.arm.homed:
            if start_corner(pilot.pose) is None:  # homing lowers the gripper, onto what is there
                raise MissionError("home the arm first, where its gripper has room")
            self.activity = "homing the arm"
            yield from pilot.start_arm(ArmAction.HOME)
        yield from pilot.await_landmark(
            "the camera sees no grid line, castle or supply brick; check it and the start corner"
        )
        yield from pilot.start_arm(ArmAction.PARK)
        yield from pilot.require_arm()
        if None in pilot.inputs.arm.bricks:
            raise MissionError("the robot holds a brick of unknown colour; unload it")

    def _claim_trip(self, deadline: float) -> Skill[bool]:
        """If both robots ask for a cell at once, the first keeps it."""
        pilot, work, ally = self._pilot, self.dispatcher, self._ally
        work.trip = Trip()
        while work.unclaimed:
            work.assign(pilot.inputs.now, pilot.pose, deadline - pilot.inputs.now, pilot.settings)
            if work.claimed and pilot.settings.number > 1 and ally.working and len(ally.trip) < 2:
                yield from pilot.rest(_ROUND_TRIP)
            if set(work.claimed).isdisjoint(ally.trip):
                return bool(work.claimed)
            work.trip = Trip()
        return False

    def _load(self) -> Skill[None]:
        trip = self.dispatcher.trip
        runs = [list(run) for _, run in itertools.groupby(trip.load_order, lambda brick: brick[1])]
        for run, following in itertools.zip_longest(runs, runs[1:]):
            onward = cell_centre(trip.cells[0])
            if following:
                onward = supply_pose(following[0][1], 0.0, 0.0).point
            for done, (cell, colour) in enumerate(run):
                if self._pilot.inputs.arm.holding:
                    yield from self._pilot.start_arm(ArmAction.STOW)
                self.activity = f"picking {colour.value} for cell {cell}"
                picked = False
                while not picked:
                    slot = yield from self._go_to_supply(colour, len(run) - done, onward)
                    picked = yield from self._pick(slot)

    def _go_to_supply(self, colour: Colour, count: int, onward: Point) -> Skill[Slot]:
        pilot, stock = self._pilot, self.stock
        passed_over: list[Slot] = []
        try:
            for _ in range(_BLOCKED_SLOTS):
                self._floor.set_traffic(self._ally.claim[-1:])  # where the ally will stand
                room = pilot.settings.clearance / 2
                slot = stock.choose(colour, count, pilot.pose.point, onward, room)
                self._floor.set_traffic(self._ally.claim[:0])
                if slot is None:
                    raise MissionError(f"no {colour.value} brick is left within reach")
                stock.reserve(slot)
                passed_over.append(slot)
                if (yield from self.navigator.go([stock.stand_before(slot)], _ALIGN_LEAD)):
                    return passed_over.pop()
        finally:
            for slot in passed_over:
                stock.release(slot)
        raise MissionError(
            f"there is no path to the {colour.value} supply; put the robot square in a lane"
        )

    def _pick(self, slot: Slot) -> Skill[bool]:
        """Try one brick. If that fails it stays on the map, but is not tried again."""
        pilot = self._pilot
        for _ in range(pilot.settings.pick_attempts):
            progress = yield from pilot.align(slot.colour, slot.pose.point)
            if progress.outcome is Outcome.SUCCEEDED:
                yield from pilot.start_arm(ArmAction.PICK, slot.colour)
                progress = yield from pilot.await_arm()
            if progress.outcome is Outcome.SUCCEEDED:
                self.stock.take(slot)
                self._failures_in_a_row = 0
                return True
            if progress.outcome is not Outcome.FAILED:
                raise MissionError(f"picking stopped: {progress.reason}")
            self.failed_picks += 1
            self._failures_in_a_row += 1
            if self._failures_in_a_row >= pilot.settings.max_failed_picks:
                raise MissionError(
                    f"{self._failures_in_a_row} picks failed in a row; last, {progress.reason}"
                )
        return False

    def _lay(self, colour: Colour | None) -> Skill[None]:
        """Lay the brick that comes out next."""
        pilot, work = self._pilot, self.dispatcher
        cell = work.cell_for(colour, pilot.pose)
        if not pilot.inputs.arm.holding:
            yield from pilot.start_arm(ArmAction.FETCH)
        if colour is None or cell is None:
            yield from self._put_back()
            return
        self.activity = f"laying {colour.value} in cell {cell}"
        following = next((other for other in work.claimed if other != cell), None)
        stands = stands_at(cell, pilot.pose, following, self._reach)
        if self._ally.report is not None and not self._ally.alive:
            stands += stands_off_centre(cell, self._reach)
        stand = yield from self.navigator.go(stands, _PLACE_LEAD)
        if stand is None:
            work.out_of_reach.add(cell)
            yield from pilot.require_arm()
            return
        yield from pilot.start_arm(ArmAction.PLACE)
        gripper, aboard = Pose(self._reach), len(pilot.inputs.arm.bricks)
        self._placing = cell, stand.compose(gripper), aboard
        yield from pilot.require_arm()
        self._placing = cell, pilot.pose.compose(gripper), aboard  # it may have been pushed
        self._note_placement()

    def _put_back(self) -> Skill[None]:
        """Return an unwanted brick to a supply, where it is in no one's way."""
        pilot = self._pilot
        self.activity = "putting a brick back"
        for slot in self.stock.emptied(pilot.pose.point)[:_BLOCKED_SLOTS]:
            if (yield from self.navigator.go([slot.pose.compose(Pose(-self._reach))], lead=0.0)):
                yield from pilot.start_arm(ArmAction.PLACE)
                self.stock.put_back(slot)
                yield from pilot.require_arm()
                return
        raise MissionError("the robot holds a brick that the plan has no cell for; unload it")

    def _note_placement(self) -> None:
        """Even a placing that was cut short has laid its brick, if the jaws let go.

        A brick that has missed its cell is only an obstacle, and the cell gets another.
        """
        if self._placing is not None:
            (cell, brick, aboard), self._placing = self._placing, None
            if len(self._pilot.inputs.arm.bricks) < aboard:
                self._floor.add_brick(brick)
                colour = self.dispatcher.plan.bricks.get(cell)
                if colour and cell_of(FloorBrick(colour, *brick.point, brick.yaw)) == cell:
                    self.dispatcher.laid[cell] = brick
