import random

import pytest
from planner.brute_force import road_sets, scattered_board

from rm_common.field import Colour
from rm_planner.board import builtin_board
from rm_planner.rules import score_cells
from rm_planner.tiling import plan_board, replan


@pytest.mark.parametrize("seed", range(150))
def test_a_replan_joins_as_many_pairs_as_brute_force_and_moves_no_brick(seed):
    generator = random.Random(seed)
    board = scattered_board(generator, generator.randint(2, 4), 4)
    cells = generator.sample(board.free_cells, min(len(board.free_cells), generator.randint(1, 4)))
    laid = {cell: generator.choice([*board.castles.values(), Colour.RED]) for cell in cells}
    plan = replan(plan_board(board), laid)
    possible = list(road_sets(board, lambda cell, colour: laid.get(cell, colour) is colour))
    merits = [(len(roads), sum(len(path) for _, path in roads)) for roads in possible]
    assert laid.items() <= plan.bricks.items()
    assert (len(plan.roads), sum(len(road.cells) for road in plan.roads)) == max(merits)
    bricks = {cell: {colour} for cell, colour in plan.bricks.items()}
    assert plan.score == score_cells(board, len(bricks), bricks)
    assert (plan.score.pairs, plan.full) == (len(plan.roads), len(board.cells) == max(merits)[1])


def test_bricks_laid_as_planned_never_move_the_roads():
    plan = replan(plan_board(builtin_board(2)), {0: Colour.RED, 45: Colour.YELLOW})
    roads, laid = plan.roads, dict(plan.laid)
    for cell, colour in plan.bricks.items():
        plan = replan(plan, laid := laid | {cell: colour})
        assert plan.roads == roads


def test_taking_a_wrong_brick_away_brings_the_first_plan_back():
    first = plan_board(builtin_board(2))
    detour = replan(first, {48: Colour.RED})
    assert (detour.full, detour.reason) == (False, "the laid bricks are in the way")
    assert replan(detour, {}) == first


def test_another_full_tiling_is_taken_where_one_fits():
    first = plan_board(builtin_board(13))
    wrong = next(c for c in (Colour.BLUE, Colour.GREEN) if c is not first.bricks[27])
    plan = replan(first, {27: wrong})
    assert (plan.full, plan.score.total, plan.bricks[27]) == (True, 454, wrong)


@pytest.mark.parametrize("seed", range(6))
def test_the_same_bricks_give_the_same_plan_in_whatever_order_they_came(seed):
    generator, first = random.Random(seed), plan_board(builtin_board(2))
    plan, laid = first, {}
    cells = generator.sample(first.board.free_cells, 12) if seed else [27, 29, 53]
    for index, cell in enumerate(cells):
        colour = generator.choice(list(Colour)) if index % 4 == 0 else plan.bricks[cell]
        plan = replan(plan, laid := laid | {cell: colour if seed else Colour.GREEN})
        assert plan == replan(first, laid)
