import csv
import os
import random
import tracemalloc
from itertools import pairwise
from pathlib import Path

import pytest

from rm_planner.board import COLOUR_LETTERS, builtin_board
from rm_planner.chains import chains
from rm_planner.links import shapes, solver
from rm_planner.links.answer import Answer, Limit
from rm_planner.links.puzzle import Puzzle
from rm_planner.links.puzzle_file import parse_puzzles
from rm_planner.links.search import Backtracker
from rm_planner.links.solver import solve, warm_up
from rm_planner.links.sweep import Sweep

needs_data = pytest.mark.skipif(not os.getenv("RM_DATA"), reason="RM_DATA is not set")


def grid(width, height, ends):
    cells = [ends.get(cell, ".") for cell in range(width * height)]
    return Puzzle(tuple("".join(cells[row * width :][:width]) for row in range(height)))


def adjacent(puzzle, first, second):
    (row, column), (other_row, other_column) = (divmod(c, puzzle.width) for c in (first, second))
    return abs(row - other_row) + abs(column - other_column) == 1


def brute_force(puzzle):
    """Every solution, by walking each path in turn. It shares no logic with the solver."""
    marks, cells = puzzle.marks, range(len(puzzle.marks))
    beside = [[other for other in cells if adjacent(puzzle, cell, other)] for cell in cells]

    def walk(done, path, used):
        for cell in beside[path[-1]]:
            if cell not in used and marks[cell] == ".":
                yield from walk(done, (*path, cell), used | {cell})
            elif cell not in used and marks[cell] == marks[path[0]]:
                yield from start((*done, (*path, cell)), used | {cell})

    def start(done, used):
        end = next((cell for cell in cells if marks[cell] != "." and cell not in used), None)
        if end is not None:
            yield from walk(done, (end,), used | {end})
        elif len(used) == len(cells):
            yield done

    return set(start((), set()))


def turns_back(puzzle, paths):
    return any(adjacent(puzzle, *pair) for p in paths for pair in zip(p, p[3:], strict=False))


def assert_solves(puzzle, paths):
    assert sorted(cell for path in paths for cell in path) == list(range(len(puzzle.marks)))
    for path in paths:
        label = puzzle.ends[path[0]]
        assert [puzzle.marks[cell] for cell in path] == [label, *"." * (len(path) - 2), label]
        assert all(adjacent(puzzle, *link) for link in pairwise(path))


def outside_puzzles(name):
    return parse_puzzles(Path(os.environ["RM_DATA"], "numberlink", name).read_text(), name)


@pytest.mark.parametrize(
    ("width", "height"), [(1, 6), (6, 1), (2, 2), (2, 7), (3, 3), (4, 3), (4, 4), (9, 2), (4, 5)]
)
def test_every_method_agrees_with_brute_force(width, height):
    generator = random.Random(10 * width + height)
    verdicts = set()
    for _ in range(70):
        pairs = generator.randint(1, min(4, width * height // 2))
        labels = 2 * generator.choices("aA1", k=pairs)
        cells = generator.sample(range(width * height), 2 * pairs)
        puzzle = grid(width, height, dict(zip(cells, labels, strict=True)))
        solutions, side = brute_force(puzzle), generator.randrange(4)
        verdicts.add(bool(solutions))

        answer = solve(puzzle, count=True)
        assert (answer.count, answer.limit) == (len(solutions), None), puzzle
        assert answer.paths in (solutions or {()})

        straight = {paths for paths in solutions if not turns_back(puzzle, paths)}
        for may_turn_back, allowed in ((True, solutions), (False, straight)):
            search = Backtracker(puzzle, side, may_turn_back)
            while (outcome := search.run(7)) == shapes.UNFINISHED:
                pass
            assert outcome == (shapes.SOLVED if allowed else shapes.REFUTED), puzzle
            assert not allowed or tuple(chains(search.neighbours(), puzzle.ends)) in allowed

        sweep = Sweep(puzzle, side, counting=False)
        while not sweep.finished:
            sweep.step(1e9)
        assert sweep.size == bool(solutions), puzzle
        assert not solutions or tuple(chains(sweep.neighbours(), puzzle.ends)) in solutions
    assert verdicts == {True, False}


@pytest.mark.parametrize(("number", "tilings"), [(2, 5892), (13, 43_738_947)])
def test_a_castle_board_has_as_many_solutions_as_tilings(number, tilings):
    castles = builtin_board(number).castles
    puzzle = grid(8, 8, {cell: COLOUR_LETTERS[colour] for cell, colour in castles.items()})
    assert solve(puzzle, count=True).count == tilings


def test_counts_are_exact_far_past_64_bits():
    # One path between opposite corners of three rows of n cells can be laid in 2^(n - 2) ways.
    assert solve(grid(300, 3, {0: "a", 899: "a"}), count=True).count == 2**298


@pytest.mark.parametrize("side", [21, 31])
def test_a_wide_open_grid_is_solved_although_every_solution_turns_back(side):
    puzzle = grid(side, side, {40: "a", 333: "a", 100: "b", 222: "b", 77: "c", 410: "c"})
    assert Backtracker(puzzle, 0, may_turn_back=False).run(10**6) == shapes.REFUTED
    assert_solves(puzzle, solve(puzzle).paths)


def test_a_u_in_one_place_is_found_without_a_sweep(monkeypatch):
    monkeypatch.setattr(solver, "_widening_sweeps", lambda *_: iter(()))
    monkeypatch.setattr(solver, "_briefly_in_general", lambda *_: iter(()))
    puzzle = Puzzle(("a........a", "b..b..c..c", "d........d"))
    paths = solve(puzzle).paths
    assert_solves(puzzle, paths)
    assert turns_back(puzzle, paths)


@pytest.mark.parametrize(
    "ends",
    [
        {0: "a", 2: "a"},  # the chessboard count
        {5: "a", 3590: "a", 600: "b", 659: "b"},  # paths that would cross
        {0: "a", 1: "b", 60: "c", 500: "a", 700: "b", 901: "c"},  # a walled-in end
        {},
    ],
)
def test_no_solution_is_proved_on_a_grid_too_wide_to_sweep(ends):
    assert solve(grid(60, 60, ends), seconds=5) == Answer(count=0)


def test_a_limit_is_not_taken_for_no_solution():
    puzzle = grid(21, 21, {0: "a", 2: "a"})
    assert solve(puzzle, seconds=1e-9) == Answer(limit=Limit.TIME)
    assert solve(puzzle, megabytes=0.01) == Answer(limit=Limit.MEMORY)


def test_counting_keeps_to_its_memory_limit_and_keeps_the_solution():
    puzzle = grid(21, 21, {0: "a", 2: "a"})
    warm_up()
    tracemalloc.start()
    answer = solve(puzzle, count=True, megabytes=5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (answer.count, answer.limit) == (None, Limit.MEMORY)
    assert 1e6 < peak < 5e6
    assert_solves(puzzle, answer.paths)


@needs_data
def test_counts_match_another_programs():
    with Path(os.environ["RM_DATA"], "numberlink/counts.tsv").open() as stream:
        for row in csv.DictReader(stream, delimiter="\t"):
            puzzle = outside_puzzles(row["file"])[int(row["index"]) - 1]
            assert solve(puzzle, count=True).count == int(row["full_covers"]), row


@needs_data
@pytest.mark.parametrize("name", ["inputs3", "inputs7", "inputs9", "doubles-back"])
def test_public_puzzles_are_solved(name):
    for puzzle in outside_puzzles(name):
        assert_solves(puzzle, solve(puzzle).paths)
