"""Settings of the phone console."""

from dataclasses import dataclass, field

from rm_common.errors import InputError
from rm_common.settings import setting
from rm_nav.settings import MonitorSettings

EVERY_ADDRESS = "0.0.0.0"


@dataclass(frozen=True)
class TiltSettings:
    rest_angle: float = setting(
        0.6, "rad", "How far a phone at rest is raised from flat, until it sets its own", (0.0, 1.4)
    )
    dead_zone: float = setting(0.09, "rad", "Lean from rest that still brakes", (0.01, 0.4))
    full_lean: float = setting(0.45, "rad", "Lean from rest for full speed", (0.1, 0.8))
    freeze_time: float = setting(
        0.25, "s", "A sensor whose reading stays the same for this long has frozen", (0.05, 2.0)
    )
    imu: bool = setting(False, "", "Let a hand-held sensor drive while handheld/held is true")
    imu_rest_angle: float = setting(0.0, "rad", "The rest angle of that sensor", (-1.4, 1.4))

    def __post_init__(self) -> None:
        if self.dead_zone >= self.full_lean:
            raise InputError("the tilt's dead_zone must be less than its full_lean")


@dataclass(frozen=True)
class ServerSettings:
    host: str = setting("127.0.0.1", "", f"Address to listen on; {EVERY_ADDRESS} lets phones in")
    port: int = setting(8443, "", "Port to listen on; 0 takes a free one", (0, 65535))
    folder: str = setting(
        "~/.local/state/rm_robot", "", "Keeps the token, the certificate, the layout and the marks"
    )


@dataclass(frozen=True)
class ConsoleSettings(ServerSettings):
    resume: bool = setting(True, "", "Go on with the marks and the clock of the last run")
    map: str = setting("", "", "A ROS map's YAML file, with walls to draw and to keep clear of")
    speed: float = setting(0.5, "m/s", "Speed of the fastest wheel at full stick", (0.05, 3.3))
    fast_speed: float = setting(1.5, "m/s", "The same with Fast switched on", (0.05, 3.3))
    link_timeout: float = setting(
        0.13, "s", "Age at which a phone's drive command is dropped", (0.05, 1.0)
    )
    tilt: TiltSettings = field(default_factory=TiltSettings)
    guard: MonitorSettings = field(default_factory=MonitorSettings)
