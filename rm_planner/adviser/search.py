"""Alpha-beta search, deepened and widened in rounds until the budget is spent.

Round 0 tries our next move, round 1 also the opponent's reply, round 2 our second move, and so on.
Every other move is greedy, to the end of the match, so each value is a real final margin.
"""

import itertools
import math
import statistics
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from rm_planner.adviser import kernel
from rm_planner.adviser.advice import Advice
from rm_planner.adviser.game import SIDES, Game, Records
from rm_planner.adviser.situation import Situation
from rm_planner.adviser.times import TimeModel
from rm_planner.rules import Position, Side

# How many of the greediest moves are tried. Both double every two rounds, until they take in all.
_FIRST_ROOT_WIDTH = 6
_FIRST_WIDTH = 2


@dataclass(frozen=True)
class Budget:
    """The search stops at whichever limit it meets first.

    With `nodes` alone the advice is the same on every run and machine. `seconds` needs a `clock`,
    such as `time.monotonic`. With neither, the search goes on until it is exact, which only the
    last seconds of a match allow.
    """

    nodes: float = math.inf
    seconds: float = math.inf
    clock: Callable[[], float] | None = None

    def __post_init__(self) -> None:
        if self.seconds < math.inf and self.clock is None:
            raise ValueError("a budget in seconds needs a clock")


def advise(
    situation: Situation, side: Side, budget: Budget, times: TimeModel | None = None
) -> Advice:
    """The best move found for the side, to start at its robot's `free_at`.

    Both sides play for their margin: their own score less the other's. The side moves first, so an
    opponent that is free earlier is taken to have done nothing meanwhile. There is always an
    answer: with a budget of zero it is the greedy move.
    """
    game = Game(times or TimeModel())
    state, mover = game.encode(situation), SIDES.index(side)
    free_at = state[0]["free_at"]
    free_at[:] = free_at.clip(min=free_at[mover])
    search = _Search(game, state, mover, budget)
    search.run()
    steps = []
    for move in search.expected_line():
        steps.append(game.step(state, move))
        kernel.play(state[0], move)
    expected = game.decode(state, situation.position).position.scores()
    return Advice(side, tuple(steps), expected, search.depth, search.exact, search.nodes)


def warm_up() -> None:
    """Compile now, or load the compiled code, so that no later budget pays for it."""
    advise(Situation.at(Position({})), Side.DEFENDERS, Budget(nodes=100))


class _OutOfBudgetError(Exception):
    pass


@dataclass(slots=True)
class _Node:
    """A position, kept from round to round for its move order. Values are the adviser's margin."""

    move: kernel.Record  # that leads here
    greedy_value: float | None = None  # if both sides play greedily from here
    value: float | None = None  # or a bound on it, from the latest round
    children: list["_Node"] = field(default_factory=list)
    has_all_children: bool = False


_Line = tuple[kernel.Record, ...]


@dataclass
class _Candidate:
    """A move that might be advised."""

    node: _Node
    regret: float  # what the greediest move's rate would gain in the same time, beyond this one
    line: _Line
    values: list[float] = field(default_factory=list)  # one from each round
    exact: bool = False

    @property
    def merit(self) -> float:
        """A small change sends a play-out another way, so one round's value is largely luck.

        Judged by that alone, the luckiest of many poor moves would win.
        """
        return self.values[-1] if self.exact else statistics.fmean(self.values) - self.regret


class _Search:
    def __init__(self, game: Game, state: Records, side: int, budget: Budget) -> None:
        self.depth, self.nodes = 0, 0
        self._game, self._state, self._side = game, state, side
        self._most_nodes, self._clock = budget.nodes, budget.clock or (lambda: 0.0)
        self._deadline = self._clock() + budget.seconds
        self.exact = kernel.to_move(state[0]) == kernel.NOBODY
        self._moves = game.ranked(state, side)
        self._best: _Line = () if self.exact else (self._moves[0],)
        self._width = 0
        self._pruned = False  # whether a move that might matter has been left out

    def run(self) -> None:
        candidates: list[_Candidate] = []
        with suppress(_OutOfBudgetError):
            for number in itertools.count():
                if self.exact:
                    return
                candidates.sort(key=lambda candidate: -candidate.merit)
                width = _FIRST_ROOT_WIDTH << number // 2
                candidates += map(self._candidate, self._moves[len(candidates) : width])
                self._round(candidates, number)
                self.exact = width >= len(self._moves) and all(one.exact for one in candidates)

    def expected_line(self) -> _Line:
        return (*self._best, *self._game.play_out(_after(self._state, *self._best)))

    def _candidate(self, move: kernel.Record) -> _Candidate:
        ticks = move["end"] - self._state[0]["free_at"][self._side]
        return _Candidate(_Node(move), (self._moves[0]["rate"] - move["rate"]) * ticks, (move,))

    def _round(self, candidates: list[_Candidate], number: int) -> None:
        """The last round's best goes first, so that an unfinished round is of use too."""
        best = -math.inf
        for candidate in candidates:
            while len(candidate.values) <= number and not candidate.exact:
                self._deepen(candidate)
            if candidate.merit > best:
                best, self._best, self.depth = candidate.merit, candidate.line, number + 1

    def _deepen(self, candidate: _Candidate) -> None:
        number = len(candidate.values)
        ours, theirs = number // 2, (number + 1) // 2
        self._width, self._pruned = _FIRST_WIDTH << theirs, False
        value, line = self._visit(candidate.node, self._state, ours, theirs, -math.inf, math.inf)
        candidate.values.append(value)
        candidate.line, candidate.exact = line, not self._pruned

    def _visit(
        self, node: _Node, before: Records, ours: int, theirs: int, alpha: float, beta: float
    ) -> tuple[float, _Line]:
        """The value of the node's move, when each side may still choose so many moves freely."""
        if self.nodes >= self._most_nodes or self._clock() >= self._deadline:
            raise _OutOfBudgetError
        self.nodes += 1
        state = _after(before, node.move)
        side = kernel.to_move(state[0])
        if side == kernel.NOBODY or ours == theirs == 0:
            self._pruned |= side != kernel.NOBODY
            node.value = self._greedy_value(node, state)
            return node.value, (node.move,)
        our_turn = side == self._side
        width = self._width if (ours if our_turn else theirs) else 1
        ours, theirs = max(ours - our_turn, 0), max(theirs - (not our_turn), 0)
        best = -math.inf if our_turn else math.inf
        best_line: _Line = ()
        for child in self._children(node, state, side, width):
            value, line = self._visit(child, state, ours, theirs, alpha, beta)
            if value > best if our_turn else value < best:
                best, best_line = value, line
                alpha, beta = (max(alpha, best), beta) if our_turn else (alpha, min(beta, best))
                if alpha >= beta:
                    break
        node.value = best
        return best, (node.move, *best_line)

    def _children(self, node: _Node, state: Records, side: int, width: int) -> list[_Node]:
        """The `width` greediest moves, with those that did best in the last round first."""
        children = node.children
        sign = -1 if side == self._side else 1
        children.sort(key=lambda child: math.inf if child.value is None else sign * child.value)
        if len(children) < width and not node.has_all_children:
            moves = self._game.ranked(state, side)
            node.has_all_children = len(moves) <= width
            if not children:  # the greediest move leads where the node's own play-out led
                children.append(_Node(moves[0].copy(), node.greedy_value))
            children += map(_Node, moves[len(children) : width].copy())
        self._pruned |= not node.has_all_children
        return children

    def _greedy_value(self, node: _Node, state: Records) -> float:
        if node.greedy_value is None:
            self.nodes += len(self._game.play_out(state))
            margin = kernel.margin(state[0])
            node.greedy_value = margin if self._side == kernel.DEFENDERS else -margin
        return node.greedy_value


def _after(state: Records, *moves: kernel.Record) -> Records:
    state = state.copy()
    for move in moves:
        kernel.play(state[0], move)
    return state
