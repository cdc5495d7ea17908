"""The JSON that the page and scripts are shown. See docs/http-api.md."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rm_common.boxes import Box
from rm_common.dimensions import SHELVES, Dimensions
from rm_common.field import CASTLE_WIDTH, CELL_SIZE, Colour
from rm_common.geometry import Pose
from rm_common.messages import Mode, Outcome, Progress, Stage
from rm_common.supply import START_POSES
from rm_console.phone.codes import coded
from rm_console.phone.link import RobotStatus
from rm_console.phone.match_state import MatchState
from rm_console.phone.outcomes import ALIGNMENT
from rm_planner.fields import coloured_cells_json
from rm_planner.plan import Plan
from rm_planner.rules import Position, score_cells
from rm_planner.rules.stage_two import POINTS_PER_BRICK_HOME
from rm_planner.trips import next_trip

Json = dict[str, Any]
_LONG_BLIND = 2.0  # m
_UNHEARD = "nothing is heard from it"
_FAILURES = Outcome.FAILED, Outcome.REFUSED
_ALIGNING = {Outcome.RUNNING: "lining up on the brick", Outcome.SUCCEEDED: "lined up"}


def plan_view(plan: Plan, robot: Pose) -> Json:
    """What `rmbot plan --json` prints, and what is left to do."""
    unlaid = {cell: colour for cell, colour in plan.bricks.items() if cell not in plan.laid}
    needed = Counter(unlaid.values())
    load = next_trip(unlaid, robot).load_order if unlaid else ()
    return plan.to_json() | {
        "reason_cells": [int(cell) for cell in re.findall(r"\bcell (\d+)", plan.reason or "")],
        "needed": {colour.value: needed[colour] for colour in Colour},
        "load_order": coloured_cells_json(dict(load)),
    }


def match_view(match: MatchState, plan: Plan | None, solving: bool, robot: Pose) -> Json:
    board = match.board
    return {
        "castles": coloured_cells_json(match.castles),
        "laid": coloured_cells_json(match.laid),
        "piles": [
            {"cell": cell, "colours": [brick.colour.value for brick in pile]}
            for cell, pile in match.bricks.items()
            if len(pile) > 1
        ],
        "layout": board and [cell for colour in Colour for cell in board.castles_of(colour)],
        "plan": plan and plan_view(plan, robot),
        "reason": plan and plan.reason and coded(plan.reason),
        "solving": solving,
        "can_undo": match.last_undo is not None,
    }


def score(match: MatchState, status: RobotStatus) -> int:
    """By the marks. Bricks aboard and strays count as taken."""
    board, aboard = match.board, len(status.arm.bricks) if status.arm else 0
    laid = {cell: [brick.colour for brick in pile] for cell, pile in match.bricks.items()}
    taken = sum(map(len, laid.values())) + len(match.strays) + aboard
    return score_cells(board, taken, laid).total if board else 0


def position_view(position: Position) -> Json:
    """What `rmbot score --json` prints, and what each cell counts as."""
    values = position.values()
    cells = [
        {
            "cell": cell,
            "castle": pile.is_castle,
            "colours": [colour.value for colour in pile.colours],
            "value": values[cell],
        }
        for cell, pile in position.piles.items()
    ]
    return {**position.scores().to_json(), "cells": cells}


def field_view(robot: Dimensions, walls: Sequence[Box], rest_angle: float) -> Json:
    """What never changes, for drawing the map."""
    return {
        "cell_size": CELL_SIZE,
        "castle_width": CASTLE_WIDTH,
        "robot": {"length": robot.base.length, "width": robot.base.width},
        "shelves": SHELVES,
        "rest_angle": rest_angle,
        "astray_cost": POINTS_PER_BRICK_HOME,
        "corners": list(START_POSES),
        "walls": [[*_pose(wall.pose), wall.length, wall.width] for wall in walls],
    }


def robot_view(status: RobotStatus, ended: Mapping[str, Progress], notices: Sequence[str]) -> Json:
    """`ended` has the outcomes that are still news. `notices` come before all other messages."""
    failures = ((part, p.reason) for part, p in ended.items() if p.outcome in _FAILURES)
    faults = [*_faults(status), *failures]
    chassis, arm, mission, pose = status.chassis, status.arm, status.mission, status.pose
    return {
        "pose": pose and _pose(pose),
        "speed": status.odometry and round(status.odometry.twist.speed, 3),
        "power": chassis and round(chassis.power, 1),
        "running": all(part.mode is Mode.RUNNING for part in (chassis, arm) if part),
        "bricks": [colour and colour.value for colour in arm.bricks] if arm else [],
        "holding": bool(arm and arm.holding),
        "arm": arm and arm.phase,
        "stage": mission and mission.stage.value,
        "activity": mission and mission.activity,
        "faults": [{"part": part, "text": text} for part, text in faults],
        "warnings": list(map(coded, [*filter(None, notices), *_worded(faults)])),
        "doing": list(map(coded, _doing(status, ended.get(ALIGNMENT)))),
    }


def _worded(faults: Sequence[tuple[str, str]]) -> list[str]:
    """What several parts say is said once."""
    counts = Counter(text for _, text in faults)
    shared = {text for text, count in counts.items() if count > 1} - {_UNHEARD}
    return list(
        dict.fromkeys(text if text in shared else f"{part}: {text}" for part, text in faults)
    )


def _doing(status: RobotStatus, alignment: Progress | None) -> Iterator[str]:
    if alignment is not None and alignment.outcome in _ALIGNING:
        yield _ALIGNING[alignment.outcome]
    if status.arm is not None and not status.arm.problem:
        yield f"arm: {status.arm.phase}"
    if status.mission is not None and status.mission.stage is not Stage.FAILED:
        yield f"autonomous play: {status.mission.activity}"


def _faults(status: RobotStatus) -> Iterator[tuple[str, str]]:
    for name, part in (("chassis", status.chassis), ("arm", status.arm)):
        if part is None:
            yield from [(name, _UNHEARD)] * (name == "chassis" or status.has_arm)
        elif part.problem or part.mode is Mode.OFF:
            yield name, part.problem or "the motors are off"
    if status.localisation is None:
        yield "position", _UNHEARD
    elif status.localisation.lost:
        yield "position", status.localisation.lost
    elif status.localisation.blind_distance > _LONG_BLIND:
        yield "position", "the camera sees no grid line, castle or supply brick"
    if status.observation is None:
        yield "camera", "no images arrive from the camera"


def _pose(pose: Pose) -> list[float]:
    return [round(pose.x, 3), round(pose.y, 3), round(pose.yaw, 3)]
