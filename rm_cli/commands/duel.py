"""Play red against blue in a simulated arena, with simple opponents or your own programs.

A setting is for every robot that has it. With `--set red:NAME=VALUE` it is for one side, and with
`--set red.sentry:NAME=VALUE` for one robot.
"""

import argparse
import itertools
from pathlib import Path

import cv2
from rich.table import Table

from rm_api.duel_link import Programs
from rm_cli.combat_output import add_output_options, check_outputs, filming, write_report
from rm_cli.configuration import add_settings_options
from rm_cli.duel_options import add_lineup_options, duel_values, lineups_from
from rm_cli.interruption import INTERRUPTED, noting_ctrl_c
from rm_cli.terminal import progress_bar, rendered
from rm_common.armour import Team
from rm_common.camera import Image
from rm_common.errors import InputError
from rm_sim.arena.duel import DRAW, Duel, DuelReport
from rm_sim.reports.combat import DuelLog, Screens
from rm_sim.reports.video_file import FRAME_RATE

PROGRAM_FAILED = 1
_NAME, _EVERY_KIND = "duel", "infantry,sentry,drone"
_COLUMNS = ("health", "shots", "hits", "collisions", "tips", "penalties")


def add_options(parser: argparse.ArgumentParser) -> None:
    add_lineup_options(parser, _EVERY_KIND)
    about = "repeatable: the file's `play(robot)` plays that robot, as in red.infantry=mine.py"
    parser.add_argument("--program", action="append", default=[], metavar="ROBOT=FILE", help=about)
    add_output_options(parser, _NAME)
    add_settings_options(parser)


def run(options: argparse.Namespace) -> int:
    lineups = lineups_from(options, _EVERY_KIND)
    values, own = duel_values(options, lineups)
    names = check_outputs(options, _NAME)
    cv2.setNumThreads(1)  # its patches are too small for threads
    duel = Duel(lineups, values, own)
    log, screens = DuelLog(duel), Screens(duel.field)

    def halves() -> list[Image]:
        shown = (_in_the_action(duel, team) for team in Team)
        return [screens.driver(number, duel.names[number]) for number in shown]

    with (
        Programs(duel, dict(map(_program, options.program))) as programs,
        noting_ctrl_c() as pressed,
        filming(options, _NAME, duel.field.entrants[0], duel.crews[0], halves) as film,
        progress_bar() as bar,
    ):
        task = bar.add_task("Playing", total=duel.settings.sim.time_limit)
        for frame in itertools.count():
            programs.play_until(frame / FRAME_RATE)
            bar.update(task, completed=duel.clock)
            log.note()
            film()
            if pressed.is_set() or duel.winner:
                break
    report = duel.report()
    print(rendered(_score_sheet(report)), *_problems(report), _verdict(report), sep="\n")
    log.draw(_verdict(report), options.out / f"{_NAME}.png")
    write_report(options.out, report, names)
    return INTERRUPTED if pressed.is_set() else PROGRAM_FAILED * programs.failed


def _program(text: str) -> tuple[str, Path]:
    name, equals, file = map(str.strip, text.partition("="))
    if not equals:
        raise InputError(
            f"--program: expected ROBOT=FILE, as in red.infantry=mine.py, not {text!r}"
        )
    return name, Path(file)


def _in_the_action(duel: Duel, team: Team) -> int:
    """Its first robot that still lives."""
    own = [n for n, robot in enumerate(duel.field.robots) if robot.judge.team is team]
    return next((n for n in own if duel.field.robots[n].judge.alive), own[0])


def _score_sheet(report: DuelReport) -> Table:
    table = Table("Robot", box=None, pad_edge=False)
    for column in _COLUMNS:
        table.add_column(column.capitalize(), justify="right")
    for robot in report["robots"]:
        table.add_row(robot["name"], *(str(robot.get(column)) for column in _COLUMNS))
    return table


def _problems(report: DuelReport) -> list[str]:
    return [
        f"{robot['name']} says: {robot['problem']}."
        for robot in report["robots"]
        if robot["problem"]
    ]


def _verdict(report: DuelReport) -> str:
    winner = report["winner"] or "nobody"
    result = "A draw" if winner == DRAW else f"{winner.capitalize()} wins"
    return f"{result} after {report['seconds']:.1f} simulated seconds: {report['reason']}."
