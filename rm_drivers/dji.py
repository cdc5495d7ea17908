"""DJI's C620 and C610 speed controllers and its GM6020: the motors' data and their CAN frames."""

import math
import struct
from collections.abc import Iterable
from dataclasses import dataclass, replace

from rm_common.messages import CanFrame

COUNTS_PER_TURN = 8192
RAD_PER_S_PER_RPM = math.tau / 60
MOTORS_PER_COMMAND = 4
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
    feedback_base: int = 0x200  # plus the motor's id
    command_identifiers: tuple[int, int] = (0x200, 0x1FF)  # for ids 1 to 4, and from 5
    raw_per_volt: float = 0.0  # for a motor that is commanded by voltage
    absolute: bool = False  # its encoder tells the joint's angle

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
BARE_M3508 = replace(  # without its gearbox, as a friction wheel's motor
    M3508,
    gear_ratio=1.0,
    torque_constant=M3508.torque_constant / M3508.gear_ratio,
    back_emf=M3508.back_emf / M3508.gear_ratio,
    no_load_speed=M3508.no_load_speed * M3508.gear_ratio,
    speed_gradient=M3508.speed_gradient * M3508.gear_ratio**2,
)
SUPPLY_VOLTAGE = 24.0
GM6020 = MotorModel(
    name="GM6020",
    gear_ratio=1.0,
    torque_constant=0.741,
    back_emf=1 / (13.33 * RAD_PER_S_PER_RPM),
    resistance=8.7,  # as its rated point implies; the winding's 1.8 would stall at 10 N m
    no_load_speed=320 * RAD_PER_S_PER_RPM,
    time_constant=0.003,
    speed_gradient=156 * RAD_PER_S_PER_RPM,
    rated_current=1.62,
    max_current=3.0,
    raw_per_amp=16384 / 3,
    reports_temperature=True,
    feedback_base=0x204,
    command_identifiers=(0x1FF, 0x2FF),
    raw_per_volt=25000 / SUPPLY_VOLTAGE,
    absolute=True,
)
GM6020_BY_CURRENT = replace(GM6020, command_identifiers=(0x1FE, 0x2FE), raw_per_volt=0.0)


@dataclass(frozen=True)
class Wiring:
    """One motor as fitted. `sign` is +1 where its positive turn moves its joint positively."""

    name: str
    motor_id: int
    model: MotorModel
    sign: int
    forward: str = ""  # what a person sees it do on a positive current
    nudge_current: float = 0.0  # A, enough to see that
    optional: bool = False  # the others go on while it is silent

    def __str__(self) -> str:
        return f"motor {self.motor_id} ({self.name})"

    @property
    def feedback_identifier(self) -> int:
        return self.model.feedback_base + self.motor_id

    @property
    def command_slot(self) -> tuple[int, int]:
        """The identifier of the frame that commands it, and its place in that frame."""
        group, place = divmod(self.motor_id - 1, MOTORS_PER_COMMAND)
        return self.model.command_identifiers[group], place


def command_identifiers(motors: Iterable[Wiring]) -> tuple[int, ...]:
    """The frames that command these motors."""
    return tuple(sorted({motor.command_slot[0] for motor in motors}, reverse=True))


def zero_currents(now: float, identifiers: Iterable[int]) -> list[CanFrame]:
    return [CanFrame(now, identifier, bytes(FRAME_LENGTH)) for identifier in identifiers]
