"""`rmbot sim`: plays either stage in the simulator, and reports how it went."""

import argparse
import itertools
import math
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from rm_cli.board_options import add_board_options, boards_from
from rm_cli.configuration import add_settings_options, settings_with, values_from
from rm_common.alliance import MOST_ROBOTS, alliance_starts
from rm_common.dimensions import STAGE_TWO_REFIT
from rm_common.errors import InputError
from rm_common.supply import DEFAULT_CORNER, START_POSES
from rm_planner.board import DEFAULT_BOARD, builtin_board
from rm_planner.castle_file import one_board
from rm_planner.rules import MATCH_SECONDS, STAGE_TWO_SECONDS

if TYPE_CHECKING:
    from rich.console import Console

    from rm_cli.all_settings import AllSettings
    from rm_sim.matches.stage_one import Match


def add_parser(
    commands: "argparse._SubParsersAction[argparse.ArgumentParser]",
) -> argparse.ArgumentParser:
    parser = commands.add_parser(
        "sim",
        help="play a match in the simulator",
        description=f"Play a stage in the simulator, by default on board {DEFAULT_BOARD}.",
    )
    add_board_options(parser)
    parser.add_argument(
        "--stage",
        type=int,
        choices=(1, 2),
        default=1,
        help="2 plays a defender against an attacker, from a finished stage one (default: 1)",
    )
    parser.add_argument("--seed", type=int, metavar="N", help="picks the world's errors and noise")
    parser.add_argument(
        "--time-limit",
        type=float,
        metavar="S",
        help=f"seconds of match time (default: the rules' {MATCH_SECONDS:.0f}, "
        f"or {STAGE_TWO_SECONDS:.0f} in stage two)",
    )
    parser.add_argument(
        "--robots",
        type=int,
        choices=range(1, MOST_ROBOTS + 1),
        help="2 for an alliance, whose second robot starts in the opposite corner",
    )
    parser.add_argument(
        "--kill", type=float, metavar="S", help="stop and silence the last robot at this time"
    )
    parser.add_argument(
        "--corner",
        choices=START_POSES,
        help=f"the supplies that the robot starts between (default: {DEFAULT_CORNER})",
    )
    parser.add_argument(
        "--out",
        metavar="DIR",
        help="folder for report.json and its pictures (default: out)",
    )
    parser.add_argument("--video", action="store_true", help="also write DIR/match.mp4")
    parser.add_argument("--gif", action="store_true", help="also write a time-lapse, DIR/match.gif")
    parser.add_argument("--bag", action="store_true", help="also record DIR/bag, for ROS 2 tools")
    parser.add_argument("--view", action="store_true", help="watch in MuJoCo's viewer")
    add_settings_options(parser)
    return parser


def run(options: argparse.Namespace) -> int:
    settings = _settings(options)
    board = one_board(boards_from(options) or [builtin_board(DEFAULT_BOARD)], options.castles)

    import cv2
    from rich.console import Console

    from rm_planner.pace import Pace
    from rm_planner.strategy import plan_for_time
    from rm_planner.terminal import draw_plan
    from rm_sim.matches.stage_one import Match
    from rm_sim.reports.spectators import require_screen

    if options.view:
        require_screen()
    own, mission = settings.sim, settings.mission
    folder = Path(own.out or "out")
    folder.mkdir(parents=True, exist_ok=True)
    cv2.setNumThreads(1)  # on images this small, threads cost more than they save
    console = Console(highlight=False, markup=False)
    start = START_POSES[options.corner] if options.corner else settings.localiser.start
    if options.stage == 2:
        from rm_cli.stage_two import play_stage_two

        play_stage_two(board, start, settings, folder, console)
        return 0
    starts = alliance_starts(start, own.robots)
    plan, trips = plan_for_time(
        board, starts, mission.time_limit, Pace(mission.path_speed, mission.acceleration)
    )
    console.print(draw_plan(board, plan))
    count, points = sum(map(len, trips.trips)), plan.score.total - trips.points_missed
    print(f"Planned: {count} trips in {trips.seconds:.0f} s, {points} points by the deadline.\n")
    match = Match(board, plan.for_mission(), starts, settings, own.seed)
    _play(match, options, console, folder, own.time_limit)
    _report(match, folder, console)
    return 0


def _settings(options: argparse.Namespace) -> "AllSettings":
    from rm_sim.settings import SIMULATED_MATCH

    for name in ("time_limit", "kill"):
        if (seconds := getattr(options, name)) is not None and not 0 < seconds < math.inf:
            raise InputError(
                f"--{name.replace('_', '-')} must be a positive number, not {seconds:g}"
            )
    if options.seed is not None and options.seed < 0:
        raise InputError(f"--seed must be 0 or more, not {options.seed}")
    values = SIMULATED_MATCH | values_from(options)
    if options.stage == 2:
        values = STAGE_TWO_REFIT | values
        for name in ("robots", "kill", "video", "gif", "bag", "view"):
            if getattr(options, name):
                raise InputError(f"--{name} is for stage one only")
    for name in ("seed", "time_limit", "robots", "out"):
        if (value := getattr(options, name)) is not None:
            values[f"sim.{name}"] = value
    values.setdefault("mission.time_limit", values.get("sim.time_limit", MATCH_SECONDS))
    return settings_with(values)


def _play(
    match: "Match", options: argparse.Namespace, console: "Console", folder: Path, seconds: float
) -> None:
    from rm_cli.scoreboard import live_score
    from rm_sim.reports.spectators import FRAME_RATE, bag, time_lapse, video, viewer

    with ExitStack() as stack:
        if options.bag:
            stack.enter_context(bag(match, folder / "bag"))
        spectators = [stack.enter_context(live_score(match, console))]
        if options.video:
            spectators.append(stack.enter_context(video(match, folder / "match.mp4")))
        if options.gif:
            spectators.append(stack.enter_context(time_lapse(match, folder / "match.gif")))
        if options.view:
            spectators.append(stack.enter_context(viewer(match)))
        for frame in itertools.count(1):
            match.play_until(min(frame / FRAME_RATE, seconds))
            if options.kill and match.world.time >= options.kill:
                match.kill(len(match.players) - 1)
            for show in spectators:
                show()
            if not match.playing or frame / FRAME_RATE >= seconds:
                break


def _report(match: "Match", folder: Path, console: "Console") -> None:
    from rm_cli.scoreboard import budget_table, score_table
    from rm_sim.reports.stage_one import CHART, PICTURE, REPORT, verdict, write_report

    report = match.report()
    write_report(folder, report, match.referee)
    console.print("", score_table(match.referee.score()), "", budget_table(report), "")
    print(f"{verdict(report)}\nWrote {REPORT}, {PICTURE} and {CHART} in {folder}.")
