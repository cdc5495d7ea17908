"""Settings of the gimbal, the launcher and the aim assist."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from rm_common.errors import InputError
from rm_common.settings import setting
from rm_drivers.dji import BARE_M3508, GM6020, GM6020_BY_CURRENT, M2006, Wiring
from rm_drivers.settings import BusSettings, MotorSettings

GIMBAL_MOTORS = (
    Wiring("yaw", 1, GM6020, 1, "turn the barrel to the left", 0.4),
    Wiring("pitch", 2, GM6020, 1, "raise the barrel", 0.8),
    Wiring("feeder", 7, M2006, 1, "turn toward the barrel", 1.0, optional=True),
    Wiring("left friction wheel", 3, BARE_M3508, 1, "turn as it would to fire", 0.6, optional=True),
    Wiring(
        "right friction wheel", 4, BARE_M3508, -1, "turn as it would to fire", 0.6, optional=True
    ),
)
_GAIN = (0.0, 1000.0)
_AXES = "xyz"


@dataclass(frozen=True)
class GimbalBusSettings(BusSettings):
    MOTORS = GIMBAL_MOTORS

    channel: str = setting("can1", "", "The interface's channel", live=False)
    ids: str = setting(
        "1 2 7 3 4",
        "",
        "Ids of the yaw and pitch GM6020, the feeder, and the left and right wheel",
        live=False,
    )
    by_current: bool = setting(False, "", "The GM6020s have their current loop on", live=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        yaw, pitch, *others = self.wiring()
        for motor in (yaw, pitch):
            if motor.motor_id > 7:
                raise InputError(
                    f"can.ids gives the {motor.name} motor id 8, but a GM6020 has 1 to 7"
                )
            for other in others:
                if other.feedback_identifier == motor.feedback_identifier:
                    raise InputError(
                        f"{motor}, a GM6020, and {other} would answer as one; change an id"
                    )

    def motors(self) -> Sequence[Wiring]:
        joints = (
            replace(m, model=GM6020_BY_CURRENT) if self.by_current else m for m in self.MOTORS[:2]
        )
        return *joints, *self.MOTORS[2:]


@dataclass(frozen=True)
class YawSettings:
    kp: float = setting(22.0, "A/rad", "Position loop, proportional gain", _GAIN)
    ki: float = setting(150.0, "A/(rad s)", "Position loop, integral gain", _GAIN)
    kd: float = setting(1.2, "A s/rad", "Position loop, derivative gain", (0.0, 10.0))
    feedforward: float = setting(
        0.027, "A s²/rad", "Current for a unit of acceleration", (0.0, 0.5)
    )
    friction_current: float = setting(0.06, "A", "Current that overcomes dry friction", (0.0, 1.0))
    speed: float = setting(8.0, "rad/s", "Top speed", (0.5, 15.0))
    acceleration: float = setting(50.0, "rad/s²", "Most acceleration", (1.0, 200.0))


@dataclass(frozen=True)
class PitchSettings(YawSettings):
    kp: float = setting(9.0, "A/rad", "Position loop, proportional gain", _GAIN)
    ki: float = setting(70.0, "A/(rad s)", "Position loop, integral gain", _GAIN)
    kd: float = setting(0.48, "A s/rad", "Position loop, derivative gain", (0.0, 10.0))
    feedforward: float = setting(
        0.011, "A s²/rad", "Current for a unit of acceleration", (0.0, 0.5)
    )
    friction_current: float = setting(0.03, "A", "Current that overcomes dry friction", (0.0, 1.0))
    gravity_current: float = setting(0.32, "A", "Current that holds the barrel level", (-1.5, 1.5))


@dataclass(frozen=True)
class LauncherSettings:
    muzzle_speed: float = setting(28.0, "m/s", "The most; less if the rules need it", (5.0, 30.0))
    wheel_ratio: float = setting(
        26.9,
        "rad/m",
        "First guess at the wheels' speed for each m/s of the ball",
        (15.0, 60.0),
        live=False,
    )
    wheel_kp: float = setting(0.22, "A s/rad", "Friction wheels, proportional gain", (0.0, 2.0))
    wheel_ki: float = setting(1.0, "A/rad", "Friction wheels, integral gain", (0.0, 20.0))
    pockets: int = setting(8, "", "Balls to a turn of the feeder's motor", (4, 24), live=False)
    rate: float = setting(14.0, "Hz", "Most balls a second", (0.5, 18.0))
    feeder_kp: float = setting(22.0, "A/rad", "Feeder, proportional gain", (0.0, 200.0))
    feeder_kd: float = setting(1.1, "A s/rad", "Feeder, derivative gain", (0.0, 10.0))
    heat_limit: float = setting(50.0, "", "Until the referee system tells its own", (20.0, 1000.0))
    cooling: float = setting(15.0, "1/s", "Likewise", (1.0, 1000.0))
    speed_limit: float = setting(15.0, "m/s", "Likewise", (8.0, 32.0))


@dataclass(frozen=True)
class GimbalSettings(MotorSettings):
    can: GimbalBusSettings = field(default_factory=GimbalBusSettings)
    yaw: YawSettings = field(default_factory=YawSettings)
    pitch: PitchSettings = field(default_factory=PitchSettings)
    damping: float = setting(0.04, "s", "Time constant that smooths mouse and sticks", (0.002, 0.5))
    imu_axes: str = setting(
        "x y z",
        "",
        "The IMU's axes that point along the barrel, left and up, such as `-y x z`",
        live=False,
    )
    launcher: LauncherSettings = field(default_factory=LauncherSettings)

    def __post_init__(self) -> None:
        self.axes()

    def axes(self) -> list[tuple[int, int]]:
        """For each of the gimbal's axes, the IMU's and its sign."""
        words = self.imu_axes.replace(",", " ").split()
        if sorted(word.lstrip("+-") for word in words) != list(_AXES):
            raise InputError(f"imu_axes must name x, y and z once each, not {self.imu_axes!r}")
        (a, i), (b, j), (c, k) = axes = [
            (_AXES.index(w[-1]), -1 if w[0] == "-" else 1) for w in words
        ]
        if i * j * k * (a - b) * (b - c) * (c - a) < 0:
            raise InputError(f"imu_axes {self.imu_axes!r} is a mirror image; one sign is wrong")
        return axes

    def gain_warnings(self) -> list[str]:
        return []


@dataclass(frozen=True)
class AimSettings:
    enemy: str = setting(
        "",
        "",
        "Whom to aim at, until the referee system tells our own side",
        choices=("", "red", "blue"),
    )
    sure: float = setting(
        0.85,
        "",
        "Confidence of a plate that confirms a target; two bare lights get less",
        (0.0, 1.0),
    )
    pixel_sigma: float = setting(0.2, "px", "Error of a bar's place in the image", (0.05, 5.0))
    spread: float = setting(0.004, "rad", "Of the balls, on each axis", (0.0005, 0.03))
    drag: float = setting(
        0.0195, "1/m", "A ball slows by this times its speed squared", (0.001, 0.1)
    )
    least_chance: float = setting(0.25, "", "Of a hit, below which it holds fire", (0.05, 0.99))
    patience: float = setting(
        0.88, "", "Share of the best recent chance that it waits for", (0.0, 1.0)
    )
    acceleration: float = setting(45.0, "rad/s²", "The most that a plan asks for", (5.0, 200.0))
    max_range: float = setting(9.0, "m", "A plate that is farther is left alone", (1.0, 20.0))
