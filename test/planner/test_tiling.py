import random
from itertools import pairwise

import numpy as np
import pytest
from planner.brute_force import adjacent, merit, road_sets, scattered_board
from planner.drawings import drawn_board

from rm_common.field import Colour, cell_centre
from rm_planner import sweep
from rm_planner.board import Board, builtin_board
from rm_planner.rules import TILING_SCORE, FloorBrick, score_field
from rm_planner.tiling import plan_board, random_board

# Board: full tilings and least haul, found by another program.
KNOWN_ANSWERS = {
    1: (24, 201),
    2: (5892, 237),
    3: (11240, 147),
    4: (420, 151),
    5: (135, 233),
    6: (1320, 239),
    7: (4410, 226),
    8: (207, 207),
    9: (112, 212),
    10: (3137, 144),
    11: (306, 190),
    12: (1, 240),
    13: (43738947, 128),
    14: (1, 240),
}


def assert_legal(board, plan):
    cells = [cell for road in plan.roads for cell in road.cells]
    assert len(cells) == len(set(cells))
    for road in plan.roads:
        castles = [board.castles.get(cell) for cell in road.cells]
        assert castles == [road.colour, *[None] * (len(road.cells) - 2), road.colour]
        assert all(adjacent(board, *link) for link in pairwise(road.cells))
    assert plan.full == (len(cells) == len(board.cells)) == (plan.reason is None)
    assert sorted(plan.bricks) == board.free_cells
    assert plan.score.pairs == len(plan.roads)


@pytest.mark.parametrize("number", KNOWN_ANSWERS)
def test_builtin_boards_have_the_known_count_and_haul(number):
    board = builtin_board(number)
    plan = plan_board(board)
    assert (plan.count, plan.haul) == KNOWN_ANSWERS[number]
    assert_legal(board, plan)
    bricks = [FloorBrick(colour, *cell_centre(cell), 0) for cell, colour in plan.bricks.items()]
    assert score_field(board, len(bricks), bricks).total == TILING_SCORE


@pytest.mark.parametrize(
    ("rows", "columns"), [(1, 6), (6, 1), (2, 8), (3, 3), (3, 4), (4, 4), (3, 7), (5, 4), (4, 5)]
)
def test_plans_agree_with_brute_force(rows, columns):
    generator = random.Random(10 * rows + columns)
    full_seen = set()
    for _ in range(120):
        board = scattered_board(generator, rows, columns)
        merits = [merit(board, roads) for roads in road_sets(board)]
        shapes = [(pairs, cells) for pairs, cells, _ in merits]
        plan = plan_board(board)
        assert_legal(board, plan)
        assert plan.count == shapes.count((len(board.castles) // 2, len(board.free_cells))), board
        assert (len(plan.roads), len(plan.road_bricks), -plan.haul) == max(merits), board
        diagram, free = sweep.best_partial_tilings(board), np.zeros((rows * columns, 4), np.int32)
        assert sweep.cheapest_roads(diagram, free)[1] == shapes.count(max(shapes)), board
        full_seen.add(plan.full)
    assert full_seen == {True, False}


def test_a_loop_does_not_complete_a_tiling():
    # The four cells on the left could be covered only by a ring.
    plan = plan_board(drawn_board("..RR ..BB"))
    assert plan.count == 0
    assert sorted(plan.spare_bricks) == [0, 1, 4, 5]


def test_tilings_differ_by_their_roads_even_when_the_colours_agree():
    assert plan_board(drawn_board("RR RR")).count == 2


def test_a_pair_is_worth_more_than_cells():
    # A road between the middle red castles would cover every free cell, and strand the outer two.
    plan = plan_board(drawn_board("BGYG RRRR B..Y"))
    assert [road.cells for road in plan.roads] == [(4, 5), (6, 7)]


@pytest.mark.parametrize(
    ("drawing", "reason"),
    [
        ("R.R. ....", "chessboard count fails: 2 of the 2 castles stand on light squares"),
        ("RB.. G... ..G. .BR.", "the red castle on cell 0 is walled in"),
        (".RB. B... R... ....", "cell 0 is walled in"),
        ("R.B. .... .... B.R.", "exhaustive search"),
    ],
)
def test_a_board_without_a_full_tiling_gets_the_reason(drawing, reason):
    assert reason in plan_board(drawn_board(drawing)).reason


def test_cells_off_the_roads_get_a_brick_from_the_nearest_supply():
    plan = plan_board(drawn_board("BBR .GY YRG"))
    assert plan.spare_bricks == {3: Colour.YELLOW}
    assert plan.score.empty == 0


def test_mirroring_a_match_board_keeps_the_best_plans_pairs_and_cells():
    # Too large for brute force; but the sweep meets the mirrored board in a different order.
    generator = random.Random(0)
    for _ in range(30):
        cells = generator.sample(range(64), 16)
        boards = [Board.from_cells(cells), Board.from_cells([8 * (c % 8) + c // 8 for c in cells])]
        plan, mirrored = map(plan_board, boards)
        assert_legal(boards[0], plan)
        assert len(plan.roads) == len(mirrored.roads)
        assert len(plan.road_bricks) == len(mirrored.road_bricks)


def test_random_boards_differ_and_can_be_tiled():
    boards = {random_board(seed) for seed in range(20)}
    assert len(boards) == 20
    assert all(len(board.castles) == 16 and plan_board(board).full for board in boards)


def test_a_seed_gives_the_same_board_everywhere():
    cells = [5, 13, 34, 38, 3, 10, 23, 39, 45, 57, 61, 62, 2, 4, 33, 35]
    assert random_board(1) == Board.from_cells(cells)
