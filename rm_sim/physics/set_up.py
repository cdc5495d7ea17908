"""The field as people set it out: everything a little off, drawn from the seed."""

import colorsys
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from rm_common.base import Base
from rm_common.boxes import Box, gap
from rm_common.errors import InputError
from rm_common.field import BRICK_LENGTH, BRICK_WIDTH, PAINT, Colour
from rm_common.geometry import Pose, Vector
from rm_common.supply import BRICKS_PER_ROW, Slot, supply_slots
from rm_common.wall_map import read_map
from rm_sim.physics.scene import Scene
from rm_sim.settings import WorldSettings


def match_scene(
    castles: Mapping[int, Colour],
    start: Pose,
    settings: WorldSettings,
    random: np.random.Generator,
    other_starts: Sequence[Pose] = (),
) -> Scene:
    def misplace(pose: Pose, random: np.random.Generator = random) -> Pose:
        return pose.compose(_error(settings.position_error, settings.heading_error, random))

    bricks = [Slot(slot.colour, misplace(slot.pose)) for slot in supply_slots()]
    starts = list(map(misplace, (start, *other_starts)))
    if (off := settings.start_offset()) is not None:
        starts = [Pose(p.x + off.x, p.y + off.y, p.yaw + off.yaw) for p in (start, *other_starts)]
    (more,) = random.spawn(1)
    for number, slot in enumerate(supply_slots()):
        if number // BRICKS_PER_ROW % 2:  # in a back row, it can reach the brick before it
            before = [_outline(bricks[number - BRICKS_PER_ROW])]
            while gap(_outline(bricks[number]), before) < 0.0:
                bricks[number] = Slot(slot.colour, misplace(slot.pose, more))
    most = settings.castle_error, settings.castle_heading_error
    scene = Scene(
        castles,
        tuple(brick for brick in bricks if more.uniform() >= settings.missing_bricks),
        starts[0],
        other_starts=tuple(starts[1:]),
        castle_errors={cell: _error(*most, more) for cell in castles},
        paint={colour: _tinted(rgb, settings.hue_error, more) for colour, rgb in PAINT.items()},
    )
    return _with_walls(scene, Path(settings.map)) if settings.map else scene


def _error(most_distance: float, most_turn: float, random: np.random.Generator) -> Pose:
    distance, bearing = most_distance * math.sqrt(random.uniform()), random.uniform(0, math.tau)
    turn = random.uniform(-most_turn, most_turn)
    return Pose(distance * math.cos(bearing), distance * math.sin(bearing), turn)


def _tinted(rgb: Vector, most_degrees: float, random: np.random.Generator) -> Vector:
    hue, saturation, value = colorsys.rgb_to_hsv(*rgb)
    hue += random.uniform(-most_degrees, most_degrees) / 360
    return colorsys.hsv_to_rgb(hue % 1.0, saturation, value)


def _outline(brick: Slot) -> Box:
    return Box(brick.pose, BRICK_LENGTH, BRICK_WIDTH)


def _with_walls(scene: Scene, map_file: Path) -> Scene:
    """A wall takes the place of the supply bricks under it."""
    walls, base = read_map(map_file), Base()
    if any(gap(Box(start, base.length, base.width), walls) <= 0.0 for start in scene.starts):
        raise InputError(f"{map_file}: a wall stands where the robot starts")
    bricks = tuple(slot for slot in scene.bricks if gap(_outline(slot), walls) > 0.0)
    return replace(scene, bricks=bricks, walls=walls)
