"""Solves and counts Numberlink puzzles, within limits of time and memory."""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import cycle, product

import numpy as np

from rm_planner.chains import chains
from rm_planner.links.answer import DEFAULT_MEGABYTES, DEFAULT_SECONDS, Answer, Limit
from rm_planner.links.puzzle import Puzzle
from rm_planner.links.search import BYTES_PER_CELL, CORNERS, Backtracker
from rm_planner.links.shapes import REFUTED, SOLVED
from rm_planner.links.sweep import Sweep, narrow_sides

# Methods take turns by the work that they have done, not by the clock, so that a puzzle always
# gets the same solution. The unit is a step of a search, or a state in a sweep.
_TURN = 50_000
_WORK_PER_CALL = 300
_FIRST_BEAM = 256  # states
_WINDOWS = (3, 6)  # sides of the patches in which a search lets paths turn back

_NO_SOLUTION = Answer(count=0)

# A method yields the work of each of its turns, and then perhaps an answer.
_Method = Iterator[int | Answer]


def solve(
    puzzle: Puzzle,
    *,
    count: bool = False,
    seconds: float = DEFAULT_SECONDS,
    megabytes: float = DEFAULT_MEGABYTES,
) -> Answer:
    """One solution and, on request, how many there are. Compiling does not use up `seconds`."""
    if puzzle.plainly_impossible():
        return _NO_SOLUTION
    warm_up()
    deadline, memory = time.monotonic() + seconds, 1e6 * megabytes
    answer = _find_one(puzzle, deadline, memory)
    if count and answer.solved:
        return replace(_count(puzzle, deadline, memory), paths=answer.paths)
    return answer


@cache
def warm_up() -> None:
    """Compile or load the search and the sweep."""
    puzzle = Puzzle(("a.a",))
    Backtracker(puzzle, 0, may_turn_back=False).run(_TURN)
    Sweep(puzzle, 0, counting=True).step(np.inf)


def _find_one(puzzle: Puzzle, deadline: float, memory: float) -> Answer:
    memory -= (CORNERS + 2) * BYTES_PER_CELL * len(puzzle.marks)  # for the searches
    if memory < 0:
        return Answer(limit=Limit.MEMORY)
    methods = [_without_turning_back(puzzle, corner) for corner in range(CORNERS)]
    methods += [_briefly_in_general(puzzle), _widening_sweeps(puzzle, memory), _in_windows(puzzle)]
    work = dict.fromkeys(methods, 0)
    while work:
        method = min(work, key=work.__getitem__)
        result = next(method, None)
        if isinstance(result, Answer):
            return result
        if result is None:
            del work[method]
        elif time.monotonic() > deadline:
            return Answer(limit=Limit.TIME)
        else:
            work[method] += result
    return Answer(limit=Limit.MEMORY)  # nothing else makes the sweeps give up


def _count(puzzle: Puzzle, deadline: float, memory: float) -> Answer:
    """Race a sweep from each side. The one with the fewest states moves, so bad sides stall."""
    sweeps = [Sweep(puzzle, turns, counting=True) for turns in narrow_sides(puzzle)]
    while sweeps:
        sweep = min(sweeps, key=lambda sweep: sweep.size)
        if not sweep.step(memory - sum(other.bytes_held for other in sweeps)):
            sweeps.remove(max(sweeps, key=lambda sweep: sweep.size))
        elif sweep.finished:
            return Answer(count=sweep.count())
        if time.monotonic() > deadline:
            return Answer(limit=Limit.TIME)
    return Answer(limit=Limit.MEMORY)


def _without_turning_back(puzzle: Puzzle, corner: int) -> _Method:
    """Solves published puzzles at once. How soon can depend much on the corner."""
    search = Backtracker(puzzle, corner, may_turn_back=False)
    while (outcome := search.run(_TURN)) != REFUTED:
        yield _solution(puzzle, search) if outcome == SOLVED else _TURN


def _briefly_in_general(puzzle: Puzzle) -> _Method:
    """Settles small puzzles, and those of any size that have a local contradiction."""
    for corner in range(CORNERS):
        search = Backtracker(puzzle, corner, may_turn_back=True)
        outcome = search.run(steps := _TURN + 10 * len(puzzle.marks))
        if outcome == REFUTED:
            yield _NO_SOLUTION
        yield _solution(puzzle, search) if outcome == SOLVED else steps


def _in_windows(puzzle: Puzzle) -> _Method:
    """For a puzzle too wide to sweep, whose paths need to turn back in one place."""
    for side in _WINDOWS:
        starts = [range(0, length, side // 2) for length in (puzzle.height, puzzle.width)]
        for (row, column), corner in zip(product(*starts), cycle(range(CORNERS))):
            window = np.zeros((puzzle.height, puzzle.width), np.bool_)
            window[row : row + side, column : column + side] = True
            search = Backtracker(puzzle, corner, may_turn_back=window)
            outcome = search.run(steps := 4 * _TURN + 10 * len(puzzle.marks))
            if outcome == REFUTED:
                steps = _WORK_PER_CALL + 4 * len(puzzle.marks)  # about, as most fail at once
            yield _solution(puzzle, search) if outcome == SOLVED else steps


def _widening_sweeps(puzzle: Puzzle, memory: float) -> _Method:
    """Sweeps that keep ever more states. One that had to drop none is a proof either way."""
    sides = narrow_sides(puzzle)
    beam = _FIRST_BEAM
    while sides:
        for turns in sides.copy():
            sweep = Sweep(puzzle, turns, counting=False)
            while not sweep.finished and sweep.step(memory - sweep.bytes_held):
                yield sweep.size + _WORK_PER_CALL
                sweep.thin(beam)
            if not sweep.finished:
                sides.remove(turns)
            elif sweep.size:
                yield _solution(puzzle, sweep)
            elif sweep.exact:
                yield _NO_SOLUTION
        beam *= 4


def _solution(puzzle: Puzzle, finder: Backtracker | Sweep) -> Answer:
    return Answer(tuple(chains(finder.neighbours(), puzzle.ends)))
