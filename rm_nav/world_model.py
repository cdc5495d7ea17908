"""What the robot believes to stand on the field. Everything that must avoid things asks here."""

import math
from collections.abc import Iterable, Mapping
from functools import cache

import numpy as np

from rm_common.boxes import Box, as_rows
from rm_common.camera import Floats
from rm_common.dimensions import Dimensions
from rm_common.field import (
    BRICK_LENGTH,
    BRICK_WIDTH,
    CASTLE_WIDTH,
    CELL_SIZE,
    FIELD_SIZE,
    SIDE,
    Colour,
    cell_at,
    cell_centre,
)
from rm_common.geometry import Point, Pose
from rm_common.messages import Kind, Laid, Piece, Presence
from rm_common.supply import ROWS_FROM_WALL, Slot, supply_pose, supply_slots
from rm_nav.field_state import FieldState
from rm_nav.free_space import FreeSpace
from rm_nav.obstacle_tracker import ObstacleTracker

_MIDDLE = FIELD_SIZE / 2
# As thick as the field, so that a pose which has strayed into a wall still has the right way out.
BORDER = as_rows(
    Box(Pose(_MIDDLE + x * FIELD_SIZE, _MIDDLE + y * FIELD_SIZE), *size)
    for x, y, size in (
        *((side, 0, (FIELD_SIZE, 3 * FIELD_SIZE)) for side in (-1, 1)),
        *((0, side, (3 * FIELD_SIZE, FIELD_SIZE)) for side in (-1, 1)),
    )
)
_DEPTH = ROWS_FROM_WALL[0] + BRICK_LENGTH / 2
_STRIPS = [Box(supply_pose(c, 0.0, _DEPTH / 2), _DEPTH, SIDE * CELL_SIZE) for c in Colour]
_SIZES = {Kind.BRICK: (BRICK_LENGTH, BRICK_WIDTH), Kind.CASTLE: (CASTLE_WIDTH, CASTLE_WIDTH)}
_DOUBT = {Kind.BRICK: 1.0, Kind.CASTLE: 2.0}  # sigmas by which an outline is widened


class WorldModel:
    def __init__(self, robot: Dimensions, walls: Iterable[Box] = ()) -> None:
        self.robot, self.walls = robot, as_rows(walls)
        self.strangers = ObstacleTracker(robot)
        self.observe(())
        self.set_out({})

    def observe(self, pieces: tuple[Piece, ...]) -> None:
        """Take in the localiser's map."""
        self.pieces = pieces
        self._at_home = {(p.kind, p.home): p for p in pieces if p.home is not None}
        self.loose = [piece for piece in pieces if piece.home is None]

    def piece_of(self, slot: Slot) -> Piece | None:
        """What the camera knows of a supply brick, if it has looked there."""
        return self._at_home.get((Kind.BRICK, _slot_numbers()[slot]))

    def in_slot(self, slot: Slot) -> Pose | None:
        """Where a supply brick stands, or None if it is not there."""
        if not self.state.heaps.get(slot):
            return None
        if (piece := self.piece_of(slot)) is None:
            return slot.pose
        return None if piece.presence is Presence.GONE else piece.pose

    def set_out(self, castles: Mapping[int, Colour]) -> None:
        """A fresh field: these castles, full supplies and nothing laid."""
        self.castles = castles
        self.state = FieldState.untouched()
        # By cell, with its pose on the map. None is someone else's brick, somewhere in the middle.
        self.laid: dict[int, Laid | None] = {}
        self.shunned: set[int] = set()  # cells that may hold a brick which no one has told of
        self.placed: dict[int, Laid] = {}  # let go over a cell, but not yet seen to lie in it
        self.further: list[Laid] = []  # beside the first brick of a cell
        self.allys_bricks = as_rows(())

    @property
    def own_bricks(self) -> dict[int, Laid]:
        return {cell: brick for cell, brick in self.laid.items() if brick is not None}

    @property
    def all_own(self) -> list[Laid]:
        """Every brick that this robot has let go in a cell."""
        return [*(self.own_bricks | self.placed).values(), *self.further]

    def bricks_in(self, cell: int) -> Floats:
        """Those whose place is known, from the camera or from the robot that laid them."""
        pieces = (piece for piece in self.loose if piece.presence is not Presence.GONE)
        boxes = [
            *(outline(p, doubt=False) for p in pieces),
            *(brick_box(b.pose) for b in self.further),
        ]
        rows = np.vstack([as_rows(boxes), self.allys_bricks])
        inside: Floats = rows[abs(rows[:, :2] - cell_centre(cell)).max(axis=1) < CELL_SIZE / 2]
        return inside

    def mark(self, laid: Iterable[int], cleared: Iterable[int] = ()) -> None:
        """Take in what people or the teammate say of these cells."""
        for cell in cleared:
            self.laid.pop(cell, None)
            self.placed.pop(cell, None)
            self.further = [each for each in self.further if cell_at(*each.pose.point) != cell]
        for cell in laid:
            self.laid.setdefault(cell, None)

    def free_space(self) -> FreeSpace:
        """In stage one."""
        return FreeSpace(
            np.vstack([self.castle_boxes(), self.bricks(), self.walls]), self.robot.base
        )

    def lanes(self, here: Point, into_supply: bool) -> FreeSpace:
        """In stage two. The other side may have put bricks anywhere, so every cell is shunned."""
        under_robot = {cell_at(*here)} - self.state.piles.keys()
        cells = set(range(SIDE * SIDE)) - under_robot
        slots = (s for s in supply_slots() if self.state.heaps.get(s) or not into_supply)
        loose = (
            Pose(*cell_centre(cell)).compose(brick.pose)
            for cell, stack in self.state.piles.items()
            for brick in stack
            if math.hypot(*brick.pose.point) > CASTLE_WIDTH / 2
        )
        bricks = map(brick_box, (*loose, *(slot.pose for slot in slots)))
        boxes = as_rows([*map(castle_in, cells), *bricks])
        return FreeSpace(np.vstack([boxes, self.walls]), self.robot.base)

    def castle_boxes(self) -> Floats:
        """One that has not been seen is as wide as it may be misplaced."""
        seen = ((cell, self._at_home.get((Kind.CASTLE, cell))) for cell in self.castles)
        return as_rows(outline(piece) if piece else castle_in(cell) for cell, piece in seen)

    def supply_boxes(self) -> Floats:
        boxes = []
        for number, slot in enumerate(supply_slots()):
            piece = self._at_home.get((Kind.BRICK, number))
            if self.state.heaps.get(slot) and not (piece and piece.presence is Presence.GONE):
                boxes.append(outline(piece) if piece else brick_box(slot.pose))
        return as_rows(boxes)

    def bricks(self) -> Floats:
        """Those of the supplies and the roads, and every stray piece."""
        # A castle's outline also holds a brick that points either way.
        others = {cell for cell, brick in self.laid.items() if brick is None}
        boxes = list(
            map(
                castle_in,
                others
                | (self.shunned - self.laid.keys() - self.placed.keys() - self.castles.keys()),
            )
        )
        boxes += [brick_box(brick.pose) for brick in self.all_own]
        boxes += [outline(piece) for piece in self.loose if piece.presence is not Presence.GONE]
        return np.vstack([as_rows(boxes), self.allys_bricks, self.supply_boxes()])

    def low_obstacles(self) -> Floats:
        """The border and the castles, which a raised gripper passes over, as rows of boxes."""
        return np.vstack([BORDER, self.castle_boxes()])


@cache
def tall_piles() -> Floats:
    """What scanners may meet in stage two. Any cell or supply may hold a pile, told of or not."""
    return as_rows([*map(castle_in, range(SIDE * SIDE)), *_STRIPS])


def castle_in(cell: int) -> Box:
    return Box(Pose(*cell_centre(cell)), CASTLE_WIDTH, CASTLE_WIDTH)


def brick_box(pose: Pose) -> Box:
    return Box(pose, BRICK_LENGTH, BRICK_WIDTH)


def outline(piece: Piece, doubt: bool = True) -> Box:
    (length, width), more = _SIZES[piece.kind], 2 * doubt * _DOUBT[piece.kind] * piece.sigma
    return Box(piece.pose, length + more, width + more)


@cache
def _slot_numbers() -> dict[Slot, int]:
    return {slot: number for number, slot in enumerate(supply_slots())}
