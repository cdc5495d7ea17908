"""Whole matches of stage two: scores, contacts and failed moves (7 min)."""

import argparse
import time
from collections import Counter

from rm_common.supply import START_POSES
from rm_planner.board import builtin_board
from rm_planner.rules import BUILDING_SECONDS, STAGE_TWO_SECONDS
from rm_robots.bricklayer.settings import for_stage_two
from rm_sim.bricklayer.settings import checked, simulated
from rm_sim.matches.stage_two import tiled, whole_match
from rm_sim.reports.stage_two import make_report

_BOARDS = (2, 3, 10, 5, 7, 13)  # in turn, and so are the corners


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2], metavar="N")


def run(options: argparse.Namespace) -> None:
    starts, troubles = list(START_POSES), Counter[str]()
    print(
        "| Board | Seed | Defenders at start, raid, end | Attackers | Contacts | Nearest, m "
        f"| Moves | Given up | x real time |\n{'|---' * 9}|"
    )
    for seed in options.seeds:
        board, began = _BOARDS[seed % len(_BOARDS)], time.process_time()
        values = {"sim.seed": seed, "sim.start_corner": starts[seed % len(starts)]}
        match = whole_match(tiled(builtin_board(board)), checked(simulated(for_stage_two(values))))
        scores = []
        for clock in (0.0, BUILDING_SECONDS, STAGE_TWO_SECONDS):
            match.play_until(clock)
            scores.append(f"{match.referee.scores().defenders:g}")
        report = make_report(match)
        robots = report["robots"].values()
        problems = [move["problem"] for robot in robots for move in robot["moves"]]
        troubles.update(filter(None, problems))
        troubles.update(f"stopped: {reason}" for robot in robots for reason in robot["stops"])
        print(
            f"| {board} | {seed} | {', '.join(scores)} | {report['attackers']:g} "
            f"| {report['robot_contacts']} | {report['least_distance']:.2f} | {len(problems)} "
            f"| {sum(map(bool, problems))} | {match.clock / (time.process_time() - began):.1f} |",
            flush=True,
        )
    print("", *(f"- {count} x {reason}" for reason, count in troubles.most_common()), sep="\n")
