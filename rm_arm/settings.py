"""Settings of the arm's three axes and of its state machine."""

from dataclasses import dataclass, field

from rm_common.dimensions import Dimensions
from rm_common.settings import setting
from rm_drivers.delay import gain_warnings
from rm_drivers.dji import M2006, M3508, Wiring
from rm_drivers.settings import BusSettings, MotorSettings

ARM_MOTORS = (
    Wiring("left lift", 5, M2006, 1, "raise the arm from its lower stop", 1.5),
    Wiring("right lift", 6, M2006, -1, "raise the arm from its lower stop", 1.5),
    Wiring("gripper", 7, M2006, 1, "open the jaws", 1.5),
    Wiring("chain", 8, M3508, 1, "raise the shelves that face the gripper", 7.5),
)


@dataclass(frozen=True)
class ArmBusSettings(BusSettings):
    MOTORS = ARM_MOTORS

    channel: str = setting("can1", "", "The interface's channel", live=False)
    ids: str = setting(
        "5-8",
        "",
        "Ids of the left lift, right lift, gripper and chain, such as `1 2 4 3`",
        live=False,
    )


@dataclass(frozen=True)
class LiftSettings:
    speed: float = setting(6.5, "rad/s", "Top speed of the links", (0.5, 8.0))
    acceleration: float = setting(
        16.0, "rad/s²", "Their most acceleration; a heavy lift gets less", (1.0, 30.0)
    )
    kp: float = setting(42.0, "A/rad", "Position loop, proportional gain", (0.0, 500.0))
    ki: float = setting(150.0, "A/(rad s)", "Position loop, integral gain", (0.0, 5000.0))
    kd: float = setting(3.3, "A s/rad", "Position loop, derivative gain", (0.0, 50.0))
    feedforward: float = setting(0.13, "A s²/rad", "Current for a unit of acceleration", (0.0, 1.0))
    friction_current: float = setting(0.0, "A", "Current that overcomes dry friction", (0.0, 2.0))
    current_limit: float = setting(
        4.5, "A", "Most for each motor in a swing; 3 A otherwise", (0.0, 10.0)
    )
    tolerance: float = setting(0.006, "rad", "Error at which a move has arrived", (0.001, 0.05))
    homing_speed: float = setting(1.2, "rad/s", "Speed toward the lower stop", (0.2, 3.0))
    homing_current: float = setting(1.5, "A", "Current against the lower stop", (0.2, 3.0))


@dataclass(frozen=True)
class GripSettings:
    """Speeds and distances are those of the gap between the jaws."""

    strategy: str = setting(
        "stall", "", "How the jaws squeeze", choices=("stall", "position", "leaky")
    )
    current: float = setting(2.0, "A", "Stall current, and the other grips' limit", (0.0, 3.0))
    overshoot: float = setting(
        0.022, "m", "How far past the brick the position grips aim", (0.005, 0.03)
    )
    squeeze_kp: float = setting(50.0, "A/m", "Their proportional gain", (0.0, 1000.0))
    squeeze_ki: float = setting(120.0, "A/(m s)", "Their integral gain", (0.0, 5000.0))
    leak_time: float = setting(0.3, "s", "Time constant of the leaky integral", (0.02, 10.0))
    closing_speed: float = setting(0.3, "m/s", "Speed at which the jaws close", (0.05, 0.8))
    touch_speed: float = setting(0.06, "m/s", "Speed at which they meet a brick", (0.02, 0.3))
    width_tolerance: float = setting(
        0.015, "m", "How far from a brick's width the jaws may stall on one", (0.002, 0.024)
    )
    speed: float = setting(0.5, "m/s", "Top speed when opening", (0.05, 1.0))
    acceleration: float = setting(1.9, "m/s²", "Acceleration when opening", (0.2, 5.0))
    kp: float = setting(450.0, "A/m", "Position loop, proportional gain", (0.0, 10000.0))
    ki: float = setting(1000.0, "A/(m s)", "Position loop, integral gain", (0.0, 50000.0))
    kd: float = setting(36.0, "A s/m", "Position loop, derivative gain", (0.0, 500.0))
    feedforward: float = setting(1.07, "A s²/m", "Current for a unit of acceleration", (0.0, 5.0))
    friction_current: float = setting(0.1, "A", "Current that overcomes dry friction", (0.0, 2.0))
    current_limit: float = setting(3.0, "A", "Most current when opening", (0.0, 3.0))
    tolerance: float = setting(0.002, "m", "Error at which the jaws are open", (0.0005, 0.01))
    homing_speed: float = setting(0.2, "m/s", "Speed toward the outer stop", (0.03, 0.5))
    homing_current: float = setting(1.5, "A", "Current against the outer stop", (0.2, 3.0))


@dataclass(frozen=True)
class StoreSettings:
    speed: float = setting(0.8, "m/s", "Top speed of the chain", (0.1, 1.5))
    acceleration: float = setting(3.5, "m/s²", "Acceleration of the chain", (0.3, 6.0))
    kp: float = setting(220.0, "A/m", "Position loop, proportional gain", (0.0, 20000.0))
    ki: float = setting(900.0, "A/(m s)", "Position loop, integral gain", (0.0, 200000.0))
    kd: float = setting(16.0, "A s/m", "Position loop, derivative gain", (0.0, 1000.0))
    feedforward: float = setting(0.55, "A s²/m", "Current for a unit of acceleration", (0.0, 10.0))
    friction_current: float = setting(
        5.0, "A", "Current that overcomes the chain's dry friction", (0.0, 12.0)
    )
    current_limit: float = setting(16.0, "A", "Most current for the chain", (0.0, 20.0))
    tolerance: float = setting(0.002, "m", "Error at which a shelf has arrived", (0.0005, 0.01))
    homing_speed: float = setting(0.35, "m/s", "Speed toward the upper stop", (0.1, 0.6))
    homing_current: float = setting(10.0, "A", "Current against the upper stop", (1.0, 15.0))


AxisSettings = LiftSettings | GripSettings | StoreSettings


@dataclass(frozen=True)
class BeamSettings:
    source: str = setting(
        "topic",
        "",
        "Where the beam is read; with none, the count goes unchecked",
        choices=("topic", "gpio", "none"),
        live=False,
    )
    chip: str = setting("/dev/gpiochip0", "", "The GPIO chip", live=False)
    line: int = setting(17, "", "The line on that chip", (0, 1023), live=False)
    active_low: bool = setting(True, "", "The line is low while the beam is broken", live=False)
    bias: str = setting(
        "pull_up",
        "",
        "The chip's resistor on the line; `default` leaves it as it is",
        choices=("pull_up", "pull_down", "disable", "default"),
        live=False,
    )


@dataclass(frozen=True)
class ArmSettings(MotorSettings):
    can: ArmBusSettings = field(default_factory=ArmBusSettings)
    beam: BeamSettings = field(default_factory=BeamSettings)
    lift: LiftSettings = field(default_factory=LiftSettings)
    grip: GripSettings = field(default_factory=GripSettings)
    store: StoreSettings = field(default_factory=StoreSettings)
    timeout: float = setting(2.5, "s", "Longest that one state of an action may last", (0.2, 30.0))
    homing_timeout: float = setting(8.0, "s", "The same for a state of homing", (1.0, 60.0))

    def gain_warnings(self, robot: Dimensions) -> list[str]:
        return [
            *gain_warnings("arm.lift.kd", self.lift.kd, M2006, 1 / robot.lift.reduction),
            *gain_warnings("arm.grip.kd", self.grip.kd, M2006, 2 * robot.gripper.pinion_radius),
            *gain_warnings("arm.store.kd", self.store.kd, M3508, robot.store.sprocket_radius),
        ]
