"""Keeps the account of the cells, and hands the robot its next trip."""

import math

from rm_common.field import Colour
from rm_common.geometry import Pose
from rm_common.messages import FieldPlan
from rm_common.supply import FACING
from rm_mission.settings import MissionSettings
from rm_mission.team.teammate import Ally
from rm_planner.pace import Pace, stand_before
from rm_planner.trips import Schedule, Start, Trip, Work, schedule


class Dispatcher:
    """Before each trip it plans all of the work afresh, the ally's share included."""

    def __init__(self, plan: FieldPlan, ally: Ally) -> None:
        self.plan = plan
        self.laid: dict[int, Pose] = {}  # by this robot
        self.out_of_reach: set[int] = set()
        self.trip = Trip()
        self._ally = ally
        self._wanted = self.work_left(plan)
        self._schedule = Schedule()
        self._trip_end = 0.0

    @property
    def unlaid(self) -> dict[int, Colour]:
        done = {*self.laid, *self._ally.laid, *self.out_of_reach}
        return {cell: colour for cell, colour in self._wanted.items() if cell not in done}

    @property
    def unclaimed(self) -> dict[int, Colour]:
        return {cell: colour for cell, colour in self.unlaid.items() if cell not in self._ally.trip}

    @property
    def claimed(self) -> tuple[int, ...]:
        unlaid = self.unlaid
        return tuple(cell for cell in self.trip.cells if cell in unlaid)

    def work_left(self, plan: FieldPlan) -> dict[int, Colour]:
        """What a revised plan leaves to lay. It may not have heard of our latest bricks yet."""
        done = plan.laid | (self.laid.keys() - self.plan.laid)
        return {cell: colour for cell, colour in plan.bricks.items() if cell not in done}

    def changes_work(self, plan: FieldPlan) -> bool:
        differences = {cell for cell, _ in self.work_left(plan).items() ^ self._wanted.items()}
        taken_away = self.plan.laid - plan.laid
        return bool(taken_away or differences - self.laid.keys() - self._ally.laid)

    def revise(self, plan: FieldPlan) -> list[Pose]:
        """Follow another plan for the same castles. Returns our bricks that were taken away."""
        self._ally.laid -= self.plan.laid - plan.laid
        self._wanted, self.plan = self.work_left(plan), plan
        return [self.laid.pop(cell) for cell in self._wanted.keys() & self.laid.keys()]

    def free(self, now: float, pose: Pose) -> Start:
        """Where and when the robot's trip will end."""
        if not self.claimed:
            return Start(pose)
        heading = FACING[self.trip.bricks[0][1]]
        return Start(stand_before(self.claimed[-1], heading), max(self._trip_end - now, 0.0))

    def assign(
        self, now: float, pose: Pose, seconds_left: float, settings: MissionSettings
    ) -> None:
        """Set `trip`. It is empty if what is left is better done by the ally."""
        starts, report = [Start(pose)], self._ally.report
        if report is not None and self._ally.working:
            starts.append(Start(report.free_at, report.free_in))
        work = Work(
            self.unclaimed,
            [road for road in self.plan.roads if self.out_of_reach.isdisjoint(road)],
            seconds_left if seconds_left > 0.0 else math.inf,  # in practice, play on
            len(self.out_of_reach),
            Pace(settings.path_speed, settings.acceleration),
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
