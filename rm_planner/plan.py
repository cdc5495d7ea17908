"""The planner's answer. It loads no numba, so that any part of the robot can hold one."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from rm_common.field import Colour
from rm_common.messages import FieldPlan, Road
from rm_planner.board import Board
from rm_planner.rows import plan_rows
from rm_planner.rules import ScoreSheet


@dataclass(frozen=True)
class Plan:
    board: Board
    roads: tuple[Road, ...]
    count: int  # how many full tilings the board has
    reason: str | None  # why it has none
    laid: Mapping[int, Colour] = field(default_factory=dict, hash=False)  # bricks already there
    quickest: bool = False  # chosen by the time that it takes to lay, and not by its haul
    blocked: frozenset[int] = frozenset()  # cells that no robot can reach

    @property
    def full(self) -> bool:
        return self.count > 0

    @property
    def road_bricks(self) -> dict[int, Colour]:
        return {cell: road.colour for road in self.roads for cell in road.cells[1:-1]}

    @property
    def spare_bricks(self) -> dict[int, Colour]:
        """A brick from the nearest supply for each cell off the roads, where it still scores."""
        on_roads = self.road_bricks
        off_roads = (
            c for c in self.board.free_cells if c not in on_roads and c not in self.blocked
        )
        return {cell: self.laid.get(cell) or self.board.nearest_supply(cell) for cell in off_roads}

    @property
    def bricks(self) -> dict[int, Colour]:
        """Every brick to lay, by cell."""
        return self.road_bricks | self.spare_bricks

    @property
    def haul(self) -> int:
        """The cells travelled from the supplies by the bricks of the roads."""
        return sum(self.board.haul(cell, colour) for cell, colour in self.road_bricks.items())

    @property
    def score(self) -> ScoreSheet:
        """The score once every brick is laid."""
        # No spare brick joins a further pair, or the planner would have made it a road.
        free = self.board.free_cells
        filled = len(set(free) - self.blocked)
        return ScoreSheet(filled, filled, len(self.roads), empty=len(free) - filled)

    @property
    def summary(self) -> str:
        """The plan in one line, for a heading."""
        if self.full:
            tilings = f"{self.count:,} full tiling{'s' if self.count > 1 else ''}"
            haul = "the quickest found has haul" if self.quickest else "least haul"
            return f"{tilings}, {haul} {self.haul}, {self.score.total} points"
        pairs = f"{len(self.roads)}/{len(self.board.castles) // 2} pairs"
        cells = f"{len(self.road_bricks)}/{len(self.board.free_cells)} cells on roads"
        return f"no full tiling; {pairs}, {cells}, {self.score.total} points"

    def for_mission(self) -> FieldPlan:
        roads = tuple(road.cells for road in self.roads)
        return FieldPlan(
            dict(self.board.castles),
            self.bricks,
            roads,
            frozenset(self.laid),
            rows=plan_rows(self.bricks),
        )

    def to_json(self) -> dict[str, object]:
        return {
            "full": self.full,
            "count": self.count,
            "haul": self.haul,
            "roads": [
                {"colour": road.colour.value, "cells": list(road.cells)} for road in self.roads
            ],
            "reason": self.reason,
            "spares": [
                {"colour": colour.value, "cell": cell} for cell, colour in self.spare_bricks.items()
            ],
            "score": self.score.total,
        }
