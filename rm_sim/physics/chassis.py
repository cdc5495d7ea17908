"""A mecanum chassis as MuJoCo bodies. Each kind of robot adds its own parts to it."""

import math
from collections.abc import Sequence
from typing import Protocol
from xml.etree.ElementTree import Element

from rm_common.base import WHEEL_JOINTS, WHEEL_SIDES, Base, Mount
from rm_common.geometry import Pose, Vector
from rm_drivers.dji import M3508
from rm_sim.physics.mjcf import (
    HULL,
    RIGID,
    RIGID_IMPEDANCE,
    WHEEL,
    add,
    add_box,
    add_geom,
    meet_other_robots,
)
from rm_sim.settings import MachineSettings

METAL, DARK = (0.78, 0.78, 0.8), (0.2, 0.2, 0.22)
_WHEEL_MASS = 0.5
_GROUND_CLEARANCE = 0.025


class RobotModel(Protocol):
    """A kind of robot, as it is really built."""

    base: Base
    parts_mass: float  # of all that `add_parts` adds

    def add_parts(self, root: Element, body: Element, prefix: str) -> None:
        """`prefix` will be put before every name within `body`."""


def name_prefix(number: int) -> str:
    """What the names of a robot's parts start with. Robots are counted from 0."""
    return f"robot{number + 1}/" if number else ""


def add_robot(
    root: Element,
    world: Element,
    robot: RobotModel,
    settings: MachineSettings,
    pose: Pose,
    wheel_radii: Sequence[float],
    number: int,
) -> None:
    base, prefix = robot.base, name_prefix(number)
    body = add(
        world, "body", name="robot", pos=(pose.x, pose.y, 0), euler=(0, 0, pose.yaw), sleep="never"
    )
    add(body, "freejoint", name="robot")
    depth = base.height - _GROUND_CLEARANCE
    add_box(
        body, HULL, DARK, (0, 0, base.height - depth / 2), (base.length, base.width, depth),
        mass=base.mass - robot.parts_mass - len(WHEEL_JOINTS) * _WHEEL_MASS,
    )  # fmt: skip
    for name, sides, radius in zip(WHEEL_JOINTS, WHEEL_SIDES, wheel_radii, strict=True):
        _add_wheel(body, base, settings, name, sides, radius)
    robot.add_parts(root, body, prefix)
    rename(body, prefix)
    meet_other_robots(body, number)


def rename(body: Element, prefix: str) -> None:
    for part in body.iter():
        if "name" in part.attrib:
            part.attrib["name"] = prefix + part.attrib["name"]


def add_lens(body: Element, camera: Mount) -> None:
    """MuJoCo works out where the camera looks, so that vision's geometry is put to the test."""
    mount = add(body, "frame", pos=(camera.x, camera.y, camera.z), euler=(0, 0, camera.yaw))
    tilted = add(mount, "frame", euler=(0, camera.tilt, 0))
    add(tilted, "site", name="lens", euler=(camera.roll, 0, 0))


def add_play(body: Element, name: str, axis: Vector, settings: MachineSettings) -> None:
    """A second hinge after the joint `name`, which the motor's encoder does not see."""
    if half := settings.backlash / 2:
        add(
            body, "joint", name=f"{name}_play", axis=axis, range=(-half, half), damping=0.01,
            solreflimit=RIGID, solimplimit=RIGID_IMPEDANCE,
        )  # fmt: skip


def _add_wheel(
    body: Element,
    base: Base,
    settings: MachineSettings,
    name: str,
    sides: tuple[int, int],
    radius: float,
) -> None:
    """A hub, and a ball on a free hinge that stands for whichever roller is on the floor."""
    ahead, left = sides
    centre = (ahead * base.wheelbase / 2, left * base.track / 2, radius)
    hub = add(body, "body", pos=centre)
    rotor = settings.rotor_inertia * M3508.inertia
    add(hub, "joint", name=name, axis=(0, 1, 0), armature=rotor, damping=0.004)
    add_play(hub, name, (0, 1, 0), settings)
    add_geom(
        hub, "cylinder", 0, METAL, size=(radius, 0.031), euler=(math.pi / 2, 0, 0),
        mass=0.9 * _WHEEL_MASS,
    )  # fmt: skip
    roller = add(hub, "body")
    slant = -ahead * left / (1 - settings.side_slip)  # a roller that gives acts as a steeper one
    add(roller, "joint", name=f"{name}_roller", axis=(1, slant, 0), damping=0.001)
    add_geom(
        roller, "sphere", WHEEL, DARK, size=radius, mass=0.1 * _WHEEL_MASS, rgba=(0, 0, 0, 0),
        friction=settings.wheel_friction, priority=1,
    )  # fmt: skip
