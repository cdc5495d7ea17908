"""Settings of the simulated world. The defaults are the standard world, where scores are quoted."""

import math
from dataclasses import dataclass

from rm_common.geometry import Pose
from rm_common.settings import setting
from rm_common.supply import parse_pose
from rm_drivers.dji import RAD_PER_S_PER_RPM


@dataclass(frozen=True)
class MachineSettings:
    """Of any robot's wheels, motors and IMU."""

    wheel_friction: float = setting(0.7, "", "Friction of a wheel on the floor", (0.05, 2.0))
    rotor_inertia: float = setting(1.0, "", "Multiple of the data sheets' inertia", (0.25, 4.0))
    motor_lag: float = setting(0.0065, "s", "From a motor's command to its torque", (0.0, 0.03))
    speed_noise: float = setting(
        27 * RAD_PER_S_PER_RPM, "rad/s", "Noise on a rotor's reported speed", (0.0, 20.0)
    )
    can_delay: float = setting(0.001, "s", "Time that a CAN frame takes, each way", (0.0, 0.01))
    can_loss: float = setting(0.0, "", "Share of the CAN frames that are lost", (0.0, 0.5))
    backlash: float = setting(
        0.0, "rad", "Play in the gears of the wheels and the lift", (0.0, 0.1)
    )
    side_slip: float = setting(
        0.0, "", "Share of sideways travel that the rollers lose", (0.0, 0.3)
    )
    wheel_radius_error: float = setting(0.01, "", "Most that a wheel's radius is off", (0.0, 0.1))
    gyro_bias: float = setting(math.radians(0.1), "rad/s", "Most that the gyro is off", (0.0, 0.4))
    gyro_scale: float = setting(1.0, "", "The gyro's reading for a turn of 1", (-2.0, 2.0))
    gyro_noise: float = setting(math.radians(0.1), "rad/s", "Noise on the gyro", (0.0, 0.1))
    accelerometer_bias: float = setting(
        0.1, "m/s²", "Most that each of its axes is off", (0.0, 2.0)
    )
    accelerometer_noise: float = setting(0.3, "m/s²", "Noise on the accelerometer", (0.0, 3.0))


@dataclass(frozen=True)
class WorldSettings(MachineSettings):
    brick_friction: float = setting(0.4, "", "Friction of a brick on anything else", (0.05, 2.0))
    position_error: float = setting(
        0.02, "m", "Most that the start pose or a supply brick is off", (0.0, 0.05)
    )
    heading_error: float = setting(math.radians(3), "rad", "The same for headings", (0.0, 0.2))
    start_error: str = setting("", "m, m, rad", "`dx dy dyaw` of the true start, in place of that")
    castle_error: float = setting(0.0, "m", "Most that a castle is off", (0.0, 0.2))
    castle_heading_error: float = setting(0.0, "rad", "Most that it is turned", (0.0, 0.8))
    missing_bricks: float = setting(0.0, "", "Share of the supply that is missing", (0.0, 1.0))
    camera_rate: float = setting(30.0, "Hz", "Images a second", (1.0, 60.0))
    camera_delay: float = setting(0.06, "s", "From exposure to the image's arrival", (0.0, 0.5))
    stamp_delay: float = setting(
        0.06, "s", "From exposure to the image's stamp; it never arrives before that", (0.0, 0.5)
    )
    camera_jitter: float = setting(0.0, "s", "Most that both of these vary", (0.0, 0.015))
    camera_drops: float = setting(0.0, "", "Share of the images that never arrive", (0.0, 1.0))
    focal_scale: float = setting(1.0, "", "True focal length over the calibrated one", (0.9, 1.1))
    hue_error: float = setting(0.0, "°", "Most that each colour of brick is off", (0.0, 30.0))
    line_brightness: float = setting(2 / 7, "", "Of the grid lines, against the floor", (0.0, 1.0))
    camera_noise: float = setting(4.0, "", "Noise on a pixel, in grey levels", (0.0, 40.0))
    camera_brightness: float = setting(1.0, "", "Gain on the image; 0 blanks it", (0.0, 2.0))
    radio_delay: float = setting(0.05, "s", "From one robot to its ally, outside ROS", (0.0, 0.15))
    detection_time: float = setting(
        0.01, "s", "From an image to its detections, outside ROS", (0.0, 0.2)
    )
    planning_time: float = setting(
        0.1, "s", "From a layout or a mark to its plan, outside ROS", (0.0, 1.0)
    )
    slope: float = setting(
        0.0, "rad", "Makes the floor a ramp that rises toward green", (0.0, 0.35)
    )
    camera_variety: float = setting(
        0.0, "", "How far light, blur and lens distortion vary by seed", (0.0, 1.0)
    )
    camera_renderer: str = setting(
        "painter", "", "`mujoco` adds studs and shadows; it needs GL", choices=("painter", "mujoco")
    )
    camera_auto_white: float = setting(
        0.0, "", "How far the camera shifts each image toward a grey mean", (0.0, 1.0)
    )
    lamplight: float = setting(0.0, "", "From white light to a warm lamp's", (0.0, 1.0))
    floor: str = setting(
        "grey", "", "The hall's floor, or a mat", choices=("grey", "wood", "green", "blue")
    )
    supply_floor: str = setting(
        "grey", "", "Colour of the floor in the supply strips", choices=("grey", "blue", "yellow")
    )
    map: str = setting("", "", "A ROS map's YAML file, whose obstacles are built as walls")

    def __post_init__(self) -> None:
        self.start_offset()

    def start_offset(self) -> Pose | None:
        """Along the map's axes."""
        return parse_pose("start_error", self.start_error) if self.start_error else None

    @property
    def image_delay(self) -> float:
        """From exposure to arrival."""
        return max(self.camera_delay, self.stamp_delay)
