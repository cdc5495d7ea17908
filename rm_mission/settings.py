"""Settings of the localiser, the mission and stage two's copilot."""

from dataclasses import dataclass

from rm_common.alliance import MOST_ROBOTS
from rm_common.settings import setting
from rm_common.supply import StartSettings
from rm_planner.rules import MATCH_SECONDS, Side

CAUTIOUS_SPEED = 1.0  # m/s, the most while people may be about
_FEEDBACK_ROOM = 0.05  # m/s of that, left for keeping to the path


@dataclass(frozen=True)
class LocaliserSettings(StartSettings):
    publish_tf: bool = setting(True, "", "Publish map -> odom", live=False)
    start_sigma: float = setting(0.03, "m", "Uncertainty of the start position", (0.001, 0.2))
    start_yaw_sigma: float = setting(0.05, "rad", "Uncertainty of the start heading", (0.001, 0.2))
    drift: float = setting(0.02, "m/√m", "Odometry's position error over a metre", (0.001, 0.2))
    yaw_drift: float = setting(
        0.004, "rad/√m", "Odometry's heading error over a metre or a radian", (0.0001, 0.1)
    )
    line_sigma: float = setting(0.03, "m", "Error of one point on a grid line", (0.002, 0.2))
    castle_sigma: float = setting(0.03, "m", "Error of a sighted castle at 1 m", (0.002, 0.3))
    supply_sigma: float = setting(
        0.08, "m", "Error of a supply brick, whose offset repeats in every image", (0.01, 0.5)
    )


@dataclass(frozen=True)
class MissionSettings:
    start_when_ready: bool = setting(
        False, "", "Start unasked, once there is a plan and the motors are on", live=False
    )
    time_limit: float = setting(
        MATCH_SECONDS,
        "s",
        "From the start; trips are ordered for the most points by then",
        (0.1, 86400.0),
    )
    number: int = setting(
        0, "", "This robot's number in an alliance; 0 alone", (0, MOST_ROBOTS), live=False
    )
    ally_timeout: float = setting(
        5.0, "s", "Silence after which the other robot is taken for dead", (1.0, 600.0)
    )
    field_clear: bool = setting(
        False, "", "Nobody is on the field; until then the robot keeps to 1 m/s, whatever `speed`"
    )
    speed: float = setting(2.9, "m/s", "Top speed of any wheel's rim on a path", (0.1, 3.1))
    acceleration: float = setting(3.5, "m/s²", "Most acceleration of any wheel's rim", (0.2, 3.8))
    yaw_rate: float = setting(4.0, "rad/s", "Top turning rate", (0.2, 5.0))
    gain: float = setting(5.0, "1/s", "Speed for each unit of distance off the path", (0.5, 15.0))
    clearance: float = setting(
        0.075, "m", "Room that paths leave beside castles and bricks", (0.03, 0.09)
    )
    corner_cut: float = setting(
        0.02, "m", "How much of that room a rounded corner may use", (0.0, 0.03)
    )
    max_path_error: float = setting(
        0.12, "m", "Distance from the planned motion at which the robot gives up", (0.02, 0.5)
    )
    max_blind_distance: float = setting(
        2.5, "m", "How far to drive while the camera sees no landmark", (0.1, 20.0)
    )
    pick_attempts: int = setting(2, "", "Tries at one brick before taking another", (1, 10))
    max_failed_picks: int = setting(8, "", "Failed picks in a row that end the mission", (1, 100))

    @property
    def path_speed(self) -> float:
        """The speed that paths are planned for. The robot cannot see people."""
        return self.speed if self.field_clear else min(self.speed, CAUTIOUS_SPEED - _FEEDBACK_ROOM)


@dataclass(frozen=True)
class CopilotSettings:
    """The node also takes the mission's settings, and the vision node's colours."""

    side: str = setting(
        "defenders", "", "Whom the robot plays for", choices=[s.value for s in Side], live=False
    )
