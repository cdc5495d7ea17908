"""Stage one: roads between castles, against the clock."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations

from rm_common.field import (
    BRICK_LENGTH,
    BRICK_WIDTH,
    CELL_SIZE,
    LINE_WIDTH,
    SIDE,
    Colour,
    cell_at,
    cell_centre,
)
from rm_planner.board import CASTLE_COUNT, Board
from rm_planner.disjoint_paths import count_disjoint_paths

MATCH_SECONDS = 420.0
THROW_HEIGHT = 0.03  # metres; a brick let go higher above the floor than this was thrown

POINTS_PER_BRICK_TAKEN = 1
MOST_BRICKS_TAKEN = 50  # later ones earn nothing
POINTS_PER_BRICK_LAID = 2
POINTS_PER_PAIR = 20
BONUS_BY_MOST_EMPTY_CELLS = {0: 150, 1: 130, 2: 110, 5: 80, 8: 40, 12: 20}


@dataclass(frozen=True)
class FloorBrick:
    """A loose brick: its centre in the map frame, and the heading of its long side."""

    colour: Colour
    x: float
    y: float
    yaw: float
    counts: bool = True  # False while it moves, or if it was thrown


@dataclass(frozen=True)
class ScoreSheet:
    """What was achieved, and the points that follow from it."""

    taken: int  # bricks taken from the supply
    cells: int  # road cells that hold a brick
    pairs: int  # pairs of castles joined
    empty: int  # road cells that hold none
    further: int = 0  # bricks in road cells, beyond the first of each

    @property
    def laid(self) -> int:
        return self.cells + self.further

    @property
    def taken_points(self) -> int:
        return POINTS_PER_BRICK_TAKEN * min(self.taken, MOST_BRICKS_TAKEN)

    @property
    def laid_points(self) -> int:
        return POINTS_PER_BRICK_LAID * self.laid

    @property
    def pair_points(self) -> int:
        return POINTS_PER_PAIR * self.pairs

    @property
    def bonus(self) -> int:
        earned = (bonus for most, bonus in BONUS_BY_MOST_EMPTY_CELLS.items() if self.empty <= most)
        return max(earned, default=0)

    @property
    def total(self) -> int:
        return self.taken_points + self.laid_points + self.pair_points + self.bonus


_FREE_CELLS = SIDE * SIDE - CASTLE_COUNT
# With one brick in each cell. Further bricks score on top of it.
TILING_SCORE = ScoreSheet(_FREE_CELLS, _FREE_CELLS, pairs=CASTLE_COUNT // 2, empty=0).total


def cell_of(brick: FloorBrick) -> int | None:
    """The cell that the brick lies wholly inside, clear of the grid lines, if there is one."""
    cell = cell_at(brick.x, brick.y)
    if cell is None:
        return None
    centre_x, centre_y = cell_centre(cell)
    cos, sin = abs(math.cos(brick.yaw)), abs(math.sin(brick.yaw))
    reach_x = abs(brick.x - centre_x) + (BRICK_LENGTH * cos + BRICK_WIDTH * sin) / 2
    reach_y = abs(brick.y - centre_y) + (BRICK_LENGTH * sin + BRICK_WIDTH * cos) / 2
    return cell if max(reach_x, reach_y) <= (CELL_SIZE - LINE_WIDTH) / 2 else None


def score_field(
    board: Board, taken: int, bricks: Iterable[FloorBrick], displaced: Collection[int] = ()
) -> ScoreSheet:
    """Score the bricks as they lie, after `taken` have left the supply."""
    laid: defaultdict[int, list[Colour]] = defaultdict(list)
    for brick in bricks:
        if brick.counts and (cell := cell_of(brick)) is not None:
            laid[cell].append(brick.colour)
    return score_cells(board, taken, laid, displaced)


def score_cells(
    board: Board,
    taken: int,
    laid: Mapping[int, Collection[Colour]],
    displaced: Collection[int] = (),
) -> ScoreSheet:
    """`laid` has each brick that counts, and `displaced` the cells that castles have left."""
    free_cells = board.free_cells
    filled = {cell: laid[cell] for cell in free_cells if laid.get(cell)}
    pairs = 0
    for colour in Colour:
        paved = {cell for cell, colours in filled.items() if set(colours) == {colour}}
        standing = [cell for cell in board.castles_of(colour) if cell not in displaced]
        pairs += _pairs_joined(board, standing, paved)
    further = sum(map(len, filled.values())) - len(filled)
    return ScoreSheet(taken, len(filled), pairs, len(free_cells) - len(filled), further)


def _pairs_joined(board: Board, castles: list[int], paved: set[int]) -> int:
    """The most roads that can be traced at once between one colour's castles."""
    # However the castles pair, some half of them holds just one end of each road.
    most, pairs = len(castles) // 2, 0
    for half in combinations(castles, most):
        others = set(castles) - set(half)
        pairs = max(pairs, count_disjoint_paths(half, others, paved, board.neighbours))
        if pairs == most:
            break
    return pairs
