"""The bricklayer's lift, gripper and store as MuJoCo bodies, with their true dimensions."""

import itertools
import math
from xml.etree.ElementTree import Element

from rm_common.dimensions import SHELVES, Dimensions, StoreGeometry
from rm_common.field import BRICK_HEIGHT, BRICK_LENGTH, BRICK_WIDTH
from rm_common.geometry import Point
from rm_drivers.dji import M2006, M3508
from rm_sim.bricklayer.settings import SimSettings
from rm_sim.physics.chassis import METAL, add_lens, add_play
from rm_sim.physics.mjcf import GRIPPER, HULL, RIGID, RIGID_IMPEDANCE, SHELF, add, add_box

_JAW_MASS = 0.04
_PLATE = 0.004  # thickness of a shelf
_RAMP_SETBACK = 0.007  # from a stored brick to the foot of the front lip
_BACK_SLACK, _SIDE_SLACK = 0.014, 0.024  # behind a stored brick, and on both sides together
_BAR = 0.01  # thickness of a jaw, a link or the crossbar
_CROSSBAR_Z = BRICK_HEIGHT / 2 + 0.008 + _BAR / 2  # above a held brick's centre
_JAW_BOTTOM = -0.018
_FRAME_HEIGHT = 0.8
_PAD, _PAD_IMPEDANCE = (0.006, 1), (0.9, 0.9, 0.001)  # a rubber face that gives by 0.1 mm


class BricklayerModel:
    def __init__(self, settings: SimSettings) -> None:
        self._settings, robot = settings, settings.truth
        self.base, store = robot.base, robot.store
        self.parts_mass = robot.has_arm * (
            store.frame_mass + store.shelves_mass + robot.lift.link_mass + robot.gripper.mass
        )

    def add_parts(self, root: Element, body: Element, prefix: str) -> None:
        if (robot := self._settings.truth).has_arm:
            self._add_mechanisms(root, body, prefix)
        camera, mast = robot.camera, robot.camera.z - robot.base.height
        add_box(
            body, HULL, METAL, (camera.x - 0.03, camera.y, camera.z - mast / 2), (0.02, 0.02, mast)
        )
        add_lens(body, camera)

    def _add_mechanisms(self, root: Element, body: Element, prefix: str) -> None:
        settings, robot = self._settings, self._settings.truth
        add_box(
            body, HULL, METAL,
            (robot.shelf_x - BRICK_LENGTH / 2 - 0.035, 0, robot.base.height + _FRAME_HEIGHT / 2),
            (0.02, BRICK_WIDTH, _FRAME_HEIGHT), mass=robot.store.frame_mass,
        )  # fmt: skip
        _add_gripper(_add_lift(body, robot, settings), robot, settings)
        _add_shelves(body, robot, settings)
        equality, stiff = add(root, "equality"), {"solref": RIGID, "solimp": RIGID_IMPEDANCE}
        ties = [("wrist", "lift", -1), ("right_jaw", "left_jaw", 1)]
        ties += [("wrist_play", "lift_play", -1)] * bool(settings.backlash)
        for follower, leader, ratio in ties:
            joints = {"joint1": prefix + follower, "joint2": prefix + leader}
            add(equality, "joint", polycoef=(0, ratio, 0, 0, 0), **joints, **stiff)


def _add_lift(body: Element, robot: Dimensions, settings: SimSettings) -> Element:
    """The links. Returns the gripper's body, which an equality keeps level."""
    lift = robot.lift
    pivot_z = BRICK_HEIGHT / 2 + _CROSSBAR_Z + lift.underside(0.0)
    links = add(body, "body", pos=(lift.pivot_x, 0, pivot_z))
    add(
        links, "joint", name="lift", axis=(0, -1, 0),
        range=(lift.lower_stop, lift.shelf_angle + 0.05),
        armature=2 * settings.rotor_inertia * M2006.inertia * lift.reduction**2, frictionloss=0.1,
        solreflimit=RIGID, solimplimit=RIGID_IMPEDANCE,
    )  # fmt: skip
    add_play(links, "lift", (0, -1, 0), settings)
    for side, ((x, z), length, slope) in itertools.product((-1, 1), lift.bars):
        add_box(
            links, GRIPPER, METAL, (x, side * (robot.gripper.open_stop / 2 + 2 * _BAR), z),
            (length, _BAR, 2 * _BAR), euler=(0, -slope, 0),
            mass=lift.link_mass / 2 / len(lift.bars),
        )  # fmt: skip
    gripper = add(links, "body", name="gripper", pos=(lift.length, 0, 0))
    add(gripper, "joint", name="wrist", axis=(0, -1, 0), armature=0.005)
    if settings.backlash:  # the parallelogram keeps the gripper level through the play too
        add(gripper, "joint", name="wrist_play", axis=(0, -1, 0), armature=0.005)
    return gripper


def _add_gripper(body: Element, robot: Dimensions, settings: SimSettings) -> None:
    gripper = robot.gripper
    span = gripper.open_stop + 3 * _BAR
    add_box(body, GRIPPER, METAL, (0, 0, 0), (0.04, span, _BAR), mass=gripper.mass - 2 * _JAW_MASS)
    height = _CROSSBAR_Z - _JAW_BOTTOM
    for name, side in (("left_jaw", 1), ("right_jaw", -1)):
        jaw = add(body, "body")
        add(
            jaw, "joint", name=name, type="slide", axis=(0, side, 0),
            range=(gripper.closed_stop / 2, gripper.open_stop / 2),
            armature=settings.rotor_inertia * M2006.inertia / gripper.pinion_radius**2 / 2,
            frictionloss=0.75, solreflimit=RIGID, solimplimit=RIGID_IMPEDANCE,
        )  # fmt: skip
        add_box(
            jaw, GRIPPER, METAL, (0, side * _BAR / 2, -height / 2),
            (gripper.jaw_length, _BAR, height), name=name, mass=_JAW_MASS,
            friction=settings.jaw_friction, priority=1, solref=_PAD, solimp=_PAD_IMPEDANCE,
        )  # fmt: skip


def _add_shelves(body: Element, robot: Dimensions, settings: SimSettings) -> None:
    """One rigid rack on a slide. Shelves below the loading height stand for folded ones."""
    store = robot.store
    rack = add(body, "body", pos=(robot.shelf_x, 0, robot.shelf_height))
    add(
        rack, "joint", name="chain", type="slide", axis=(0, 0, 1),
        range=(-store.overtravel, store.upper_stop),
        armature=settings.rotor_inertia * M3508.inertia / store.sprocket_radius**2,
        frictionloss=settings.chain_friction / store.sprocket_radius,
        solreflimit=RIGID, solimplimit=RIGID_IMPEDANCE,
        solreffriction=RIGID, solimpfriction=RIGID_IMPEDANCE,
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
    add_box(rack, SHELF, METAL, (x, 0, top - _PLATE / 2), (*size, _PLATE), mass=mass)


def _add_end_lips(
    rack: Element, store: StoreGeometry, top: float, brick: float, y: float, width: float
) -> None:
    """Behind and before a brick that measures `brick` from back to front."""
    _add_lip(rack, store, top, (-brick / 2 - _BACK_SLACK, y), (_PLATE, width))
    # The front lip is a ramp, flatter than the gripper's way out, so it cannot trap a brick.
    front, run = brick / 2 + store.shelf_slack, store.shelf_slack - _RAMP_SETBACK
    add_box(
        rack, SHELF, METAL, (front - run / 2, y, top + (store.lip_height - _PLATE) / 2),
        (math.hypot(run, store.lip_height), width, _PLATE),
        euler=(0, -math.atan2(store.lip_height, run), 0),
    )  # fmt: skip


def _add_lip(rack: Element, store: StoreGeometry, top: float, centre: Point, size: Point) -> None:
    z = top + (store.lip_height - _PLATE) / 2
    add_box(rack, SHELF, METAL, (*centre, z), (*size, store.lip_height + _PLATE))
