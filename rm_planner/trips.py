"""Splits the laying of a plan into trips, for the most points by a deadline in the least time."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from rm_common.dimensions import SHELVES
from rm_common.field import SIDE, Colour, cell_centre
from rm_common.geometry import Pose
from rm_common.supply import supply_pose
from rm_planner import rules
from rm_planner.annealing import Integers, Problem, anneal, play_out
from rm_planner.pace import CELLS, FIRST_STATION, Pace, driving_times

CAPACITY = SHELVES + 1  # the last brick rides in the gripper
STEPS = 120_000  # of the search; a fixed number, so that a match repeats exactly
_SPARE_TRIPS = 2
_COLOURS = list(Colour)


@dataclass(frozen=True)
class Trip:
    """Bricks as (cell, colour), in the order that they are laid."""

    bricks: tuple[tuple[int, Colour], ...] = ()
    end: float = 0.0  # estimated, in seconds from when it was planned

    @property
    def cells(self) -> tuple[int, ...]:
        return tuple(cell for cell, _ in self.bricks)

    @property
    def load_order(self) -> tuple[tuple[int, Colour], ...]:
        return self.bricks[::-1]


@dataclass(frozen=True)
class Start:
    """Where a robot will be with an empty store, and in how many seconds."""

    pose: Pose
    delay: float = 0.0


@dataclass(frozen=True)
class Work:
    unlaid: Mapping[int, Colour]
    roads: Collection[Sequence[int]] = ()  # those that the unlaid bricks can complete
    deadline: float = math.inf  # s from now
    out_of_reach: int = 0  # cells that stay empty whatever is done
    pace: Pace = field(default_factory=Pace)


@dataclass(frozen=True)
class Schedule:
    trips: tuple[tuple[Trip, ...], ...] = ()  # for each robot
    points_missed: int = 0  # at the deadline, against all of the work done

    @property
    def seconds(self) -> float:
        return max((trip.end for trips in self.trips for trip in trips), default=0.0)


def schedule(
    work: Work, starts: Sequence[Start], earlier: Schedule | None = None, steps: int = STEPS
) -> Schedule:
    """The search sets out from what is left of an `earlier` schedule, and is never worse."""
    problem = _problem(work, starts)
    table = _table(_first_guess(work, starts, earlier or Schedule()))
    best, ends = table.copy(), np.empty(len(table))
    anneal(problem, table, table.copy(), best, ends, steps)
    _, most_points = play_out(problem._replace(deadline=math.inf), best, ends)
    _, points = play_out(problem, best, ends)
    trips = [
        Trip(tuple((cell, work.unlaid[cell]) for cell in cells[:size]), end)
        for (size, *cells), end in zip(best.tolist(), ends.tolist(), strict=True)
    ]
    share = len(trips) // len(starts)
    by_robot = (trips[first : first + share] for first in range(0, len(trips), share))
    return Schedule(
        tuple(tuple(trip for trip in own if trip.bricks) for own in by_robot), most_points - points
    )


def next_trip(unlaid: Mapping[int, Colour], robot: Pose) -> Trip:
    """A good trip to make now, found within milliseconds. There must be bricks to lay."""
    return schedule(Work(unlaid), [Start(robot)], steps=STEPS // 10).trips[0][0]


def warm_up() -> None:
    """Load the compiled search, or compile it on the first run, before a match waits for it."""
    schedule(Work({0: Colour.RED}), [Start(Pose())], steps=1)


def _problem(work: Work, starts: Sequence[Start]) -> Problem:
    pace, unlaid = work.pace, work.unlaid
    driving = driving_times(pace, [start.pose for start in starts])
    to_stations = driving[:, FIRST_STATION:].reshape(len(driving), len(Colour), SIDE)
    stations = FIRST_STATION + SIDE * np.arange(len(Colour)) + to_stations.argmin(axis=2)
    colours = np.zeros(CELLS, np.int64)
    colours[list(unlaid)] = [_COLOURS.index(colour) for colour in unlaid.values()]
    lacking = [sum(1 << cell for cell in road if cell in unlaid) for road in work.roads]
    empty = len(unlaid) + work.out_of_reach
    points = [rules.ScoreSheet(0, laid, 0, empty - laid).total for laid in range(len(unlaid) + 1)]
    return Problem(
        driving,
        stations,
        colours,
        np.array([start.delay for start in starts], float),
        pace.pick,
        pace.stow,
        pace.place,
        pace.fetch,
        float(work.deadline),
        roads=np.array(lacking, np.uint64).view(np.int64),
        road_points=rules.POINTS_PER_PAIR,
        pick_points=rules.POINTS_PER_BRICK_TAKEN,
        points=np.array(points, np.int64),
    )


def _first_guess(work: Work, starts: Sequence[Start], earlier: Schedule) -> list[list[list[int]]]:
    """Each robot's trips. A colour that is new to them goes to the nearest of the least busy."""
    by_robot: list[list[list[int]]] = [[] for _ in starts]
    for own, trips in zip(by_robot, earlier.trips, strict=False):
        left = ([cell for cell in trip.cells if cell in work.unlaid] for trip in trips)
        own += filter(None, left)
    new = work.unlaid.keys() - {cell for own in by_robot for trip in own for cell in trip}
    colours = list(Colour)
    while colours:
        own, start = min(zip(by_robot, starts, strict=True), key=lambda robot: len(robot[0]))
        here = cell_centre(own[-1][-1]) if own else start.pose.point
        colour = min(colours, key=lambda c: math.dist(here, supply_pose(c, 0.0, 0.0).point))
        colours.remove(colour)
        cells = sorted(cell for cell in new if work.unlaid[cell] is colour)
        own += (cells[first : first + CAPACITY] for first in range(0, len(cells), CAPACITY))
    return by_robot


def _table(by_robot: list[list[list[int]]]) -> Integers:
    share = max(map(len, by_robot)) + _SPARE_TRIPS
    table = np.zeros((len(by_robot), share, 1 + CAPACITY), np.int64)
    for rows, trips in zip(table, by_robot, strict=True):
        for row, cells in zip(rows, trips, strict=False):
            row[: 1 + len(cells)] = len(cells), *cells
    return table.reshape(-1, 1 + CAPACITY)
