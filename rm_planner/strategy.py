"""Chooses the tiling for a match, by the points and seconds of the best trips that lay it."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from rm_common.field import Colour
from rm_common.geometry import Pose
from rm_planner.board import Board
from rm_planner.further import expected_bricks, further_stock
from rm_planner.pace import Pace
from rm_planner.plan import Plan
from rm_planner.shortcuts import with_short_roads
from rm_planner.tiling import cheapest_plans, plan_board
from rm_planner.trips import STEPS, Schedule, Start, Work, schedule

_SETTING_OUT = 4.5  # s to home the arm and leave the corner
_BIASES = (1, -1, 3, -3)  # cells of haul by which one colour is favoured or shunned
_FAVOURS = (1, 3, 8)  # cells of haul, for a colour's own quarter of the field
_MOST_TILINGS, _FINALISTS = 8, 3


def plan_for_time(
    board: Board, starts: Sequence[Pose], seconds: float, pace: Pace | None = None
) -> tuple[Plan, Schedule]:
    """Of the quickest tilings, the one that leads to most further bricks.

    If none fits in the time, it is the plan worth most by then.
    """
    robots = [Start(start, _SETTING_OUT) for start in starts]

    def timed(plan: Plan) -> tuple[Plan, Schedule]:
        roads = [road.cells for road in plan.roads]
        work = Work(plan.bricks, roads, seconds, pace=pace or Pace())
        return plan, schedule(work, robots, steps=STEPS // 2)

    def further(timed: tuple[Plan, Schedule]) -> float:
        spare = len(robots) * (seconds - timed[1].seconds)
        return expected_bricks(timed[0].bricks, spare, pace or Pace())

    tilings = _tilings(board)
    ranked = sorted(map(timed, tilings), key=_rank)
    best = ranked[0]
    if best[0].full and not best[1].points_missed:
        best = max((each for each in ranked[:_FINALISTS] if not each[1].points_missed), key=further)
        if further(best) < further_stock(best[0].bricks):
            return best
        varied = (each for each in map(timed, _more_colours(best[0])) if not each[1].points_missed)
        return max([best, *varied], key=further)
    reason = (
        best[0].reason
        or f"there is no time for one, which would take about {best[1].seconds:.0f} s"
    )
    shortened = (replace(with_short_roads(plan), reason=reason) for plan in tilings)
    return min([best, *map(timed, shortened)], key=_rank)


def _rank(timed: tuple[Plan, Schedule]) -> tuple[int, float]:
    plan, trips = timed
    return trips.points_missed - plan.score.total, trips.seconds


def _tilings(board: Board) -> list[Plan]:
    """The one of least haul, and others near it whose colours may fill the trips better."""
    plans = cheapest_plans(replace(plan_board(board), quickest=True), _biased_hauls(board))
    different = {frozenset(plan.bricks.items()): plan for plan in plans}
    return sorted(different.values(), key=lambda plan: plan.haul)[:_MOST_TILINGS]


def _more_colours(plan: Plan) -> list[Plan]:
    """Further bricks need a road of their colour. These give one to supplies that lie idle."""
    hauls, used = next(_biased_hauls(plan.board)), set(plan.bricks.values())
    near = hauls == hauls.min(axis=1, keepdims=True)
    favours = (
        near * np.array([each in used or each is idle for each in Colour]) * bias
        + near * np.array([each is idle for each in Colour]) * bias
        for idle in Colour
        if idle not in used
        for bias in _FAVOURS
    )
    costs = ((hauls + 2 * max(_FAVOURS) - favour).astype(np.int32) for favour in favours)
    plans = {frozenset(each.bricks.items()): each for each in cheapest_plans(plan, costs)}
    return [each for each in plans.values() if len(set(each.bricks.values())) > len(used)]


def _biased_hauls(board: Board) -> Iterator[NDArray[np.int32]]:
    hauls = np.array([[board.haul(cell, colour) for colour in Colour] for cell in board.cells])
    yield hauls.astype(np.int32)
    for bias, colour in itertools.product(_BIASES, np.eye(len(Colour), dtype=int)):
        yield (hauls + max(_BIASES) + bias * colour).astype(np.int32)
