"""The match as the operators know it: castles, laid bricks and the clock."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass

from rm_common.field import Colour
from rm_planner.board import CASTLES_PER_COLOUR, Board

_UNDO_DEPTH = 200


@dataclass(frozen=True)
class Piece:
    colour: Colour
    castle: bool  # or else a laid brick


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


Change = Mapping[int, Piece | None]  # by cell; None empties it


class MatchState:
    def __init__(self, pieces: Mapping[int, Piece], clock: MatchClock) -> None:
        self.pieces, self.clock = dict(pieces), clock
        self._undo: deque[Change] = deque(maxlen=_UNDO_DEPTH)

    @property
    def castles(self) -> dict[int, Colour]:
        return {cell: piece.colour for cell, piece in self.pieces.items() if piece.castle}

    @property
    def laid(self) -> dict[int, Colour]:
        return {cell: piece.colour for cell, piece in self.pieces.items() if not piece.castle}

    @property
    def board(self) -> Board | None:
        """None until there are just four castles of each colour."""
        colours = list(self.castles.values())
        complete = all(colours.count(colour) == CASTLES_PER_COLOUR for colour in Colour)
        return Board(self.castles) if complete else None

    @property
    def last_undo(self) -> Change:
        """What `undo` would do."""
        return self._undo[-1] if self._undo else {}

    def moves_castles(self, change: Change) -> bool:
        pairs = ((self.pieces.get(cell), piece) for cell, piece in change.items())
        return any(piece and piece.castle for pair in pairs if pair[0] != pair[1] for piece in pair)

    def replacement(self, castles: Mapping[int, Colour]) -> Change:
        """The change to a field with only these castles."""
        standing = {cell: Piece(colour, castle=True) for cell, colour in castles.items()}
        return {**dict.fromkeys(self.pieces), **standing}

    def edit(self, change: Change) -> None:
        """A person's change. Undoing it leaves alone what the robot has laid elsewhere since."""
        before = {cell: self.pieces.get(cell) for cell in change}
        if before != change:
            self._undo.append(before)
            self.record(change)

    def rematch(self) -> None:
        self.edit(dict.fromkeys(self.laid))
        self.clock = MatchClock()

    def record(self, change: Change) -> None:
        merged = {**self.pieces, **change}
        self.pieces = {cell: piece for cell, piece in sorted(merged.items()) if piece is not None}

    def undo(self) -> None:
        if self._undo:
            self.record(self._undo.pop())
