"""The values that components exchange. Stamps are seconds on the clock that all of them share."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, IntEnum

from rm_common.base import CameraMount
from rm_common.field import Colour
from rm_common.geometry import Point, Pose, Quaternion, Twist, Vector


@dataclass(frozen=True, slots=True)
class CanFrame:
    stamp: float
    identifier: int
    data: bytes


class Outcome(Enum):
    """How a goal stands."""

    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    REFUSED = "refused"
    CANCELLED = "cancelled"


@dataclass(frozen=True, slots=True)
class Progress:
    """The answer to the goal whose id is `request`; `reason` says why it did not succeed."""

    request: int = 0
    outcome: Outcome = Outcome.SUCCEEDED
    reason: str = ""


class Driver(IntEnum):
    """Who sent a drive command. The lowest with a fresh command drives."""

    REMOTE = 1
    PHONE = 2
    ALIGNMENT = 3
    MISSION = 4
    CMD_VEL = 5

    @property
    def is_person(self) -> bool:
        return self <= Driver.PHONE


@dataclass(frozen=True, slots=True)
class DriveCommand:
    stamp: float
    driver: Driver
    twist: Twist


@dataclass(frozen=True, slots=True)
class DriveMode:
    """How the chassis reads a person's sticks."""

    field_centric: bool = False  # forward stays where the robot faced when this was switched on
    spin: bool = False  # turn all the time, while travelling as in field-centric mode
    boost: bool = False  # spend the supercapacitor
    unguarded: bool = False  # override the collision monitor
    by_gimbal: bool = False  # forward is where the barrel points, for every driver
    follow: bool = False  # and the chassis turns to face that way


@dataclass(frozen=True, slots=True)
class Guarding:
    """How a driver wants to be guarded. It must be repeated, so that it ends with its sender."""

    stamp: float
    driver: Driver
    on: bool = True
    clearance: float | None = None  # these three take the place of the guard's own settings
    braking: float | None = None
    delay: float | None = None
    castles: tuple[int, ...] = ()  # cells to keep clear of, besides those on the map


@dataclass(frozen=True, slots=True)
class GuardState:
    """While there is a `reason`, the chassis follows `twist` in place of that driver's own."""

    stamp: float
    driver: Driver | None = None
    reason: str = ""
    twist: Twist = field(default_factory=Twist)


@dataclass(frozen=True, slots=True)
class Joints:
    """One entry for each joint. Velocities and efforts may be left out."""

    stamp: float
    names: Sequence[str]
    positions: Sequence[float]
    velocities: Sequence[float] = ()
    efforts: Sequence[float] = ()


@dataclass(frozen=True, slots=True)
class ImuReading:
    """What an IMU measures, in its own frame."""

    stamp: float
    frame: str
    angular_velocity: Vector
    up: Vector  # against gravity, of any length; zero if it is not measured
    acceleration: Vector = (0.0, 0.0, 0.0)  # with gravity's share; zero if it is not measured


@dataclass(frozen=True, slots=True)
class StaticTransform:
    """How one frame is turned against another."""

    parent: str
    child: str
    rotation: Quaternion


@dataclass(frozen=True, slots=True)
class ImuSample:
    """An IMU's reading, in the robot's frame."""

    stamp: float
    yaw_rate: float
    tilt: float = 0.0  # of the deck from level
    push: complex | None = None  # acceleration along the deck, in axes that may be turned any way


@dataclass(frozen=True, slots=True)
class Attitude:
    """How a hand-held sensor is held."""

    stamp: float
    up: tuple[float, float, float]  # in the sensor's frame, of any length
    raw: tuple[float, ...]  # every measured value, to tell a stuck sensor by


@dataclass(frozen=True, slots=True)
class EnergyReading:
    """Joules left, as a referee system and a capacitor's converter report them."""

    buffer: float
    capacitor: float  # NaN if it is not measured
    limit: float = 0.0  # W that the referee allows, if it says


class Mode(Enum):
    OFF = "off"  # not enabled: zero current
    RUNNING = "running"
    HOLDING = "holding"  # stopped or at fault: motors with feedback brake and keep their load
    COASTING = "coasting"  # at fault: zero current


@dataclass(frozen=True, slots=True)
class Traction:
    """What the floor has shown of its grip, as the acceleration of a wheel's rim."""

    held: float = 0.0  # the most that it has borne
    limit: float = math.inf  # at which the wheels slip, once they have
    pushing: bool = False  # the wheels turn, and something holds the robot back

    @property
    def grip(self) -> float:
        return min(self.held, self.limit)


@dataclass(frozen=True, slots=True)
class ChassisState:
    stamp: float
    mode: Mode
    problem: str  # why it holds or coasts, or what is wrong with a command
    driver: Driver | None
    power: float
    energy: EnergyReading
    traction: Traction = field(default_factory=Traction)
    has_gyro: bool = True


@dataclass(frozen=True, slots=True)
class Odometry:
    """`base_link` in the `odom` frame, which drifts but never jumps."""

    stamp: float
    pose: Pose
    twist: Twist
    slip: float = 0.0  # m/s by which the robot's true speed may differ from its wheels'


# Two reasons to be lost that the mission acts on.
NO_DETECTIONS = "no detections arrive from the vision node"
ELSEWHERE = "what the camera sees does not fit the place where the robot should be"


@dataclass(frozen=True, slots=True)
class Localisation:
    stamp: float
    odom_in_map: Pose
    position_sigma: float
    yaw_sigma: float
    blind_distance: float  # driven since the camera last saw a landmark; infinite before the first
    lost: str = ""  # why the pose is only a guess
    on_grid: bool = True  # a guess is right but for whole cells and quarter turns


@dataclass(frozen=True, slots=True)
class Calibration:
    """What the localiser has learned of the robot. A scale is true motion over odometry's."""

    mount: CameraMount = field(default_factory=CameraMount)
    forward_scale: float = 1.0
    sideways_scale: float = 1.0
    turn_scale: float = 1.0


@dataclass(frozen=True, slots=True)
class PoseEstimate:
    """`base_link` on the map."""

    stamp: float
    pose: Pose
    position_sigma: float = 0.0
    yaw_sigma: float = 0.0


class ArmAction(Enum):
    HOME = "home"
    PICK = "pick"
    STOW = "stow"
    FETCH = "fetch"
    PLACE = "place"
    CANCEL = "cancel"
    PARK = "park"
    SQUEEZE = "squeeze"  # close the jaws round the two bricks of a layer, to push them flush


class Grip(Enum):
    """Which faces of a brick the jaws close on."""

    SIDES = "sides"  # the brick points ahead
    ENDS = "ends"  # it lies across, and needs no room beside it


@dataclass(frozen=True, slots=True)
class ArmRequest:
    number: int
    action: ArmAction
    colour: Colour | None = None  # of the brick to pick: the arm cannot see it
    layer: int = 0  # of a castle, to pick, place or squeeze in; 0 lies on the floor
    grip: Grip = Grip.SIDES  # for a pick
    beside: bool = False  # place next to another brick: the jaws open only enough to let go
    aboard: tuple[Colour | None, ...] = ()  # for homing: the colours of the bricks that it counts
    follows: bool = False  # a pick may follow a running stow, and a placing a fetch, without a stop


@dataclass(frozen=True, slots=True)
class Jog:
    """Joint speeds for moving the arm by hand. For the jaws, only the sign counts."""

    lift: float = 0.0
    jaws: float = 0.0
    chain: float = 0.0


@dataclass(frozen=True, slots=True)
class ArmState:
    stamp: float
    mode: Mode
    problem: str
    homed: bool
    phase: str
    progress: Progress
    raised: bool  # the gripper passes over castles, so the chassis may drive
    holding: bool
    # Every brick aboard, first in first, the one in the gripper last. None is an unknown colour.
    bricks: tuple[Colour | None, ...]
    lift_angle: float
    jaw_gap: float
    chain_travel: float


@dataclass(frozen=True, slots=True)
class Intrinsics:
    """A pinhole camera, in pixels, behind a lens that may distort."""

    width: int
    height: int
    focal_x: float
    focal_y: float
    centre_x: float
    centre_y: float
    distortion: tuple[float, ...] = ()  # k1, k2, p1, p2, k3, k4, k5, k6; those left off are zero
    # What the same calibration makes of other images. `rm_common.lenses.lens_for` chooses.
    rectified: "Intrinsics | None" = field(default=None, compare=False, repr=False)
    unbinned: "Intrinsics | None" = field(default=None, compare=False, repr=False)


class Kind(Enum):
    BRICK = "brick"
    CASTLE = "castle"


@dataclass(frozen=True, slots=True)
class Detection:
    kind: Kind
    colour: Colour
    pose: Pose  # on the floor in `base_link`, x along a brick's length
    box: tuple[int, int, int, int]  # x, y, width, height in the image
    confidence: float = 1.0  # 0 to 1: how well the image bears out this shape at this pose
    partial: bool = False  # cut by the frame
    base_colour: Colour | None = None  # of a castle's lower layer, where that differs


@dataclass(frozen=True, slots=True)
class Observation:
    """What one image shows. The stamp is the time of exposure."""

    stamp: float
    detections: tuple[Detection, ...]
    line_points: tuple[Point, ...]  # on the floor's grid lines, in `base_link`
    mount: CameraMount | None = None  # that the detector assumed, if not `robot.camera`
    complete: bool = True  # the detector misses nothing in plain view, so an empty place is empty


class Presence(IntEnum):
    EXPECTED = 0  # by the rules, the plan or an old sighting
    SEEN = 1
    GONE = 2  # the camera has found its place empty


@dataclass(frozen=True, slots=True)
class Piece:
    """A brick or a castle on the localiser's map."""

    kind: Kind
    colour: Colour
    pose: Pose
    sigma: float  # of its position
    presence: Presence
    home: int | None = None  # a castle's cell, or a supply brick's number in `supply_slots`


@dataclass(frozen=True, slots=True)
class BrickMove:
    """The jaws have taken a brick off the field, or have let one go."""

    number: int
    laid: bool  # or else taken
    colour: Colour | None
    pose: Pose  # on the map
    sure: bool  # the robot knew its place, and the brick did not fall


@dataclass(frozen=True, slots=True)
class BrickMoves:
    moves: tuple[BrickMove, ...] = ()  # the latest last


@dataclass(frozen=True, slots=True)
class StampDelay:
    """Seconds by which the camera's driver stamps an image later than it was exposed."""

    delay: float
    sigma: float


@dataclass(frozen=True, slots=True)
class Offset:
    """Where a brick is from the place where the gripper would pick it."""

    stamp: float  # of the image
    colour: Colour
    pose: Pose
    confidence: float


@dataclass(frozen=True, slots=True)
class AlignRequest:
    number: int
    colour: Colour | None  # None takes `align.colour`
    near: Point | None = None  # in `odom`: where the wanted brick should be, else the nearest
    cancel: bool = False
    speed: float | None = None  # a lower limit than the aligner's own
    lead: float = 0.0  # s before it is lined up at which it succeeds; it steers on meanwhile


@dataclass(frozen=True, slots=True)
class Laid:
    """One brick of a pile."""

    colour: Colour
    layer: int  # 0 lies on the floor
    pose: Pose  # in the pile's frame, x along the brick


@dataclass(frozen=True, slots=True)
class LookRequest:
    """Asks where exactly a pile of known shape stands. Without bricks, it ends the looking."""

    number: int
    bricks: tuple[Laid, ...] = ()
    near: Pose = field(default_factory=Pose)  # in `odom`: where the pile's frame should be
    count: bool = False  # say which bricks stand in the cell whose middle is `near`


@dataclass(frozen=True, slots=True)
class Sighting:
    """The answer to the look numbered `request`, from one image."""

    stamp: float  # of the image
    request: int
    pose: Pose  # of the pile's frame, in `odom`
    bricks: tuple[Laid, ...] = ()  # if it was asked to count them
    guessed: bool = False  # no seam shows which way the bricks of a whole top layer lie


@dataclass(frozen=True, slots=True)
class Scan:
    """What the laser scanners hit in one turn."""

    stamp: float
    points: tuple[Point, ...]  # in `base_link`


@dataclass(frozen=True, slots=True)
class Row:
    """Where further bricks may go in a cell: beside its first, out into the lanes that are named.

    Left and right are those of a robot that faces the supply of the cell's colour.
    """

    cell: int
    left: bool
    right: bool


@dataclass(frozen=True, slots=True)
class FieldPlan:
    castles: Mapping[int, Colour]
    bricks: Mapping[int, Colour]  # the colour to lay in each cell
    roads: tuple[tuple[int, ...], ...]  # cells in order, from castle to castle
    laid: frozenset[int] = frozenset()  # cells whose brick is already there
    first: bool = False  # of a planner that has just started, and so knows nothing of the match
    rows: tuple[Row, ...] = ()


@dataclass(frozen=True, slots=True)
class Replan:
    """Asks for roads that keep the laid bricks, and go round cells that cannot be reached."""

    castles: Mapping[int, Colour]
    laid: Mapping[int, Colour]
    blocked: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class FieldBricks:
    """Every brick on the field, the supplies included, with its pose on the map."""

    colours: tuple[Colour, ...]
    layers: tuple[int, ...]
    x: tuple[float, ...]
    y: tuple[float, ...]
    yaw: tuple[float, ...]
    rough: bool = False  # it has only the cells' bricks, and does not know which way they lie


@dataclass(frozen=True, slots=True)
class Marks:
    """The field as the operators know it, for the planner to plan around."""

    number: int = 0
    castles: Mapping[int, Colour] = field(default_factory=dict)
    laid: Mapping[int, Colour] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Road:
    colour: Colour
    cells: tuple[int, ...]  # in order, with a castle at each end


@dataclass(frozen=True, slots=True)
class PlannerState:
    """What the planner has planned for, and what it found. A layout of its own has number 0."""

    marks: Marks = field(default_factory=Marks)
    roads: tuple[Road, ...] = ()
    count: int = 0  # of the board's full tilings
    reason: str | None = None  # why the plan is none of them


class Stage(Enum):
    WAITING = "waiting"
    PLAYING = "playing"
    PAUSED = "paused"
    DONE = "done"
    FAILED = "failed"


class Occupation(Enum):
    """What a match's time is going on. The arm counts only while the chassis waits for it."""

    DRIVING = "driving"
    ALIGNING = "aligning"
    PICKING = "picking"
    STOWING = "stowing"  # and fetching from the store
    PLACING = "placing"
    WAITING = "waiting"


@dataclass(frozen=True, slots=True)
class MissionState:
    stage: Stage
    activity: str  # what the robot is doing, or why it stopped
    laid: tuple[int, ...]  # cells
    failed_picks: int
    occupation: Occupation = Occupation.WAITING


@dataclass(frozen=True, slots=True)
class MissionMemory:
    """What a restarted mission needs in order to go on."""

    stamp: float
    field: int  # a new number each time that the field is taken to be set out afresh
    castles: Mapping[int, Colour]
    playing: bool
    kick_off: float | None
    laid: Mapping[int, Colour]
    placed: Mapping[int, Colour]  # perhaps laid
    taken: tuple[int, ...]  # the supply slots that this robot has emptied
    empty: tuple[int, ...]  # and the teammate's too
    further: tuple[Laid, ...] = ()  # bricks beside the first of a cell, on the map
