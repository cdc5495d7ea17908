import itertools

import pytest
from adviser.plain_game import PlainGame
from adviser.situations import RED, red_road, scattered

from rm_cli.main import main
from rm_planner.adviser import Budget, Build, Game, Situation, Take, TimeModel, Wait, advise
from rm_planner.rules import Pile, Position, Side

CORNER = (0, 1, 2, 8, 9, 10)
# Quick hands and slow wheels: castles rise and fall in a few seconds, but only nearby.
NIMBLE = TimeModel(speed=0.8, pick=1.0, stow=0.3, place=0.5, stack=1.0, prise=1.5, most_layers=3)


def test_on_small_positions_the_advice_is_that_of_exhaustive_minimax():
    beaten, advised = 0, set()
    for seed, (times, left) in itertools.product(range(10), [(TimeModel(), 11), (NIMBLE, 7)]):
        situation = start = scattered(seed, CORNER, 4, left)
        side, plain = situation.to_move, PlainGame(times)
        advice = advise(situation, side, Budget(), times)
        best, following = plain.value(situation), plain.moves(situation, side)
        assert advice.exact
        assert advice.expected.margin(Side.DEFENDERS) == best
        for step in advice.line:  # so the feared reply is a best one too
            assert step.side is situation.to_move
            situation = plain.moves(situation, step.side)[step.move]
            assert plain.value(situation) == best
        greedy = Game(times).greedy(start, side)
        beaten += plain.value(following[greedy]) != best
        advised |= {type(step.move) for step in advice.line}
    assert beaten, "the positions must be hard enough to catch a greedy player"
    assert len(advised) == 4


def test_attackers_cut_a_road_at_its_root_when_there_is_no_time_for_more():
    advice = advise(red_road(3, attacker=11), Side.ATTACKERS, Budget())
    assert (advice.move, advice.feared) == (Take(19, (RED,)), None)
    assert (advice.expected.defenders, advice.exact) == (10, True)


def test_defenders_mend_a_cut_road_and_know_what_to_fear():
    roads = dict.fromkeys((4, 5, 6, 7, 15), Pile((RED,)))
    position = Position(roads | {2: Pile.castle([RED], 6, studs=60)})
    advice = advise(Situation.at(position, 40), Side.DEFENDERS, Budget(nodes=3000))
    assert Build(3, (RED,), 0) in [step.move for step in advice.plan]
    assert advice.feared.side is Side.ATTACKERS


def test_the_expected_score_is_that_of_the_expected_line():
    situation, game = scattered(1, range(64), 50, seconds_left=150), Game(TimeModel())
    advice = advise(situation, situation.to_move, Budget(nodes=2000))
    for step in advice.line:
        assert (step.side, step.start) == (situation.to_move, situation.robot(step.side).free_at)
        situation = game.play(situation, step.side, step.move)
    assert (situation.to_move, situation.position.scores()) == (None, advice.expected)
    assert (advice.depth >= 2, advice.exact) == (True, False)


def test_a_budget_in_nodes_is_kept_and_repeats():
    first, second = (advise(red_road(360), Side.DEFENDERS, Budget(nodes=1000)) for _ in range(2))
    assert first == second
    assert 1000 <= first.nodes < 1100  # the last play-out is finished


@pytest.mark.parametrize("ticks", [0, 1, 5, 50])
def test_there_is_an_answer_whenever_the_deadline_comes(ticks):
    situation, game, clock = red_road(360), Game(TimeModel()), itertools.count()
    advice = advise(situation, Side.DEFENDERS, Budget(seconds=ticks, clock=clock.__next__))
    assert next(clock) == max(ticks, 1) + 1  # it stopped at the first late reading
    assert advice.move in [step.move for step in game.steps(situation, Side.DEFENDERS)]
    assert ticks or advice.move == game.greedy(situation, Side.DEFENDERS)


def test_attackers_who_ask_early_are_advised_for_the_start_of_the_raid():
    advice = advise(red_road(360), Side.ATTACKERS, Budget(nodes=200))
    assert min(step.start for step in advice.line) == advice.first.start == 120


def test_when_time_is_up_the_score_stands():
    advice = advise(red_road(0), Side.ATTACKERS, Budget())
    assert (advice.move, advice.expected, advice.exact) == (
        Wait(),
        red_road(0).position.scores(),
        True,
    )


def test_the_benchmark_plays_both_sides(capsys):
    assert main(["bench", "adviser", "--games", "2", "--nodes", "0"]) == 0
    rows = capsys.readouterr().out.splitlines()[-2:]
    # With no budget the adviser is the greedy player, so it must gain exactly nothing.
    assert [row.split(" | ")[3:6] for row in rows] == [["+0.0", "+0.0 to +0.0", "0, 2, 0"]] * 2
