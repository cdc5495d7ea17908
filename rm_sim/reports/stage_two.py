"""The files that stage two leaves behind."""

import json
import math
from pathlib import Path
from typing import Any

import cv2

from rm_common.camera import Image
from rm_common.field import CELL_SIZE, PAINT, cell_centre
from rm_common.geometry import Pose
from rm_planner.adviser.words import describe
from rm_sim.matches.stage_two import StageTwo
from rm_sim.physics.scene import floor_patches
from rm_sim.referees.stage_two import StageTwoReferee
from rm_sim.reports.pictures import Canvas, captioned
from rm_sim.reports.stage_one import PICTURE, REPORT

_SIDE = 900  # pixels
_TRAIL = 30.0  # s
_LABEL = -0.43 * CELL_SIZE  # from a cell's middle to its value, along x and y


def make_report(match: StageTwo, seed: int) -> dict[str, Any]:
    umpire = match.umpire
    position, apart = umpire.position(), umpire.least_distance
    values = position.values()
    castles = [cell for cell, pile in position.piles.items() if pile.is_castle]
    roads = [value for cell, value in values.items() if cell not in castles and value]
    return {
        "stage": 2,
        **umpire.scores().to_json(),
        "seconds": round(match.clock, 3),
        "seed": seed,
        "castles": len(castles),
        "castle_points": sum(values[cell] for cell in castles),
        "road_cells": len(roads),
        "road_points": sum(roads),
        "robot_contacts": umpire.referee.robot_contacts,
        "blackout_contacts": {side.value: count for side, count in umpire.fouls.items()},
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
                "moves": [
                    {
                        "move": describe(deed.move),
                        "start": round(deed.start, 1),
                        "end": round(deed.end, 1),
                        "problem": deed.problem or None,
                    }
                    for deed in robot.copilot.deeds
                ],
            }
            for side, (robot, driver) in match.teams.items()
        },
    }


def write_report(folder: Path, report: dict[str, Any], umpire: StageTwoReferee) -> None:
    (folder / REPORT).write_text(json.dumps(report, indent=1) + "\n")
    caption = (
        f"defenders {report['defenders']:g}   attackers {report['attackers']:g}   "
        f"{report['seconds']:.0f} s   {report['robot_contacts']} robot contacts   (simulated)"
    )
    picture = captioned(_field_picture(umpire), caption)
    (folder / PICTURE).write_bytes(cv2.imencode(".png", picture)[1].tobytes())


def _field_picture(umpire: StageTwoReferee) -> Image:
    """The true field from above, with each cell's value and each castle's layers."""
    canvas, position = Canvas(_SIDE), umpire.position()
    for patch in floor_patches(umpire.world.settings):
        canvas.rectangle(Pose(*patch.centre), patch.size, patch.rgb)
    for cell, value in position.values().items():
        pile = position.piles[cell]
        if value:
            canvas.tint(cell, PAINT[pile.colours[0]])
        label = f"{value:g} ({pile.layers} high)" if pile.is_castle else f"{value:g}"
        canvas.text(Pose(*cell_centre(cell)).apply((_LABEL, _LABEL)), label)
    canvas.tracks(umpire.referee, _TRAIL)
    for brick in umpire.lying():
        canvas.brick(brick.pose, PAINT[brick.colour])
    canvas.robots(umpire.referee)
    return canvas.image
