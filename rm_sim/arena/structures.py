"""An arena's floor, walls, cover and ramps as MuJoCo geoms."""

import math
from xml.etree.ElementTree import Element

from rm_sim.arena.layout import Arena, Placed, Ramp
from rm_sim.physics.mjcf import FLOOR, WALL, add, add_box, add_geom
from rm_sim.physics.scene import Paint

_WALL, _COVER, _RAMP = (0.5, 0.52, 0.56), (0.62, 0.58, 0.5), (0.45, 0.5, 0.46)
_FLOORS = (0.3, 0.3, 0.32), (0.26, 0.26, 0.28)
_THICKNESS = 0.1  # m
_HALL = 40.0  # m
_TILE = 2.0  # m


def add_structures(world: Element, arena: Arena) -> None:
    add_geom(world, "plane", FLOOR, _FLOORS[0], name="floor", size=(0, 0, 1))
    if walls := arena.walls:
        z, outer = walls.height / 2, (walls.length + 2 * _THICKNESS, walls.width + 2 * _THICKNESS)
        for side in (-1, 1):
            x, y = side * (walls.length + _THICKNESS) / 2, side * (walls.width + _THICKNESS) / 2
            add_box(world, WALL, _WALL, (x, 0, z), (_THICKNESS, outer[1], walls.height))
            add_box(world, WALL, _WALL, (0, y, z), (outer[0], _THICKNESS, walls.height))
    for cover in arena.both(arena.cover):
        size = cover.length, cover.width, cover.height
        add_box(frame_at(world, cover), WALL, _COVER, (0, 0, cover.height / 2), size)
    for ramp in arena.both(arena.ramps):
        _add_ramp(frame_at(world, ramp), ramp)


def floor_paint(arena: Arena) -> list[Paint]:
    """Chequered, so that a driver sees their own motion."""
    if (walls := arena.walls) is None:
        return [Paint(_FLOORS[0], (0.0, 0.0), (_HALL, _HALL), 0)]
    columns, rows = (math.ceil(side / _TILE) for side in (walls.length, walls.width))
    size = walls.length / columns, walls.width / rows
    tiles = [
        Paint(
            _FLOORS[1], ((i + 0.5 - columns / 2) * size[0], (j + 0.5 - rows / 2) * size[1]), size, 1
        )
        for i in range(columns)
        for j in range(i % 2, rows, 2)
    ]
    return [Paint(_FLOORS[0], (0.0, 0.0), (walls.length, walls.width), 0), *tiles]


def frame_at(world: Element, place: Placed) -> Element:
    return add(world, "frame", pos=(place.x, place.y, 0), euler=(0, 0, place.heading))


def _add_ramp(frame: Element, ramp: Ramp) -> None:
    """The slope is a tilted box, whose lower part lies under the floor."""
    slope, run = math.atan2(ramp.height, ramp.length), math.hypot(ramp.height, ramp.length)
    tilted = add(frame, "frame", euler=(0, -slope, 0))
    add_box(tilted, FLOOR, _RAMP, (run / 2, 0, -ramp.height / 2), (run, ramp.width, ramp.height))
    middle = ramp.length + ramp.crest / 2, 0, ramp.height / 2
    add_box(frame, FLOOR, _RAMP, middle, (ramp.crest, ramp.width, ramp.height))
