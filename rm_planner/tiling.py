"""The best roads for a board, and random boards that can be tiled in full."""

import random
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache

import numpy as np

from rm_common.field import SIDE, Colour
from rm_common.messages import Road
from rm_planner import sweep
from rm_planner.board import CASTLE_COUNT, DEFAULT_BOARD, Board, builtin_board
from rm_planner.frontier import Integers
from rm_planner.obstructions import find_obstruction
from rm_planner.plan import Plan

__all__ = ["Plan", "Road", "cheapest_plans", "plan_board", "random_board", "replan", "warm_up"]

_NO_SIMPLE_REASON = "an exhaustive search found no way to join all castles and cover every cell"
_BRICKS_IN_THE_WAY = "the laid bricks are in the way"
_CRUMB = 1 << 13  # of a price; all the crumbs of a board are worth less than one cell of haul
_WRONG_COLOUR = 1 << 30  # more than all the bricks of a board cost


def warm_up() -> None:
    """Compile or load all that planning and replanning call, so that no match waits for it."""
    plan_board(builtin_board(DEFAULT_BOARD))


def plan_board(board: Board) -> Plan:
    """A full tiling of least haul or, failing that, the most pairs, most cells and least haul."""
    return _best_plan(board, {})


def replan(plan: Plan, laid: Mapping[int, Colour], blocked: Iterable[int] = ()) -> Plan:
    """The best plan that leaves the laid bricks where they are: a full tiling if one agrees.

    While bricks are only added, and as planned, the roads stay as they are. Otherwise the answer
    depends on the bricks alone, and not on the order in which they came. No road passes a
    `blocked` cell, unless it has its brick.
    """
    blocked = frozenset(blocked).difference(laid)
    if plan.laid.items() <= laid.items() and _agree(plan.roads, laid) and blocked == plan.blocked:
        return replace(plan, laid=dict(laid))
    if blocked:
        diagram = sweep.best_partial_tilings(plan.board, laid, blocked)
        roads, _ = _cheapest_roads(diagram, _untied_hauls(plan.board), laid, free=False)
        reason = f"cell {', '.join(map(str, sorted(blocked)))} cannot be reached"
        return Plan(plan.board, roads, 0, reason, dict(laid), blocked=blocked)
    return _best_plan(plan.board, dict(laid))


def cheapest_plans(plan: Plan, brick_costs: Iterable[Integers]) -> Iterator[Plan]:
    """For each table of costs, the cheapest plan that scores as `plan` and keeps its laid bricks.

    `costs[cell, colour index]` is the price, up to 10,000,000, of laying that brick. Spare bricks
    count too. The tables are read one at a time, so each may depend on the plans before it.
    """
    board = plan.board
    diagram = sweep.full_tilings(board) if plan.full else None
    diagram = diagram or sweep.best_partial_tilings(board, plan.laid)
    spares = _hauls(board.rows, board.columns).argmin(axis=1, keepdims=True)
    for costs in brick_costs:
        if costs.shape != (len(board.cells), len(Colour)):
            raise ValueError(f"costs go by cell and colour, but their shape is {costs.shape}")
        beyond_a_spare = costs - np.take_along_axis(costs, spares, axis=1)
        yield replace(plan, roads=_cheapest_roads(diagram, beyond_a_spare, plan.laid)[0])


def random_board(seed: int) -> Board:
    """One of the layouts that have a full tiling, each as likely as any other."""
    generator = random.Random(seed)
    while True:
        # Python promises a stable sequence for random() alone, not for shuffle() or sample().
        cells = sorted(range(SIDE * SIDE), key=lambda _: generator.random())
        board = Board.from_cells(cells[:CASTLE_COUNT], name=f"random board {seed}")
        if find_obstruction(board) is None and sweep.full_tilings(board) is not None:
            return board


def _best_plan(board: Board, laid: Mapping[int, Colour]) -> Plan:
    hauls = _untied_hauls(board) if laid else _hauls(board.rows, board.columns)
    if (tilings := sweep.full_tilings(board)) is None:
        reason = find_obstruction(board) or _NO_SIMPLE_REASON
    else:
        roads, count = _cheapest_roads(tilings, hauls, laid, free=False)
        if not laid or _agree(roads, laid):
            return Plan(board, roads, count, None, laid)
        reason = _BRICKS_IN_THE_WAY
    del tilings  # or two diagrams would be held at once
    roads, _ = _cheapest_roads(sweep.best_partial_tilings(board, laid), hauls, laid, free=False)
    return Plan(board, roads, 0, reason, laid)


def _agree(roads: tuple[Road, ...], laid: Mapping[int, Colour]) -> bool:
    return all(laid.get(cell, road.colour) is road.colour for road in roads for cell in road.cells)


def _cheapest_roads(
    diagram: sweep.Diagram, brick_costs: Integers, laid: Mapping[int, Colour], free: bool = True
) -> tuple[tuple[Road, ...], int]:
    """A brick that is laid costs nothing if it is `free`, and otherwise keeps its price."""
    # Always a copy of one type and layout, since any other would be compiled afresh.
    costs = brick_costs.astype(np.int32, order="C")
    for cell, brick in laid.items():
        right = [colour is brick for colour in Colour]
        costs[cell] = np.where(right, 0 if free else costs[cell], _WRONG_COLOUR)
    return sweep.cheapest_roads(diagram, costs)


def _untied_hauls(board: Board) -> Integers:
    """With one plan strictly the cheapest, it stays so while its own bricks are laid."""
    generator, hauls = random.Random(0), _hauls(board.rows, board.columns)
    crumbs = [int(generator.random() * _CRUMB) for _ in range(hauls.size)]
    return hauls * (_CRUMB * SIDE * SIDE) + np.array(crumbs, np.int32).reshape(hauls.shape)


@cache
def _hauls(rows: int, columns: int) -> Integers:
    board = Board({}, rows, columns)
    hauls = [[board.haul(cell, colour) for colour in Colour] for cell in board.cells]
    return np.array(hauls, np.int32)
