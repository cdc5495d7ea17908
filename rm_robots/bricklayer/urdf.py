"""The robot's URDF, made from its settings."""

import math
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from rm_common.base import WHEEL_JOINTS, WHEEL_SIDES
from rm_common.dimensions import SHELVES, Dimensions
from rm_common.field import BRICK_HEIGHT, BRICK_LENGTH, BRICK_WIDTH
from rm_common.geometry import Vector

_ORIGIN: Vector = (0.0, 0.0, 0.0)
_MATERIALS = {"dark": "0.2 0.2 0.22 1", "metal": "0.8 0.8 0.82 1", "orange": "0.95 0.5 0.1 1"}
_BAR = 0.012
_WHEEL_WIDTH = 0.06
_WRIST_HEIGHT = 0.05  # above a held brick's centre


def urdf(robot: Dimensions) -> str:
    root = Element("robot", name="rm_robot")
    for name, rgba in _MATERIALS.items():
        SubElement(SubElement(root, "material", name=name), "color", rgba=rgba)
    _add_base(root, robot)
    if robot.has_arm:
        _add_arm(root, robot)
        _add_store(root, robot)
    _add_camera(root, robot)
    indent(root)
    return tostring(root, encoding="unicode")


def _add_base(root: Element, robot: Dimensions) -> None:
    base, camera = robot.base, robot.camera
    link = SubElement(root, "link", name="base_link")
    deck = (base.length, base.track - _WHEEL_WIDTH, base.height - 0.03)
    _box(link, "dark", (0, 0, base.height - deck[2] / 2), deck)
    if robot.has_arm:
        store_frame = robot.shelf_x - BRICK_LENGTH / 2 - 0.035, 0, 0.54
        _box(link, "metal", store_frame, (0.02, BRICK_WIDTH, 0.8))
    mast = camera.z - base.height
    _box(link, "metal", (camera.x - 0.03, camera.y, camera.z - mast / 2), (0.02, 0.02, mast))
    for name, (ahead, left) in zip(WHEEL_JOINTS, WHEEL_SIDES, strict=True):
        centre = (ahead * base.wheelbase / 2, left * base.track / 2, base.wheel_radius)
        wheel = _link(root, name, "base_link", "continuous", centre, axis=(0, 1, 0))
        tyre = _visual(wheel, "metal", _ORIGIN, (math.pi / 2, 0, 0))
        SubElement(tyre, "cylinder", radius=str(base.wheel_radius), length=str(_WHEEL_WIDTH))
        _box(wheel, "orange", _ORIGIN, (1.8 * base.wheel_radius, _WHEEL_WIDTH + 0.004, _BAR))


def _add_arm(root: Element, robot: Dimensions) -> None:
    lift, gripper = robot.lift, robot.gripper
    pivot = (lift.pivot_x, 0, BRICK_HEIGHT / 2 + _WRIST_HEIGHT + lift.underside(0.0))
    swing = (lift.lower_stop, lift.shelf_angle)
    links = _link(root, "lift", "base_link", "revolute", pivot, (0, -1, 0), swing)
    half_span = gripper.open_stop / 2 + 2 * _BAR
    for side in (-1, 1):
        for (x, z), length, slope in lift.bars:
            bar = _visual(links, "orange", (x, side * half_span, z), (0, 0 - slope, 0))
            SubElement(bar, "box", size=_text((length, _BAR, 2 * _BAR)))
    level = (-swing[1], -swing[0])
    wrist = _link(root, "wrist", "lift_link", "revolute", (lift.length, 0, 0), (0, -1, 0), level)
    _box(wrist, "metal", _ORIGIN, (0.04, 2 * half_span, _BAR))
    travel = (gripper.closed_stop / 2, gripper.open_stop / 2)
    for name, side in (("left_jaw", 1), ("right_jaw", -1)):
        jaw = _link(root, name, "wrist_link", "prismatic", _ORIGIN, (0, side, 0), travel)
        _box(jaw, "dark", (0, side * _BAR / 2, -0.035), (gripper.jaw_length, _BAR, 0.07))


def _add_store(root: Element, robot: Dimensions) -> None:
    store = robot.store
    origin, travel = (robot.shelf_x, 0, robot.shelf_height), (0.0, store.upper_stop)
    rack = _link(root, "chain", "base_link", "prismatic", origin, (0, 0, 1), travel)
    size = (BRICK_LENGTH + store.shelf_slack, BRICK_WIDTH + 2 * _BAR, 0.004)
    for shelf in range(SHELVES):
        _box(rack, "orange", (0, 0, -shelf * store.pitch), size)
        if store.crosswise:
            _box(rack, "orange", (0, 0, -shelf * store.pitch), (size[1], size[0], size[2]))


def _add_camera(root: Element, robot: Dimensions) -> None:
    mount = robot.camera
    place, turn = (mount.x, mount.y, mount.z), (mount.roll, mount.tilt, mount.yaw)
    camera = _link(root, "camera", "base_link", "fixed", place, turn=turn)
    _box(camera, "dark", (-0.02, 0, 0), (0.04, 0.06, 0.04))
    to_optical = (-math.pi / 2, 0, -math.pi / 2)
    _link(root, "camera_optical", "camera_link", "fixed", _ORIGIN, turn=to_optical)


def _link(
    root: Element,
    name: str,
    parent: str,
    kind: str,
    origin: Vector,
    axis: Vector | None = None,
    limits: tuple[float, float] | None = None,
    turn: Vector = _ORIGIN,
) -> Element:
    """Add the joint `name`, and return the link that it carries."""
    child = name if name.endswith("_optical") else f"{name}_link"
    joint = SubElement(root, "joint", name=name, type=kind)
    SubElement(joint, "parent", link=parent)
    SubElement(joint, "child", link=child)
    SubElement(joint, "origin", xyz=_text(origin), rpy=_text(turn))
    if axis is not None:
        SubElement(joint, "axis", xyz=_text(axis))
    if limits is not None:
        SubElement(
            joint, "limit", lower=str(limits[0]), upper=str(limits[1]), effort="0", velocity="0"
        )
    return SubElement(root, "link", name=child)


def _box(link: Element, material: str, centre: Vector, size: Vector) -> None:
    SubElement(_visual(link, material, centre, _ORIGIN), "box", size=_text(size))


def _visual(link: Element, material: str, centre: Vector, turn: Vector) -> Element:
    """Returns the visual's geometry, still empty."""
    visual = SubElement(link, "visual")
    SubElement(visual, "origin", xyz=_text(centre), rpy=_text(turn))
    SubElement(visual, "material", name=material)
    return SubElement(visual, "geometry")


def _text(vector: Vector) -> str:
    return " ".join(f"{value:.6g}" for value in vector)
