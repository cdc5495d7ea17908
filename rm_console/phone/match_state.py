"""The match as the operators know it: castles, laid bricks and the clock."""

import math
from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from rm_common.field import BRICK_WIDTH, Colour, cell_at
from rm_common.geometry import Point
from rm_console.phone.raid_position import RaidPosition
from rm_planner.board import CASTLES_PER_COLOUR, Board

_UNDO_DEPTH = 200


@dataclass(frozen=True)
class Piece:
    colour: Colour
    castle: bool  # or else a laid brick
    at: Point | None = None  # on the map, of a brick that the robot has laid


@dataclass(frozen=True)
class MatchClock:
    """Times are seconds since 1970, so that the clock runs on while the console restarts."""

    banked: float = 0.0
    running_since: float | None = None

    def elapsed(self, now: float) -> float:
        since = now if self.running_since is None else self.running_since
        return self.banked + max(now - since, 0.0)

    def started(self, now: float) -> "MatchClock":
        return MatchClock(self.elapsed(now), now)

    def paused(self, now: float) -> "MatchClock":
        return MatchClock(self.elapsed(now))


Pieces = Mapping[int, tuple[Piece, ...]]  # by cell: a castle, or bricks with the latest last


@dataclass(frozen=True)
class Change:
    """What it leaves as None stays as it is."""

    cells: Pieces
    clock: MatchClock | None = None
    strays: tuple[Point, ...] | None = None
    is_fresh_field: bool = False  # or the undoing of one


class MatchState:
    def __init__(self, pieces: Pieces, clock: MatchClock, strays: Iterable[Point] = ()) -> None:
        self.pieces, self.clock = dict(pieces), clock
        self.strays = tuple(strays)  # bricks that the robot has put down in no cell
        self.counted: set[int] = set()  # the numbers of the robot's brick moves that are in here
        self.raid, self.raid_begun = RaidPosition(), False  # since the field was last fresh
        self.raid_heard = 0  # the number of the robot's latest change that is in it
        self._undo: deque[Change] = deque(maxlen=_UNDO_DEPTH)

    @property
    def castles(self) -> dict[int, Colour]:
        return {cell: pile[0].colour for cell, pile in self.pieces.items() if pile[0].castle}

    @property
    def bricks(self) -> Pieces:
        return {cell: pile for cell, pile in self.pieces.items() if not pile[0].castle}

    @property
    def laid(self) -> dict[int, Colour]:
        """The latest brick of each cell."""
        return {cell: pile[-1].colour for cell, pile in self.bricks.items()}

    @property
    def board(self) -> Board | None:
        """None until there are just four castles of each colour."""
        colours = list(self.castles.values())
        complete = all(colours.count(colour) == CASTLES_PER_COLOUR for colour in Colour)
        return Board(self.castles) if complete else None

    @property
    def last_undo(self) -> Change | None:
        """What would take the last edit back."""
        return self._undo[-1] if self._undo else None

    def moves_castles(self, change: Change) -> bool:
        pairs = ((self.pieces.get(cell, ()), pile) for cell, pile in change.cells.items())
        return any(piece.castle for old, new in pairs if old != new for piece in (*old, *new))

    def fresh_field(self, castles: Mapping[int, Colour], clock: MatchClock | None) -> Change:
        """The change to a field with only these castles."""
        standing = {cell: (Piece(colour, castle=True),) for cell, colour in castles.items()}
        return Change({**dict.fromkeys(self.pieces, ()), **standing}, clock, (), True)

    def marking(self, cell: int, colour: Colour, another: bool) -> Change:
        """A stray that lies partly in the cell is this very brick."""
        is_new = another or cell not in self.pieces
        at = next((stray for stray in self.strays if is_new and cell_at(*stray) == cell), None)
        strays = None if at is None else tuple(each for each in self.strays if each is not at)
        pile = self.bricks.get(cell, ())
        kept = pile if another else pile[:-1]  # or else it corrects the latest brick's colour
        return Change({cell: (*kept, Piece(colour, False, at))}, None, strays)

    def unmarking(self, cell: int) -> Change:
        """Of the cell's latest brick. One that the robot has laid still counts as taken."""
        pile = self.bricks.get(cell, ())
        at = pile[-1].at if pile else None
        return Change({cell: pile[:-1]}, None, None if at is None else (*self.strays, at))

    def edit(self, change: Change) -> None:
        """A person's change. Undoing it leaves alone what the robot has laid elsewhere since."""
        before = Change(
            {cell: self.pieces.get(cell, ()) for cell in change.cells},
            change.clock and self.clock,
            None if change.strays is None else self.strays,
            change.is_fresh_field,
        )
        if before != change:
            self._undo.append(before)
            self._apply(change)

    def undo(self) -> None:
        if self._undo:
            self._apply(self._undo.pop())

    def put(self, cell: int, brick: Piece) -> None:
        self._apply(Change({cell: (*self.bricks.get(cell, ()), brick)}))

    def take(self, point: Point) -> int | None:
        """The robot has picked up what lay here. Gives the cell that has lost a brick."""
        cell = cell_at(*point)
        pile = [] if cell is None else list(self.bricks.get(cell, ()))

        def distance(at: Point | None) -> float:
            return BRICK_WIDTH if at is None else math.dist(at, point)

        stray = min(self.strays, key=distance, default=None)
        brick = min(pile, key=lambda each: distance(each.at), default=None)
        if stray and distance(stray) < min(BRICK_WIDTH, distance(brick.at if brick else None)):
            self.strays = tuple(each for each in self.strays if each is not stray)
        elif brick and cell is not None:
            pile.remove(brick)
            self._apply(Change({cell: tuple(pile)}))
            return cell
        return None

    def _apply(self, change: Change) -> None:
        merged = {**self.pieces, **change.cells}
        self.pieces = {cell: pile for cell, pile in sorted(merged.items()) if pile}
        self.clock = change.clock or self.clock
        self.raid_begun &= not change.is_fresh_field
        self.strays = self.strays if change.strays is None else change.strays
