"""Settings of the rail drive."""

from dataclasses import dataclass, field

from rm_common.settings import setting
from rm_drivers.dji import M3508, Wiring
from rm_drivers.settings import BusSettings, MotorSettings


@dataclass(frozen=True)
class RailBusSettings(BusSettings):
    MOTORS = (Wiring("rail wheel", 1, M3508, 1, "turn as it would to drive forward", 2.0),)

    ids: str = setting("1", "", "Id of the wheel's motor", live=False)


@dataclass(frozen=True)
class RailSettings(MotorSettings):
    can: RailBusSettings = field(default_factory=RailBusSettings)
    speed: float = setting(1.7, "m/s", "Top speed", (0.1, 3.0))
    acceleration: float = setting(3.0, "m/s²", "Most acceleration", (0.5, 8.0))
    seeking_speed: float = setting(0.55, "m/s", "Toward an end that is not known", (0.1, 1.0))
    margin: float = setting(0.1, "m", "That it keeps from an end", (0.02, 0.5))
    kp: float = setting(0.85, "A s/rad", "Speed loop, proportional gain", (0.0, 30.0))
    ki: float = setting(8.0, "A/rad", "Speed loop, integral gain", (0.0, 500.0))
    power_limit: float = setting(30.0, "W", "Until the referee system tells its own", (10.0, 300.0))
    buffer: float = setting(200.0, "J", "Energy by which that may be overdrawn", (10.0, 300.0))
