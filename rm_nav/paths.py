"""Paths between castles and bricks.

Every brick is laid within the outline that a castle would have in its cell.
The grid lines therefore stay open as lanes 680 mm wide, and no order of laying walls the robot out.
Where a castle or a brick juts into a lane, the path shifts aside or takes another.
"""

import heapq
import itertools
import math

import numpy as np

from rm_common.camera import Floats
from rm_common.field import CELL_SIZE, SIDE, Colour, cell_centre
from rm_common.geometry import Point, Pose, squared_up, wrap
from rm_common.supply import START_POSES, supply_pose
from rm_nav.free_space import NO_BOXES, FreeSpace
from rm_nav.settings import PathSettings

CROSSINGS = [
    (x * CELL_SIZE, y * CELL_SIZE) for x, y in itertools.product(range(1, SIDE + 2), repeat=2)
]
_INWARD = 0.11  # m from a crossing before a supply, to where there is room to turn
_TURNING_SPOTS = [
    *CROSSINGS,
    *map(cell_centre, range(SIDE * SIDE)),
    *(
        supply_pose(colour, line * CELL_SIZE, CELL_SIZE + _INWARD).point
        for colour, line in itertools.product(Colour, range(1 - SIDE // 2, SIDE // 2))
    ),
]
_BEND_COST = 0.6  # m of straight driving that slowing for a bend is worth
_CUT_COST = 25.0  # m of driving that each metre of lost clearance is worth
_ASKEW = 0.3  # rad; squaring up from less takes no more room than the robot has
_SQUARE = 0.1  # rad; less than this is corrected on the way
# Out of a start corner, the middle of the room to turn between the supplies and a corner castle.
_GATE_DISTANCE = 0.745
_BEFORE_MOUTH, _MOUTH = 0.2, 0.5  # m along the diagonal, where the chassis is between the supplies
_SHIFTS = np.array(list(itertools.product(np.arange(-6, 7), np.arange(-3, 4)))) * (0.016, 0.012)
_SHIFT_COST = 0.1  # m of room that each metre of shifting must gain
_BRUSH = 0.02  # m by which a robot that must square up may overlap the outlines' doubt
_NEAR = 0.05  # m


def start_corner(robot: Pose) -> Pose | None:
    """The start pose of the corner that the robot has not left yet."""
    corner = min(START_POSES.values(), key=lambda start: math.dist(start.point, robot.point))
    off = robot.relative_to(corner)
    # Square to the field, a robot also comes this near when it takes a brick of the back row.
    leaving = abs(off.y) < _NEAR and abs(off.yaw) < _SQUARE and off.x < _GATE_DISTANCE - 2 * _NEAR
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
        lead_in += leave_corner(floor, corner, start, goal.yaw)
        if floor.room(lead_in[-1].point) < settings.clearance:  # beside a corner castle
            lead_in.append(Pose(*corner.apply((CELL_SIZE / math.sqrt(2), 0.0)), goal.yaw))
    if (route := find_route(floor, lead_in[-1], goal, settings)) is None:
        return None
    if abs(wrap(route[0].yaw - lead_in[-1].yaw)) < _SQUARE:  # that much is left to the feedback
        lead_in[-1] = Pose(*lead_in[-1].point, route[0].yaw)
    return lead_in + route


def leave_corner(floor: FreeSpace, corner: Pose, robot: Pose, heading: float) -> list[Pose]:
    """Out along the diagonal, then square to the field where there is most room for that."""
    off, (gate, _) = (
        robot.relative_to(corner),
        _turning_spot(floor, corner.compose(Pose(_GATE_DISTANCE)), heading),
    )
    lining_up = [Pose(*corner.point, robot.yaw), corner]
    if abs(off.y) < _NEAR and abs(off.yaw) < _SQUARE:
        lining_up = []
    if off.x < _MOUTH - _NEAR:  # the first bricks of the two supplies leave little room
        mouths = [corner.compose(Pose(_MOUTH, y)) for y in np.unique(_SHIFTS[:, 1]).tolist()]
        room = floor.room_at(np.array([(*mouth.point, mouth.yaw) for mouth in mouths]))
        mouth = mouths[int(room.argmax())]
        lining_up.append(mouth.compose(Pose(max(off.x, _BEFORE_MOUTH) - _MOUTH)))
        lining_up.append(mouth)
    return [*lining_up, gate, Pose(*gate.point, heading)]


def _turning_spot(floor: FreeSpace, near: Pose, heading: float) -> tuple[Pose, float]:
    """Where, close to this pose, a turn to `heading` has most room, and how much that is."""
    spots = [near.compose(Pose(x, y)) for x, y in _SHIFTS.tolist()]
    turn = near.yaw + np.linspace(0.0, wrap(heading - near.yaw), 10)
    poses = np.array([(*spot.point, yaw) for spot in spots for yaw in turn])
    room = floor.room_at(poses).reshape(len(spots), -1).min(axis=1)
    best = int((np.minimum(room, _NEAR) - _SHIFT_COST * np.hypot(*_SHIFTS.T)).argmax())
    return spots[best], float(room[best])


def find_route(
    floor: FreeSpace, start: Pose, goal: Pose, settings: PathSettings
) -> list[Pose] | None:
    """The poses after `start`. Each differs from the last in position or in heading, not both."""
    if abs(wrap(goal.yaw - start.yaw)) < _SQUARE:
        return _translate(floor, start.point, goal, settings)
    if abs(wrap(start.yaw, math.pi / 2)) >= _SQUARE:  # as a person or a crooked brick has left it
        spot, room = start, 0.0
        if abs(wrap(start.yaw, math.pi / 2)) >= _ASKEW:
            spot, room = _turning_spot(floor, start, squared_up(start.yaw))
        square = Pose(*spot.point, squared_up(start.yaw))
        onward = find_route(floor, square, goal, settings) if room > -_BRUSH else None
        return onward and [spot, square, *onward]
    # The chassis is too large to turn in a lane, but a crossing or an empty cell has room.
    by_detour = sorted(
        [start.point, goal.point, *_TURNING_SPOTS],
        key=lambda spot: math.dist(start.point, spot) + math.dist(spot, goal.point),
    )
    room = settings.clearance - settings.corner_cut
    place = next((spot for spot in by_detour if floor.room_to_turn(spot) >= room), None)
    if place is None:
        return None
    before = _translate(floor, start.point, Pose(*place, squared_up(start.yaw)), settings)
    after = _translate(floor, place, goal, settings)
    return None if before is None or after is None else [*before, Pose(*place, goal.yaw), *after]


def _translate(
    floor: FreeSpace, start: Point, goal: Pose, settings: PathSettings
) -> list[Pose] | None:
    """A* over the crossings, with a straight line between any two that see each other."""
    if floor.with_traffic(NO_BOXES).room(goal.point) < 0.0:
        return None
    clearance = settings.clearance
    keep_out = floor.keep_out(clearance, settings.least_clearance, [start, goal.point])
    ends = [start, goal.point, (start[0], goal.y), (goal.x, start[1])]
    ramps = _onto_lanes(floor, np.array([start, goal.point]), clearance)
    nodes = np.vstack([ends, ramps, _crossings(floor, clearance)])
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
        onward[better] += _CUT_COST * keep_out.cuts(nodes[node], nodes[better])
        for index in better[onward[better] < costs[better]].tolist():
            costs[index] = onward[index]
            heapq.heappush(queue, (onward[index] + to_goal[index], onward[index], [*path, index]))
    return None


def _effort(moves: Floats) -> Floats:
    """How far the busiest wheel runs. On a diagonal, two wheels do the work of four."""
    effort: Floats = abs(moves).sum(axis=1)
    return effort


def _onto_lanes(floor: FreeSpace, points: Floats, clearance: float) -> Floats:
    """For each point, the nearest on the nearest lane in each direction."""
    ramps = np.stack([points, points])
    for axis, onto in enumerate(ramps):
        onto[:, axis] = np.clip(np.rint(points[:, axis] / CELL_SIZE), 1, SIDE + 1) * CELL_SIZE
        onto[:, axis] = floor.lane_middles(onto, axis, clearance)
    return ramps.reshape(-1, 2)


def _crossings(floor: FreeSpace, clearance: float) -> Floats:
    """Each crossing, moved into line with each of the four lanes that meet there."""
    nominal, middles = np.array(CROSSINGS), []
    for axis in range(2):
        step = CELL_SIZE / 2 * np.eye(2)[1 - axis]
        middles.append([floor.lane_middles(nominal + s * step, axis, clearance) for s in (-1, 1)])
    moved = np.vstack([np.column_stack(pair) for pair in itertools.product(*middles)])
    distinct: Floats = moved[np.unique(np.rint(moved / 0.01) @ (1, 1j), return_index=True)[1]]
    return distinct
