"""`rmbot sim --stage 2`: plays the building time and the raid, and prints how they went."""

import argparse
from pathlib import Path

from rich.console import Console
from rich.table import Table

from rm_cli.interruption import noting_ctrl_c
from rm_cli.watching import watching
from rm_planner.board import Board
from rm_planner.rules import BLACKOUT_SECONDS, CONTACT_PENALTY, STAGE_TWO_SECONDS, Position, Side
from rm_planner.rules.stage_two import POINTS_PER_BRICK_HOME
from rm_sim.bricklayer.settings import AllSettings
from rm_sim.matches.stage_two import StageTwo, tiled, whole_match
from rm_sim.reports.stage_one import PICTURE, REPORT
from rm_sim.reports.stage_two import RaidReport, make_report, write_report
from rm_sim.reports.video_file import FRAME_RATE


def play_stage_two(
    board: Board, settings: AllSettings, options: argparse.Namespace, folder: Path, console: Console
) -> bool:
    """Says whether it was interrupted."""
    match = whole_match(tiled(board), settings)
    end, frame = min(settings.sim.time_limit, STAGE_TWO_SECONDS), 0
    with noting_ctrl_c() as pressed, watching(match, options, folder) as show:
        while frame < end * FRAME_RATE and not pressed.is_set():
            if frame % (BLACKOUT_SECONDS * FRAME_RATE) == 0:
                print(_progress(match), flush=True)
            frame += 1
            match.play_until(min(frame / FRAME_RATE, end))
            show()
    if pressed.is_set():
        print(f"Interrupted after {match.clock:.0f} simulated seconds.")
    report = make_report(match)
    write_report(folder, report, match)
    console.print("", _score_table(report, match.referee.position()), "")
    for side, robot in report["robots"].items():
        failed = sum(move["problem"] is not None for move in robot["moves"])
        stops = "".join(f" Stopped: {reason}." for reason in robot["stops"])
        print(
            f"The {side} finished {len(robot['moves']) - failed} moves and gave up {failed}.{stops}"
        )
    print(f"Robot contacts: {report['robot_contacts']}.\nWrote {REPORT} and {PICTURE} in {folder}.")
    return pressed.is_set()


def _progress(match: StageTwo) -> str:
    scores = match.referee.scores()
    activities = "; ".join(robot.host["copilot"].activity for robot, _ in match.teams.values())
    return f"{match.clock:4.0f} s  {scores.defenders:3g} : {scores.attackers:<3g} {activities}"


def _score_table(report: RaidReport, position: Position) -> Table:
    table = Table("Score sheet", box=None, padding=(0, 3, 0, 0))
    table.add_column("Count", justify="right")
    table.add_column("Points", justify="right")
    home, astray = position.home, position.astray
    lines: dict[Side, list[tuple[str, int, float]]] = {
        Side.DEFENDERS: [
            ("Castles", report["castles"], report["castle_points"]),
            ("Road cells", report["road_cells"], report["road_points"]),
        ],
        Side.ATTACKERS: [
            ("Bricks on their own strip", home, POINTS_PER_BRICK_HOME * home),
            ("Bricks on another strip", astray, -POINTS_PER_BRICK_HOME * astray),
        ],
    }
    for side, rows in lines.items():
        fouls = report["blackout_contacts"][side.value]
        for name, count, points in (
            *rows,
            ("Contacts in a blackout", fouls, -CONTACT_PENALTY * fouls),
        ):
            table.add_row(f"  {name}", str(count), f"{points:g}")
        total = report["defenders"] if side is Side.DEFENDERS else report["attackers"]
        table.add_row(side.value.capitalize(), "", f"{total:g}", style="bold")
    return table
