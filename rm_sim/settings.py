"""Settings of the simulated world. The defaults are the standard world, where scores are quoted."""

import math
from dataclasses import dataclass

from rm_common.settings import setting
from rm_drivers.dji import RAD_PER_S_PER_RPM


@dataclass(frozen=True)
class WorldSettings:
    wheel_friction: float = setting(0.7, "", "Friction of a wheel on the floor", (0.05, 2.0))
    brick_friction: float = setting(0.4, "", "Friction of a brick on anything else", (0.05, 2.0))
    rotor_inertia: float = setting(1.0, "", "Multiple of the data sheets' inertia", (0.25, 4.0))
    motor_lag: float = setting(0.0065, "s", "From a motor's command to its torque", (0.0, 0.03))
    speed_noise: float = setting(
        27 * RAD_PER_S_PER_RPM, "rad/s", "Noise on a rotor's reported speed", (0.0, 20.0)
    )
    can_delay: float = setting(0.001, "s", "Time that a CAN frame takes, each way", (0.0, 0.01))
    wheel_radius_error: float = setting(0.01, "", "Most that a wheel's radius is off", (0.0, 0.1))
    gyro_bias: float = setting(math.radians(0.1), "rad/s", "Most that the gyro is off", (0.0, 0.4))
    gyro_noise: float = setting(math.radians(0.1), "rad/s", "Noise on the gyro", (0.0, 0.1))
    accelerometer_bias: float = setting(
        0.1, "m/s²", "Most that each of its axes is off", (0.0, 2.0)
    )
    accelerometer_noise: float = setting(0.3, "m/s²", "Noise on the accelerometer", (0.0, 3.0))
    position_error: float = setting(
        0.02, "m", "Most that the start pose or a supply brick is off", (0.0, 0.02)
    )
    heading_error: float = setting(math.radians(3), "rad", "The same for headings", (0.0, 0.1))
    camera_rate: float = setting(30.0, "Hz", "Images a second", (1.0, 60.0))
    camera_delay: float = setting(0.06, "s", "From exposure to the image's arrival", (0.0, 0.5))
    stamp_delay: float = setting(
        0.06, "s", "From exposure to the image's stamp; it never arrives before that", (0.0, 0.5)
    )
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
    supply_floor: str = setting(
        "grey", "", "Colour of the floor in the supply strips", choices=("grey", "blue", "yellow")
    )
    map: str = setting("", "", "A ROS map's YAML file, whose obstacles are built as walls")

    @property
    def image_delay(self) -> float:
        """From exposure to arrival."""
        return max(self.camera_delay, self.stamp_delay)
