"""The files that a match leaves behind."""

import json
import statistics
from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

import cv2

from rm_common.files import replacing
from rm_common.messages import MissionState, Stage
from rm_planner.lower_bound import least_seconds
from rm_planner.pace import Pace
from rm_planner.rules import cell_of
from rm_planner.tiling import plan_board
from rm_planner.verdict import is_full_tiling
from rm_sim.bricklayer.settings import AllSettings
from rm_sim.referees.stage_one import Referee
from rm_sim.referees.stopwatch import Stopwatch
from rm_sim.reports.budget_chart import save_budget_chart
from rm_sim.reports.pictures import field_picture

REPORT, PICTURE, CHART = "report.json", "field.png", "budget.png"
INTERRUPTED = "interrupted"


class Ending(TypedDict):
    outcome: str
    reason: str | None


class RobotReport(Ending):
    laid: list[int]
    time_budget: dict[str, float]


class MatchReport(Ending):
    score: int
    seconds: float
    castle_contacts: int
    robot_contacts: int
    brick_contacts: int
    person_contacts: int
    false_claims: int
    within_3_sigma: float | None
    full_tiling: bool
    tiled_at: float | None
    seed: int
    taken: int
    cells: int
    bricks_laid: int
    pairs: int
    bonus: int
    failed_picks: int
    lower_bound: float
    robots: list[RobotReport]
    castles: list[dict[str, object]]
    bricks: list[dict[str, object]]


def make_report(
    referee: Referee, robots: Sequence[Stopwatch], seconds: float, settings: AllSettings
) -> MatchReport:
    sheet, board = referee.score(), referee.board
    for robot in robots:
        robot.note(seconds, robot.state)
    # An alliance has failed only if neither robot got the work done.
    ranks = {Stage.DONE: 0, Stage.FAILED: 2}
    mission = min((robot.state for robot in robots), key=lambda state: ranks.get(state.stage, 1))
    lying = referee.floor_bricks()
    filled = {cell_of(brick) for brick in lying if brick.counts}
    honest = [miss < 3.0 for miss in referee.misses]
    bricks = plan_board(board).bricks  # the least haul
    pace = Pace.of(settings.mission.with_sensors(settings.robot))
    bound = least_seconds(board, bricks, settings.sim.truth.lift.reach, pace, len(robots))
    full_tiling, ending = is_full_tiling(board, lying), _ending(mission)
    if full_tiling and mission.stage is Stage.PLAYING and seconds >= settings.sim.time_limit - 1e-6:
        ending["outcome"] = Stage.DONE.value  # it was still braking at the whistle
    return {
        "score": sheet.total,
        "seconds": round(seconds, 3),
        "castle_contacts": referee.castle_contacts,
        "robot_contacts": referee.robot_contacts,
        "brick_contacts": referee.contacts.counts["brick"],
        "person_contacts": referee.contacts.counts["person"],
        "false_claims": len({cell for robot in robots for cell in robot.state.laid} - filled),
        "within_3_sigma": round(statistics.fmean(honest), 4) if honest else None,
        **ending,
        "full_tiling": full_tiling,
        "tiled_at": referee.tiled_at and round(referee.tiled_at, 2),
        "seed": settings.sim.seed,
        "taken": sheet.taken,
        "cells": sheet.cells,
        "bricks_laid": sheet.laid,
        "pairs": sheet.pairs,
        "bonus": sheet.bonus,
        "failed_picks": sum(robot.state.failed_picks for robot in robots),
        "lower_bound": round(bound, 1),
        "robots": [
            {
                **_ending(robot.state),
                "laid": list(robot.state.laid),
                "time_budget": {part.value: round(s, 2) for part, s in robot.seconds.items()},
            }
            for robot in robots
        ],
        "castles": [
            {"colour": colour.value, "cell": cell} for cell, colour in referee.board.castles.items()
        ],
        "bricks": [
            {"colour": brick.colour.value, "x": round(brick.x, 4), "y": round(brick.y, 4)}
            for brick in lying
        ],
    }


def _ending(mission: MissionState) -> Ending:
    ended = mission.stage in (Stage.DONE, Stage.FAILED)
    return {
        "outcome": mission.stage.value if ended else "time up",
        "reason": mission.activity if mission.stage is Stage.FAILED else None,
    }


def write_report(folder: Path, report: MatchReport, referee: Referee) -> None:
    """If one of its files cannot be written, none of the earlier ones is lost."""
    with (
        replacing(folder / REPORT) as text,
        replacing(folder / PICTURE) as picture,
        replacing(folder / CHART) as chart,
    ):
        text.write_text(json.dumps(report, indent=1) + "\n")
        picture.write_bytes(
            cv2.imencode(".png", field_picture(referee, report["seconds"]))[1].tobytes()
        )
        save_budget_chart(report, chart)


def as_interrupted(report: MatchReport) -> MatchReport:
    for part in (report, *report["robots"]):
        part["outcome"] = INTERRUPTED if part["outcome"] == "time up" else part["outcome"]
    return report


def verdict(report: MatchReport) -> str:
    ending = {
        "done": "Done",
        "time up": "Time was up",
        "failed": "The robot gave up",
        INTERRUPTED: "Interrupted",
    }
    reason = f": {report['reason']}" if report["reason"] else ""
    touches = f"Robot contacts: {report['robot_contacts']}. " * (len(report["robots"]) > 1)
    for name, count in (
        ("Brick contacts", report["brick_contacts"]),
        ("Person contacts", report["person_contacts"]),
        ("False claims", report["false_claims"]),
    ):
        touches += f"{name}: {count}. " * bool(count)
    tiled = f"Tiled after {report['tiled_at']:.1f} s. " if report["tiled_at"] else ""
    return (
        f"{ending[report['outcome']]} after {report['seconds']:.1f} simulated seconds{reason}. "
        f"{tiled}"
        f"Score: {report['score']}. Castle contacts: {report['castle_contacts']}. "
        f"{touches}Failed picks: {report['failed_picks']}."
    )
