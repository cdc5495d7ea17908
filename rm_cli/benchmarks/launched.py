"""A whole match under `sim.launch.py`: its pace, and each node's CPU time. Needs a built workspace.

Both are measured from the mission's start to the referee's verdict.
"""

import argparse
import json
import re
import subprocess
import tempfile
import time
from pathlib import Path

from rm_cli.benchmarks import usage
from rm_common.errors import InputError

_STARTED = re.compile(r"\[(\w+)-\d+\]: process started with pid \[(\d+)\]")


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("arguments", nargs="*", metavar="NAME:=VALUE", help="for the launch")


def run(options: argparse.Namespace) -> None:
    pids: dict[str, int] = {}
    readings: list[tuple[float, dict[str, float]]] = []
    with tempfile.TemporaryDirectory() as folder:
        command = ["ros2", "launch", "rm_robot", "sim.launch.py", *options.arguments]
        command += ["exit_when_over:=true", f"out:={folder}"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as launch:
            for line in launch.stdout or ():
                if started := _STARTED.search(line):
                    pids[started[1]] = int(started[2])
                if ("simulated seconds" if readings else "getting ready") in line:
                    readings.append((time.monotonic(), {n: usage(p)[0] for n, p in pids.items()}))
        if len(readings) < 2:
            raise InputError("the match was not played; try the launch by hand")
        report = json.loads(Path(folder, "report.json").read_text())
    (began, before), (ended, after), seconds = *readings, report["seconds"]
    costs = {name: (after[name] - before[name]) / seconds for name in before}
    pace = seconds / (ended - began)
    print(f"{report['score']} points in {seconds:.0f} s, at {pace:.2f} x real time")
    print("CPU seconds for each simulated one:", *(f"{n} {c:.3f}," for n, c in costs.items()))
    print(f"all but sim {sum(costs.values()) - costs['sim']:.2f}")
