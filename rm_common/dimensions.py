"""The bricklayer's dimensions and masses, stated once for the controllers and the models.

The gripper's position is that of the centre of a brick in its jaws.
"""

import itertools
import math
from dataclasses import dataclass, field

from rm_common.base import Base, CameraMount, Sensors
from rm_common.errors import InputError
from rm_common.field import BRICK_HEIGHT, BRICK_LENGTH
from rm_common.geometry import Point
from rm_common.settings import setting

SHELVES = 4
_HEADROOM = 0.02  # m between a carried brick and the castles
_BEAM_LENGTHWISE, _BEAM_CROSSWISE = 0.075, 0.048  # m behind the middle of a shelf
_ELBOW_FROM_TIP = 0.14  # m; beyond the end of a held brick

# The settings of the robot once it is refitted for castles. See docs/building.md.
STAGE_TWO_REFIT: dict[str, float] = {
    "robot.scanners": True,
    "robot.gripper.open_stop": 0.31,
    "robot.lift.crank": 0.6,
    "robot.lift.most_layers": 4,
    "robot.store.crosswise": True,
    "robot.camera.y": 0.22,
}


@dataclass(frozen=True)
class LiftGeometry:
    """A parallelogram that swings from the floor, over the top, and back onto a shelf."""

    pivot_x: float = setting(0.115, "m", "Pivot ahead of the chassis centre", (0.05, 0.2))
    length: float = setting(0.32, "m", "Link length", (0.25, 0.45))
    reduction: float = setting(3.0, "", "Belt ratio from each motor to the pivot", (1.0, 10.0))
    lower_stop: float = setting(-0.192, "rad", "Link angle at the lower end stop", (-0.6, 0.0))
    floor_angle: float = setting(-0.175, "rad", "Link angle with a brick on the floor", (-0.6, 0.0))
    shelf_angle: float = setting(2.187, "rad", "Link angle with a brick on the shelf", (1.9, 2.5))
    link_mass: float = setting(0.3, "kg", "Mass of all links together", (0.05, 2.0))
    balance: float = setting(0.85, "", "Share of the arm's weight on the rubber bands", (0.0, 1.0))
    crank: float = setting(0.0, "rad", "Bend at the links' tips, to arch over bricks", (0.0, 0.7))
    most_layers: int = setting(2, "", "Layers of the highest castle to pass and work on", (2, 4))

    def __post_init__(self) -> None:
        if self.lower_stop >= self.floor_angle:
            raise InputError("the lift's lower_stop must be less than its floor_angle")
        if self.most_layers * BRICK_HEIGHT + _HEADROOM >= self.underside(math.pi / 2):
            raise InputError(f"the lift is too short to pass over {self.most_layers} layers")

    def gripper_x(self, angle: float) -> float:
        return self.pivot_x + self.length * math.cos(angle)

    def underside(self, angle: float) -> float:
        """Height of a held brick's underside above the floor."""
        return self.length * (math.sin(angle) - math.sin(self.floor_angle))

    def angle_at(self, height: float) -> float:
        """The link angle that brings a held brick's underside to this height, out in front."""
        return math.asin(height / self.length + math.sin(self.floor_angle))

    def layer_angle(self, layer: int) -> float:
        """The link angle with a brick in this layer of a castle. Layer 0 lies on the floor."""
        return self.angle_at(layer * BRICK_HEIGHT) if layer else self.floor_angle

    @property
    def bars(self) -> list[tuple[Point, float, float]]:
        """A level link's straight parts: middle ahead of and above the pivot, length and slope."""
        elbow = self.length - _ELBOW_FROM_TIP, _ELBOW_FROM_TIP * math.tan(self.crank)
        corners = (0.0, 0.0), *([elbow] if self.crank else []), (self.length, 0.0)
        return [
            (((x + u) / 2, (z + w) / 2), math.hypot(u - x, w - z), math.atan2(w - z, u - x))
            for (x, z), (u, w) in itertools.pairwise(corners)
        ]

    @property
    def reach(self) -> float:
        """How far ahead of the chassis centre a brick is picked and placed."""
        return self.gripper_x(self.floor_angle)

    @property
    def travel_angle(self) -> float:
        """From this angle up, the gripper and its brick pass over castles."""
        return self.angle_at(self.most_layers * BRICK_HEIGHT + _HEADROOM)


@dataclass(frozen=True)
class GripperGeometry:
    """Two parallel jaws on racks, driven by one pinion, that close on the brick's width."""

    open_stop: float = setting(0.19, "m", "Gap between the jaws at the outer stop", (0.16, 0.33))
    closed_stop: float = setting(0.095, "m", "Gap at the inner stop", (0.0, 0.1))
    jaw_length: float = setting(0.08, "m", "Jaw length along the brick", (0.03, 0.15))
    pinion_radius: float = setting(0.012, "m", "Pitch radius of the pinion", (0.005, 0.03))
    mass: float = setting(0.35, "kg", "Mass of the gripper with its motor", (0.15, 1.5))


@dataclass(frozen=True)
class StoreGeometry:
    """Shelves on a chain. They are loaded at one height, and rise by a pitch with each brick."""

    pitch: float = setting(0.17, "m", "Distance from shelf to shelf", (0.1, 0.183))
    overtravel: float = setting(0.01, "m", "From the last shelf to the upper stop", (0.002, 0.03))
    sprocket_radius: float = setting(0.05, "m", "Pitch radius of the sprockets", (0.02, 0.08))
    shelf_slack: float = setting(
        0.028, "m", "From a stored brick to the shelf's edge", (0.01, 0.05)
    )
    lip_height: float = setting(0.01, "m", "Height of the lip around a shelf", (0.0, 0.018))
    shelves_mass: float = setting(0.4, "kg", "Mass of the shelves together", (0.1, 2.0))
    frame_mass: float = setting(1.2, "kg", "Mass of the frame and chain", (0.3, 3.0))
    crosswise: bool = setting(False, "", "Each shelf has a second pocket, across the first")

    @property
    def upper_stop(self) -> float:
        return (SHELVES - 1) * self.pitch + self.overtravel


@dataclass(frozen=True)
class Dimensions(Sensors):
    has_arm: bool = setting(True, "", "Lift, gripper and store are fitted; without, it only drives")
    base: Base = field(default_factory=Base)
    lift: LiftGeometry = field(default_factory=LiftGeometry)
    gripper: GripperGeometry = field(default_factory=GripperGeometry)
    store: StoreGeometry = field(default_factory=StoreGeometry)
    camera: CameraMount = field(default_factory=CameraMount)

    @property
    def shelf_x(self) -> float:
        """Centre of a stored brick, ahead of the chassis centre."""
        return self.lift.gripper_x(self.lift.shelf_angle)

    @property
    def shelf_height(self) -> float:
        """Top of the shelf that is being loaded."""
        return self.lift.underside(self.lift.shelf_angle)

    @property
    def beam_x(self) -> float:
        """Behind the jaws, and across a stored brick whichever way it lies."""
        return self.shelf_x - (_BEAM_CROSSWISE if self.store.crosswise else _BEAM_LENGTHWISE)

    @property
    def beam_height(self) -> float:
        return self.shelf_height + BRICK_HEIGHT / 2

    def angle_outside_store(self, holding: bool, clearance: float) -> float:
        """The link angle that leaves `clearance` between the shelves and the jaws or brick."""
        shelf_front = self.shelf_x + BRICK_LENGTH / 2 + self.store.shelf_slack
        overhang = (BRICK_LENGTH if holding else self.gripper.jaw_length) / 2
        ahead_of_pivot = shelf_front + clearance + overhang - self.lift.pivot_x
        return math.acos(min(1.0, ahead_of_pivot / self.lift.length))
