"""`rmbot sim`: plays stage one in the simulator, and reports how it went."""

import argparse
import itertools
import math
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from rm_cli.board_options import add_board_options, boards_from
from rm_cli.configuration import add_settings_options, settings_from
from rm_common.errors import InputError
from rm_common.supply import DEFAULT_CORNER, START_POSES
from rm_planner.board import DEFAULT_BOARD, builtin_board
from rm_planner.castle_file import one_board
from rm_planner.rules import MATCH_SECONDS

if TYPE_CHECKING:
    from rich.console import Console

    from rm_sim.match import Match


def add_parser(
    commands: "argparse._SubParsersAction[argparse.ArgumentParser]",
) -> argparse.ArgumentParser:
    parser = commands.add_parser(
        "sim",
        help="play a match in the simulator",
        description=f"Play stage one in the simulator, by default on board {DEFAULT_BOARD}.",
    )
    add_board_options(parser)
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="picks the world's errors and noise"
    )
    parser.add_argument(
        "--time-limit",
        type=float,
        default=MATCH_SECONDS,
        metavar="S",
        help="seconds of match time (default: the rules' %(default).0f)",
    )
    parser.add_argument(
        "--corner",
        choices=START_POSES,
        help=f"the supplies that the robot starts between (default: {DEFAULT_CORNER})",
    )
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("out"),
        metavar="DIR",
        help="folder for report.json and field.png (default: %(default)s)",
    )
    parser.add_argument("--video", action="store_true", help="also write DIR/match.mp4")
    parser.add_argument("--bag", action="store_true", help="also record DIR/bag, for ROS 2 tools")
    parser.add_argument("--view", action="store_true", help="watch in MuJoCo's viewer")
    add_settings_options(parser)
    return parser


def run(options: argparse.Namespace) -> int:
    if not 0 < options.time_limit < math.inf:
        raise InputError(f"--time-limit must be a positive number, not {options.time_limit:g}")
    if options.seed < 0:
        raise InputError(f"--seed must be 0 or more, not {options.seed}")
    settings = settings_from(options)
    board = one_board(boards_from(options) or [builtin_board(DEFAULT_BOARD)], options.castles)

    import cv2
    from rich.console import Console

    from rm_planner.terminal import draw_plan
    from rm_planner.tiling import plan_board
    from rm_sim.match import Match
    from rm_sim.spectators import require_screen

    if options.view:
        require_screen()
    options.out.mkdir(parents=True, exist_ok=True)
    cv2.setNumThreads(1)  # on images this small, threads cost more than they save
    console = Console(highlight=False, markup=False)
    plan = plan_board(board)
    start = START_POSES[options.corner] if options.corner else settings.localiser.start
    console.print(draw_plan(board, plan), "")
    match = Match(board, plan.for_mission(), start, settings, options.seed)
    _play(match, options, console, len(plan.bricks))
    _report(match, options.out, console)
    return 0


def _play(match: "Match", options: argparse.Namespace, console: "Console", bricks: int) -> None:
    from rm_cli.scoreboard import live_score
    from rm_sim.spectators import FRAME_RATE, bag, video, viewer

    with ExitStack() as stack:
        if options.bag:
            stack.enter_context(bag(match, options.out / "bag"))
        spectators = [stack.enter_context(live_score(match, console, bricks))]
        if options.video:
            spectators.append(stack.enter_context(video(match, options.out / "match.mp4")))
        if options.view:
            spectators.append(stack.enter_context(viewer(match)))
        for frame in itertools.count(1):
            match.play_until(min(frame / FRAME_RATE, options.time_limit))
            for show in spectators:
                show()
            if not match.playing or frame / FRAME_RATE >= options.time_limit:
                break


def _report(match: "Match", folder: Path, console: "Console") -> None:
    from rm_cli.scoreboard import score_table
    from rm_sim.report import PICTURE, REPORT, verdict, write_report

    report = match.report()
    write_report(folder, report, match.referee)
    console.print("", score_table(match.referee.score()), "")
    print(f"{verdict(report)}\nWrote {folder / REPORT} and {folder / PICTURE}.")
