"""Detections, maps and plans, whose messages are laid out otherwise than their values.

A long table travels as a list for each column, since rclpy takes 10 µs to make each inner message.
"""

import math
from collections.abc import Mapping

from rm_common.base import CameraMount
from rm_common.errors import InputError
from rm_common.field import SIDE, Colour
from rm_common.geometry import Pose
from rm_common.messages import Detection, FieldPlan, Kind, Observation, Piece, Presence, Road, Row
from rm_common.ros.convert import Context, Message, read_stamp
from rm_common.ros.records import codec

MOST_DETECTIONS, MOST_LINE_POINTS = 200, 5000  # in one image
_NO_HOME = -1
_DETECTIONS, _MOUNT = codec(tuple[Detection, ...]), codec(CameraMount | None)
_KINDS, _COLOURS, _PRESENCES = (codec(tuple[kind, ...]) for kind in (Kind, Colour, Presence))  # type: ignore[valid-type]
_ROWS = codec(tuple[Row, ...])
_CELLS, _ROADS = codec(Mapping[int, Colour]), codec(tuple[Road, ...])


def write_observation(message: Message, observation: Observation, context: Context) -> None:
    context.stamp(message, observation.stamp, "base_link")
    message.detections = _DETECTIONS.write(observation.detections, context)
    message.mount = _MOUNT.write(observation.mount, context)
    message.complete = observation.complete
    message.line_x = [float(x) for x, _ in observation.line_points]
    message.line_y = [float(y) for _, y in observation.line_points]


def read_observation(message: Message) -> Observation:
    if (frame := message.header.frame_id).rpartition("/")[2] not in ("", "base_link"):
        raise InputError(f"the detections are in {frame}, not in base_link")
    if len(message.detections) > MOST_DETECTIONS or len(message.line_x) > MOST_LINE_POINTS:
        raise InputError(
            f"an image may give {MOST_DETECTIONS} detections and {MOST_LINE_POINTS} line points"
        )
    points = tuple(zip(*_numbers(message, "line_x", "line_y"), strict=True))
    detections, mount = _DETECTIONS.read(message.detections), _MOUNT.read(message.mount)
    return Observation(read_stamp(message), detections, points, mount, bool(message.complete))


def write_map(message: Message, pieces: tuple[Piece, ...], context: Context) -> None:
    context.stamp(message, 0.0, "map")
    message.kind = _KINDS.write([piece.kind for piece in pieces], context)
    message.colour = _COLOURS.write([piece.colour for piece in pieces], context)
    message.presence = _PRESENCES.write([piece.presence for piece in pieces], context)
    message.x = [float(piece.pose.x) for piece in pieces]
    message.y = [float(piece.pose.y) for piece in pieces]
    message.yaw = [float(piece.pose.yaw) for piece in pieces]
    message.sigma = [float(piece.sigma) for piece in pieces]
    message.home = [_NO_HOME if piece.home is None else int(piece.home) for piece in pieces]


def read_map(message: Message) -> tuple[Piece, ...]:
    x, y, yaw, sigmas, homes = _numbers(message, "x", "y", "yaw", "sigma", "home")
    if {len(message.kind), len(message.colour), len(message.presence)} != {len(x)}:
        raise InputError("each list must have one entry for each piece")
    return tuple(
        map(
            Piece,
            _KINDS.read(message.kind),
            _COLOURS.read(message.colour),
            map(Pose, x, y, yaw),
            sigmas,
            _PRESENCES.read(message.presence),
            [None if home == _NO_HOME else int(home) for home in homes],
        )
    )


def write_plan(message: Message, plan: FieldPlan, context: Context) -> None:
    message.castles = _CELLS.write(plan.castles, context)
    message.bricks = _CELLS.write(plan.bricks, context)
    colours = {**plan.castles, **plan.bricks}
    message.roads = _ROADS.write([Road(colours[road[0]], road) for road in plan.roads], context)
    message.laid, message.first = sorted(map(int, plan.laid)), plan.first
    message.rows = _ROWS.write(plan.rows, context)


def read_plan(message: Message) -> FieldPlan:
    castles, bricks = _CELLS.read(message.castles), _CELLS.read(message.bricks)
    roads = tuple(road.cells for road in _ROADS.read(message.roads) if road.cells)
    for cell in (*castles, *bricks):
        if not 0 <= cell < SIDE * SIDE or (cell in castles and cell in bricks):
            raise InputError(f"cell {cell} is repeated or off the field")
    if strays := {cell for road in roads for cell in road}.difference(castles, bricks):
        raise InputError(f"a road has cell {min(strays)}, which holds no castle or brick")
    laid = frozenset(message.laid.tolist()).intersection(bricks)
    rows = _ROWS.read(message.rows)
    if strays := {row.cell for row in rows}.difference(bricks):
        raise InputError(f"a row is in cell {min(strays)}, which holds no brick")
    return FieldPlan(castles, bricks, roads, laid, bool(message.first), rows)


def _numbers(message: Message, *names: str) -> list[list[float]]:
    columns = [getattr(message, name).tolist() for name in names]
    if len(set(map(len, columns))) > 1 or not math.isfinite(sum(map(sum, columns))):
        raise InputError(f"{', '.join(names)} must be finite, and equally long")
    return columns
