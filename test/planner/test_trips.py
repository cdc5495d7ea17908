import itertools
import math
from dataclasses import replace

import pytest

from rm_common.alliance import alliance_starts
from rm_common.dimensions import Dimensions
from rm_common.field import Colour
from rm_common.supply import START_POSES
from rm_planner.board import Board, builtin_board
from rm_planner.lower_bound import least_seconds
from rm_planner.pace import Pace
from rm_planner.rules import score_cells
from rm_planner.shortcuts import with_short_roads
from rm_planner.strategy import plan_for_time
from rm_planner.tiling import plan_board
from rm_planner.trips import Schedule, Start, Trip, Work, schedule

CORNER = START_POSES["yellow-blue"]


def all_bricks(planned):
    return [brick for trips in planned.trips for trip in trips for brick in trip.bricks]


@pytest.mark.parametrize("robots", [1, 2])
@pytest.mark.parametrize("number", [2, 3, 13])
def test_trips_lay_every_brick_once_and_never_beat_the_lower_bound(number, robots):
    board = builtin_board(number)
    plan, planned = plan_for_time(board, alliance_starts(CORNER, robots), 420)
    assert plan.full
    assert plan.road_bricks == plan.bricks
    assert sorted(all_bricks(planned), key=lambda brick: brick[0]) == sorted(plan.bricks.items())
    assert all(1 <= len(trip.bricks) <= 5 for trips in planned.trips for trip in trips)
    bound = least_seconds(board, plan.bricks, Dimensions().lift.reach, Pace(), robots)
    assert 0.55 * planned.seconds < bound < planned.seconds < 300 / robots


def test_the_search_equals_brute_force_on_five_bricks():
    unlaid = {3: Colour.RED, 44: Colour.RED, 52: Colour.BLUE, 16: Colour.YELLOW, 9: Colour.BLUE}
    work, starts, least = Work(unlaid), [Start(CORNER)], math.inf
    for order in itertools.permutations(unlaid.items()):
        for cut in range(1, 6):
            given = Schedule(((Trip(order[:cut]), Trip(order[cut:])),))
            least = min(least, schedule(work, starts, given, steps=1).seconds)
    assert schedule(work, starts).seconds <= least + 1e-9


def test_a_robot_that_is_busy_gets_less_of_the_work():
    work = Work(plan_board(builtin_board(3)).bricks)
    first, second = schedule(work, [Start(CORNER), Start(CORNER, delay=100.0)]).trips
    assert abs(first[-1].end - second[-1].end) < 10
    assert len(all_bricks(Schedule((first,)))) > len(all_bricks(Schedule((second,)))) + 12


def test_when_the_ally_is_gone_its_trips_are_taken_over():
    work = Work(plan_board(builtin_board(3)).bricks)
    shared = schedule(work, [Start(CORNER)] * 2)
    assert dict(all_bricks(schedule(work, [Start(CORNER)], shared))) == work.unlaid


@pytest.mark.parametrize("seconds", [60, 120, 200])
def test_with_too_little_time_short_roads_beat_any_part_of_the_full_tiling(seconds):
    board = builtin_board(2)
    plan, planned = plan_for_time(board, [CORNER], seconds)
    full = plan_board(board)
    work = Work(full.bricks, [road.cells for road in full.roads], seconds)
    part = schedule(work, [Start(CORNER, 4.5)])
    heedless = schedule(replace(work, deadline=math.inf), [Start(CORNER, 4.5)])
    assert not plan.full
    assert "would take about" in plan.reason
    assert planned.points_missed < part.points_missed
    assert part.points_missed <= schedule(work, [Start(CORNER, 4.5)], heedless, 1).points_missed


@pytest.mark.parametrize(
    "cells", [None, [0, 9, 18, 27, 36, 45, 54, 63, 2, 11, 20, 29, 38, 47, 4, 13]]
)
def test_short_roads_join_as_many_pairs(cells):
    plan = plan_board(Board.from_cells(cells) if cells else builtin_board(5))
    short = with_short_roads(plan)
    on_roads = {cell: {colour} for cell, colour in short.road_bricks.items()}
    assert score_cells(plan.board, 0, on_roads).pairs == len(plan.roads)
    assert len(short.road_bricks) < len(plan.road_bricks)
    assert short.score == plan.score
