import math

import pytest
from adviser.plain_game import PlainGame
from adviser.situations import BLUE, RED, YELLOW, red_road, scattered

from rm_common.errors import InputError
from rm_common.field import cell_centre
from rm_planner.adviser import Build, Game, Situation, Take, TimeModel, Unload, Wait, kernel
from rm_planner.rules import Pile, Position, Side

TIMES = TimeModel()


def test_driving_accelerates_cruises_and_brakes():
    times = TimeModel(speed=2.0, acceleration=2.0, detour=1.25)
    assert [times.drive(distance) for distance in (0, 0.4, 1.6, 8)] == [0, 1, 2, 6]


@pytest.mark.parametrize(
    "figures", [{"pick": 0}, {"speed": math.nan}, {"most_layers": 1}, {"capacity": 40}]
)
def test_a_senseless_time_model_is_refused(figures):
    with pytest.raises(ValueError, match=r"time model|layers|capacity"):
        TimeModel(**figures)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("side", Side)
def test_moves_times_and_gains_are_those_of_the_plain_game(seed, side):
    times = TimeModel(capacity=5 - seed % 3, most_layers=(4, 2, 5)[seed % 3])
    situation = scattered(seed, range(64), 40, seconds_left=(110, 40)[seed // 3], most_load=3)
    game, expected = Game(times), PlainGame(times).moves(situation, side)
    steps = game.steps(situation, side)
    ends = {move: after.robot(side).free_at for move, after in expected.items()}
    assert {step.move: step.end for step in steps} == ends
    assert len(steps) == len(ends)

    def worth(situation):
        """Greedy's measure: a brick in the store counts for half of its two points."""
        position = situation.position
        carried = 2 * (position.home - position.astray) + len(situation.attacker.load)
        return (position.scores().defenders - carried) * (1 if side is Side.DEFENDERS else -1)

    sample, before = steps[:5] + steps[5::9], worth(situation)
    rates = [(worth(expected[step.move]) - before) / (step.end - step.start) for step in sample]
    assert rates == pytest.approx(sorted(rates, reverse=True))
    assert game.greedy(situation, side) == steps[0].move
    for step in steps[:2]:
        after, plain = game.play(situation, side, step.move), expected[step.move]
        assert (after.position, after.attacker.load) == (plain.position, plain.attacker.load)
        assert after.robot(side).point == pytest.approx(plain.robot(side).point)


def test_the_compiled_score_is_that_of_the_rules():
    game = Game(TIMES)
    for seed in range(100):
        situation = scattered(seed, range(64), 10 + seed // 2, seconds_left=100)
        margin = kernel.margin(game.encode(situation)[0]) / kernel.UNITS_PER_POINT
        assert margin == situation.position.scores().margin(Side.DEFENDERS)


def test_a_play_out_with_its_remembered_gains_is_greedy_at_every_move():
    game = Game(TIMES)
    for seed in range(5):
        state = game.encode(scattered(seed, range(64), 50, seconds_left=300))
        for move in game.play_out(state.copy()):
            assert move == game.ranked(state, kernel.to_move(state[0]))[0]
            kernel.play(state[0], move)
        assert kernel.to_move(state[0]) == kernel.NOBODY


def test_a_road_becomes_a_castle_in_the_time_that_the_model_says():
    situation = Game(TIMES).play(red_road(360, defender=3), Side.DEFENDERS, Build(3, (RED,) * 3, 2))
    handling = 3 * TIMES.pick + 2 * TIMES.stow + 3 * TIMES.stack
    assert situation.defender.free_at == pytest.approx(2 * TIMES.drive(0.4665) + handling, abs=0.01)
    assert situation.position.piles[3] == Pile.castle([RED])
    assert (situation.to_move, situation.attacker.free_at) == (Side.DEFENDERS, 120)


def test_the_last_brick_in_is_the_first_out():
    situation = Situation.at(Position({}), 60, load=(RED, BLUE, BLUE))
    game = Game(TIMES)
    after = game.play(situation, Side.ATTACKERS, Unload(BLUE, (BLUE, BLUE)))
    assert (after.attacker.load, after.position.scores().attackers) == ((RED,), 4)
    with pytest.raises(ValueError, match="cannot play"):
        game.play(situation, Side.ATTACKERS, Unload(RED, (RED,)))
    with pytest.raises(InputError, match="carries 5 bricks, not 6"):
        game.steps(Situation.at(Position({}), load=(RED,) * 6), Side.ATTACKERS)


def test_a_castle_beyond_the_lift_is_left_alone():
    situation = Situation.at(Position({9: Pile.castle([RED, YELLOW], 5)}), 30)
    assert [step.move for step in Game(TIMES).steps(situation, Side.ATTACKERS)] == [Wait()]
    taller = Game(TimeModel(most_layers=5))
    assert taller.greedy(situation, Side.ATTACKERS).cell == 9


def test_the_attacker_waits_for_the_defender_to_leave_a_cell():
    game = Game(TIMES)
    situation = game.play(red_road(100, attacker=3), Side.DEFENDERS, Build(3, (RED,) * 3, 2))
    after = game.play(situation, Side.ATTACKERS, Take(3, (RED,)))
    assert after.attacker.free_at == pytest.approx(situation.defender.free_at + TIMES.prise)
    assert after.attacker.point == cell_centre(3)


def test_nothing_is_built_from_an_empty_strip():
    castles = {cell: Pile.castle([RED], 4) for cell in range(8)}  # all 64 red bricks
    steps = Game(TIMES).steps(Situation.at(Position(castles)), Side.DEFENDERS)
    fetched = {brick for step in steps if step.move != Wait() for brick in step.move.bricks}
    assert (RED in fetched, len(fetched)) == (False, 3)
