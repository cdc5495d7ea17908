"""Settings of the flight controller."""

from dataclasses import dataclass, field, replace

from rm_common.base import WHEEL_JOINTS
from rm_common.settings import setting
from rm_drivers.dji import BARE_M3508, Wiring
from rm_drivers.settings import LOCAL, REPLAY, BusSettings, MotorSettings

ROTOR_INERTIA = 1.2e-3  # kg m², with the propeller
# An assumed motor for a 28 inch propeller, which speaks the C620's frames.
ROTOR = replace(
    BARE_M3508,
    name="rotor",
    torque_constant=0.08,
    back_emf=0.08,
    resistance=0.1,
    no_load_speed=560.0,
    rated_current=40.0,
    max_current=40.0,
    raw_per_amp=400.0,
)


@dataclass(frozen=True)
class RotorBusSettings(BusSettings):
    MOTORS = tuple(
        Wiring(f"{name.replace('_', ' ')} rotor", number, ROTOR, 1)
        for number, name in enumerate(WHEEL_JOINTS, 1)
    )

    interface: str = setting(
        LOCAL, "", "It flies in the simulator only", choices=(LOCAL, REPLAY), live=False
    )
    ids: str = setting(
        "1-4", "", "Ids of the rotors, in the order of a chassis' wheels", live=False
    )


@dataclass(frozen=True)
class FlightSettings(MotorSettings):
    can: RotorBusSettings = field(default_factory=RotorBusSettings)
    hover_height: float = setting(1.2, "m", "That it climbs to after take-off", (0.5, 1.8))
    speed: float = setting(1.5, "m/s", "Top speed", (0.1, 3.0))
    acceleration: float = setting(2.0, "m/s²", "Most that a move asks for", (0.2, 4.0))
    position_bandwidth: float = setting(2.4, "rad/s", "Of the position loop", (0.5, 5.0))
    attitude_bandwidth: float = setting(11.0, "rad/s", "Of the attitude loop", (3.0, 20.0))
