"""The best roads for a board, and random boards that can be tiled in full."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from rm_common.field import SIDE, Colour
from rm_planner import sweep
from rm_planner.board import CASTLE_COUNT, Board
from rm_planner.frontier import Integers
from rm_planner.obstructions import find_obstruction
from rm_planner.plan import Plan, Road

__all__ = ["Plan", "Road", "cheapest_plans", "plan_board", "random_board", "replan"]

_NO_SIMPLE_REASON = "an exhaustive search found no way to join all castles and cover every cell"
_BRICKS_IN_THE_WAY = "the laid bricks are in the way"
_WRONG_COLOUR = 1 << 24  # more than all the bricks of a board cost


def plan_board(board: Board) -> Plan:
    """A full tiling of least haul or, failing that, the most pairs, most cells and least haul."""
    obstruction = find_obstruction(board)
    tilings = None if obstruction else sweep.full_tilings(board)
    if tilings is not None:
        return Plan(board, _roads_of_least_haul(tilings), tilings.count, reason=None)
    roads = _roads_of_least_haul(sweep.best_partial_tilings(board))
    return Plan(board, roads, count=0, reason=obstruction or _NO_SIMPLE_REASON)


def replan(plan: Plan, laid: Mapping[int, Colour]) -> Plan:
    """The best plan that leaves the laid bricks where they are: a full tiling if one agrees.

    While bricks are only added, and as planned, the roads stay as they are.
    """
    board = plan.board
    if plan.laid.items() <= laid.items() and _agree(plan.roads, laid):
        return replace(plan, laid=dict(laid))
    if plan.laid:  # its roads may go round a brick that is gone
        return replan(plan_board(board), laid)
    if plan.full and (tilings := sweep.full_tilings(board)) is not None:
        roads = _roads_of_least_haul(tilings, laid)
        if _agree(roads, laid):
            return replace(plan, roads=roads, laid=dict(laid))
    roads = _roads_of_least_haul(sweep.best_partial_tilings(board, laid), laid)
    return Plan(board, roads, 0, plan.reason or _BRICKS_IN_THE_WAY, dict(laid))


def cheapest_plans(plan: Plan, brick_costs: Iterable[Integers]) -> Iterator[Plan]:
    """For each table of costs, the cheapest plan that scores as `plan` and keeps its laid bricks.

    `costs[cell, colour index]` is the price, up to 100,000, of laying that brick. Spare bricks
    count too. The tables are read one at a time, so each may depend on the plans before it.
    """
    board = plan.board
    diagram = sweep.full_tilings(board) if plan.full else None
    diagram = diagram or sweep.best_partial_tilings(board, plan.laid)
    spares = [list(Colour).index(board.nearest_supply(cell)) for cell in board.cells]
    for costs in brick_costs:
        beyond_a_spare = costs - costs[board.cells, spares][:, np.newaxis]
        yield replace(plan, roads=_cheapest_roads(diagram, beyond_a_spare, plan.laid))


def random_board(seed: int) -> Board:
    """One of the layouts that have a full tiling, each as likely as any other."""
    generator = random.Random(seed)
    while True:
        # Python promises a stable sequence for random() alone, not for shuffle() or sample().
        cells = sorted(range(SIDE * SIDE), key=lambda _: generator.random())
        board = Board.from_cells(cells[:CASTLE_COUNT], name=f"random board {seed}")
        if find_obstruction(board) is None and sweep.full_tilings(board) is not None:
            return board


def _agree(roads: tuple[Road, ...], laid: Mapping[int, Colour]) -> bool:
    return all(laid.get(cell, road.colour) is road.colour for road in roads for cell in road.cells)


def _roads_of_least_haul(
    diagram: sweep.Diagram, laid: Mapping[int, Colour] | None = None
) -> tuple[Road, ...]:
    board = diagram.board
    hauls = np.array([[board.haul(cell, colour) for colour in Colour] for cell in board.cells])
    return _cheapest_roads(diagram, hauls, laid or {})


def _cheapest_roads(
    diagram: sweep.Diagram, brick_costs: Integers, laid: Mapping[int, Colour]
) -> tuple[Road, ...]:
    costs = brick_costs.astype(np.int32)
    costs[list(diagram.board.castles)] = 0
    for cell, brick in laid.items():
        costs[cell] = [0 if colour is brick else _WRONG_COLOUR for colour in Colour]
    return _trace_roads(diagram.board, sweep.cheapest_links(diagram, costs))


def _trace_roads(board: Board, links: list[tuple[int, int]]) -> tuple[Road, ...]:
    """String the links into roads, by colour, each starting from its lower-numbered castle."""
    untraced: defaultdict[int, set[int]] = defaultdict(set)
    for first, second in links:
        untraced[first].add(second)
        untraced[second].add(first)
    roads = []
    for colour in Colour:
        for castle in board.castles_of(colour):
            cells = [castle]
            while untraced[cells[-1]]:
                following = untraced[cells[-1]].pop()
                untraced[following].remove(cells[-1])
                cells.append(following)
            if len(cells) > 1:
                roads.append(Road(colour, tuple(cells)))
    return tuple(roads)
