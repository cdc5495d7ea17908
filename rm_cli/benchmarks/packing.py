"""Empty cells and stones laid after 10 CPU seconds of `rmbot pack` on one thread.

The contest's problems come from the folder `packing` in RM_DATA. The random ones need no data.
"""

import argparse
import time

import numpy as np

from rm_cli.benchmarks import data_folder
from rm_planner.packing.files import parse_problem
from rm_planner.packing.problem import Problem, Score
from rm_planner.packing.random_problem import random_problem
from rm_planner.packing.search import steps, warm_up
from rm_planner.packing.settings import DEFAULT_STRATEGY, STRATEGY_NAMES
from rm_planner.packing.shapes import Catalogue

_SETS = {
    "contest": ("game1_3", "junkessho1", "junkessho2", "kessho"),
    "practice": ("quest2", "quest5", "quest7", "quest14"),
    "random": ("open", "cluttered"),
}
_RANDOM = {
    "open": random_problem(11, obstacles=0.05, largest=16, supply=1.0),
    "cluttered": random_problem(12, obstacles=0.35, largest=12, supply=1.3),
}


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sets", nargs="+", choices=_SETS, default=["contest"])
    parser.add_argument(
        "--strategies", nargs="+", choices=STRATEGY_NAMES, default=[DEFAULT_STRATEGY]
    )
    parser.add_argument("--seconds", type=float, default=10.0, help="CPU seconds a run")
    parser.add_argument("--seeds", type=int, default=1, help="runs a problem, from seed 0 up")


def run(options: argparse.Namespace) -> None:
    problems = {name: _problem(name) for group in options.sets for name in _SETS[group]}
    print(f"| Problem | {' | '.join(options.strategies)} |")
    print("|---" * (1 + len(options.strategies)) + "|")
    for name, problem in problems.items():
        cells = []
        for strategy in options.strategies:
            runs = (_run(problem, strategy, options.seconds, s) for s in range(options.seeds))
            cells.append(", ".join(f"{score.empty}/{score.stones}" for score in runs))
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def _problem(name: str) -> Problem:
    if name in _RANDOM:
        return _RANDOM[name]
    path = data_folder("packing") / f"{name}.txt"
    return parse_problem(path.read_text(encoding="utf-8"), str(path))


def _run(problem: Problem, strategy: str, seconds: float, seed: int) -> Score:
    warm_up(strategy)
    deadline = time.process_time() + seconds
    best = Score(len(problem.free), 0)
    for result in steps(Catalogue(problem), strategy, np.random.default_rng(seed)):
        if time.process_time() > deadline:
            break
        best = result.score
    return best
