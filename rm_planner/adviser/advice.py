"""The adviser's answer."""

from dataclasses import dataclass

from rm_planner.adviser.moves import Move, Wait
from rm_planner.rules import Scores, Side


@dataclass(frozen=True)
class Step:
    side: Side
    move: Move
    start: float  # seconds since stage two began
    end: float


@dataclass(frozen=True)
class Advice:
    side: Side
    line: tuple[Step, ...]  # both sides' expected moves to the end of the match, the advised first
    expected: Scores  # at the end of that line
    depth: int  # moves looked ahead; beyond them both sides are taken to play greedily
    exact: bool  # every line was followed to the end, so neither side can do better
    nodes: int  # positions whose moves were weighed

    @property
    def move(self) -> Move:
        """What to do now."""
        return self.line[0].move if self.line else Wait()

    @property
    def plan(self) -> tuple[Step, ...]:
        """This side's expected moves in order, without its waits."""
        return self._actions(self.side)

    @property
    def feared(self) -> Step | None:
        """The opponent's best reply that was found, or None if it has nothing to do."""
        return next(iter(self._actions(self.side.opponent)), None)

    def _actions(self, side: Side) -> tuple[Step, ...]:
        return tuple(step for step in self.line if step.side is side and step.move != Wait())
