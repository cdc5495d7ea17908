"""The play after the tiling: more bricks beside those that are laid, until the whistle."""

import math

from rm_common.field import Colour, cell_centre
from rm_common.geometry import Pose
from rm_mission.skills.context import Blocked, Context, OutOfStock, Skill
from rm_mission.skills.handling import Handling
from rm_mission.skills.stands import spots_beside
from rm_mission.stage_one.dispatcher import Dispatcher
from rm_mission.team.teammate import Teammate
from rm_planner.further import Room, quickest_trip
from rm_planner.pace import Pace
from rm_planner.trips import Trip

_RESPITE = 30.0  # s before a cell or a supply that could not be reached is tried again


class FurtherBricks:
    """It keeps to the plan's rows, and finds each place from the bricks that really lie there."""

    def __init__(
        self, context: Context, handling: Handling, dispatcher: Dispatcher, teammate: Teammate
    ) -> None:
        self.cells: list[int] = []  # one for each brick of the trip that is yet to be laid
        self._context, self._handling = context, handling
        self._dispatcher, self._teammate = dispatcher, teammate
        self._failed: dict[int | Colour, float] = {}

    @property
    def wanted(self) -> bool:
        """An ally that drives about unheard would not know of the lanes that are closed."""
        return not (self._context.settings.stop_at_tiling or self._teammate.at_large)

    def plan_trip(self) -> Trip:
        context, colours, theirs = self._context, self._dispatcher.plan.bricks, self._teammate.trip
        rooms = {
            cell: Room(colours[cell], sum(map(len, sides)))
            for cell, sides in self._spots().items()
            if cell not in theirs and not self._failed_lately(colours[cell])
        }
        crowded = colours.get(theirs[0]) if theirs else None
        seconds, pace = context.whistle - context.now, Pace.of(context.settings)
        trip = quickest_trip(
            rooms, self._handling.stock.untried, context.pose, seconds, pace, crowded
        )
        self.cells = list(trip.cells)
        return trip

    def pick(self, colour: Colour) -> Skill[None]:
        """The next brick of the trip. If there is none to be had, the trip is that much shorter."""
        aboard = len(self._context.arm.bricks)
        try:
            yield from self._handling.pick(
                colour, len(self.cells) - aboard, cell_centre(self.cells[0])
            )
        except OutOfStock:
            self._failed[colour] = self._context.now
            del self.cells[aboard:]

    def cell_for(self, colour: Colour | None) -> int | None:
        """The trip's next cell that has room for this colour, or else the nearest."""
        colours, here = self._dispatcher.plan.bricks, self._context.pose.point
        roomy = [cell for cell in self._spots() if colours[cell] is colour]
        self.cells = [cell for cell in self.cells if cell in roomy]
        if not self.cells and (free := set(roomy).difference(self._teammate.trip)):
            self.cells = [min(free, key=lambda cell: math.dist(cell_centre(cell), here))]
        return next(iter(self.cells), None)

    def lay(self, cell: int) -> Skill[None]:
        here = self._context.pose.point
        spots = [side[0] for side in self._spots()[cell]]
        try:
            spots.sort(key=lambda spot: math.dist(spot.point, here))
            yield from self._handling.place_beside(spots)
        except Blocked:
            self._failed[cell] = self._context.now
        self.cells.remove(cell)

    def _spots(self) -> dict[int, list[list[Pose]]]:
        plan, world = self._dispatcher.plan, self._context.world
        jaws = self._context.robot.gripper.open_stop
        rows = (row for row in plan.rows if not self._failed_lately(row.cell))
        spots = {
            row.cell: spots_beside(row, plan.bricks[row.cell], world.bricks_in(row.cell), jaws)
            for row in rows
        }
        return {cell: sides for cell, sides in spots.items() if sides}

    def _failed_lately(self, what: int | Colour) -> bool:
        return self._context.now - self._failed.get(what, -math.inf) < _RESPITE
