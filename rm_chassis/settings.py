"""Settings of the chassis."""

from dataclasses import dataclass, field

from rm_common.settings import setting
from rm_drivers.delay import gain_warnings
from rm_drivers.dji import M3508, Wiring
from rm_drivers.settings import BusSettings, MotorSettings

_WHEELS = {"front right": -1, "front left": 1, "rear left": 1, "rear right": -1}  # DJI's own order
WHEEL_MOTORS = tuple(
    Wiring(f"{name} wheel", motor_id, M3508, sign, "turn as it would to drive forward", 2.0)
    for motor_id, (name, sign) in enumerate(_WHEELS.items(), 1)
)


@dataclass(frozen=True)
class WheelBusSettings(BusSettings):
    MOTORS = WHEEL_MOTORS

    ids: str = setting(
        "1-4",
        "",
        "Ids of the front right, front left, rear left and rear right wheel, such as `2 1 3 6`",
        live=False,
    )


@dataclass(frozen=True)
class PowerSettings:
    limit: float = setting(0.0, "W", "The rules' limit on chassis power; 0 for none", (0.0, 1000.0))
    buffer: float = setting(60.0, "J", "Energy by which the limit may be overdrawn", (10.0, 300.0))
    capacitor: float = setting(0.0, "J", "Usable energy of a supercapacitor", (0.0, 5000.0))
    boost: float = setting(300.0, "W", "Most that the capacitor adds", (0.0, 1000.0))


@dataclass(frozen=True)
class ChassisSettings(MotorSettings):
    can: WheelBusSettings = field(default_factory=WheelBusSettings)
    stamped: bool = setting(False, "", "cmd_vel is a TwistStamped, not a Twist", live=False)
    publish_tf: bool = setting(True, "", "Publish odom -> base_link", live=False)
    max_rim_speed: float = setting(3.3, "m/s", "Fastest that any wheel's rim may run", (0.05, 3.8))
    max_rim_acceleration: float = setting(
        4.0, "m/s²", "Limit on every wheel's rim; the tyres slip near 4.8", (0.2, 8.0)
    )
    grip: float = setting(
        0.0,
        "m/s²",
        "A rim's acceleration that this floor is known to bear; 0 finds it out",
        (0.0, 8.0),
        live=False,
    )
    smoothing: float = setting(
        0.02, "s", "Time constant that evens out the steps between commands", (0.002, 0.5)
    )
    command_timeout: float = setting(
        0.25, "s", "Age at which a drive command lapses and the robot brakes", (0.02, 2.0)
    )
    kp: float = setting(0.85, "A s/rad", "Wheel speed loop, proportional gain", (0.0, 30.0))
    ki: float = setting(8.0, "A/rad", "Wheel speed loop, integral gain", (0.0, 500.0))
    feedforward: float = setting(
        0.1, "A s²/rad", "Current for a unit of wheel acceleration", (0.0, 1.0)
    )
    turn_feedforward: float = setting(
        0.052, "A s²/rad", "The same where the wheels turn the robot on the spot", (0.0, 1.0)
    )
    current_limit: float = setting(15.0, "A", "Most current for a wheel", (0.0, 20.0))
    heading_gain: float = setting(
        6.0, "1/s", "Holds the heading while a person does not turn; 0 for off", (0.0, 20.0)
    )
    spin_rate: float = setting(3.0, "rad/s", "Turning rate in spin mode", (-6.0, 6.0))
    follow_gain: float = setting(4.0, "1/s", "Turns the chassis after its gimbal", (0.5, 10.0))
    imu_up: str = setting(
        "tf",
        "",
        "The IMU's axis that points up; `tf` asks TF, and takes z if it does not know the frame",
        choices=("tf", "x", "y", "z", "-x", "-y", "-z"),
        live=False,
    )
    max_tilt: float = setting(0.6, "rad", "Tilt at which the robot has tipped over", (0.3, 1.5))
    power: PowerSettings = field(default_factory=PowerSettings)

    def gain_warnings(self) -> list[str]:
        return gain_warnings("chassis.kp", self.kp, M3508)
