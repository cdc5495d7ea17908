"""Keeps stage two's position and the robot's account of the field in step."""

import math
import time
from collections.abc import Iterator, Mapping
from dataclasses import replace

from rm_common.field import BRICK_WIDTH, Colour, cell_at, cell_centre
from rm_common.geometry import Pose
from rm_common.messages import Laid, Outcome, Progress
from rm_common.raid import CopilotState, FieldChange, described
from rm_common.supply import FACING
from rm_console.phone.link import RobotLink, RobotStatus
from rm_console.phone.match_state import MatchState
from rm_console.phone.raid_position import RaidPosition
from rm_console.phone.views import Json, position_view
from rm_planner.adviser.times import MOST_LAYERS
from rm_planner.rules import Position, Side
from rm_planner.rules.stage_two import ALL_BRICKS, BRICKS_PER_LAYER

_REPEAT = 0.5  # s between descriptions, to a robot that has none
_ASIDE = 2.5 * BRICK_WIDTH  # m from a cell's middle, for further bricks that were marked by hand


class Raid:
    def __init__(self, match: MatchState, link: RobotLink | None) -> None:
        self._match, self._link = match, link
        self._told: RaidPosition | None = None
        self._told_at, self._met = -math.inf, False
        self._order = Progress()
        self._show()

    def set(self, raid: RaidPosition) -> None:
        self._match.raid, self._match.raid_begun = raid, True
        self._show()

    def copy_stage_one(self, planned: Mapping[int, Colour]) -> None:
        """The marked bricks, or the planned ones if none is marked."""
        position = Position.after_stage_one(self._match.castles, self._match.laid or planned)
        self.set(RaidPosition({cell: pile.bricks for cell, pile in position.piles.items()}))
        self._met = False

    def follow(self, status: RobotStatus, planned: Mapping[int, Colour], now: float) -> list[str]:
        """Takes in the robot's news, and tells it ours. Gives what the operators should be told."""
        match, link, robot = self._match, self._link, status.copilot
        if link is None or robot is None or not (match.raid_begun or planned):
            return []
        if not match.raid_begun:
            self.copy_stage_one(planned)
        notices = list(self._take_in(robot))
        if not self._met:
            self._met = True
            link.on_fresh_raid(match.raid.piles)
        unheard = not robot.described and now > self._told_at + _REPEAT
        if unheard or self._told is None or self._told.piles != match.raid.piles:
            self._told, self._told_at, most = match.raid, now, BRICKS_PER_LAYER * MOST_LAYERS
            piles = {cell: bricks[:most] for cell, bricks in match.raid.piles.items()}
            link.describe(described(piles, dict.fromkeys(self._further_bricks())))
        return notices

    def robot_view(self, status: RobotStatus) -> Json | None:
        if (robot := status.copilot) is None:
            return None
        aboard = status.arm.bricks if status.arm and robot.side == Side.ATTACKERS.value else ()
        return {
            "side": robot.side,
            "cell": status.pose and cell_at(*status.pose.point),
            "load": [colour.value for colour in aboard if colour],
            "blackout": robot.blackout,
            "order": robot.order.outcome.value if robot.order.request else None,
            "reason": robot.order.reason or None,
        }

    def _show(self) -> None:
        raid = self._match.raid
        self.view: Json = raid.to_json() | {
            "worth": position_view(raid.position),
            "changed": time.monotonic(),
        }

    def _take_in(self, robot: CopilotState) -> Iterator[str]:
        numbers, heard = [change.number for change in robot.changes], self._match.raid_heard
        for change in robot.changes[numbers.index(heard) + 1 if heard in numbers else 0 :]:
            self._match.raid_heard = change.number
            self._apply(change)
            if change.seen:
                yield f"the camera has corrected cell {change.cell}"
        if self._order != (order := robot.order) and order.outcome is Outcome.FAILED:
            yield f"the move has failed: {order.reason}"
        self._order = order

    def _apply(self, change: FieldChange) -> None:
        raid = self._match.raid
        if change.cell is None:
            count = "home" if change.bricks == (change.strip,) else "astray"
            self.set(replace(raid, **{count: min(getattr(raid, count) + 1, ALL_BRICKS)}))
        elif sum(map(len, {**raid.piles, change.cell: change.bricks}.values())) <= ALL_BRICKS:
            self.set(raid.with_piles({change.cell: change.bricks}))

    def _further_bricks(self) -> Iterator[Laid]:
        """They add nothing to a cell's value, but they close lanes."""
        for cell, (_, *further) in self._match.bricks.items():
            for brick in further if cell in self._match.raid.piles else ():
                middle = Pose(*cell_centre(cell), FACING[brick.colour])
                either_side = middle.apply((0.0, _ASIDE)), middle.apply((0.0, -_ASIDE))
                for point in [brick.at] if brick.at else either_side:
                    yield Laid(brick.colour, 0, Pose(*point, middle.yaw))
