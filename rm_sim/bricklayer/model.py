"""The robot as MuJoCo bodies, built from the dimensions that the controllers use."""

import itertools
import math
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from rm_common.base import WHEEL_JOINTS, WHEEL_SIDES
from rm_common.dimensions import SHELVES, Dimensions, StoreGeometry
from rm_common.field import BRICK_HEIGHT, BRICK_LENGTH, BRICK_WIDTH
from rm_common.geometry import Point, Pose
from rm_drivers.dji import M2006, M3508
from rm_sim.physics.mjcf import (
    GRIPPER,
    HULL,
    SHELF,
    WHEEL,
    add,
    add_box,
    add_geom,
    meet_other_robots,
)
from rm_sim.settings import WorldSettings

_WHEEL_MASS = 0.5
_JAW_MASS = 0.04
_GROUND_CLEARANCE = 0.025
_PLATE = 0.004  # thickness of a shelf
_RAMP_SETBACK = 0.007  # from a stored brick to the foot of the front lip
_BACK_SLACK, _SIDE_SLACK = 0.014, 0.024  # behind a stored brick, and on both sides together
_BAR = 0.01  # thickness of a jaw, a link or the crossbar
_CROSSBAR_Z = BRICK_HEIGHT / 2 + 0.008 + _BAR / 2  # above a held brick's centre
_JAW_BOTTOM = -0.018
_STORE_FRAME_HEIGHT = 0.8
_RIGID = (0.004, 1)  # the stiffest constraint that a 2 ms step allows
_RIGID_IMPEDANCE = (0.99, 0.999, 0.001)
_PAD, _PAD_IMPEDANCE = (0.006, 1), (0.9, 0.9, 0.001)  # a rubber face that gives by 0.1 mm
_METAL, _DARK = (0.78, 0.78, 0.8), (0.2, 0.2, 0.22)


def name_prefix(number: int) -> str:
    """What the names of a robot's parts start with. Robots are counted from 0."""
    return f"robot{number + 1}/" if number else ""


def add_robot(
    root: Element,
    world: Element,
    robot: Dimensions,
    settings: WorldSettings,
    pose: Pose,
    wheel_radii: Sequence[float],
    number: int,
) -> None:
    body = add(
        world, "body", name="robot", pos=(pose.x, pose.y, 0), euler=(0, 0, pose.yaw), sleep="never"
    )
    add(body, "freejoint", name="robot")
    _add_hull(body, robot)
    for name, sides, radius in zip(WHEEL_JOINTS, WHEEL_SIDES, wheel_radii, strict=True):
        _add_wheel(body, robot, settings, name, sides, radius)
    _add_gripper(_add_lift(body, robot, settings), robot, settings)
    _add_shelves(body, robot, settings)
    prefix = name_prefix(number)
    for part in body.iter():
        if "name" in part.attrib:
            part.attrib["name"] = prefix + part.attrib["name"]
    meet_other_robots(body, number)
    equality = add(root, "equality")
    stiff = {"solref": _RIGID, "solimp": _RIGID_IMPEDANCE}
    for follower, leader, ratio in (("wrist", "lift", -1), ("right_jaw", "left_jaw", 1)):
        joints = {"joint1": prefix + follower, "joint2": prefix + leader}
        add(equality, "joint", polycoef=(0, ratio, 0, 0, 0), **joints, **stiff)


def _add_hull(body: Element, robot: Dimensions) -> None:
    base, store, camera = robot.base, robot.store, robot.camera
    parts = store.frame_mass + store.shelves_mass + robot.lift.link_mass + robot.gripper.mass
    depth = base.height - _GROUND_CLEARANCE
    add_box(
        body, HULL, _DARK, (0, 0, base.height - depth / 2), (base.length, base.width, depth),
        mass=base.mass - parts - len(WHEEL_JOINTS) * _WHEEL_MASS,
    )  # fmt: skip
    add_box(
        body, HULL, _METAL,
        (robot.shelf_x - BRICK_LENGTH / 2 - 0.035, 0, base.height + _STORE_FRAME_HEIGHT / 2),
        (0.02, BRICK_WIDTH, _STORE_FRAME_HEIGHT), mass=store.frame_mass,
    )  # fmt: skip
    mast = camera.z - base.height
    add_box(
        body, HULL, _METAL, (camera.x - 0.03, camera.y, camera.z - mast / 2), (0.02, 0.02, mast)
    )


def _add_wheel(
    body: Element,
    robot: Dimensions,
    settings: WorldSettings,
    name: str,
    sides: tuple[int, int],
    radius: float,
) -> None:
    """A hub, and a ball on a free hinge that stands for whichever roller is on the floor."""
    ahead, left = sides
    centre = (ahead * robot.base.wheelbase / 2, left * robot.base.track / 2, radius)
    hub = add(body, "body", pos=centre)
    rotor = settings.rotor_inertia * M3508.inertia
    add(hub, "joint", name=name, axis=(0, 1, 0), armature=rotor, damping=0.004)
    add_geom(
        hub, "cylinder", 0, _METAL, size=(radius, 0.031), euler=(math.pi / 2, 0, 0),
        mass=0.9 * _WHEEL_MASS,
    )  # fmt: skip
    roller = add(hub, "body")
    add(roller, "joint", name=f"{name}_roller", axis=(1, -ahead * left, 0), damping=0.001)
    add_geom(
        roller, "sphere", WHEEL, _DARK, size=radius, mass=0.1 * _WHEEL_MASS, rgba=(0, 0, 0, 0),
        friction=settings.wheel_friction, priority=1,
    )  # fmt: skip


def _add_lift(body: Element, robot: Dimensions, settings: WorldSettings) -> Element:
    """The links. Returns the gripper's body, which an equality keeps level."""
    lift = robot.lift
    pivot_z = BRICK_HEIGHT / 2 + _CROSSBAR_Z + lift.underside(0.0)
    links = add(body, "body", pos=(lift.pivot_x, 0, pivot_z))
    add(
        links, "joint", name="lift", axis=(0, -1, 0),
        range=(lift.lower_stop, lift.shelf_angle + 0.05),
        armature=2 * settings.rotor_inertia * M2006.inertia * lift.reduction**2, frictionloss=0.1,
        solreflimit=_RIGID, solimplimit=_RIGID_IMPEDANCE,
    )  # fmt: skip
    for side, ((x, z), length, slope) in itertools.product((-1, 1), lift.bars):
        add_box(
            links, GRIPPER, _METAL, (x, side * (robot.gripper.open_stop / 2 + 2 * _BAR), z),
            (length, _BAR, 2 * _BAR), euler=(0, -slope, 0),
            mass=lift.link_mass / 2 / len(lift.bars),
        )  # fmt: skip
    gripper = add(links, "body", name="gripper", pos=(lift.length, 0, 0))
    add(gripper, "joint", name="wrist", axis=(0, -1, 0), armature=0.005)
    return gripper


def _add_gripper(body: Element, robot: Dimensions, settings: WorldSettings) -> None:
    gripper = robot.gripper
    span = gripper.open_stop + 3 * _BAR
    add_box(body, GRIPPER, _METAL, (0, 0, 0), (0.04, span, _BAR), mass=gripper.mass - 2 * _JAW_MASS)
    height = _CROSSBAR_Z - _JAW_BOTTOM
    for name, side in (("left_jaw", 1), ("right_jaw", -1)):
        jaw = add(body, "body")
        add(
            jaw, "joint", name=name, type="slide", axis=(0, side, 0),
            range=(gripper.closed_stop / 2, gripper.open_stop / 2),
            armature=settings.rotor_inertia * M2006.inertia / gripper.pinion_radius**2 / 2,
            frictionloss=0.75, solreflimit=_RIGID, solimplimit=_RIGID_IMPEDANCE,
        )  # fmt: skip
        add_box(
            jaw, GRIPPER, _METAL, (0, side * _BAR / 2, -height / 2),
            (gripper.jaw_length, _BAR, height), name=name, mass=_JAW_MASS,
            friction=settings.jaw_friction, priority=1, solref=_PAD, solimp=_PAD_IMPEDANCE,
        )  # fmt: skip


def _add_shelves(body: Element, robot: Dimensions, settings: WorldSettings) -> None:
    """One rigid rack on a slide. Shelves below the loading height stand for folded ones."""
    store = robot.store
    rack = add(body, "body", pos=(robot.shelf_x, 0, robot.shelf_height))
    add(
        rack, "joint", name="chain", type="slide", axis=(0, 0, 1),
        range=(-store.overtravel, store.upper_stop),
        armature=settings.rotor_inertia * M3508.inertia / store.sprocket_radius**2,
        frictionloss=settings.chain_friction / store.sprocket_radius,
        solreflimit=_RIGID, solimplimit=_RIGID_IMPEDANCE,
        solreffriction=_RIGID, solimpfriction=_RIGID_IMPEDANCE,
    )  # fmt: skip
    for shelf in range(SHELVES):
        top = -shelf * store.pitch
        if store.crosswise:
            _add_crossed_pockets(rack, store, top)
        else:
            _add_pocket(rack, store, top)


def _add_pocket(rack: Element, store: StoreGeometry, top: float) -> None:
    front, back = BRICK_LENGTH / 2 + store.shelf_slack, -BRICK_LENGTH / 2 - _BACK_SLACK
    middle, length, width = (front + back) / 2, front - back, BRICK_WIDTH + _SIDE_SLACK
    _add_plate(rack, top, middle, (length, width), store.shelves_mass / SHELVES)
    _add_end_lips(rack, store, top, BRICK_LENGTH, 0, width)
    for y in (-width / 2, width / 2):
        _add_lip(rack, store, top, (middle, y), (length, _PLATE))


def _add_crossed_pockets(rack: Element, store: StoreGeometry, top: float) -> None:
    """A cross with a lip all round, which holds a brick either way."""
    narrow, wide = BRICK_WIDTH + _SIDE_SLACK, BRICK_LENGTH + _SIDE_SLACK
    middle, slack = (store.shelf_slack - _BACK_SLACK) / 2, store.shelf_slack + _BACK_SLACK
    for length, width in ((BRICK_LENGTH, narrow), (BRICK_WIDTH, wide)):
        mass = store.shelves_mass / SHELVES / 2
        _add_plate(rack, top, middle, (length + slack, width), mass)
    _add_end_lips(rack, store, top, BRICK_LENGTH, 0, narrow)
    wing = (wide - narrow) / 2
    tips = (BRICK_LENGTH + BRICK_WIDTH) / 4 + slack / 2
    for side in (-1, 1):
        _add_end_lips(rack, store, top, BRICK_WIDTH, side * (narrow + wing) / 2, wing)
        _add_lip(rack, store, top, (middle, side * wide / 2), (BRICK_WIDTH + slack, _PLATE))
        for x in (middle - tips, middle + tips):
            _add_lip(rack, store, top, (x, side * narrow / 2), (wing, _PLATE))


def _add_plate(rack: Element, top: float, x: float, size: Point, mass: float) -> None:
    add_box(rack, SHELF, _METAL, (x, 0, top - _PLATE / 2), (*size, _PLATE), mass=mass)


def _add_end_lips(
    rack: Element, store: StoreGeometry, top: float, brick: float, y: float, width: float
) -> None:
    """Behind and before a brick that measures `brick` from back to front."""
    _add_lip(rack, store, top, (-brick / 2 - _BACK_SLACK, y), (_PLATE, width))
    # The front lip is a ramp, flatter than the gripper's way out, so it cannot trap a brick.
    front, run = brick / 2 + store.shelf_slack, store.shelf_slack - _RAMP_SETBACK
    add_box(
        rack, SHELF, _METAL, (front - run / 2, y, top + (store.lip_height - _PLATE) / 2),
        (math.hypot(run, store.lip_height), width, _PLATE),
        euler=(0, -math.atan2(store.lip_height, run), 0),
    )  # fmt: skip


def _add_lip(rack: Element, store: StoreGeometry, top: float, centre: Point, size: Point) -> None:
    z = top + (store.lip_height - _PLATE) / 2
    add_box(rack, SHELF, _METAL, (*centre, z), (*size, store.lip_height + _PLATE))
