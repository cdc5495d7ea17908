"""The compiled search for the best trips: simulated annealing over a table of them.

A row of the table is one trip: its number of bricks, then their cells in the order of laying. The
store is last in, first out, so the bricks are picked in the reverse order. Each robot has an equal
share of the rows, and makes its trips from the top down.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rm_common.camera import Floats
from rm_common.compiled import cached

Integers = NDArray[np.int64]

_POINT = 2.0  # s that a point is worth
_SHARED = 0.3  # weight of every robot's time, beside that of the last to finish
_HOT, _COLD = 0.8, 0.03  # s


class Problem(NamedTuple):
    driving: Floats  # seconds from place to place; the robots' starts are the last rows
    stations: Integers  # the nearest place at each colour's supply, from each place
    colours: Integers  # by cell
    delays: Floats  # until each robot is free
    pick: float
    stow: float
    place: float
    fetch: float
    deadline: float
    roads: Integers  # the cells that each road lacks, one bit a cell
    road_points: int
    pick_points: int
    points: Integers  # for the cells and the bonus, by the number of bricks laid in time


@cached
def play_out(problem: Problem, table: Integers, ends: Floats) -> tuple[float, int]:
    """The cost and the points gained by the deadline. Notes when each trip ends."""
    driving, colours, deadline = problem.driving, problem.colours, problem.deadline
    robots = len(problem.delays)
    share = len(table) // robots
    latest = total = 0.0
    picked = laid = laid_cells = 0
    for robot in range(robots):
        here, time = len(driving) - robots + robot, problem.delays[robot]
        for row in range(robot * share, (robot + 1) * share):
            size, facing = table[row, 0], -1
            for stop in range(size, 0, -1):
                colour, travel = colours[table[row, stop]], 0.0
                if colour != facing:
                    station = problem.stations[here, colour]
                    here, facing, travel = station, colour, driving[here, station]
                time += problem.pick + (travel if stop == size else max(travel, problem.stow))
                picked += time <= deadline
            for stop in range(1, size + 1):
                cell = table[row, stop]
                stand = facing * len(colours) + cell
                here, travel = stand, driving[here, stand]
                time += problem.place + (travel if stop == 1 else max(travel, problem.fetch))
                if time <= deadline:
                    laid, laid_cells = laid + 1, laid_cells | 1 << cell
            ends[row] = time
        latest, total = max(latest, time), total + time
    points = problem.points[laid] + problem.pick_points * picked
    for road in problem.roads:
        points += problem.road_points * (road & ~laid_cells == 0)
    return (1 - _SHARED) * latest + _SHARED * total - _POINT * points, points


@cached
def anneal(
    problem: Problem, table: Integers, trial: Integers, best: Integers, ends: Floats, steps: int
) -> None:
    """Leave in `best` the best table found. All three must start out alike."""
    cost = least = play_out(problem, table, ends)[0]
    cooling, temperature = (_COLD / _HOT) ** (1 / steps), _HOT
    dice = 1
    for _ in range(steps):
        temperature *= cooling
        dice = dice * 6364136223846793005 + 1442695040888963407  # Knuth's generator
        first, second = _alter(trial, dice >> 16)
        if first < 0:
            continue
        tried = play_out(problem, trial, ends)[0]
        dice = dice * 6364136223846793005 + 1442695040888963407
        if tried < cost - temperature * math.log(((dice >> 32 & 0xFFFF) + 1) / 0x10000):
            cost = tried
            _copy_rows(trial, table, first, second)
            if cost < least - 1e-9:
                least = cost
                _copy_rows(table, best, 0, len(table) - 1)
        else:
            _copy_rows(table, trial, first, second)


@cached
def _alter(table: Integers, dice: int) -> tuple[int, int]:
    """Make one random change. Returns the first and last row changed, or -1 for none."""
    rows, capacity = len(table), table.shape[1] - 1
    one, other = _roll(dice, 0, rows), _roll(dice, 1, rows)
    size, kind = table[one, 0], _roll(dice, 2, 10)
    if size == 0:
        return -1, -1
    if kind < 2:  # within a trip
        other = one
    stop = 1 + _roll(dice, 3, size)
    if kind == 2:  # two trips change places
        _swap_rows(table, one, other)
    elif kind == 3:  # a trip moves, and those on its way close up
        step = 1 if other > one else -1
        for row in range(one, other, step):
            _swap_rows(table, row, row + step)
    elif kind == 0 or (kind < 6 and table[other, 0] < capacity):  # a brick moves
        cell = table[one, stop]
        for later in range(stop, size):
            table[one, later] = table[one, later + 1]
        table[one, 0] -= 1
        table[other, 0] += 1
        gap = 1 + _roll(dice, 4, table[other, 0])
        for later in range(table[other, 0], gap, -1):
            table[other, later] = table[other, later - 1]
        table[other, gap] = cell
    elif table[other, 0]:  # two bricks change places
        partner = 1 + _roll(dice, 4, table[other, 0])
        table[one, stop], table[other, partner] = table[other, partner], table[one, stop]
    else:
        return -1, -1
    return min(one, other), max(one, other)


@cached
def _roll(dice: int, number: int, sides: int) -> int:
    return (dice >> 9 * number & 511) * sides >> 9


@cached
def _swap_rows(table: Integers, one: int, other: int) -> None:
    for column in range(table.shape[1]):
        table[one, column], table[other, column] = table[other, column], table[one, column]


@cached
def _copy_rows(source: Integers, target: Integers, first: int, last: int) -> None:
    for row in range(first, last + 1):
        for column in range(source.shape[1]):
            target[row, column] = source[row, column]
