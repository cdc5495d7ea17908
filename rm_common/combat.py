"""The values that a fighting robot's components exchange.

Directions are in the frame `aim`. It is level, its yaw is the gimbal's gyro's, and its origin is
where the gimbal's pivot was at the start. Pitch is positive upward.
"""

from dataclasses import dataclass
from enum import Enum

from rm_common.armour import Team
from rm_common.messages import Mode


@dataclass(frozen=True, slots=True)
class GimbalCommand:
    """It lapses, so repeat it. An angle goes before its rate."""

    stamp: float = 0.0
    yaw_rate: float = 0.0
    pitch_rate: float = 0.0
    yaw: float | None = None
    pitch: float | None = None
    assist: bool = False  # follow the target, and hold fire until a ball will hit
    trigger: bool = False
    single: bool = False  # one ball for each pull


@dataclass(frozen=True, slots=True)
class GimbalState:
    stamp: float
    mode: Mode
    problem: str = ""
    yaw: float = 0.0  # it counts whole turns
    pitch: float = 0.0
    roll: float = 0.0
    yaw_rate: float = 0.0
    pitch_rate: float = 0.0
    x: float = 0.0  # of the pivot
    y: float = 0.0
    vx: float = 0.0
    vy: float = 0.0
    assisted: bool = False
    sensed: float = 0.0  # stamp of the IMU's latest reading


@dataclass(frozen=True, slots=True)
class GimbalHeading:
    """Where the barrel points, against the chassis."""

    stamp: float
    yaw: float


@dataclass(frozen=True, slots=True)
class LauncherState:
    stamp: float
    armed: bool = False
    problem: str = ""  # why it does not fire, or has disarmed itself
    shots: int = 0
    jams: int = 0
    heat: float = 0.0
    heat_limit: float = 0.0
    muzzle_speed: float = 0.0  # that the next ball will have


@dataclass(frozen=True, slots=True)
class AimPlan:
    """The barrel's path from `stamp` on. Without samples, there is no target."""

    stamp: float
    step: float = 0.01  # s between samples
    yaw: tuple[float, ...] = ()
    pitch: tuple[float, ...] = ()
    clear: tuple[bool, ...] = ()  # a ball that leaves then will hit a confirmed enemy plate


@dataclass(frozen=True, slots=True)
class Plate:
    """Corners are the ends of its bars: top left, bottom left, bottom right and top right."""

    colour: Team
    corners: tuple[float, ...]  # x and y of each, in pixels
    large: bool = False
    sticker: str = ""  # its digit, or `emblem`, if that can be read
    confidence: float = 1.0
    rays: tuple[float, ...] = ()  # the corners as x/z and y/z, free of distortion


@dataclass(frozen=True, slots=True)
class Plates:
    stamp: float  # of the exposure
    plates: tuple[Plate, ...]
    focal: float = 0.0  # pixels


@dataclass(frozen=True, slots=True)
class Target:
    """The vehicle that is tracked. Plates 0 and 2 have the first radius and height."""

    stamp: float
    confirmed: bool = False
    x: float = 0.0
    y: float = 0.0
    vx: float = 0.0
    vy: float = 0.0
    yaw: float = 0.0  # of plate 0's normal
    spin: float = 0.0
    radii: tuple[float, ...] = ()  # none without a target
    heights: tuple[float, ...] = ()
    large: bool = False
    plates: int = 4  # a sentry has only 0 and 2


@dataclass(frozen=True, slots=True)
class RefereeState:
    """What the referee system says of this robot."""

    stamp: float
    robot_id: int = 0
    level: int = 0
    health: int = 0
    full_health: int = 0
    heat: int = 0
    heat_limit: int = 0
    cooling: int = 0  # a second
    speed_limit: int = 0
    power: float = 0.0
    power_limit: int = 0
    buffer: int = 0
    running: bool = False  # a match
    seconds_left: int = 0
    rounds: int | None = None

    @property
    def team(self) -> Team:
        return Team.BLUE if self.robot_id > 100 else Team.RED


@dataclass(frozen=True, slots=True)
class Shot:
    stamp: float
    speed: float


class Harm(Enum):
    """In the order of the referee's codes."""

    SHOT = "shot"
    OFFLINE = "offline"
    SPEED = "speed"
    HEAT = "heat"
    POWER = "power"
    COLLISION = "collision"


@dataclass(frozen=True, slots=True)
class Hurt:
    stamp: float
    cause: Harm
    plate: int = 0


@dataclass(frozen=True, slots=True)
class RailState:
    """Where a sentry may go, in `odom`. An end is None until it has been touched."""

    stamp: float
    rear: float | None = None
    front: float | None = None


@dataclass(frozen=True, slots=True)
class FlightCommand:
    """Speeds lapse, and the drone then hovers. A `place`, x, y and z in `odom`, is kept."""

    stamp: float = 0.0
    forward: float = 0.0
    left: float = 0.0
    up: float = 0.0
    yaw_rate: float = 0.0
    place: tuple[float, ...] = ()


@dataclass(frozen=True, slots=True)
class FlightState:
    stamp: float
    place: tuple[float, ...]  # x, y and z in `odom`, whose origin is the landed drone
    velocity: tuple[float, ...]
    goal: tuple[float, ...]
    sensed: float = 0.0  # stamp of the IMU's latest reading


@dataclass(frozen=True, slots=True)
class Fix:
    """A drone's place and heading, as a positioning system measures them."""

    stamp: float
    place: tuple[float, ...]
    yaw: float
