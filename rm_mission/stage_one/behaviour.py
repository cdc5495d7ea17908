"""Stage one's play: trips between the supplies and the field, until the whistle."""

import itertools
import math

from rm_common.field import cell_centre
from rm_common.supply import supply_pose
from rm_mission.skills.clients import ArmClient
from rm_mission.skills.context import Blocked, Context, MissionError, Skill
from rm_mission.skills.handling import Handling
from rm_mission.skills.stands import open_side
from rm_mission.stage_one.dispatcher import Dispatcher
from rm_mission.stage_one.further_bricks import FurtherBricks
from rm_mission.team.right_of_way import RightOfWay
from rm_mission.team.teammate import Teammate
from rm_planner.trips import Trip

_ROUND_TRIP = 0.3  # s for a report to reach the teammate and one to come back
_NEAR = 1.5  # m
_IDLING = 0.5  # s between looks for work


class Behaviour:
    """All progress is in the world model and the arm, so `play` can be dropped and begun again."""

    def __init__(
        self,
        context: Context,
        traffic: RightOfWay,
        arm: ArmClient,
        handling: Handling,
        teammate: Teammate,
    ) -> None:
        self.activity = ""
        self.traffic, self.handling = traffic, handling
        self.dispatcher = Dispatcher(context.world, teammate)
        self.further = FurtherBricks(context, handling, self.dispatcher, teammate)
        self._context, self._arm, self._teammate = context, arm, teammate
        self._reachable: set[int] = set()  # of the cells near a dead teammate
        self.kick_off: float | None = None

    @property
    def claimed(self) -> tuple[int, ...]:
        return *self.dispatcher.claimed, *self.further.cells

    @property
    def is_tiled(self) -> bool:
        work = self.dispatcher
        return not (work.unlaid or work.out_of_reach.difference(self._context.world.laid))

    def play(self) -> Skill[None]:
        context, work = self._context, self.dispatcher
        work.out_of_reach.clear()
        self.further.cells.clear()
        placed = context.world.placed
        if work.unlaid or placed or self._plays_on:
            self.activity = "getting ready"
            yield from self.handling.get_ready()
        while work.unlaid or placed or self._plays_on:
            yield from self._note_blocked()
            # The camera sees the latest brick as the robot drives off, unless it is the last.
            if len(placed) > bool(work.unlaid):
                yield from self._verify(next(iter(placed)))
            elif self._plays_on:
                if not (yield from self._play_on()):
                    break
            elif not work.unlaid:
                break
            elif context.arm.bricks:
                yield from self._lay()
            elif (yield from self._claim_trip()):
                yield from self._load()
            else:
                yield from self._idle()
        if cells := sorted(work.out_of_reach.difference(context.world.laid)):
            raise MissionError(f"there is no path to cell {', '.join(map(str, cells))}")

    @property
    def _plays_on(self) -> bool:
        """Whether nothing of the tiling is left for this robot, and it may lay more."""
        work = self.dispatcher
        blocked = work.out_of_reach.difference(self._context.world.laid)
        return (
            self.further.wanted
            and bool(work.plan.rows)
            and not (work.unclaimed or work.claimed or blocked)
        )

    def _play_on(self) -> Skill[bool]:
        """False once nothing more can be laid. No lane is closed until the whole tiling lies."""
        further, aboard = self.further, self._context.arm.bricks
        if not aboard and (trip := further.plan_trip()).bricks:
            colour = trip.bricks[0][1]
            while (count := len(self._context.arm.bricks)) < len(further.cells):
                self.activity = f"picking {colour.value} for cell {further.cells[-1 - count]}"
                yield from further.pick(colour)
        elif self.dispatcher.unlaid or (not aboard and self._teammate.trip):
            yield from self._idle()
        elif not aboard:
            return False
        elif (top := aboard[-1]) and (cell := further.cell_for(top)) is not None:
            self.activity = f"laying {top.value} in cell {cell}"
            yield from further.lay(cell)
        else:
            yield from self._put_back()
        return True

    def _idle(self) -> Skill[None]:
        self.activity = "leaving the rest to the other robot"
        yield from self.traffic.give_way()
        yield from self._context.rest(_IDLING)

    def _put_back(self) -> Skill[None]:
        self.activity = "putting a brick back"
        yield from self.handling.put_back()

    def _note_blocked(self) -> Skill[None]:
        """The sooner the planner knows what a dead teammate blocks, the more roads it can save."""
        work, wreck = self.dispatcher, self._teammate.wreck.boxes
        if not self._teammate.dead:
            self._reachable.clear()
            return
        near = (
            c for c in work.unlaid for box in wreck if math.dist(cell_centre(c), box[:2]) < _NEAR
        )
        unchecked = set(near) - self._reachable
        blocked = {cell for cell in unchecked if not self.handling.can_reach(cell, wreck)}
        self._reachable |= unchecked - blocked
        if blocked:
            work.out_of_reach.update(blocked)
            yield from self._context.rest(_IDLING)

    def _verify(self, cell: int) -> Skill[None]:
        self.activity = f"looking for the brick in cell {cell}"
        if len(self._context.world.placed) == 1:
            yield from self.handling.watch_for(cell)
        if cell in self._context.world.placed:
            yield from self.handling.verify(cell)

    def _claim_trip(self) -> Skill[bool]:
        """If both robots ask for a cell at once, the first keeps it."""
        context, work, teammate = self._context, self.dispatcher, self._teammate
        work.trip = Trip()
        self.further.cells.clear()
        while work.unclaimed:
            work.assign(context.now, context.pose, context.whistle - context.now, context.settings)
            second = context.settings.number > 1 and teammate.working
            if work.claimed and second and len(teammate.trip) < 2:
                yield from context.rest(_ROUND_TRIP)
            if set(work.claimed).isdisjoint(teammate.trip):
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
                self.activity = f"picking {colour.value} for cell {cell}"
                yield from self.handling.pick(colour, len(run) - done, onward)

    def _lay(self) -> Skill[None]:
        """The brick that comes out next."""
        work, colour = self.dispatcher, self._context.arm.bricks[-1]
        cell = work.cell_for(colour, self._context.pose)
        if colour is None or cell is None:
            yield from self._put_back()
            return
        self.activity = f"laying {colour.value} in cell {cell}"
        following = next((other for other in work.claimed if other != cell), None)
        rows = (row for row in work.plan.rows if row.cell == cell and self.further.wanted)
        lean = next((open_side(row, colour) for row in rows), None)
        try:
            yield from self.handling.place(cell, following, lean)
        except Blocked:
            work.out_of_reach.add(cell)
            yield from self._arm.require()
            yield from self._context.rest(_IDLING)  # the planner may find roads without it
