"""Play a match in the simulator, by default on the rule book's board, number 2."""

import argparse
import itertools
import math
import threading
from pathlib import Path

import cv2
from rich.console import Console

from rm_cli.board_options import add_board_options, with_board
from rm_cli.configuration import add_settings_options, settings_with, values_from
from rm_cli.interruption import INTERRUPTED, noting_ctrl_c
from rm_cli.scoreboard import budget_table, live_score, score_table
from rm_cli.stage_two import play_stage_two
from rm_cli.watching import LAPSE, VIDEO, watching
from rm_common.alliance import MOST_ROBOTS
from rm_common.errors import InputError
from rm_common.files import check_writable
from rm_common.supply import DEFAULT_CORNER, START, START_POSES
from rm_mission.fitness import geometry_problem
from rm_planner.board import DEFAULT_BOARD, Board, builtin_board
from rm_planner.terminal import draw_plan
from rm_robots.bricklayer.settings import for_stage_two
from rm_sim.bricklayer.settings import AllSettings, overridden, simulated, with_a_layout
from rm_sim.bricklayer.worlds import STANDARD, WORLDS, in_world
from rm_sim.matches.events import KINDS, Event
from rm_sim.matches.stage_one import Match
from rm_sim.reports.spectators import require_screen
from rm_sim.reports.stage_one import (
    CHART,
    PICTURE,
    REPORT,
    as_interrupted,
    make_report,
    verdict,
    write_report,
)
from rm_sim.reports.video_file import FRAME_RATE

_LEARNED = "learned.yaml"
_EVENT_HELP = "repeatable: " + ", ".join(f"'T {f'{k} {v}'.strip()}'" for k, v in KINDS.items())


def add_options(parser: argparse.ArgumentParser) -> None:
    add_board_options(parser)
    add = parser.add_argument
    add("--stage", type=int, choices=(1, 2), default=1, help="2 plays a raid after stage one")
    add("--seed", type=int, metavar="N", help="picks the world's errors and noise")
    add("--time-limit", type=float, metavar="S", help="of the match (default: as in the rules)")
    add("--robots", type=int, choices=range(1, MOST_ROBOTS + 1), help="2 for an alliance")
    add("--world", choices=WORLDS, help="gym is a student-built robot in a school hall")
    add("--event", action="append", default=[], metavar="TEXT", help=_EVENT_HELP)
    add("--kill", type=float, metavar="S", help="stop and silence the last robot at this time")
    add("--corner", choices=START_POSES, help=f"to start in (default: {DEFAULT_CORNER})")
    add("--out", metavar="DIR", help="folder for report.json and its pictures (default: out)")
    add("--video", action="store_true", help="also write DIR/match.mp4")
    add("--gif", action="store_true", help="also write a time-lapse, DIR/match.gif")
    add("--bag", action="store_true", help="also record DIR/bag, for ROS 2 tools")
    add("--view", action="store_true", help="watch in MuJoCo's viewer")
    add_settings_options(parser)


def run(options: argparse.Namespace) -> int:
    try:
        events = list(map(Event.parse, options.event))
    except InputError as error:
        raise InputError(f"--event: {error}") from None
    settings, board = _settings(options, {event.kind for event in events})
    if options.view:
        require_screen()
    folder = Path(settings.sim.out or "out")
    _check_outputs(folder, options)
    cv2.setNumThreads(1)  # on images this small, threads cost more than they save
    console = Console(highlight=False, markup=False)
    if options.stage == 2:
        return INTERRUPTED * play_stage_two(board, settings, options, folder, console)
    match = Match(board, settings, events=events)
    plan, trips = match.host["planner"].plan, match.host["planner"].schedule
    console.print(draw_plan(plan.board, plan))
    if count := sum(map(len, trips.trips)):
        points = plan.score.total - trips.points_missed
        more = not (trips.points_missed or settings.mission.stop_at_tiling)
        then = ", then further bricks" if more else " by the deadline"
        print(f"Planned: {count} trips in {trips.seconds:.0f} s, {points} points{then}.\n")
    with noting_ctrl_c() as pressed:
        _play(match, options, console, folder, pressed)
        _report(match, folder, console, pressed.is_set())
    return INTERRUPTED * pressed.is_set()


def _check_outputs(folder: Path, options: argparse.Namespace) -> None:
    names = [REPORT, PICTURE, *[CHART, _LEARNED] * (options.stage == 1)]
    for name in (*names, *[VIDEO] * options.video, *[LAPSE] * options.gif):
        check_writable(folder / name)


def _settings(options: argparse.Namespace, events: set[str]) -> tuple[AllSettings, Board]:
    for name in ("time_limit", "kill"):
        if (seconds := getattr(options, name)) is not None and not 0 < seconds < math.inf:
            raise InputError(
                f"--{name.replace('_', '-')} must be a positive number, not {seconds:g}"
            )
    if options.seed is not None and options.seed < 0:
        raise InputError(f"--seed must be 0 or more, not {options.seed}")
    values, board = with_board(options, values_from(options))
    if options.corner:
        values = overridden(values, START, {"localiser.start_corner": options.corner})
    if options.stage == 2:
        values = for_stage_two(values)
        for name in ("robots", "world", "event", "kill"):
            if getattr(options, name):
                raise InputError(f"--{name} is for stage one only")
    for name in ("seed", "time_limit", "robots", "out"):
        if (value := getattr(options, name)) is not None:
            values[f"sim.{name}"] = value
    if "person" in events:
        values.setdefault("mission.field_clear", False)
    if "cut" in events and values.get("sim.robots", 1) == 1:
        raise InputError("--event: cut needs --robots 2, since one robot has no link")
    settings = settings_with(simulated(in_world(options.world or STANDARD, with_a_layout(values))))
    if misfit := geometry_problem(settings.robot, settings.mission.clearance):
        raise InputError(misfit)
    return settings, board or settings.sim.layout() or builtin_board(DEFAULT_BOARD)


def _play(
    match: Match,
    options: argparse.Namespace,
    console: Console,
    folder: Path,
    pressed: threading.Event,
) -> None:
    seconds = match.settings.sim.time_limit
    with watching(match, options, folder) as show, live_score(match, console) as show_score:
        for frame in itertools.count(1):
            match.play_until(min(frame / FRAME_RATE, seconds))
            if options.kill and match.world.time >= options.kill:
                match.kill(len(match.robots) - 1)
            show_score()
            show()
            if pressed.is_set() or not match.playing or frame / FRAME_RATE >= seconds:
                break


def _report(match: Match, folder: Path, console: Console, interrupted: bool) -> None:
    report = make_report(match.referee, match.stopwatches, match.world.time, match.settings)
    report = as_interrupted(report) if interrupted else report
    console.print("", score_table(match.referee.score()), "", budget_table(report), "")
    write_report(folder, report, match.referee)
    written = [REPORT, PICTURE, CHART]
    if "localiser" in match.host.runners:  # an event may have ended it
        written.append(match.host["localiser"].learned.save(str(folder / _LEARNED)).name)
    print(f"{verdict(report)}\nWrote {', '.join(written[:-1])} and {written[-1]} in {folder}.")
