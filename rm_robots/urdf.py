"""The parts that the robots' URDFs are made of."""

import math
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from rm_common.base import WHEEL_JOINTS, WHEEL_SIDES, Base, Mount
from rm_common.geometry import Vector

ORIGIN: Vector = (0.0, 0.0, 0.0)
BAR = 0.012
_MATERIALS = {"dark": "0.2 0.2 0.22 1", "metal": "0.8 0.8 0.82 1", "orange": "0.95 0.5 0.1 1"}
_WHEEL_WIDTH = 0.06


def new_robot() -> tuple[Element, Element]:
    """The root, and its `base_link`."""
    root = Element("robot", name="rm_robot")
    for name, rgba in _MATERIALS.items():
        SubElement(SubElement(root, "material", name=name), "color", rgba=rgba)
    return root, SubElement(root, "link", name="base_link")


def as_text(root: Element) -> str:
    indent(root)
    return tostring(root, encoding="unicode")


def add_chassis(root: Element, link: Element, base: Base) -> None:
    deck = (base.length, base.track - _WHEEL_WIDTH, base.height - 0.03)
    add_box(link, "dark", (0, 0, base.height - deck[2] / 2), deck)
    for name, (ahead, left) in zip(WHEEL_JOINTS, WHEEL_SIDES, strict=True):
        centre = (ahead * base.wheelbase / 2, left * base.track / 2, base.wheel_radius)
        wheel = add_link(root, name, "base_link", "continuous", centre, axis=(0, 1, 0))
        tyre = add_visual(wheel, "metal", ORIGIN, (math.pi / 2, 0, 0))
        SubElement(tyre, "cylinder", radius=str(base.wheel_radius), length=str(_WHEEL_WIDTH))
        add_box(wheel, "orange", ORIGIN, (1.8 * base.wheel_radius, _WHEEL_WIDTH + 0.004, BAR))


def add_camera(root: Element, parent: str, mount: Mount) -> None:
    place, turn = (mount.x, mount.y, mount.z), (mount.roll, mount.tilt, mount.yaw)
    camera = add_link(root, "camera", parent, "fixed", place, turn=turn)
    add_box(camera, "dark", (-0.02, 0, 0), (0.04, 0.06, 0.04))
    to_optical = (-math.pi / 2, 0, -math.pi / 2)
    add_link(root, "camera_optical", "camera_link", "fixed", ORIGIN, turn=to_optical)


def add_link(
    root: Element,
    name: str,
    parent: str,
    kind: str,
    origin: Vector,
    axis: Vector | None = None,
    limits: tuple[float, float] | None = None,
    turn: Vector = ORIGIN,
) -> Element:
    """Add the joint `name`, and return the link that it carries."""
    child = name if name in ("camera_optical", "pivot") else f"{name}_link"
    joint = SubElement(root, "joint", name=name, type=kind)
    SubElement(joint, "parent", link=parent)
    SubElement(joint, "child", link=child)
    SubElement(joint, "origin", xyz=numbers(origin), rpy=numbers(turn))
    if axis is not None:
        SubElement(joint, "axis", xyz=numbers(axis))
    if limits is not None:
        SubElement(
            joint, "limit", lower=str(limits[0]), upper=str(limits[1]), effort="0", velocity="0"
        )
    return SubElement(root, "link", name=child)


def add_box(link: Element, material: str, centre: Vector, size: Vector) -> None:
    SubElement(add_visual(link, material, centre, ORIGIN), "box", size=numbers(size))


def add_visual(link: Element, material: str, centre: Vector, turn: Vector) -> Element:
    """Returns the visual's geometry, still empty."""
    visual = SubElement(link, "visual")
    SubElement(visual, "origin", xyz=numbers(centre), rpy=numbers(turn))
    SubElement(visual, "material", name=material)
    return SubElement(visual, "geometry")


def numbers(vector: Vector) -> str:
    return " ".join(f"{value:.6g}" for value in vector)
