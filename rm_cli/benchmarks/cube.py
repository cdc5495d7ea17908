"""CPU time of `rmbot cube`: building the tables, and solving cubes of known depth.

The cubes come from the folder `cube` in RM_DATA: the files in shortest.tsv, and the ends of the
shortest solutions in deepcubea_100.tsv, which are shortest solutions too. The cache is left alone.
"""

import argparse
import csv
import statistics
import time
from pathlib import Path

from rm_cli.benchmarks import data_folder
from rm_planner.cube.net import SOLVED, parse_net
from rm_planner.cube.race import race
from rm_planner.cube.search import solve
from rm_planner.cube.stickers import turned
from rm_planner.cube.tables import Tables, build_tables

_Cube = tuple[str, int]  # its stickers, and the length of its shortest solution


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--turns", type=int, nargs="+", default=[12, 14], choices=range(1, 19))
    parser.add_argument(
        "--seconds", type=float, nargs="*", default=[0.3, 5.0], help="for whole cubes"
    )
    parser.add_argument("--cubes", type=int, default=20, help="of each depth, up to 100")


def run(options: argparse.Namespace) -> None:
    folder = data_folder("cube")
    files = {
        row["file"]: (
            parse_net((folder / row["file"]).read_text(encoding="utf-8"), row["file"]),
            int(row["optimal_quarter_turns"]),
        )
        for row in _rows(folder / "shortest.tsv")
    }
    groups = {"shortest.tsv": list(files.values()), "7-move.in": [files["7-move.in"]]}
    rows = _rows(folder / "deepcubea_100.tsv")[: max(options.cubes, 1)]
    for turns in options.turns:
        groups[f"{turns} turns"] = [_near_the_end(row, turns) for row in rows]

    solve(turned(SOLVED, "R"), build_tables(depth=2))  # compiles
    start = time.process_time()
    tables = build_tables()
    megabytes = sum(table.nbytes for table in tables) / 1e6
    print(f"Tables: {megabytes:.0f} MB, built in {time.process_time() - start:.1f} s\n")
    print("| Cubes | Solved in the fewest turns | Median, ms | Slowest, ms |\n|---|---|---|---|")
    for name, cubes in groups.items():
        right, times = zip(*(_measure(cube, tables) for cube in cubes), strict=True)
        figures = f"{1e3 * statistics.median(times):,.1f} | {1e3 * max(times):,.1f}"
        print(f"| {name} | {sum(right)} of {len(cubes)} | {figures} |", flush=True)
    whole = [_near_the_end(row, len(row["solution"].split())) for row in rows]
    for seconds in options.seconds:
        found = [len([*race(cube, lambda: tables, seconds)][-1].moves) for cube, _ in whole]
        least = statistics.fmean(length for _, length in whole)
        mean = statistics.fmean(found)
        print(
            f"In {seconds:g} s: {mean:.1f} turns, at most {max(found)}, for a least of {least:.1f}"
        )


def _rows(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines(), delimiter="\t"))


def _near_the_end(row: dict[str, str], turns: int) -> _Cube:
    stickers = parse_net(row["net_with_slash_for_newline"].replace("/", "\n"), row["index"])
    solution = row["solution"].split()
    return turned(stickers, solution[:-turns]), len(solution[-turns:])


def _measure(cube: _Cube, tables: Tables) -> tuple[bool, float]:
    stickers, length = cube
    start = time.process_time()
    moves = solve(stickers, tables).moves or ()
    seconds = time.process_time() - start
    end = turned(stickers, moves)
    return len(moves) == length and end == "".join(9 * centre for centre in end[4::9]), seconds
