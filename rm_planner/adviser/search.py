"""Alpha-beta search, deepened and widened in rounds until the budget is spent."""

import itertools
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import cast

from rm_planner.adviser import kernel
from rm_planner.adviser.advice import Advice
from rm_planner.adviser.game import SIDES, Game, Records
from rm_planner.adviser.situation import Situation
from rm_planner.adviser.times import TimeModel
from rm_planner.rules import Position, Side

# How many of the greediest moves are tried. Both grow with the rounds, until they take in all.
_FIRST_ROOT_WIDTH = 32
_FIRST_WIDTH = 4


@dataclass(frozen=True)
class Budget:
    """The search stops at whichever limit it meets first.

    With `nodes` alone the advice is the same on every run and machine. `seconds` needs a `clock`,
    such as `time.monotonic`.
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
    answer: with no budget at all it is the greedy move.
    """
    game = Game(times or TimeModel())
    search = _Search(game, budget)
    state, mover = game.encode(situation), SIDES.index(side)
    free_at = state[0]["free_at"]
    free_at[:] = free_at.clip(min=free_at[mover])
    search.run(state, mover)
    steps = []
    for move in search.expected_line(state):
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


class _Search:
    def __init__(self, game: Game, budget: Budget) -> None:
        self.depth, self.exact, self.nodes = 0, False, 0
        self._game, self._most_nodes = game, budget.nodes
        self._clock = budget.clock or (lambda: 0.0)
        self._deadline = self._clock() + budget.seconds
        self._best: _Line = ()
        self._side = self._width = 0
        self._pruned = False  # whether this round has left out a move that might matter

    def run(self, state: Records, side: int) -> None:
        if kernel.to_move(state[0]) == kernel.NOBODY:
            self.exact = True
            return
        self._side, self._best = side, (self._game.ranked(state, side)[0],)
        root = _Node(None)
        with suppress(_OutOfBudgetError):
            for number in itertools.count():
                self._round(root, state, number)
                if not self._pruned:
                    self.exact = True
                    return

    def expected_line(self, state: Records) -> _Line:
        return (*self._best, *self._game.play_out(_after(state, *self._best)))

    def _round(self, root: _Node, state: Records, number: int) -> None:
        """Each round frees one more move from greed, ours and the opponent's in turn."""
        ours, theirs = number // 2 + 1, (number + 1) // 2
        self._width, self._pruned = _FIRST_WIDTH << theirs, False
        best = -math.inf
        for child in self._children(root, state, self._side, _FIRST_ROOT_WIDTH << number):
            value, line = self._visit(child, state, ours - 1, theirs, best, math.inf)
            # The last round's best comes first, so an unfinished round is no worse informed.
            if value > best:
                best, self._best, self.depth = value, line, ours + theirs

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
        best, best_line = -math.inf if our_turn else math.inf, cast(_Line, ())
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
