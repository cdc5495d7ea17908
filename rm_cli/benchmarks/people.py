"""People step into the way of a robot with scanners, in whole matches (11 min)."""

import argparse
import math

from rm_common.field import Colour
from rm_common.supply import START_POSES
from rm_planner.rules import MATCH_SECONDS
from rm_planner.tiling import random_board
from rm_sim.bricklayer.settings import checked, simulated
from rm_sim.matches.events import Event
from rm_sim.matches.stage_one import Match
from rm_sim.physics.scene import OFF_STAGE
from rm_sim.reports.stage_one import make_report

_TIMES = range(5, 260, 20)  # s at which a person gets ready to step in
_LOOK = 0.02  # s


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seeds", type=int, nargs="+", default=range(1, 9), metavar="N")


def run(options: argparse.Namespace) -> None:
    print("| Seed | People | Speeds at meeting, m/s | Nearest, m | Person contacts ", end="")
    print(f"| Other contacts | Score | Seconds | Outcome |\n{'|---' * 9}|")
    for seed in options.seeds:
        board, corner = random_board(seed), list(START_POSES)[seed % len(START_POSES)]
        cells = " ".join(str(cell) for colour in Colour for cell in board.castles_of(colour))
        values = {"sim.seed": seed, "sim.start_corner": corner, "sim.castles": cells}
        values |= {"robot.scanners": True, "mission.field_clear": False}
        values["mission.stop_at_tiling"] = True
        events = [Event(time + seed % 7, "person") for time in _TIMES]
        match = Match(board, checked(simulated(values)), events=events)
        speeds, nearest = dict[int, float](), math.inf
        while match.playing and match.world.time < MATCH_SECONDS:
            match.play_until(match.world.time + _LOOK)
            for person, place in enumerate(match.world.data.mocap_pos[:, :2].tolist()):
                if tuple(place) != OFF_STAGE:
                    speeds.setdefault(person, match.referee.contacts.top_speed())
                    nearest = min(nearest, math.dist(place, match.referee.robot_pose().point))
        report = make_report(match.referee, match.stopwatches, match.world.time, match.settings)
        span = f"{min(speeds.values()):.1f} to {max(speeds.values()):.1f}" if speeds else ""
        others = report["castle_contacts"] + report["brick_contacts"]
        print(
            f"| {seed} | {len(speeds)} | {span} | {nearest:.2f} "
            f"| {report['person_contacts']} | {others} | {report['score']} "
            f"| {report['seconds']:.0f} | {report['reason'] or report['outcome']} |",
            flush=True,
        )
