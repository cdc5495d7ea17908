"""Choosing a tiling by time, and replanning the trips from half-laid fields (1 min)."""

import argparse
import random
import statistics
import time

from rm_common.supply import DEFAULT_CORNER, START_POSES
from rm_planner.board import BUILTIN_COUNT, builtin_board
from rm_planner.pace import stand_before
from rm_planner.rules import MATCH_SECONDS
from rm_planner.strategy import plan_for_time
from rm_planner.trips import STEPS, Start, Work, schedule

_FIELDS = 10  # half-laid ones for each board
_PATIENT = 20  # times the usual steps


def run(_: argparse.Namespace) -> None:
    corner, generator = START_POSES[DEFAULT_CORNER], random.Random(0)
    plan_for_time(builtin_board(1), [corner], MATCH_SECONDS)  # compiles
    choosing, replanning, gained, missed = [], [], [], []
    for number in range(1, BUILTIN_COUNT + 1):
        began = time.process_time()
        plan, _planned = plan_for_time(builtin_board(number), [corner], MATCH_SECONDS)
        choosing.append(1000 * (time.process_time() - began))
        first, usual, patient = (
            schedule(Work(plan.bricks), [Start(corner)], steps=steps).seconds
            for steps in (1, STEPS, _PATIENT * STEPS)
        )
        gained.append(first - usual)
        missed.append(usual - patient)
        for field in range(_FIELDS):
            unlaid = dict(generator.sample(list(plan.bricks.items()), generator.randint(1, 48)))
            roads = [road.cells for road in plan.roads]
            starts = [
                Start(stand_before(generator.randrange(64), 0.0)) for _ in range(1 + field % 2)
            ]
            began = time.process_time()
            schedule(Work(unlaid, roads, generator.uniform(10, MATCH_SECONDS)), starts)
            replanning.append(1000 * (time.process_time() - began))
    print("| Figure | Median | Most |\n|---|---|---|")
    for name, values in (
        ("Choosing the tiling, ms", choosing),
        ("Replanning all trips, ms", replanning),
        ("Estimated seconds saved against one colour after another", gained),
        (f"Further seconds that a {_PATIENT} times longer search saves", missed),
    ):
        print(f"| {name} | {statistics.median(values):.1f} | {max(values):.1f} |")
