"""Settings of the localiser, of paths, and of the collision monitor."""

from dataclasses import dataclass

from rm_common.limits import SpeedLimits
from rm_common.settings import setting
from rm_common.supply import StartSettings

_SCALES = (0.7, 1.3)


@dataclass(frozen=True)
class LocaliserSettings(StartSettings):
    publish_tf: bool = setting(True, "", "Publish map -> odom", live=False)
    use_castles: bool = setting(
        True, "", "Map the plan's castles and the bricks among them; never in stage two", live=False
    )
    start_sigma: float = setting(0.055, "m", "Uncertainty of the start position", (0.001, 0.2))
    start_yaw_sigma: float = setting(0.2, "rad", "Uncertainty of the start heading", (0.001, 0.5))
    drift: float = setting(0.012, "m/√m", "Odometry's position error over a metre", (0.001, 0.2))
    yaw_drift: float = setting(
        0.004, "rad/√m", "Odometry's heading error over a metre or a radian", (0.0001, 0.1)
    )
    line_sigma: float = setting(0.03, "m", "Error of one point on a grid line", (0.002, 0.2))
    castle_sigma: float = setting(
        0.02, "m", "Error of a castle or a brick that is sighted at 1 m", (0.002, 0.3)
    )
    supply_sigma: float = setting(
        0.022, "m", "How far supply bricks stand from their places", (0.01, 0.5), live=False
    )
    castle_offset_sigma: float = setting(
        0.03, "m", "How far castles stand from the middles of their cells", (0.005, 0.1), live=False
    )
    forward_scale: float = setting(
        1.0, "", "First guess at the true distance for a metre by odometry", _SCALES, live=False
    )
    sideways_scale: float = setting(1.0, "", "The same sideways", _SCALES, live=False)
    turn_scale: float = setting(1.0, "", "The same for the gyro's turns", _SCALES, live=False)
    learned_file: str = setting(
        "~/.ros/rm_robot/learned.yaml", "", "Where `localiser/save` writes what has been learned"
    )


@dataclass(frozen=True)
class PathSettings(SpeedLimits):
    yaw_rate: float = setting(4.0, "rad/s", "Top turning rate", (0.2, 5.0))
    gain: float = setting(5.0, "1/s", "Speed for each unit of distance off the path", (0.5, 15.0))
    clearance: float = setting(
        0.075, "m", "Room that paths leave beside castles and bricks", (0.03, 0.09)
    )
    least_clearance: float = setting(
        0.03, "m", "The least that a path may leave, at a crawl", (0.01, 0.09)
    )
    first_acceleration: float = setting(
        2.0, "m/s²", "The most until the floor has shown its grip", (0.2, 3.8)
    )
    corner_cut: float = setting(
        0.02, "m", "How much of the clearance a rounded corner may use", (0.0, 0.03)
    )
    max_path_error: float = setting(
        0.12, "m", "Distance from the planned motion at which the robot stops", (0.02, 0.5)
    )
    max_blind_distance: float = setting(
        2.5, "m", "How far to drive while the camera sees no landmark", (0.1, 20.0)
    )


@dataclass(frozen=True)
class MonitorSettings:
    clearance: float = setting(
        0.045, "m", "Room kept to obstacles, besides the position's uncertainty", (0.01, 0.5)
    )
    braking: float = setting(
        3.0, "m/s²", "Braking to count on; below chassis.max_rim_acceleration", (0.1, 8.0)
    )
    delay: float = setting(0.08, "s", "From a measured pose to the wheels' response", (0.0, 0.5))


@dataclass(frozen=True)
class GuardSettings(MonitorSettings):
    """Phones are guarded by `console.guard`, and the robot's own drives by their planned room."""

    enabled: bool = setting(True, "", "Hold every driver back from obstacles")
    map: str = setting("", "", "A ROS map's YAML file, with more obstacles", live=False)
