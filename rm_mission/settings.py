"""Settings of the mission, and of stage two's copilot."""

from dataclasses import dataclass, field

from rm_common.alliance import MOST_ROBOTS
from rm_common.settings import setting
from rm_nav.settings import PathSettings
from rm_planner.rules import MATCH_SECONDS, Side


@dataclass(frozen=True)
class MissionSettings(PathSettings):
    start_when_ready: bool = setting(
        False, "", "Start unasked, once there is a plan and the motors are on", live=False
    )
    time_limit: float = setting(
        MATCH_SECONDS,
        "s",
        "From the start to the whistle, after which nothing is laid",
        (0.1, 86400.0),
    )
    stop_at_tiling: bool = setting(False, "", "Lay no further bricks once the plan is laid")
    number: int = setting(
        0, "", "This robot's number in an alliance; 0 alone", (0, MOST_ROBOTS), live=False
    )
    ally_timeout: float = setting(
        5.0,
        "s",
        "Silence after which robot 1 goes on alone; robot 2 needs scanners for that",
        (1.0, 600.0),
    )
    ally_off: bool = setting(False, "", "The other robot is switched off, so do not wait for it")
    map: str = setting("", "", "A ROS map's YAML file, with walls to plan round", live=False)
    pick_attempts: int = setting(2, "", "Tries at one brick before taking another", (1, 10))
    max_failed_picks: int = setting(8, "", "Failed picks in a row that end the mission", (1, 100))


@dataclass(frozen=True)
class EvasionSettings:
    """Distances are from our centre to the opponent's chassis."""

    # 0.56 m for our arm, 0.32 for theirs, and the rest for lining up.
    keep_away: float = setting(1.05, "m", "Nearest that the robot comes to an opponent", (0.9, 3.0))
    passing: float = setting(0.6, "m", "Within this much more, it seeks a way round", (0.1, 2.0))
    berth: float = setting(0.95, "m", "Room that such a way leaves beside the opponent", (0.3, 2.0))
    attention: float = setting(
        3.5, "m", "An opponent farther off is not worth dodging", (1.0, 15.0)
    )
    reaction: float = setting(0.3, "s", "From an opponent's move to our wheels' answer", (0.1, 1.0))
    patience: float = setting(5.0, "s", "Time without progress that ends a drive", (1.0, 60.0))


@dataclass(frozen=True)
class CopilotSettings:
    side: str = setting(
        "defenders", "", "Whom the robot plays for", choices=[s.value for s in Side], live=False
    )
    evasion: EvasionSettings = field(default_factory=EvasionSettings)
