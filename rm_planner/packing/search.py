"""Runs a strategy on a problem: step by step, on several threads, or until a deadline."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import accumulate, islice
from typing import NamedTuple

import numpy as np

from rm_planner.packing.problem import Answer, Problem, Score, regions
from rm_planner.packing.referee import score
from rm_planner.packing.settings import DEFAULT_STRATEGY, MAX_THREADS
from rm_planner.packing.shapes import Catalogue, board_of, merit
from rm_planner.packing.strategies import STRATEGIES

_REPORT_INTERVAL = 0.1  # s


class Result(NamedTuple):
    answer: Answer
    score: Score
    optimal: bool = False  # whether the stones' sizes prove that no answer is better


def pack(
    problem: Problem,
    seconds: float,
    strategy: str = DEFAULT_STRATEGY,
    threads: int = 0,
    seed: int = 0,
    report: Callable[[float, Score], None] = lambda _seconds, _score: None,
) -> Result:
    """The best answer found in that time, or before Ctrl-C. No `threads` means one a core.

    `report` is given the time spent and the best score, ten times a second.
    """
    warm_up(strategy)
    start = time.monotonic()
    search = Search(problem)
    try:
        search.start(strategy, threads, seed)
        while (left := start + seconds - time.monotonic()) > 0 and not search.best().optimal:
            report(seconds - left, search.best().score)
            time.sleep(min(left, _REPORT_INTERVAL))
    except KeyboardInterrupt:
        pass
    finally:
        search.stop()
    return search.best()


class Search:
    """Independent searches of one problem, each on a thread of its own."""

    def __init__(self, problem: Problem) -> None:
        self._catalogue, self._best = Catalogue(problem), _nothing_laid(problem)
        self._lock, self._stopping = threading.Lock(), threading.Event()
        self._pool = ThreadPoolExecutor(MAX_THREADS)
        self._runs: list[Future[None]] = []

    def start(self, strategy: str, threads: int, seed: int) -> None:
        for random in np.random.default_rng(seed).spawn(threads or _cores()):
            results = steps(self._catalogue, strategy, random)
            self._runs.append(self._pool.submit(self._run, results))

    def best(self) -> Result:
        """Also raises whatever has stopped a thread."""
        for run in self._runs:
            if run.done():
                run.result()
        return self._best

    def stop(self) -> None:
        self._stopping.set()
        self._pool.shutdown()

    def _run(self, results: Iterator[Result]) -> None:
        for result in results:
            with self._lock:
                if result.optimal or result.score < self._best.score:
                    self._best = result
            if self._best.optimal or self._stopping.is_set():
                return


def steps(catalogue: Catalogue, strategy: str, random: np.random.Generator) -> Iterator[Result]:
    """The best result after each short step. It ends only with one that is proved optimal."""
    problem, shapes, ceilings = catalogue.problem, catalogue.shapes, _ceilings(catalogue.problem)
    best, record = _nothing_laid(problem), (0, 0)
    # Stones hang together, so an answer lies in one region. Large ones get most of the steps.
    searches = [
        (ceilings[len(cells)], STRATEGIES[strategy](board_of(cells), shapes, random))
        for cells in regions(problem.free)
    ]
    while searches := [search for search in searches if search[0] > record]:
        weights = np.cumsum([ceiling[0] ** 2 for ceiling, _ in searches])
        layout = next(searches[np.searchsorted(weights, random.random() * weights[-1])][1])
        if layout is not None and merit(layout, shapes) > record:
            answer, record = catalogue.answer(layout), merit(layout, shapes)
            best = Result(answer, score(problem, answer))
        yield best
    yield best._replace(optimal=True)


def warm_up(strategy: str) -> None:
    """Compile the strategy's loops, or load them from the cache."""
    cell = frozenset({(0, 0)})
    shapes = Catalogue(Problem(cell, (cell,))).shapes
    list(islice(STRATEGIES[strategy](board_of(cell), shapes, np.random.default_rng(0)), 8))


def _ceilings(problem: Problem) -> list[tuple[int, int]]:
    """By area: the merit that the stones would reach there if only their sizes mattered."""
    fewest = np.full(len(problem.free) + 1, np.inf)  # stones, by the area that they add up to
    fewest[0] = 0
    for size in map(len, problem.stones):
        fewest[size:] = np.minimum(fewest[size:], fewest[:-size] + 1)
    merits = ((area, -int(n)) if np.isfinite(n) else (0, 0) for area, n in enumerate(fewest))
    return list(accumulate(merits, max))


def _nothing_laid(problem: Problem) -> Result:
    return Result((None,) * len(problem.stones), Score(len(problem.free), 0))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
