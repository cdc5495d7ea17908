"""Marks the bricks that the robot lays, and unmarks those that it picks up."""

import math
from collections.abc import Mapping
from itertools import product

from rm_common.field import BRICK_WIDTH, Colour, cell_at
from rm_common.messages import BrickMove, Kind
from rm_console.phone.link import RobotStatus
from rm_console.phone.match_state import MatchState, Piece
from rm_planner.rules import FloorBrick, cell_of

ACROSS_A_LINE = "that brick lies across a grid line, so it counts in no cell"
NEAR_A_LINE = "that brick lies very close to a grid line; look, and correct its mark if need be"
UNSURE = "it is not known where that brick lies; mark it by hand if it is in a cell"
_DOUBT = 0.02  # m by which the robot may misjudge where it has laid a brick


class PlacementWatch:
    def __init__(self, reach: float, match: MatchState) -> None:
        self._gripper, self._match = (reach, 0.0), match
        self._reported: tuple[int, ...] = ()

    def colour_at_gripper(self, status: RobotStatus) -> Colour | None:
        """Of the brick that a pick would take, since the arm cannot see it."""
        for seen in status.observation.detections if status.observation else ():
            if seen.kind is Kind.BRICK and math.dist(seen.pose.point, self._gripper) < BRICK_WIDTH:
                return seen.colour
        return None

    def follow(self, status: RobotStatus, planned: Mapping[int, Colour]) -> list[str] | None:
        """Takes in the robot's news, also from while the console was not running.

        Gives what the operators should be told, or None if there was no news.
        """
        match, reported = self._match, status.mission.laid if status.mission else ()
        if status.brick_moves is None:
            return None
        moves = status.brick_moves.moves
        # Told of its own brick before the camera has seen it, the mission would brake.
        due = [
            move
            for move in moves
            if move.number not in match.counted
            and not (status.playing and move.laid and _cell(move) in planned.keys() - set(reported))
        ]
        notices, emptied = [], set()
        for move in due:
            if move.laid:
                notices.append(self._put(move, planned))
            elif move.sure:
                emptied.add(match.take(move.pose.point))
        # The mission also reports a brick that it has found in its cell.
        found = set(reported).intersection(planned).difference(self._reported, match.laid, emptied)
        for cell in found:
            match.put(cell, Piece(planned[cell], castle=False))
        self._reported = reported
        if not (due or found):
            return None
        match.counted = match.counted.union(move.number for move in due)
        match.counted &= {move.number for move in moves}
        return list(filter(None, notices))

    def _put(self, move: BrickMove, planned: Mapping[int, Colour]) -> str:
        if (cell := _cell(move)) is not None and cell in planned:
            self._match.put(cell, Piece(move.colour or planned[cell], False, move.pose.point))
        else:
            self._match.strays += (move.pose.point,)
        if not move.sure:
            return UNSURE
        if any(_cell(move, *shift) != cell for shift in product((-_DOUBT, _DOUBT), repeat=2)):
            return NEAR_A_LINE
        return ACROSS_A_LINE if cell is None and cell_at(*move.pose.point) is not None else ""


def _cell(move: BrickMove, east: float = 0.0, north: float = 0.0) -> int | None:
    pose = move.pose
    brick = FloorBrick(move.colour or Colour.BLUE, pose.x + east, pose.y + north, pose.yaw)
    return cell_of(brick) if move.sure else None
