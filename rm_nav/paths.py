"""Paths between castles and bricks.

Every brick is laid within the outline that a castle would have in its cell.
The grid lines therefore stay open as lanes 680 mm wide, and no order of laying walls the robot out.
"""

import heapq
import itertools
import math

import numpy as np

from rm_common.camera import Floats
from rm_common.field import CELL_SIZE, SIDE, cell_centre
from rm_common.geometry import Point, Pose, squared_up, wrap
from rm_common.supply import START_POSES
from rm_nav.free_space import FreeSpace
from rm_nav.settings import PathSettings

CROSSINGS = [
    (x * CELL_SIZE, y * CELL_SIZE) for x, y in itertools.product(range(1, SIDE + 2), repeat=2)
]
_BEND_COST = 0.6  # m of straight driving that slowing for a bend is worth
_SQUARE = 0.1  # rad; less than this is corrected on the way
# Out of a start corner, the middle of the room to turn between the supplies and a corner castle.
_GATE_DISTANCE = 0.745
_NEAR = 0.05  # m


def start_corner(robot: Pose) -> Pose | None:
    """The start pose of the corner that the robot has not left yet."""
    corner = min(START_POSES.values(), key=lambda start: math.dist(start.point, robot.point))
    off = robot.relative_to(corner)
    # Square to the field, a robot also comes this near when it takes a brick of the back row.
    leaving = abs(off.y) < _NEAR and abs(off.yaw) < _SQUARE and off.x < _GATE_DISTANCE - _NEAR
    inside = max(abs(robot.x - corner.x), abs(robot.y - corner.y)) < CELL_SIZE / 2 - 2 * _NEAR
    return corner if leaving or inside else None


def route_from(
    floor: FreeSpace, start: Pose, goal: Pose, settings: PathSettings
) -> list[Pose] | None:
    """The corners of a way from `start`, which is the first of them, even in a start corner."""
    if abs(wrap(goal.yaw, math.pi / 2)) >= _SQUARE:  # only a square chassis fits the lanes
        route = route_from(floor, start, Pose(*goal.point, squared_up(goal.yaw)), settings)
        return [*route, goal] if route and floor.room_to_turn(goal.point) > 0 else None
    lead_in = [start]
    if (corner := start_corner(start)) is not None:
        lead_in += leave_corner(corner, start, goal.yaw)
        if floor.room(lead_in[-1].point) < settings.clearance:  # beside a corner castle
            lead_in.append(Pose(*corner.apply((CELL_SIZE / math.sqrt(2), 0.0)), goal.yaw))
    if (route := find_route(floor, lead_in[-1], goal, settings)) is None:
        return None
    if abs(wrap(route[0].yaw - lead_in[-1].yaw)) < _SQUARE:  # that much is left to the feedback
        lead_in[-1] = Pose(*lead_in[-1].point, route[0].yaw)
    return lead_in + route


def leave_corner(corner: Pose, robot: Pose, heading: float) -> list[Pose]:
    """Out along the diagonal, then square to the field."""
    gate, off = corner.compose(Pose(_GATE_DISTANCE)), robot.relative_to(corner)
    lined_up = abs(off.y) < _NEAR and abs(off.yaw) < _SQUARE
    lining_up = [] if lined_up else [Pose(*corner.point, robot.yaw), corner]
    return [*lining_up, gate, Pose(*gate.point, heading)]


def find_route(
    floor: FreeSpace, start: Pose, goal: Pose, settings: PathSettings
) -> list[Pose] | None:
    """The poses after `start`. Each differs from the last in position or in heading, not both."""
    if abs(wrap(goal.yaw - start.yaw)) < _SQUARE:
        return _translate(floor, start.point, goal, settings.clearance)
    if abs(wrap(start.yaw, math.pi / 2)) >= _SQUARE:  # as a person may have left it
        square = Pose(*start.point, squared_up(start.yaw))
        onward = find_route(floor, square, goal, settings)
        return [start, square, *onward] if onward and floor.room_to_turn(start.point) > 0 else None
    # The chassis is too large to turn in a lane, but an inner crossing or an empty cell has room.
    by_detour = sorted(
        [start.point, goal.point, *CROSSINGS, *map(cell_centre, range(SIDE * SIDE))],
        key=lambda spot: math.dist(start.point, spot) + math.dist(spot, goal.point),
    )
    spot = next(
        (spot for spot in by_detour if floor.room_to_turn(spot) >= settings.clearance), None
    )
    if spot is None:
        return None
    before = _translate(floor, start.point, Pose(*spot, squared_up(start.yaw)), settings.clearance)
    after = _translate(floor, spot, goal, settings.clearance)
    return None if before is None or after is None else [*before, Pose(*spot, goal.yaw), *after]


def _translate(floor: FreeSpace, start: Point, goal: Pose, clearance: float) -> list[Pose] | None:
    """A* over the crossings, with a straight line between any two that see each other."""
    keep_out = floor.keep_out(clearance, [start, goal.point])
    ends = [start, goal.point, (start[0], goal.y), (goal.x, start[1])]
    nodes = np.array([*ends, *_onto_lanes(start), *_onto_lanes(goal.point), *CROSSINGS])
    to_goal = _effort(nodes - goal.point)
    costs = np.full(len(nodes), math.inf)
    costs[0] = 0.0
    queue: list[tuple[float, float, list[int]]] = [(0.0, 0.0, [0])]
    while queue:
        _, cost, path = heapq.heappop(queue)
        node = path[-1]
        if node == 1:
            return [Pose(x, y, goal.yaw) for x, y in nodes[path[1:]].tolist()]
        if cost > costs[node]:
            continue
        onward = cost + _BEND_COST + _effort(nodes - nodes[node])
        better = np.flatnonzero((onward < costs) & (onward + to_goal <= costs[1]))
        for index in better[keep_out.clear(nodes[node], nodes[better])].tolist():
            costs[index] = onward[index]
            heapq.heappush(queue, (onward[index] + to_goal[index], onward[index], [*path, index]))
    return None


def _effort(moves: Floats) -> Floats:
    """How far the busiest wheel runs. On a diagonal, two wheels do the work of four."""
    effort: Floats = abs(moves).sum(axis=1)
    return effort


def _onto_lanes(point: Point) -> list[Point]:
    """The nearest points on the nearest lane in each direction."""
    x, y = (min(max(round(value / CELL_SIZE), 1), SIDE + 1) * CELL_SIZE for value in point)
    return [(x, point[1]), (point[0], y)]
