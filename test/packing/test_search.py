"""Searches are bounded by steps, not time. Every result has passed the referee."""

import os
from functools import cache
from itertools import islice, product
from pathlib import Path

import numpy as np
import pytest

from rm_planner.packing.files import parse_answer, parse_problem
from rm_planner.packing.problem import ANGLES, Placement, Problem, Score, neighbours
from rm_planner.packing.random_problem import random_problem
from rm_planner.packing.referee import score
from rm_planner.packing.repair import Repair, Tactics
from rm_planner.packing.search import pack, steps
from rm_planner.packing.settings import STRATEGY_NAMES
from rm_planner.packing.shapes import SKIP, Catalogue, board_of
from rm_planner.packing.strategies import STRATEGIES

needs_data = pytest.mark.skipif(not os.getenv("RM_DATA"), reason="RM_DATA is not set")


def after(count, problem, strategy="repair", seed=0):
    return list(islice(steps(Catalogue(problem), strategy, np.random.default_rng(seed)), count))[-1]


def block(width, height, left=0, top=0):
    return frozenset(product(range(left, left + width), range(top, top + height)))


def published(name):
    return parse_problem(Path(os.environ["RM_DATA"], "packing", f"{name}.txt").read_text(), name)


def by_brute_force(problem):
    frames = list(product(range(-7, 4), range(-7, 4), (False, True), ANGLES))
    options = [
        {cells for frame in frames if (cells := Placement(*frame).cells(stone)) <= problem.free}
        for stone in problem.stones
    ]

    @cache
    def best(stone, covered):
        if stone == len(options):
            return len(problem.free) - len(covered), 0
        scores, beside = [best(stone + 1, covered)], set(neighbours(covered))
        for cells in options[stone]:
            if not cells & covered and (not covered or cells & beside):
                empty, stones = best(stone + 1, covered | cells)
                scores.append((empty, stones + 1))
        return min(scores)

    return best(0, frozenset())


def test_the_strategies_on_offer_are_those_that_exist():
    assert tuple(STRATEGIES) == STRATEGY_NAMES


@pytest.mark.parametrize("seed", range(8))
def test_the_default_matches_brute_force_on_small_fields(seed):
    problem = random_problem(seed, side=4, obstacles=0.1, largest=6, supply=1.4)
    assert after(120, problem).score == by_brute_force(problem)


def test_the_default_beats_the_others_which_fill_most_of_a_field():
    problem = random_problem(3, side=16)
    repair, beam, ants = (
        after(count, problem, name).score
        for name, count in zip(STRATEGY_NAMES, (300, 300, 20), strict=True)
    )
    assert repair < min(beam, ants)
    assert max(beam, ants).empty < 0.15 * len(problem.free)


@pytest.mark.parametrize("strategy", STRATEGY_NAMES)
def test_stones_reach_all_four_edges_of_the_field(strategy):
    ring = block(32, 32) - block(30, 30, 1, 1)
    problem = Problem(ring, (block(1, 1),) * len(ring))
    assert after(1000, problem, strategy)[1:] == (Score(0, len(ring)), True)


@pytest.mark.parametrize("seed", range(6))
def test_repair_keeps_every_layout_legal_from_an_empty_field_on(seed):
    problem = random_problem(seed, side=12, obstacles=0.06 * seed, largest=16 - 2 * seed)
    catalogue, nothing = Catalogue(problem), np.full(len(problem.stones), SKIP)
    tactics, random = Tactics(2000, 0.2, 0.6, 3.0), np.random.default_rng(seed)
    repair = Repair(board_of(problem.free), catalogue.shapes, nothing, tactics, random)
    scores = [score(problem, catalogue.answer(repair.walk(5))) for _ in range(60)]
    assert scores == sorted(scores, reverse=True)
    assert scores[-1] < scores[0]


def test_a_smaller_region_is_used_when_nothing_fits_the_largest():
    problem = Problem(block(20, 1) | block(4, 2, 0, 5), (block(2, 2), block(2, 2)))
    assert after(500, problem)[1:] == (Score(20, 2), True)


@pytest.mark.parametrize("strategy", STRATEGY_NAMES)
@pytest.mark.parametrize("free", [frozenset(), block(1, 1), block(9, 1)])
def test_all_stones_are_skipped_where_none_fits(strategy, free):
    assert after(10, Problem(free, (block(2, 2),)), strategy)[:2] == ((None,), (len(free), 0))


def test_a_seed_repeats():
    problem = random_problem(1, side=12)
    assert after(60, problem, seed=4) == after(60, problem, seed=4) != after(60, problem, seed=5)


def test_a_proved_optimum_ends_the_search_and_has_the_fewest_stones():
    problem = Problem(block(4, 4), (block(1, 1),) * 16 + (block(2, 4),) * 2)
    assert pack(problem, seconds=600, threads=2)[1:] == (Score(0, 2), True)


def test_ctrl_c_returns_the_best_answer_so_far():
    def interrupt(_seconds, best):
        if best.stones:
            raise KeyboardInterrupt

    problem = random_problem(2, largest=16)
    result = pack(problem, seconds=600, threads=2, report=interrupt)
    assert score(problem, result.answer) == result.score
    assert result.score.stones > 0


@needs_data
def test_the_rule_books_answer_leaves_159_cells():
    answer = parse_answer("3 2 H 0\n-2 -3 T 90\n\n6 0 H 270\n", "answer", 4)
    assert score(published("rulebook"), answer) == Score(159, 3)


@needs_data
def test_a_few_rounds_beat_the_public_solvers_on_the_final():
    assert after(1000, published("kessho")).score < Score(80, 98)
