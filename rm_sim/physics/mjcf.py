"""Helpers for writing MuJoCo's XML, and the collision groups that the models share."""

from collections.abc import Iterable
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from rm_common.geometry import Vector

# Bits of MuJoCo's contype and conaffinity: a geom meets those whose type is in its affinity.
FLOOR, LOOSE, WALL, HULL, WHEEL, SHELF, GRIPPER = (1 << bit for bit in range(7))
_AFFINITY = {
    FLOOR: LOOSE | HULL | WHEEL | GRIPPER,
    LOOSE: LOOSE | WALL | HULL | SHELF | GRIPPER,
    WALL: HULL | GRIPPER,
    HULL: 0,
    WHEEL: 0,  # the hull encloses the wheels
    SHELF: GRIPPER,
    GRIPPER: 0,
    0: 0,
}
RIGID, RIGID_IMPEDANCE = (0.004, 1), (0.99, 0.999, 0.001)  # the stiffest that a 2 ms step allows
_FIRST_ROBOT = GRIPPER << 1  # from here on, one bit for each robot


def add(parent: Element, tag: str, **attributes: Any) -> Element:
    return SubElement(parent, tag, {name: _text(value) for name, value in attributes.items()})


def add_geom(parent: Element, shape: str, group: int, rgb: Vector, **attributes: Any) -> Element:
    """A geom in one collision group, or in none. It is massless unless told otherwise."""
    attributes = {"mass": 0, "rgba": (*rgb, 1), **attributes}
    return add(
        parent, "geom", type=shape, contype=group, conaffinity=_AFFINITY[group], **attributes
    )


def add_box(
    parent: Element, group: int, rgb: Vector, centre: Vector, size: Vector, **attributes: Any
) -> Element:
    """A box by its whole side lengths."""
    halves = [side / 2 for side in size]
    return add_geom(parent, "box", group, rgb, pos=centre, size=halves, **attributes)


def meet_other_robots(robot: Element, number: int) -> None:
    """Let its hull and gripper collide with those of the robots before it, but not its own."""
    own = _FIRST_ROBOT << number
    for geom in robot.iter("geom"):
        if (group := int(geom.attrib["contype"])) in (HULL, GRIPPER):
            geom.set("contype", str(group | own))
            geom.set("conaffinity", str(_AFFINITY[group] | own - _FIRST_ROBOT))


def _text(value: Any) -> str:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return " ".join(map(str, value))
    return str(value)
