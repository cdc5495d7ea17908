"""Shorter roads between the same castles, for when there is no full tiling or no time for one."""

import heapq
from collections.abc import Collection
from dataclasses import replace

from rm_common.messages import Road
from rm_planner.plan import Plan

_HANDLING = 20  # cells of haul that take as long as picking and placing a brick


def with_short_roads(plan: Plan) -> Plan:
    """The cells that the roads give up get spare bricks, so the plan is worth as much."""
    roads = list(plan.roads)
    for _ in range(2):  # a road may have been in the way of an earlier one
        for index, road in enumerate(roads):
            others = {cell for other in roads if other is not road for cell in other.cells}
            roads[index] = _shortest(plan, road, others)
    return replace(plan, roads=tuple(roads), count=0)


def _shortest(plan: Plan, road: Road, taken: Collection[int]) -> Road:
    board, colour, goal = plan.board, road.colour, road.cells[-1]
    closed = {*taken, *board.castles, *(c for c, own in plan.laid.items() if own is not colour)}
    queue = [(0, road.cells[:1])]
    while goal not in board.neighbours(queue[0][1][-1]):
        cost, cells = heapq.heappop(queue)
        for cell in set(board.neighbours(cells[-1])) - closed:
            closed.add(cell)
            price = 0 if cell in plan.laid else _HANDLING + board.haul(cell, colour)
            heapq.heappush(queue, (cost + price, (*cells, cell)))
    return Road(colour, (*queue[0][1], goal))
