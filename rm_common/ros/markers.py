"""The field, the plan, the map and detections as boxes for rviz."""

import itertools
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from rm_common import field
from rm_common.armour import PLATE_HEIGHT, PLATES, plate_width
from rm_common.combat import Target
from rm_common.field import CELL_SIZE, FIELD_SIZE, PAINT, SIDE, Colour, cell_centre
from rm_common.geometry import Point, Pose
from rm_common.messages import FieldPlan, Kind, Observation, Piece, Presence
from rm_common.ros.convert import Context, Message, write_pose
from rm_common.ros.records import codec
from rm_common.supply import supply_pose

_CUBE, _CUBE_LIST, _DELETE_ALL = 1, 6, 3  # Marker's constants
_PAINT_DEPTH = 0.004
_ROAD_WIDTH = 0.07
_HALO, _DOT = 0.02, 0.02  # m
_SIZES = {
    Kind.BRICK: (field.BRICK_LENGTH, field.BRICK_WIDTH, field.BRICK_HEIGHT),
    Kind.CASTLE: (field.CASTLE_WIDTH, field.CASTLE_WIDTH, field.CASTLE_HEIGHT),
}


@dataclass(frozen=True)
class Cuboid:
    group: str
    pose: Pose
    size: tuple[float, float, float]
    rgb: tuple[float, float, float]
    bottom: float = 0.0
    opacity: float = 1.0


def write(
    message: Message,
    boxes: Iterable[Cuboid],
    context: Context,
    stamp: float = 0.0,
    frame: str = "map",
) -> None:
    """The boxes replace all earlier ones on the topic."""
    clearing = context.new("visualization_msgs/msg/Marker")
    clearing.action = _DELETE_ALL
    context.stamp(clearing, stamp, frame)
    message.markers = [clearing]
    for number, box in enumerate(boxes):
        marker = context.new("visualization_msgs/msg/Marker")
        marker.header = clearing.header
        marker.ns, marker.id, marker.type = box.group, number, _CUBE
        write_pose(marker.pose.position, marker.pose.orientation, box.pose)
        marker.pose.position.z = box.bottom + box.size[2] / 2
        marker.scale.x, marker.scale.y, marker.scale.z = box.size
        marker.color.r, marker.color.g, marker.color.b = box.rgb
        marker.color.a = box.opacity
        message.markers.append(marker)


def write_observation(message: Message, observation: Observation, context: Context) -> None:
    """Each detection is a little larger than life, so that it shows through the map's piece."""
    boxes = [
        Cuboid("detections", found.pose, _grown(found.kind, _HALO), PAINT[found.colour], 0.0, 0.6)
        for found in observation.detections
    ]
    if observation.line_points:
        boxes.append(Cuboid("grid lines", Pose(), (_DOT, _DOT, _DOT), (1.0, 1.0, 1.0)))
    write(message, boxes, context, observation.stamp, "base_link")
    if observation.line_points:
        dots = message.markers[-1]
        dots.type = _CUBE_LIST
        dots.points = codec(tuple[Point, ...]).write(observation.line_points, context)


def write_target(message: Message, target: Target, context: Context) -> None:
    """Its plates, and a rod for a second of its travel."""
    rgb, boxes = (0.1, 0.9, 0.3) if target.confirmed else (0.6, 0.6, 0.6), []
    size = (0.01, plate_width(target.large), PLATE_HEIGHT)
    for number in range(0, PLATES * bool(target.radii), PLATES // target.plates):
        facing = Pose(target.x, target.y, target.yaw + number * math.pi / 2)
        pose, height = facing.compose(Pose(target.radii[number % 2])), target.heights[number % 2]
        boxes.append(Cuboid("plates", pose, size, rgb, height - PLATE_HEIGHT / 2))
    if boxes and (speed := math.hypot(target.vx, target.vy)):
        way = Pose(target.x, target.y, math.atan2(target.vy, target.vx)).compose(Pose(speed / 2))
        boxes.append(Cuboid("velocity", way, (speed, _DOT, _DOT), rgb, target.heights[0]))
    write(message, boxes, context, target.stamp, "aim")


def piece_boxes(pieces: Iterable[Piece]) -> list[Cuboid]:
    """What the camera has not seen yet is faint."""
    return [
        Cuboid(
            piece.presence.name.lower(),
            piece.pose,
            _SIZES[piece.kind],
            PAINT[piece.colour],
            opacity=1.0 if piece.presence is Presence.SEEN else 0.3,
        )
        for piece in pieces
        if piece.presence is not Presence.GONE
    ]


def plan_boxes(plan: FieldPlan) -> list[Cuboid]:
    boxes, castle = _field_boxes(), _SIZES[Kind.CASTLE]
    for cell, colour in plan.castles.items():
        boxes.append(Cuboid("castles", Pose(*cell_centre(cell)), castle, PAINT[colour]))
    for road in plan.roads:
        for (x, y), (next_x, next_y) in itertools.pairwise(map(cell_centre, road)):
            pose = Pose((x + next_x) / 2, (y + next_y) / 2, math.atan2(next_y - y, next_x - x))
            size = (CELL_SIZE + _ROAD_WIDTH, _ROAD_WIDTH, _PAINT_DEPTH)
            boxes.append(Cuboid("roads", pose, size, PAINT[plan.castles[road[0]]]))
    return boxes


def brick_boxes(bricks: Mapping[Pose, Colour]) -> list[Cuboid]:
    size = _SIZES[Kind.BRICK]
    return [Cuboid("bricks", pose, size, PAINT[colour]) for pose, colour in bricks.items()]


def _grown(kind: Kind, more: float) -> tuple[float, float, float]:
    length, width, height = _SIZES[kind]
    return length + more, width + more, height + more


def _field_boxes() -> list[Cuboid]:
    middle, road = FIELD_SIZE / 2, SIDE * CELL_SIZE

    def paint(
        pose: Pose, length: float, width: float, rgb: tuple[float, float, float], coat: int
    ) -> Cuboid:
        return Cuboid("field", pose, (length, width, _PAINT_DEPTH), rgb, -coat * _PAINT_DEPTH)

    boxes = [paint(Pose(middle, middle), FIELD_SIZE, FIELD_SIZE, (0.6, 0.6, 0.6), 3)]
    for colour in Colour:
        red, green, blue = (0.25 + part / 2 for part in PAINT[colour])
        boxes.append(
            paint(supply_pose(colour, 0.0, CELL_SIZE / 2), CELL_SIZE, road, (red, green, blue), 2)
        )
    for line in range(1, SIDE + 2):
        for pose in (Pose(middle, line * CELL_SIZE), Pose(line * CELL_SIZE, middle, math.pi / 2)):
            boxes.append(paint(pose, road, field.LINE_WIDTH, (0.15, 0.15, 0.15), 1))
    return boxes
