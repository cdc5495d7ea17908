"""Hands the robot its next trip."""

import math

from rm_common.field import Colour
from rm_common.geometry import Pose
from rm_common.messages import FieldPlan
from rm_common.supply import FACING
from rm_mission.settings import MissionSettings
from rm_mission.team.teammate import Teammate
from rm_nav.world_model import WorldModel
from rm_planner.pace import Pace, stand_before
from rm_planner.trips import Schedule, Start, Trip, Work, schedule


class Dispatcher:
    """Before each trip it plans all of the work afresh, the teammate's share included."""

    def __init__(self, world: WorldModel, teammate: Teammate) -> None:
        self.plan = FieldPlan({}, {}, ())
        self.out_of_reach: set[int] = set()
        self.trip = Trip()
        self._world, self._teammate = world, teammate
        self._schedule = Schedule()
        self._trip_end = 0.0

    @property
    def unlaid(self) -> dict[int, Colour]:
        wanted = self._wanted_by(self.plan).items()
        return {cell: colour for cell, colour in wanted if cell not in self.out_of_reach}

    @property
    def unclaimed(self) -> dict[int, Colour]:
        return {
            cell: colour for cell, colour in self.unlaid.items() if cell not in self._teammate.trip
        }

    @property
    def claimed(self) -> tuple[int, ...]:
        unlaid = self.unlaid
        return tuple(cell for cell in self.trip.cells if cell in unlaid)

    def changes_work(self, plan: FieldPlan) -> bool:
        taken_away = self.plan.laid - plan.laid
        return bool(taken_away) or self._wanted_by(plan) != self._wanted_by(self.plan)

    def revise(self, plan: FieldPlan) -> None:
        """Follow another plan for the same castles. It may not know of our latest bricks yet."""
        self._world.mark(plan.laid, cleared=self.plan.laid - plan.laid)
        self.plan = plan

    def free(self, now: float, pose: Pose) -> Start:
        """Where and when the robot's trip will end."""
        if not self.claimed:
            return Start(pose)
        heading = FACING[self.trip.bricks[0][1]]
        return Start(stand_before(self.claimed[-1], heading), max(self._trip_end - now, 0.0))

    def assign(
        self, now: float, pose: Pose, seconds_left: float, settings: MissionSettings
    ) -> None:
        """Set `trip`. It is empty if what is left is better done by the teammate."""
        starts, report = [Start(pose)], self._teammate.report
        if report is not None and self._teammate.working:
            starts.append(Start(report.free_at, report.free_in))
        work = Work(
            self.unclaimed,
            [road for road in self.plan.roads if self.out_of_reach.isdisjoint(road)],
            seconds_left,
            len(self.out_of_reach),
            Pace.of(settings),
        )
        self._schedule = schedule(work, starts, self._schedule)
        self.trip = next(iter(self._schedule.trips[0]), Trip())
        self._trip_end = now + self.trip.end

    def cell_for(self, colour: Colour | None, pose: Pose) -> int | None:
        """The trip's next cell that wants this colour, or else the nearest."""
        unlaid = self.unlaid
        others = sorted(
            self.unclaimed,
            key=lambda cell: math.dist(stand_before(cell, pose.yaw).point, pose.point),
        )
        cell = next((cell for cell in (*self.claimed, *others) if unlaid[cell] is colour), None)
        if cell is not None and cell not in self.claimed:
            self.trip = Trip((*self.trip.bricks, (cell, unlaid[cell])))
        return cell

    def _wanted_by(self, plan: FieldPlan) -> dict[int, Colour]:
        done = plan.laid.union(self._world.laid, self._world.placed)
        return {cell: colour for cell, colour in plan.bricks.items() if cell not in done}
