import math
import random

import pytest
from planner.brute_force import road_sets, scattered_board
from planner.drawings import drawn_board, drawn_bricks

from rm_common.errors import InputError
from rm_common.field import CELL_SIZE, Colour, cell_centre
from rm_planner.board import Board, builtin_board
from rm_planner.rules import (
    TILING_SCORE,
    FloorBrick,
    Pile,
    Position,
    ScoreSheet,
    Side,
    cell_of,
    score_cells,
    score_field,
)
from rm_planner.tiling import plan_board

BLUE, GREEN, RED, YELLOW = Colour
RED_PAIR = Board({0: Colour.RED, 18: Colour.RED})


def brick(cell, colour=Colour.RED, east=0.0, north=0.0, yaw=0.0, counts=True):
    x, y = cell_centre(cell)
    return FloorBrick(colour, x + east, y + north, yaw, counts)


def test_the_rule_books_example_scores_30():
    bricks = [brick(1), brick(2), brick(10), brick(8, east=CELL_SIZE / 2)]
    sheet = score_field(RED_PAIR, 4, bricks)
    assert (sheet.taken_points, sheet.laid_points, sheet.pair_points, sheet.bonus) == (4, 6, 20, 0)
    assert sheet.total == 30


def test_a_full_tiling_scores_454():
    assert TILING_SCORE == 454


@pytest.mark.parametrize(
    ("east", "north", "degrees", "expected"),
    [
        (0.331, 0, 0, 27),  # the line starts 0.4565 from the centre, and half a brick is 0.125
        (0.332, 0, 0, None),
        (-0.332, 0, 180, None),
        (0.393, 0, 90, 27),
        (0, 0.393, 0, 27),
        (0, -0.395, 0, None),
        (0.323, 0.323, 45, 27),
        (0.325, 0, -45, None),
    ],
)
def test_a_brick_is_inside_only_when_clear_of_the_lines(east, north, degrees, expected):
    assert cell_of(brick(27, east=east, north=north, yaw=math.radians(degrees))) == expected


def test_a_brick_on_the_border_is_in_no_cell():
    assert cell_of(brick(0, north=CELL_SIZE)) is None


def test_every_brick_scores_but_none_in_a_castles_cell():
    sheet = score_field(RED_PAIR, 3, [brick(1), brick(1, north=0.2), brick(0, north=0.3)])
    assert (sheet.cells, sheet.empty, sheet.laid_points) == (1, 61, 4)


def test_all_192_bricks_in_a_full_tiling_make_744():
    plan = plan_board(builtin_board(2))
    laid = {cell: [colour] * 4 for cell, colour in plan.bricks.items()}
    assert score_cells(plan.board, 192, laid).total == 744


@pytest.mark.parametrize("castle", builtin_board(2).castles)
def test_a_castle_that_has_left_its_cell_ends_no_road(castle):
    plan = plan_board(builtin_board(2))
    laid = {cell: [colour] for cell, colour in plan.bricks.items()}
    assert score_cells(plan.board, 48, laid, displaced=[castle]).total == 434


def test_a_second_colour_breaks_the_road_but_the_cell_still_scores():
    bricks = [brick(1), brick(2), brick(10), brick(2, Colour.BLUE, north=0.2)]
    sheet = score_field(RED_PAIR, 4, bricks)
    assert (sheet.laid_points, sheet.pairs) == (8, 0)


def test_a_moving_or_thrown_brick_neither_scores_nor_joins():
    sheet = score_field(RED_PAIR, 3, [brick(1), brick(2, counts=False), brick(10)])
    assert (sheet.cells, sheet.pairs) == (2, 0)


def test_only_the_first_50_bricks_taken_score():
    assert [score_field(RED_PAIR, taken, []).total for taken in (49, 50, 51)] == [49, 50, 50]


def test_the_bonus_follows_the_table():
    bonuses = [ScoreSheet(0, 48 - empty, 0, empty).bonus for empty in range(14)]
    assert bonuses == [150, 130, 110, 80, 80, 80, 40, 40, 40, 20, 20, 20, 20, 0]


def test_a_cell_with_a_brick_off_any_road_is_not_empty():
    board = builtin_board(12)
    sheet = score_field(board, 48, [brick(cell) for cell in board.free_cells])
    assert (sheet.pairs, sheet.empty, sheet.bonus) == (2, 0, 150)


@pytest.mark.parametrize(
    ("drawing", "pairs"),
    [
        pytest.param("RR", 1, id="neighbours need no brick"),
        pytest.param("R. .R", 0, id="corners do not touch"),
        pytest.param("..R R..", 0, id="rows do not wrap"),
        pytest.param("RbR", 0, id="wrong colour"),
        pytest.param("RrBrR ..B..", 1, id="no road through a castle"),
        pytest.param("RrRrR ..... ..R..", 1, id="a castle ends one road"),
        pytest.param(".R. RrR .R.", 1, id="roads share no cell"),
        pytest.param("RrRRrR", 2, id="the nearest pair is the wrong one"),
        pytest.param("RrrR RrrR", 2, id="side by side"),
    ],
)
def test_pairs_joined(drawing, pairs):
    assert score_cells(drawn_board(drawing), 0, drawn_bricks(drawing)).pairs == pairs


@pytest.mark.parametrize("seed", range(10))
def test_pairs_joined_agree_with_brute_force(seed):
    generator = random.Random(seed)
    for _ in range(40):
        board = scattered_board(generator, 4, 5)
        commonest = max(Colour, key=lambda colour: len(board.castles_of(colour)))
        palette = [*Colour, *8 * [commonest]]
        laid = {cell: {generator.choice(palette)} for cell in board.free_cells}
        every_set = road_sets(board, lambda cell, colour, laid=laid: colour in laid[cell])
        assert score_cells(board, 0, laid).pairs == max(map(len, every_set)), (board, laid)


def roads(colour, *cells):
    return dict.fromkeys(cells, Pile((colour,)))


def worth(value, *colours):
    return Pile.castle(colours, layers=2, studs=2 * (value - 2))


def test_the_rule_books_castles_are_worth_10_and_36():
    assert Pile((RED, RED, YELLOW, YELLOW)).value == 10
    assert Pile.castle([RED, YELLOW], layers=6, studs=60).value == 36
    assert Pile.castle([RED], studs=15).value == 9.5


def test_the_rule_books_road_cell_takes_4_from_the_nearer_castle():
    piles = {59: worth(12, RED), 23: worth(40, RED)} | roads(RED, 60, 61, 62, 63, 55, 47, 39, 31)
    assert Position(piles).values()[63] == 4


def test_the_rule_books_field_scores_410():
    red = {35: worth(20, RED)} | roads(RED, 17, 18, 19, 27, 43, 51, 52)
    green = {30: worth(50, GREEN)} | roads(GREEN, 15, 23, 31, 37, 38)
    assert Position(red | green).scores().defenders == 410


def test_a_tie_goes_to_the_larger_castle_and_a_far_cell_keeps_a_point():
    piles = {0: worth(10, RED), 2: worth(12, RED)} | roads(RED, 1, 3, 4, 5, 6, 7, 15)
    values = Position(piles).values()
    assert [values[cell] for cell in (1, 7, 15)] == [10, 2, 1]


def test_a_road_scores_only_from_castles_that_it_reaches_in_its_own_colour():
    piles = {7: worth(10, RED), 1: worth(10, BLUE)} | roads(RED, 0, 8)  # 7 and 8 do not touch
    assert Position(piles).values() == {0: 0, 1: 10, 7: 10, 8: 0}


def test_roads_of_both_colours_pass_through_a_castle():
    crossing = {9: Pile((RED, RED, YELLOW, YELLOW, RED, RED))}
    piles = crossing | roads(RED, 8, 10) | roads(YELLOW, 1) | roads(BLUE, 17)
    assert Position(piles).values() == {1: 9, 8: 9, 9: 11, 10: 9, 17: 0}


@pytest.mark.parametrize(
    ("bricks", "values"),
    [
        ((RED, RED, RED), [8, 6]),
        ((RED, RED, YELLOW), [8, 6]),
        ((RED, RED, RED, YELLOW), [8, 6]),
        ((BLUE, BLUE, YELLOW, YELLOW, RED, RED), [0, 0]),
        ((RED, RED, YELLOW, YELLOW, BLUE, BLUE), [8, 6]),
        ((RED, RED, RED, RED, YELLOW), [10, 8]),
        ((RED, RED, RED, RED, YELLOW, BLUE), [8, 6]),
    ],
)
def test_a_pile_that_is_no_castle_is_road_of_its_lowest_two_layers_colours(bricks, values):
    found = Position({0: worth(10, RED), 1: Pile(bricks)} | roads(RED, 2)).values()
    assert [found[1], found[2]] == values


def test_attackers_gain_and_lose_two_a_brick_and_never_go_below_0():
    assert Position({}, home=5, astray=2).scores().margin(Side.ATTACKERS) == 6
    assert Position({}, home=1, astray=3).scores().attackers == 0


@pytest.mark.parametrize(
    ("piles", "cause"),
    [(roads(RED, 64), "outside 0 to 63"), ({1: Pile.castle([RED], studs=4)}, "show 4 studs")],
)
def test_an_impossible_position_cannot_be_made(piles, cause):
    with pytest.raises(InputError, match=cause):
        Position(piles)


def test_a_third_colour_makes_a_castle_road_and_a_road_of_two_colours_counts_once():
    red, blue, green = Colour.RED, Colour.BLUE, Colour.GREEN
    three = Pile((red, red, blue, blue, green, green))
    piles = {0: Pile.castle([red]), 1: three, 2: Pile((blue,)), 3: Pile.castle([blue], layers=4)}
    assert (three.is_castle, three.colours) == (False, (red, blue))
    assert Position(piles).values() == {0: 10, 1: 8, 2: 10, 3: 12}
