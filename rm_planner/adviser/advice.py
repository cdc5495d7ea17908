"""The adviser's answer."""

from dataclasses import dataclass

from rm_planner.adviser.moves import Build, Move, Take, Unload, Wait
from rm_planner.rules import STAGE_TWO_SECONDS, Scores, Side


@dataclass(frozen=True)
class Step:
    side: Side
    move: Move
    start: float  # seconds since stage two began
    end: float

    def to_json(self) -> dict[str, object]:
        move = self.move
        return {
            "action": type(move).__name__.lower(),
            "cell": move.cell if isinstance(move, Build | Take) else None,
            "strip": move.strip.value if isinstance(move, Unload) else None,
            "bricks": [] if isinstance(move, Wait) else [colour.value for colour in move.bricks],
            "layers": move.layers if isinstance(move, Build) else None,
            "seconds_left": round(STAGE_TWO_SECONDS - self.start, 1),
            "seconds": round(self.end - self.start, 1),
        }


@dataclass(frozen=True)
class Advice:
    side: Side
    line: tuple[Step, ...]  # both sides' expected moves to the end of the match, the advised first
    expected: Scores  # at the end of that line
    depth: int  # moves that were searched; the rest of the line is greedy play
    exact: bool  # every line was followed to the end, so neither side can do better
    nodes: int  # positions whose moves were weighed

    @property
    def move(self) -> Move:
        """What to do now."""
        return self.first.move

    @property
    def first(self) -> Step:
        """The advised move with its times. Once time is up, it is a wait of no length."""
        over = Step(self.side, Wait(), STAGE_TWO_SECONDS, STAGE_TWO_SECONDS)
        return self.line[0] if self.line else over

    @property
    def plan(self) -> tuple[Step, ...]:
        """This side's expected moves in order, without its waits."""
        return self._actions(self.side)

    @property
    def feared(self) -> Step | None:
        """The opponent's best reply that was found, or None if it has nothing to do."""
        return next(iter(self._actions(self.side.opponent)), None)

    def to_json(self) -> dict[str, object]:
        return {
            "side": self.side.value,
            "move": self.first.to_json(),
            "plan": [step.to_json() for step in self.plan],
            "feared": self.feared and self.feared.to_json(),
            "expected": self.expected.to_json(),
            "depth": self.depth,
            "exact": self.exact,
            "nodes": self.nodes,
        }

    def _actions(self, side: Side) -> tuple[Step, ...]:
        return tuple(step for step in self.line if step.side is side and step.move != Wait())
