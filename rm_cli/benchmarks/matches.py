"""Whole matches, each in a process of its own, in the standard world and the gym (3 hours)."""

import argparse
import json
import math
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from rm_common.messages import Occupation
from rm_common.supply import START_POSES
from rm_planner.rules import TILING_SCORE
from rm_sim.settings import WorldSettings

Report = dict[str, Any]

_STANDARD = WorldSettings()
_FAULTS = "--set sim.pick_failures=0.1" + "".join(
    f" --set sim.{noise}={2 * getattr(_STANDARD, noise)}"
    for noise in ("camera_noise", "gyro_noise", "gyro_bias")
)
_MIXED = [*(f"--board {n}" for n in (2, 3, 10, 13)), "--random 11", "--random 12"]
_SIX = [*(f"--board {n}" for n in (2, 3, 10)), *(f"--random {n}" for n in (1, 2, 3))]
_COLUMNS = ["Match", "Seed", "Score", "Tiled after, s", "Bound", "Contacts", "Brick contacts"]
_COLUMNS += ["False claims", "Failed picks", "Within 3 sigma", "Speed", "MB"]
# Each series has its layouts, and the options that all of its matches share.
SERIES = {
    "single": (
        [*(f"--board {n}" for n in range(1, 12)), *(f"--random {n}" for n in range(1, 11))],
        "",
    ),
    "lined": ([f"--board {n}" for n in (12, 13, 14)], ""),
    "alliance": (_MIXED, "--robots 2"),
    "faults": (_MIXED, _FAULTS),
    "takeover": (
        [f"--board {n} --kill {s}" for n, s in ((2, 25), (3, 60), (10, 95))],
        "--robots 2",
    ),
    "deadline": ([f"--board 2 --time-limit {seconds}" for seconds in (60, 120, 210)], ""),
    "stamps": (
        [f"{layout} --set sim.stamp_delay={late}" for late in (0.0, 0.03, 0.12) for layout in _SIX],
        "",
    ),
    "cuts": (
        [
            f"--random {n} --event '{5 + 37 * n % 60} cut {(10, 'inf')[n % 2]}'"
            for n in range(1, 21)
        ],
        "--robots 2 --time-limit 100",
    ),
    "gym": (
        [*(f"--{way} {n}" for way in ("board", "random") for n in range(1, 11))],
        "--world gym",
    ),
    "wrecks": (
        [f"--board {n} --kill {s}" for n, s in ((2, 25), (3, 60), (10, 95))],
        "--robots 2 --set robot.scanners=true",
    ),
    "seeing-cuts": (
        [f"--random {n} --event '{5 + 37 * n % 60} cut {(10, 'inf')[n % 2]}'" for n in range(1, 7)],
        "--robots 2 --time-limit 100 --set robot.scanners=true",
    ),
}


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--series", nargs="+", choices=SERIES, default=list(SERIES))
    parser.add_argument("--first", type=int, metavar="N", help="play only so many of each series")
    parser.add_argument(
        "--set", action="append", default=[], metavar="NAME=VALUE", help="as in sim"
    )
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="matches at a time")


def run(options: argparse.Namespace) -> None:
    for name in options.series:
        layouts, shared = SERIES[name]
        layouts = layouts[: options.first]
        shared += "".join(f" --set {shlex.quote(setting)}" for setting in options.set)
        first_seed = 100 * list(SERIES).index(name) + 1
        seeds = range(first_seed, first_seed + len(layouts))
        print(f"\n{name} {shared}\n")
        print(f"| {' | '.join(_COLUMNS)} |\n{'|---' * len(_COLUMNS)}|")
        reports = []
        with ThreadPoolExecutor(options.jobs) as pool:
            played = pool.map(_play, (f"{layout} {shared}" for layout in layouts), seeds)
            for layout, report in zip(layouts, played, strict=True):
                print(_row(layout, report), flush=True)
                reports.append(report)
        print(f"\n{_summary(reports)}", flush=True)


def _play(arguments: str, seed: int) -> Report:
    corner = list(START_POSES)[seed % len(START_POSES)]
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "rm_cli", "sim", *shlex.split(arguments)]
        command += ["--seed", str(seed), "--corner", corner, "--out", folder]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            _, _, usage = os.wait4(process.pid, 0)
        report: Report = json.loads(Path(folder, "report.json").read_text())
    return report | {
        "speed": report["seconds"] / (usage.ru_utime + usage.ru_stime),
        "megabytes": usage.ru_maxrss / 1024,
        "contacts": report["castle_contacts"] + report["robot_contacts"],
    }


def _row(layout: str, report: Report) -> str:
    reason = f" ({report['reason']})" if report["reason"] else ""
    tiled_at = f"{report['tiled_at']:.0f}" if report["tiled_at"] else ""
    counts = (report[key] for key in ("contacts", "brick_contacts", "false_claims", "failed_picks"))
    return (
        f"| `{layout}` | {report['seed']} | {report['score']}{reason} | {tiled_at} | "
        f"{report['lower_bound']:.0f} | {' | '.join(map(str, counts))} | "
        f"{report['within_3_sigma']} | {report['speed']:.1f} | {report['megabytes']:.0f} |"
    )


def _summary(reports: list[Report]) -> str:
    def mean(key: str) -> float:
        return statistics.fmean(report[key] for report in reports)

    tiled = sum(
        report["score"] >= TILING_SCORE and report["full_tiling"] and not report["contacts"]
        for report in reports
    )
    times = [report["tiled_at"] for report in reports if report["tiled_at"]] or [math.nan]
    budgets = [report["robots"][0]["time_budget"] for report in reports]
    parts = (f"{p.value} {statistics.fmean(b[p.value] for b in budgets):.0f}" for p in Occupation)
    return (
        f"{tiled} of {len(reports)} full tilings without contact. Means: {mean('score'):.0f} "
        f"points, tiled after {statistics.fmean(times):.0f} s, lower bound "
        f"{mean('lower_bound'):.0f} s, {mean('speed'):.1f} x real time. "
        f"Robot 1's seconds: {', '.join(parts)}."
    )
