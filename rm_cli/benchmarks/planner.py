"""The planner against a SAT solver, its memory, its replanning and the whole command."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from statistics import mean, median

from rm_common.errors import InputError
from rm_common.field import SIDE, Colour
from rm_planner.board import BUILTIN_COUNT, CASTLE_COUNT, DEFAULT_BOARD, Board, builtin_board
from rm_planner.tiling import Plan, plan_board, random_board, replan, warm_up

# The slowest that `--climb` has found: 16 castles, then bricks whose colours go round in turn.
_HARDEST = (
    (62, 1, 15, 48, 3, 31, 60, 32, 5, 47, 58, 16, 63, 7, 56, 0),
    (42, 57, 8, 55, 31, 16, 2, 56, 48, 18, 15, 6, 23, 0, 58, 7, 40),
    (24, 6, 63, 23, 56, 39, 58, 7, 9, 55, 47, 59, 5, 2, 57, 0),
    (6, 55, 49, 61, 0, 31, 62, 16, 47, 8, 5, 57, 3, 63, 40, 1, 60, 54, 48, 2, 13, 14),
)
_RMBOT = (sys.executable, "-m", "rm_cli")
_MS, _MB = 1e3, 1e-6

_Task = Callable[[], object]


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--climb",
        type=float,
        metavar="SECONDS",
        help="instead, search for slow layouts and fields by hill climbing",
    )


def run(options: argparse.Namespace) -> None:
    warm_up()
    if options.climb:
        _climb(options.climb)
        return
    if find_spec("pysat") is None:
        raise InputError("the baseline needs python-sat: pip install 'rm_robot[bench]'")
    _against_sat()
    print("\n| Task | Median, ms | Slowest, ms | Most memory, MB |\n|---|---|---|---|")
    for name, tasks in _workloads():
        times = [_MS * _seconds(task) for task in tasks]
        memory = _MB * max(map(_peak_bytes, tasks))
        print(f"| {name} | {median(times):.2f} | {max(times):.1f} | {memory:.0f} |")
    _whole_process()


def _against_sat() -> None:
    rows = {}
    for number in range(1, BUILTIN_COUNT + 1):
        board = builtin_board(number)
        planner = median(_seconds(partial(plan_board, board)) for _ in range(25))
        rows[f"Board {number}"] = (planner, *_sat_seconds(board))
    rows["Median"] = tuple(map(median, zip(*rows.values(), strict=True)))
    print("| | Count all and least haul, ms | SAT, any one, ms | Its search alone, ms | Ratio |")
    print("|---|---|---|---|---|")
    for name, times in rows.items():
        cells = " | ".join(f"{_MS * seconds:.3f}" for seconds in times)
        print(f"| {name} | {cells} | {times[1] / times[0]:.1f} |")


def _sat_seconds(board: Board) -> tuple[float, float]:
    """The median time to load the clauses, search and cut loops, and that of the search alone."""
    from rm_planner.sat_baseline import Encoding

    encoding = Encoding(board)
    totals, searches = [], []
    for _ in range(9):
        start, search = time.process_time(), 0.0
        with encoding.load() as solver:
            while True:
                search += _seconds(solver.solve)
                if not (cuts := encoding.loop_clauses(solver.get_model())):
                    break
                solver.append_formula(cuts)
            totals.append(time.process_time() - start)
        searches.append(search)
    return median(totals), median(searches)


def _workloads() -> Iterator[tuple[str, list[_Task]]]:
    generator = random.Random(0)
    builtin = [builtin_board(number) for number in range(1, BUILTIN_COUNT + 1)]
    scattered = [
        Board.from_cells(generator.sample(range(SIDE * SIDE), CASTLE_COUNT)) for _ in range(500)
    ]
    yield "Plan the built-in boards", [partial(plan_board, board) for board in builtin]
    yield "Plan 500 random layouts", [partial(plan_board, board) for board in scattered]
    plans = [plan_board(board) for board in 15 * builtin + scattered[:290]]
    for name, wrong in (("a brick lost", 0), ("one of a wrong colour", 1), ("four such", 4)):
        tasks = [_mishap(plan, wrong, generator) for plan in plans]
        yield f"Replan 500 half-laid fields, {name}", tasks
    yield "The hardest layouts and fields found", [_field_task(cells) for cells in _HARDEST]
    yield "`random_board`, seeds 0 to 49", [partial(random_board, seed) for seed in range(50)]


def _mishap(plan: Plan, wrong: int, generator: random.Random) -> _Task:
    """Lay some of a plan's bricks, and then lose one or give some a wrong colour."""
    bricks = list(plan.bricks.items())
    laid = generator.sample(bricks, generator.randint(max(wrong, 1), len(bricks)))
    found = dict(laid if wrong else laid[1:])
    for cell, colour in laid[:wrong]:
        found[cell] = generator.choice([other for other in Colour if other is not colour])
    return partial(replan, replan(plan, dict(laid)), found)


def _field_task(cells: tuple[int, ...]) -> _Task:
    board, colours = Board.from_cells(cells[:CASTLE_COUNT]), list(Colour)
    laid = {cell: colours[index % len(colours)] for index, cell in enumerate(cells[CASTLE_COUNT:])}
    # A brick that is gone makes `replan` start afresh, whatever the old roads.
    stale = Plan(board, (), 0, None, {cells[0]: Colour.RED})
    return partial(replan, stale, laid)


def _climb(seconds: float) -> None:
    """Start with castles round the edge, which is hardest, and keep each change that slows."""
    generator = random.Random()
    everywhere = range(SIDE * SIDE)
    edge = [cell for cell in everywhere if {0, SIDE - 1} & {*divmod(cell, SIDE)}]
    brick_counts = (0, 0, 0, 1, 2, 4, 6, 8)
    print("| Castles, then bricks | ms | MB |\n|---|---|---|")
    for bricks in brick_counts:
        best = generator.sample(edge, CASTLE_COUNT)
        best += generator.sample([cell for cell in everywhere if cell not in best], bricks)
        slowest, end = 0.0, time.process_time() + seconds / len(brick_counts)
        while time.process_time() < end:
            cells = best
            for _ in range(generator.randint(1, 2)):
                one, other = generator.choice(cells), generator.choice(everywhere)
                cells = [{one: other, other: one}.get(cell, cell) for cell in cells]
            if (taken := _seconds(_field_task(tuple(cells)))) > slowest:
                best, slowest = cells, taken
        memory = _MB * _peak_bytes(_field_task(tuple(best)))
        print(f"| {best} | {_MS * slowest:.0f} | {memory:.0f} |", flush=True)


def _whole_process() -> None:
    one = ["plan", "--board", str(DEFAULT_BOARD)]
    generator = random.Random(0)
    layouts = (generator.sample(range(SIDE * SIDE), CASTLE_COUNT) for _ in range(1000))
    many = "\n".join(" ".join(map(str, cells)) for cells in layouts)
    print("\n| Whole process | CPU, s | Wall, s |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as empty:
        for name, arguments, text, repeats in (
            (f"`rmbot {' '.join(one)}`, compiling", one, "", 1),
            ("The same again", one, "", 3),
            (f"1,000 random layouts on {os.cpu_count()} cores", ["plan", "-", "--json"], many, 1),
        ):
            runs = [_process_seconds(arguments, text, empty) for _ in range(repeats)]
            cpu, wall = map(mean, zip(*runs, strict=True))
            print(f"| {name} | {cpu:.2f} | {wall:.2f} |")


def _process_seconds(arguments: list[str], text: str, cache: str) -> tuple[float, float]:
    before = os.times()
    environment = os.environ | {"NUMBA_CACHE_DIR": cache}
    result = subprocess.run(
        [*_RMBOT, *arguments], input=text, text=True, capture_output=True, env=environment
    )
    if result.stderr:
        raise RuntimeError(result.stderr)
    _, _, user, system, wall = (now - then for now, then in zip(os.times(), before, strict=True))
    return user + system, wall


def _seconds(task: _Task) -> float:
    start = time.process_time()
    task()
    return time.process_time() - start


def _peak_bytes(task: _Task) -> int:
    """This counts what numpy and numba allocate, used or not."""
    tracemalloc.start()
    try:
        task()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
