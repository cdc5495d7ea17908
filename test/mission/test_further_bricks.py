"""The play after the tiling, on ideal robots."""

import itertools
import math

import pytest
from ideal_field import IdealField

from rm_common.alliance import alliance_starts
from rm_common.field import BRICK_WIDTH, SIDE, Colour, cell_at
from rm_common.messages import FieldPlan, Stage
from rm_common.supply import START_POSES, supply_slots
from rm_planner.board import builtin_board
from rm_planner.further import Room, quickest_trip
from rm_planner.pace import Pace
from rm_planner.rows import MOST_IN_A_BLOCK, lanes_of, plan_rows, room_in
from rm_planner.tiling import plan_board

CORNER = START_POSES["red-yellow"]
BRICKS = dict.fromkeys((1, 2, 9, 10), Colour.RED)
PLAN = FieldPlan(builtin_board(2).castles, BRICKS, (), rows=plan_rows(BRICKS))


def played(robots=1, **settings):
    values = {f"mission.{name}": value for name, value in settings.items()}
    return IdealField(PLAN, alliance_starts(CORNER, robots), settings=values).play_until(120)


@pytest.mark.parametrize("robots", [1, 2])
def test_the_tiling_comes_first_and_then_every_place_beside_it_is_filled(robots):
    field = played(robots)
    _, spots = zip(*sorted(each for robot in field.robots for each in robot.laid_at), strict=True)
    assert {cell_at(*spot) for spot in spots[: len(BRICKS)]} == BRICKS.keys()
    assert set(field.laid) == set(BRICKS.items())
    assert len(spots) >= len(BRICKS) + sum(map(room_in, PLAN.rows)) - 2
    assert min(itertools.starmap(math.dist, itertools.combinations(spots, 2))) > BRICK_WIDTH + 0.04
    assert {robot.mission.stage for robot in field.robots} == {Stage.DONE}


def test_a_setting_stops_at_the_tiling():
    assert sorted(played(stop_at_tiling=True).laid) == sorted(BRICKS.items())


@pytest.mark.parametrize("seconds", [17.0, 18.1, 19.3, 38.0, 39.1, 40.3])
def test_nothing_is_laid_after_the_whistle(seconds):
    (robot,) = played(time_limit=seconds).robots
    assert max(time for time, _ in robot.laid_at) < seconds - 0.5
    assert robot.mission.stage is not Stage.PLAYING


@pytest.mark.parametrize("number", range(1, 15))
def test_closed_lanes_leave_every_crossing_and_every_rows_stand_open(number):
    bricks = plan_board(builtin_board(number)).bricks
    rows, closed = plan_rows(bricks), set()
    for row in rows:
        left, right, _ = lanes_of(row.cell, bricks[row.cell])
        closed |= {*[left] * row.left, *[right] * row.right}
    assert None not in closed  # a lane along a supply
    assert closed.isdisjoint(lanes_of(row.cell, bricks[row.cell])[2] for row in rows)
    blocks = {cell: {cell} for cell in range(SIDE * SIDE)}
    for one, other in closed:
        assert other not in blocks[one]  # a ring of cells would shut its crossings in
        blocks |= dict.fromkeys(joined := blocks[one] | blocks[other], joined)
    assert max(map(len, blocks.values())) <= MOST_IN_A_BLOCK
    assert sum(map(room_in, rows)) > 70


def test_a_trip_takes_no_more_than_the_supply_has_and_the_time_allows():
    rooms = {1: Room(Colour.RED, 3), 2: Room(Colour.RED, 3), 63: Room(Colour.YELLOW, 3)}
    pace, red = Pace(), [slot for slot in supply_slots() if slot.colour is Colour.RED]
    assert len(quickest_trip(rooms, red, CORNER, 100.0, pace).bricks) >= 3
    assert len(quickest_trip(rooms, red[-2:], CORNER, 100.0, pace).bricks) <= 2
    assert not quickest_trip(rooms, red, CORNER, 3.0, pace).bricks
    yellow = [slot for slot in supply_slots() if slot.colour is Colour.YELLOW]
    assert set(quickest_trip(rooms, yellow, CORNER, 100.0, pace).cells) == {63}
