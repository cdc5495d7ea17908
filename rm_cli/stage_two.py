"""`rmbot sim --stage 2`: plays the building time and the raid, and prints how they went."""

from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Table

from rm_cli.all_settings import AllSettings
from rm_common.geometry import Pose
from rm_planner.board import Board
from rm_planner.rules import BLACKOUT_SECONDS, CONTACT_PENALTY, STAGE_TWO_SECONDS, Side
from rm_planner.rules.stage_two import POINTS_PER_BRICK_HOME
from rm_sim.matches.stage_two import StageTwo, whole_match
from rm_sim.reports.stage_one import PICTURE, REPORT
from rm_sim.reports.stage_two import make_report, write_report


def play_stage_two(
    board: Board, start: Pose, settings: AllSettings, folder: Path, console: Console
) -> None:
    match = whole_match(board, start, settings, settings.sim.seed)
    end, due = min(settings.sim.time_limit, STAGE_TWO_SECONDS), 0.0
    while due < end:
        print(_progress(match), flush=True)
        due += BLACKOUT_SECONDS
        match.play_until(min(due, end))
    report = make_report(match, settings.sim.seed)
    write_report(folder, report, match.umpire)
    console.print("", _score_table(report), "")
    for side, robot in report["robots"].items():
        failed = sum(move["problem"] is not None for move in robot["moves"])
        stops = "".join(f" Stopped: {reason}." for reason in robot["stops"])
        print(
            f"The {side} finished {len(robot['moves']) - failed} moves and gave up {failed}.{stops}"
        )
    print(f"Robot contacts: {report['robot_contacts']}.\nWrote {REPORT} and {PICTURE} in {folder}.")


def _progress(match: StageTwo) -> str:
    scores = match.umpire.scores()
    activities = "; ".join(robot.copilot.activity for robot, _ in match.teams.values())
    return f"{match.clock:4.0f} s  {scores.defenders:3g} : {scores.attackers:<3g} {activities}"


def _score_table(report: dict[str, Any]) -> Table:
    table = Table("Score sheet", box=None, padding=(0, 3, 0, 0))
    table.add_column("Count", justify="right")
    table.add_column("Points", justify="right")
    home, astray = report["position"]["carried"].values()
    lines = {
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
        table.add_row(side.value.capitalize(), "", f"{report[side.value]:g}", style="bold")
    return table
