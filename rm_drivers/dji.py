"""DJI's C620 and C610 speed controllers: their motors' data and their CAN frames."""

import math
import struct
from collections.abc import Iterable
from dataclasses import dataclass

from rm_common.messages import CanFrame

COUNTS_PER_TURN = 8192
RAD_PER_S_PER_RPM = math.tau / 60
FEEDBACK_BASE = 0x200  # plus the motor's id
MOTORS_PER_COMMAND = 4
COMMAND_IDENTIFIERS = (0x200, 0x1FF)  # for ids 1 to 4, and 5 to 8
FRAME_LENGTH = 8

COMMAND = struct.Struct(">4h")  # a raw current for each of four motors
FEEDBACK = struct.Struct(">HhhBx")  # rotor angle in counts, rotor rpm, raw current, degrees Celsius


@dataclass(frozen=True)
class MotorModel:
    """A motor with its gearbox and speed controller. Mechanical figures are the output shaft's."""

    name: str
    gear_ratio: float
    torque_constant: float  # N m / A
    back_emf: float  # V s / rad
    resistance: float  # ohm
    no_load_speed: float  # rad / s
    time_constant: float  # s, mechanical
    speed_gradient: float  # rad/s lost for each N m of load
    rated_current: float  # A
    max_current: float  # A
    raw_per_amp: float
    reports_temperature: bool

    @property
    def inertia(self) -> float:
        """In kg m². Working it out from the phase resistance would give up to 4.5 times this."""
        return self.time_constant / self.speed_gradient


M3508 = MotorModel(
    name="M3508",
    gear_ratio=3591 / 187,  # the usual rounding to 19 costs 1.1 % in odometry
    torque_constant=0.3,
    back_emf=1 / (24.48 * RAD_PER_S_PER_RPM),
    resistance=0.194,
    no_load_speed=482 * RAD_PER_S_PER_RPM,
    time_constant=0.049,
    speed_gradient=72 * RAD_PER_S_PER_RPM,
    rated_current=10.0,
    max_current=20.0,
    raw_per_amp=16384 / 20,
    reports_temperature=True,
)
M2006 = MotorModel(
    name="M2006",
    gear_ratio=36.0,
    torque_constant=0.18,
    back_emf=1 / (32.96 * RAD_PER_S_PER_RPM),
    resistance=0.461,
    no_load_speed=500 * RAD_PER_S_PER_RPM,
    time_constant=0.0528,
    speed_gradient=110 * RAD_PER_S_PER_RPM,
    rated_current=3.0,
    max_current=10.0,
    raw_per_amp=1000.0,
    reports_temperature=False,
)


@dataclass(frozen=True)
class Wiring:
    """One motor as fitted. `sign` is +1 where its positive turn moves its joint positively."""

    name: str
    motor_id: int
    model: MotorModel
    sign: int
    forward: str = ""  # what a person sees it do on a positive current
    nudge_current: float = 0.0  # A, enough to see that

    def __str__(self) -> str:
        return f"motor {self.motor_id} ({self.name})"


def command_slot(motor_id: int) -> tuple[int, int]:
    """The identifier of the frame that commands a motor, and the motor's place in that frame."""
    group, place = divmod(motor_id - 1, MOTORS_PER_COMMAND)
    return COMMAND_IDENTIFIERS[group], place


def command_identifiers(motor_ids: Iterable[int]) -> tuple[int, ...]:
    """The one or two frames that command these motors."""
    return tuple(sorted({command_slot(motor_id)[0] for motor_id in motor_ids}, reverse=True))


def zero_currents(now: float, identifiers: Iterable[int]) -> list[CanFrame]:
    return [CanFrame(now, identifier, bytes(FRAME_LENGTH)) for identifier in identifiers]
