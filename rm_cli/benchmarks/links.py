"""CPU time of `rmbot links`, solving and counting the puzzles in RM_DATA's folder `numberlink`."""

import argparse
import csv
import json
import random
import time
from collections.abc import Iterator, Sequence
from itertools import pairwise
from string import ascii_letters, digits

from rm_cli.benchmarks import data_folder
from rm_planner.links.answer import Answer
from rm_planner.links.puzzle import EMPTY, Puzzle
from rm_planner.links.puzzle_file import parse_puzzles
from rm_planner.links.solver import solve, warm_up


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seconds", type=float, default=10.0, help="limit for each puzzle")


def run(options: argparse.Namespace) -> None:
    folder = data_folder("numberlink")

    def read(name: str) -> list[Puzzle]:
        return parse_puzzles((folder / name).read_text(), name)

    def measure(task: str, puzzles: list[Puzzle], counts: Sequence[int | None] = ()) -> None:
        done, times = 0, []
        for puzzle, known in zip(puzzles, counts or [None] * len(puzzles), strict=True):
            start = time.process_time()
            answer = solve(puzzle, count=bool(counts), seconds=options.seconds)
            json.dumps(answer.to_json())
            times.append(time.process_time() - start)
            done += _right(puzzle, answer) and known in (None, answer.count)
        print(f"| {task} | {done} of {len(puzzles)} | {sum(times):.3f} | {max(times):.3f} |")

    warm_up()
    print("| Task | Done and checked | In all, s | Slowest, s |\n|---|---|---|---|")
    start = time.process_time()
    large = read("inputs9")
    print(f"| Read `inputs9` | | {time.process_time() - start:.3f} | |")
    measure("Solve `inputs9`", large)
    measure("Solve `inputs3`", read("inputs3"))
    measure("Solve 20 of `inputs9` with an end moved", list(map(_needing_a_u, large[:20])))
    measure("Solve 30 x 30 grids with three random pairs", list(_sparse(20, side=30, pairs=3)))
    with (folder / "counts.tsv").open() as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    listed = [read(row["file"])[int(row["index"]) - 1] for row in rows]
    measure("Count as `counts.tsv` does", listed, [int(row["full_covers"]) for row in rows])
    narrow = [puzzle for puzzle in read("inputs3") if puzzle.height <= 18]
    measure("Count `inputs3`, up to 18 rows", narrow, [None] * len(narrow))


def _right(puzzle: Puzzle, answer: Answer) -> bool:
    if answer.limit or not answer.solved:
        return answer.count == 0
    for path in answer.paths:
        label, places = puzzle.marks[path[0]], [divmod(cell, puzzle.width) for cell in path]
        marks = "".join(puzzle.marks[cell] for cell in path)
        if label == EMPTY or marks != label + EMPTY * (len(path) - 2) + label:
            return False
        if any(abs(a[0] - b[0]) + abs(a[1] - b[1]) != 1 for a, b in pairwise(places)):
            return False
    return sorted(cell for path in answer.paths for cell in path) == list(range(len(puzzle.marks)))


def _needing_a_u(puzzle: Puzzle) -> Puzzle:
    """Take two cells off the start of a path, which a path beside them can cover by a U."""
    paths, width = solve(puzzle).paths, puzzle.width
    owners = {frozenset(link): path for path in paths for link in pairwise(path)}
    for path in (path for path in paths if len(path) > 3):
        aside = width if abs(path[0] - path[1]) == 1 else 1
        if owners.get(frozenset((path[0] + aside, path[1] + aside)), path) is not path:
            marks = list(puzzle.marks)
            marks[path[0]], marks[path[2]] = EMPTY, marks[path[0]]
            return _from_marks(marks, width)
    raise ValueError(f"{puzzle.name} has no end with a path beside it")


def _sparse(number: int, side: int, pairs: int) -> Iterator[Puzzle]:
    generator = random.Random(0)
    while number:
        marks = [EMPTY] * side**2
        for index, cell in enumerate(generator.sample(range(side**2), 2 * pairs)):
            marks[cell] = (digits + ascii_letters)[index // 2]
        if not (puzzle := _from_marks(marks, side)).plainly_impossible():
            number -= 1
            yield puzzle


def _from_marks(marks: list[str], width: int) -> Puzzle:
    starts = range(0, len(marks), width)
    return Puzzle(tuple("".join(marks[start : start + width]) for start in starts))
