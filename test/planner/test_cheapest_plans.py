import random

import numpy as np
import pytest
from planner.brute_force import road_sets, scattered_board

from rm_common.field import Colour
from rm_planner.board import builtin_board
from rm_planner.tiling import cheapest_plans, plan_board, replan


def price(costs, bricks):
    return sum(costs[cell, list(Colour).index(colour)] for cell, colour in bricks.items())


@pytest.mark.parametrize("seed", range(40))
def test_each_table_gets_the_plan_that_brute_force_finds_cheapest(seed):
    board = scattered_board(random.Random(seed), 4, 4)
    first = plan_board(board)
    spares = {cell: board.nearest_supply(cell) for cell in board.free_cells}
    as_good = [
        spares | bricks
        for roads in road_sets(board)
        for bricks in [{cell: colour for colour, path in roads for cell in path[1:-1]}]
        if (len(roads), len(bricks)) == (len(first.roads), len(first.road_bricks))
    ]
    tables = np.random.default_rng(seed).integers(0, 100_000, (3, 16, 4), np.int32)
    for costs, plan in zip(tables, cheapest_plans(first, tables), strict=True):
        assert plan.score == first.score
        assert price(costs, plan.bricks) == min(price(costs, bricks) for bricks in as_good)


@pytest.mark.parametrize("laid", [{0: Colour.RED, 45: Colour.YELLOW}, {48: Colour.RED}])
def test_no_table_moves_a_laid_brick_or_loses_points(laid):
    first = replan(plan_board(builtin_board(2)), laid)
    for plan in cheapest_plans(first, np.random.default_rng(0).integers(0, 100_000, (5, 64, 4))):
        assert laid.items() <= plan.bricks.items()
        assert plan.score == first.score
