"""The files that stage two leaves behind."""

import json
import math
from pathlib import Path
from typing import TypedDict

import cv2

from rm_common.camera import Image
from rm_common.field import CELL_SIZE, PAINT, cell_centre
from rm_common.files import replacing
from rm_common.geometry import Pose
from rm_planner.adviser.words import describe
from rm_sim.matches.stage_two import StageTwo
from rm_sim.physics.scene import floor_patches
from rm_sim.reports.pictures import Canvas, captioned
from rm_sim.reports.stage_one import PICTURE, REPORT

_SIDE = 900  # pixels
_TRAIL = 30.0  # s
_LABEL = -0.43 * CELL_SIZE  # from a cell's middle to its value, along x and y


class MoveReport(TypedDict):
    move: str
    start: float
    end: float
    problem: str | None


class SideReport(TypedDict):
    hand_backs: int
    stops: list[str]
    descriptions: int
    wrong_descriptions: int
    moves: list[MoveReport]


class RaidReport(TypedDict):
    stage: int
    defenders: float
    attackers: float
    seconds: float
    seed: int
    castles: int
    castle_points: float
    road_cells: int
    road_points: float
    robot_contacts: int
    brick_contacts: int
    person_contacts: int
    false_claims: int
    blackout_contacts: dict[str, int]
    least_distance: float | None
    position: dict[str, object]
    robots: dict[str, SideReport]


def make_report(match: StageTwo) -> RaidReport:
    referee, scores = match.referee, match.referee.scores()
    position, apart = referee.position(), referee.least_distance
    values = position.values()
    castles = [cell for cell, pile in position.piles.items() if pile.is_castle]
    roads = [value for cell, value in values.items() if cell not in castles and value]
    return {
        "stage": 2,
        "defenders": scores.defenders,
        "attackers": scores.attackers,
        "seconds": round(max(match.clock, 0.0), 3),
        "seed": match.settings.sim.seed,
        "castles": len(castles),
        "castle_points": sum(values[cell] for cell in castles),
        "road_cells": len(roads),
        "road_points": sum(roads),
        "robot_contacts": referee.robots.robot_contacts,
        "brick_contacts": referee.robots.contacts.counts["brick"],
        "person_contacts": referee.robots.contacts.counts["person"],
        "false_claims": match.false_claims,
        "blackout_contacts": {side.value: count for side, count in referee.fouls.items()},
        "least_distance": round(apart, 3) if math.isfinite(apart) else None,
        "position": {
            "piles": [
                {"cell": cell, "bricks": [colour.value for colour in pile.bricks]}
                for cell, pile in position.piles.items()
            ],
            "carried": {"home": position.home, "astray": position.astray},
        },
        "robots": {
            side.value: {
                "hand_backs": driver.hand_backs,
                "stops": driver.stops,
                "descriptions": driver.describer.descriptions,
                "wrong_descriptions": driver.describer.mistakes,
                "moves": [
                    {
                        "move": describe(deed.move),
                        "start": round(deed.start, 1),
                        "end": round(deed.end, 1),
                        "problem": deed.problem or None,
                    }
                    for deed in robot.host["copilot"].deeds
                ],
            }
            for side, (robot, driver) in match.teams.items()
        },
    }


def write_report(folder: Path, report: RaidReport, match: StageTwo) -> None:
    with replacing(folder / REPORT) as text, replacing(folder / PICTURE) as draft:
        text.write_text(json.dumps(report, indent=1) + "\n")
        draft.write_bytes(cv2.imencode(".png", raid_picture(match))[1].tobytes())


def raid_picture(match: StageTwo, side: int = _SIDE, trail: float = _TRAIL) -> Image:
    """The true field from above, with each cell's value and each castle's layers."""
    referee = match.referee
    canvas, position, scores = Canvas(side), referee.position(), referee.scores()
    for patch in floor_patches(referee.world.settings):
        canvas.rectangle(Pose(*patch.centre), patch.size, patch.rgb)
    for cell, value in position.values().items():
        pile = position.piles[cell]
        if value:
            canvas.tint(cell, PAINT[pile.colours[0]])
        label = (
            f"{value:g} ({pile.layers} high)" if pile.is_castle and side >= _SIDE else f"{value:g}"
        )
        canvas.text(Pose(*cell_centre(cell)).apply((_LABEL, _LABEL)), label)
    canvas.tracks(referee.robots, trail)
    for brick in referee.lying():
        canvas.brick(brick.pose, PAINT[brick.colour])
    canvas.robots(referee.robots)
    caption = (
        f"defenders {scores.defenders:g}   attackers {scores.attackers:g}   "
        f"{max(match.clock, 0.0):.0f} s   (simulated)"
    )
    return captioned(canvas.image, caption)
