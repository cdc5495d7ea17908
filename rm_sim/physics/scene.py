"""What stands on the field at the start, and its MuJoCo model."""

import dataclasses
import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass
from xml.etree.ElementTree import Element, tostring

from rm_common import field
from rm_common.boxes import Box
from rm_common.field import CELL_SIZE, FIELD_SIZE, GRAVITY, PAINT, SIDE, Colour
from rm_common.geometry import Pose, Vector
from rm_common.supply import Slot
from rm_sim.physics.chassis import RobotModel, add_robot
from rm_sim.physics.mjcf import FLOOR, LOOSE, WALL, add, add_box, add_geom
from rm_sim.settings import WorldSettings

TIME_STEP = 0.002
WELDS_PER_BRICK = 2
OFF_STAGE = (-20.0, -20.0)  # out of every sensor's range
_PERSON, _CLOTHES = (0.35, 0.35, 1.7), (0.25, 0.24, 0.27)
_FIRM = (0.995, 0.995, 0.001)  # so that friction cannot hold a locked brick askew

_ROAD, _WALL = (0.56, 0.56, 0.56), (0.7, 0.7, 0.7)
_SUPPLY_FLOORS = {"grey": (0.28, 0.28, 0.28), "blue": (0.12, 0.2, 0.45), "yellow": (0.6, 0.5, 0.15)}
_FLOORS = {
    "grey": _ROAD,
    "wood": (0.76, 0.62, 0.42),
    "green": (0.2, 0.45, 0.33),
    "blue": (0.25, 0.4, 0.6),
}
_PLANKS, _GRAIN = 60, 0.05  # across the field, and the share by which their shades differ
_WALL_THICKNESS = 0.05


@dataclass(frozen=True)
class Scene:
    castles: Mapping[int, Colour]
    bricks: tuple[Slot, ...]  # where they really stand
    start: Pose
    walls: tuple[Box, ...] = ()  # besides those around the field
    other_starts: tuple[Pose, ...] = ()  # of more robots than the first
    layers: tuple[int, ...] = ()  # of each brick, where some lie on others and studs can lock
    castle_errors: Mapping[int, Pose] = dataclasses.field(default_factory=dict)  # by cell
    paint: Mapping[Colour, Vector] = dataclasses.field(default_factory=PAINT.copy)
    people: int = 0  # who wait at `OFF_STAGE`

    @property
    def starts(self) -> tuple[Pose, ...]:
        return self.start, *self.other_starts


@dataclass(frozen=True)
class Paint:
    """A painted rectangle of floor."""

    rgb: Vector
    centre: tuple[float, float]
    size: tuple[float, float]
    coat: int  # 0 is the lowest, and 2 the top


def floor_patches(settings: WorldSettings) -> list[Paint]:
    """The floor's paint, lowest coat first."""
    middle, road, floor = FIELD_SIZE / 2, SIDE * CELL_SIZE, _FLOORS[settings.floor]
    bare = settings.floor != "grey" and settings.supply_floor == "grey"
    around = floor if bare else _SUPPLY_FLOORS[settings.supply_floor]
    patches = [Paint(around, (middle, middle), (FIELD_SIZE, FIELD_SIZE), 0)]
    planks = _PLANKS if settings.floor == "wood" else 1
    for plank in range(planks):
        shade = _shaded(floor, 1 + _GRAIN * math.sin(plank**2))
        centre = middle, CELL_SIZE + (plank + 0.5) * road / planks
        patches.append(Paint(shade, centre, (road, road / planks), 1))
    tape = _shaded(floor, settings.line_brightness)
    for line in range(1, SIDE + 2):
        patches.append(Paint(tape, (line * CELL_SIZE, middle), (field.LINE_WIDTH, road), 2))
        patches.append(Paint(tape, (middle, line * CELL_SIZE), (road, field.LINE_WIDTH), 2))
    return patches


def _shaded(rgb: Vector, share: float) -> Vector:
    return share * rgb[0], share * rgb[1], share * rgb[2]


def empty_model(slope: float = 0.0, friction: float = 0.4) -> tuple[Element, Element]:
    """The root, and the world's body."""
    root = Element("mujoco", model="rm_robot")
    add(root, "compiler", angle="radian")
    # Elliptic cones and a high impratio keep a gripped brick from creeping out of the jaws.
    option = add(
        root, "option", timestep=TIME_STEP, cone="elliptic", impratio=100, integrator="implicitfast"
    )
    option.set(
        "gravity",
        f"{-GRAVITY * math.sin(slope)} 0 {-GRAVITY * math.cos(slope)}",
    )
    add(option, "flag", sleep="enable")  # bricks at rest cost nothing until something touches them
    add(root, "size", memory="16M")
    add(add(root, "default"), "geom", friction=friction, solref=(0.008, 1))
    return root, add(root, "worldbody")


def model_xml(
    scene: Scene, robot: RobotModel, settings: WorldSettings, wheel_radii: list[list[float]]
) -> str:
    root, world = empty_model(settings.slope, settings.brick_friction)
    _add_field(world, settings)
    for wall in scene.walls:
        centre, height = (*wall.pose.point, field.WALL_HEIGHT / 2), field.WALL_HEIGHT
        size = (wall.length, wall.width, height)
        add_box(world, WALL, _WALL, centre, size, euler=(0, 0, wall.pose.yaw))
    for number, (start, radii) in enumerate(zip(scene.starts, wheel_radii, strict=True)):
        add_robot(root, world, robot, settings, start, radii, number)
    brick = (field.BRICK_LENGTH, field.BRICK_WIDTH, field.BRICK_HEIGHT)
    for number, slot in enumerate(scene.bricks):
        rgb = scene.paint[slot.colour]
        body = _add_loose(world, f"brick_{number}", rgb, slot.pose, brick, field.BRICK_MASS)
        if scene.layers:  # bricks that touch cannot start asleep
            z = (scene.layers[number] + 0.5) * field.BRICK_HEIGHT
            body.attrib |= {"pos": f"{slot.pose.x} {slot.pose.y} {z}", "sleep": "allowed"}
    castle = (field.CASTLE_WIDTH, field.CASTLE_WIDTH, field.CASTLE_HEIGHT)
    for cell, colour in scene.castles.items():
        pose = Pose(*field.cell_centre(cell)).compose(scene.castle_errors.get(cell, Pose()))
        _add_loose(world, f"castle_{cell}", scene.paint[colour], pose, castle, 4 * field.BRICK_MASS)
    for number in range(scene.people):
        body = add(world, "body", name=f"person_{number}", mocap="true", pos=(*OFF_STAGE, 0))
        add_box(body, WALL, _CLOTHES, (0, 0, _PERSON[2] / 2), _PERSON, name=f"person_{number}")
    if scene.layers:
        _add_spare_welds(root, len(scene.bricks))
    return tostring(root, encoding="unicode")


def _add_field(world: Element, settings: WorldSettings) -> None:
    middle = FIELD_SIZE / 2
    add(world, "light", directional="true", pos=(middle, middle, 8), castshadow="false")
    add_geom(world, "plane", FLOOR, _ROAD, name="floor", size=(0, 0, 1), rgba=(0, 0, 0, 0))
    # The paint is for MuJoCo's viewer; the robot's camera draws `floor_patches` itself.
    for patch in floor_patches(settings):
        height = 0.001 * (patch.coat - 2)
        add(
            world, "site", type="box", pos=(*patch.centre, height), rgba=(*patch.rgb, 1),
            size=(patch.size[0] / 2, patch.size[1] / 2, 0.0004),
        )  # fmt: skip
    z, length = field.WALL_HEIGHT / 2, FIELD_SIZE + 2 * _WALL_THICKNESS
    for edge in (-_WALL_THICKNESS / 2, FIELD_SIZE + _WALL_THICKNESS / 2):
        add_box(world, WALL, _WALL, (edge, middle, z), (_WALL_THICKNESS, length, 2 * z))
        add_box(world, WALL, _WALL, (middle, edge, z), (length, _WALL_THICKNESS, 2 * z))


def _add_spare_welds(root: Element, bricks: int) -> None:
    """Each brick can be locked to two below it. `Studs` chooses them, and switches the welds on."""
    equality = add(root, "equality")
    for number, weld in itertools.product(range(bricks), range(WELDS_PER_BRICK)):
        name = f"studs_{number}_{weld}"
        add(equality, "weld", name=name, body1=f"brick_{number}", active="false", solimp=_FIRM)


def _add_loose(
    world: Element, name: str, rgb: Vector, pose: Pose, size: Vector, mass: float
) -> Element:
    position = (pose.x, pose.y, size[2] / 2)
    body = add(world, "body", name=name, pos=position, euler=(0, 0, pose.yaw), sleep="init")
    add(body, "freejoint")
    add_box(body, LOOSE, rgb, (0, 0, 0), size, name=name, mass=mass)
    return body
