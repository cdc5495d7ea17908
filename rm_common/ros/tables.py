"""Detections, maps and plans as point clouds with named fields, which rviz draws as they are."""

import array
import dataclasses
import math

import numpy as np

from rm_common.base import CameraMount
from rm_common.errors import InputError
from rm_common.field import BRICK_HEIGHT, CASTLE_HEIGHT, PAINT, SIDE, Colour, cell_centre
from rm_common.geometry import Pose
from rm_common.messages import Detection, FieldPlan, Kind, Observation, Piece, Presence
from rm_common.ros.convert import Context, Message, read_stamp

_COLOURS, _KINDS = list(Colour), list(Kind)
_LINE_POINT = len(_KINDS)
_HEIGHTS = {Kind.BRICK: BRICK_HEIGHT, Kind.CASTLE: CASTLE_HEIGHT}
_FIELD_TYPES = {"u1": 2, "u2": 4, "u4": 6, "f4": 7, "f8": 8}  # PointField's constants
_POINT = [("x", "<f4"), ("y", "<f4"), ("z", "<f4"), ("rgb", "<u4")]
_BOX = ("box_x", "box_y", "box_width", "box_height")
_SIGHTING = np.dtype(
    [
        *_POINT,
        ("yaw", "<f4"),
        ("confidence", "<f4"),
        *((side, "<u2") for side in _BOX),
        *((name, "u1") for name in ("kind", "colour", "base_colour", "partial")),
    ],
    align=True,
)
# Every point of an image repeats the mount that it was worked out with, since a cloud has no
# other place for it.
_MOUNT = [f"camera_{part.name}" for part in dataclasses.fields(CameraMount)]
_SIGHTING_WITH_MOUNT = np.dtype([*_SIGHTING.descr, *((name, "<f4") for name in _MOUNT)], align=True)
_PIECE = np.dtype(
    [
        *_POINT,
        *((name, "<f4") for name in ("yaw", "sigma")),
        *((name, "u1") for name in ("kind", "colour", "presence", "home")),
    ],
    align=True,
)
_CELL = [*_POINT, *((name, "u1") for name in ("cell", "colour", "castle", "road", "step", "laid"))]
_PLANNED_CELL = np.dtype(_CELL, align=True)
_FIRST_PLANNED_CELL = np.dtype([*_CELL, ("first", "u1")], align=True)
_NO_ROAD = _NO_HOME = 255


def write_observation(message: Message, observation: Observation, context: Context) -> None:
    rows: list[tuple[float, ...]] = [
        (
            *found.pose.point,
            _HEIGHTS[found.kind] / 2,
            _rgb(found.colour),
            found.pose.yaw,
            found.confidence,
            *found.box,
            _KINDS.index(found.kind),
            _COLOURS.index(found.colour),
            _COLOURS.index(found.base_colour or found.colour),
            found.partial,
        )
        for found in observation.detections
    ]
    rows += [
        (x, y, 0.0, 0xFFFFFF, 0.0, 1.0, 0, 0, 0, 0, _LINE_POINT, 0, 0, 0)
        for x, y in observation.line_points
    ]
    context.stamp(message, observation.stamp, "base_link")
    mount = dataclasses.astuple(observation.mount) if observation.mount else ()
    columns = _SIGHTING_WITH_MOUNT if mount else _SIGHTING
    _write_table(message, np.array([(*row, *mount) for row in rows], columns), context)


def read_observation(message: Message) -> Observation:
    table = _read_table(message, _SIGHTING)
    lines = table[table["kind"] == _LINE_POINT]
    detections = tuple(map(_detection, table[table["kind"] < _LINE_POINT]))
    has_mount = len(table) and set(_MOUNT) <= set(table.dtype.names or ())
    mount = CameraMount(*table[_MOUNT][0].tolist()) if has_mount else None
    return Observation(read_stamp(message), detections, tuple(lines[["x", "y"]].tolist()), mount)


def _detection(row: np.void) -> Detection:
    colour, base_colour = _colour(row["colour"]), _colour(row["base_colour"])
    x, y, width, height = (int(row[side]) for side in _BOX)
    return Detection(
        _KINDS[row["kind"]],
        colour,
        Pose(*row[["x", "y", "yaw"]].tolist()),
        (x, y, width, height),
        float(row["confidence"]),
        bool(row["partial"]),
        None if base_colour is colour else base_colour,
    )


def write_map(message: Message, pieces: tuple[Piece, ...], context: Context) -> None:
    rows = [
        (
            *piece.pose.point,
            math.nan if piece.presence is Presence.GONE else _HEIGHTS[piece.kind] / 2,  # not drawn
            _rgb(piece.colour),
            piece.pose.yaw,
            piece.sigma,
            _KINDS.index(piece.kind),
            _COLOURS.index(piece.colour),
            piece.presence,
            _NO_HOME if piece.home is None else piece.home,
        )
        for piece in pieces
    ]
    context.stamp(message, 0.0, "map")
    _write_table(message, np.array(rows, _PIECE), context)
    message.is_dense = False


def read_map(message: Message) -> tuple[Piece, ...]:
    columns = ["kind", "colour", "x", "y", "yaw", "sigma", "presence", "home"]
    table = _read_table(message, _PIECE)[columns]
    if not all(np.isfinite(table[name]).all() for name in columns):
        raise InputError("a piece's pose is not finite")
    if (table["kind"] >= len(_KINDS)).any() or (table["presence"] >= len(Presence)).any():
        raise InputError("there is no such kind or presence of a piece")
    return tuple(
        Piece(
            _KINDS[kind],
            _colour(colour),
            Pose(x, y, yaw),
            sigma,
            Presence(presence),
            None if home == _NO_HOME else home,
        )
        for kind, colour, x, y, yaw, sigma, presence, home in table.tolist()
    )


def write_plan(message: Message, plan: FieldPlan, context: Context) -> None:
    places = {
        cell: (n, step) for n, road in enumerate(plan.roads) for step, cell in enumerate(road)
    }
    rows = [
        (
            *cell_centre(cell),
            0.0,
            _rgb(colour),
            cell,
            _COLOURS.index(colour),
            cell in plan.castles,
            *places.get(cell, (_NO_ROAD, 0)),
            cell in plan.laid,
        )
        for cell, colour in {**plan.castles, **plan.bricks}.items()
    ]
    context.stamp(message, 0.0, "map")
    columns = _FIRST_PLANNED_CELL if plan.first else _PLANNED_CELL
    _write_table(message, np.array([row + (1,) * plan.first for row in rows], columns), context)


def read_plan(message: Message) -> FieldPlan:
    table = _read_table(message, _PLANNED_CELL)
    rows = table[["road", "step", "cell", "colour", "castle"]].tolist()
    castles: dict[int, Colour] = {}
    bricks: dict[int, Colour] = {}
    roads: dict[int, list[int]] = {}
    for road, _, cell, colour, castle in sorted(rows):
        if cell >= SIDE * SIDE or cell in castles or cell in bricks:
            raise InputError(f"cell {cell} is repeated or off the field")
        (castles if castle else bricks)[cell] = _colour(colour)
        roads.setdefault(road, []).append(cell)
    roads.pop(_NO_ROAD, None)
    laid = frozenset(table["cell"][table["laid"] > 0].tolist()).intersection(bricks)
    first = "first" in (table.dtype.names or ())
    return FieldPlan(castles, bricks, tuple(map(tuple, roads.values())), laid, first)


def _write_table(message: Message, table: np.ndarray, context: Context) -> None:
    message.fields = []
    for name, (kind, offset, *_) in (table.dtype.fields or {}).items():
        column = context.new("sensor_msgs/msg/PointField")
        column.name, column.offset, column.count = name, offset, 1
        column.datatype = _FIELD_TYPES[kind.str[1:]]
        message.fields.append(column)
    message.height, message.width, message.is_dense = 1, len(table), True
    message.point_step, message.row_step = table.itemsize, table.nbytes
    message.data = array.array("B", table.tobytes())


def _read_table(message: Message, wanted: np.dtype[np.void]) -> np.ndarray:
    """By the message's own description, so that columns may be added without breaking old bags."""
    formats = {number: f"<{code}" for code, number in _FIELD_TYPES.items()}
    columns = {
        f.name: (formats[f.datatype], f.offset) for f in message.fields if f.datatype in formats
    }
    if missing := set(wanted.names or ()) - set(columns):
        raise InputError(f"the cloud has no field {min(missing)}")
    try:
        layout = np.dtype(
            {
                "names": list(columns),
                "formats": [kind for kind, _ in columns.values()],
                "offsets": [offset for _, offset in columns.values()],
                "itemsize": message.point_step,
            }
        )
        return np.frombuffer(bytes(message.data), layout)
    except ValueError:
        raise InputError("the cloud's data does not fit its fields") from None


def _colour(number: int) -> Colour:
    if number >= len(_COLOURS):
        raise InputError(f"there is no colour {number}")
    return _COLOURS[number]


def _rgb(colour: Colour) -> int:
    return int.from_bytes(bytes(round(255 * part) for part in PAINT[colour]), "big")
