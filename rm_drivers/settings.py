"""Settings of a CAN bus and the four motors that one node drives on it."""

import dataclasses
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from rm_common.errors import InputError
from rm_common.robot import Robot
from rm_common.settings import setting
from rm_drivers import dji

LOOP_RATE = 500.0  # Hz
BITRATE = 1_000_000  # the speed controllers know no other
# Two values of `can.interface` are our own: the simulator's bus, and a bag's frames.
LOCAL, REPLAY = "rm_local", "replay"
_BITS_PER_FRAME = 135  # with the worst stuffing
_MAX_LOAD = 0.9
_MOTORS = 4


@dataclass(frozen=True)
class BusSettings:
    interface: str = setting(
        "socketcan", "", "`socketcan`, `udp_multicast`, or `replay` for a bag's frames", live=False
    )
    channel: str = setting("can0", "", "The interface's channel", live=False)
    feedback_rate: float = setting(
        1000.0, "Hz", "Rate that the speed controllers are set to", (100.0, 1000.0), live=False
    )
    ids: str = setting(
        "1-4",
        "",
        "Ids of the front right, front left, rear left and rear right wheel, such as `2 1 3 6`",
        live=False,
    )
    reversed: str = setting(
        "", "", "Ids of the motors that turn the wrong way, such as `1 4`", live=False
    )

    def __post_init__(self) -> None:
        ids = self.motor_ids
        if len(ids) != _MOTORS:
            raise InputError(f"can.ids must name {_MOTORS} motors, not {self.ids!r}")
        if twice := [each for each in ids if ids.count(each) > 1]:
            raise InputError(f"can.ids gives id {twice[0]} to two motors, which would both cut out")
        if strays := set(_parse_ids("can.reversed", self.reversed)) - set(ids):
            raise InputError(f"can.reversed names {min(strays)}, which is not among ids {self.ids}")

    @cached_property
    def motor_ids(self) -> tuple[int, ...]:
        return _parse_ids("can.ids", self.ids)

    @cached_property
    def command_identifiers(self) -> tuple[int, ...]:
        return dji.command_identifiers(self.motor_ids)

    @cached_property
    def feedback_identifiers(self) -> frozenset[int]:
        return frozenset(dji.FEEDBACK_BASE + motor_id for motor_id in self.motor_ids)

    def wiring(self, standard: Sequence[dji.Wiring]) -> list[dji.Wiring]:
        """The standard motors with this robot's ids and directions."""
        flipped = _parse_ids("can.reversed", self.reversed)
        return [
            dataclasses.replace(
                motor, motor_id=motor_id, sign=-motor.sign if motor_id in flipped else motor.sign
            )
            for motor, motor_id in zip(standard, self.motor_ids, strict=True)
        ]


@dataclass(frozen=True)
class ArmBusSettings(BusSettings):
    channel: str = setting("can1", "", "The interface's channel", live=False)
    ids: str = setting(
        "5-8",
        "",
        "Ids of the left lift, right lift, gripper and chain, such as `1 2 4 3`",
        live=False,
    )


@dataclass(frozen=True)
class MotorSettings:
    """What the chassis and the arm have in common."""

    enable_at_start: bool = setting(
        False, "", "Switch the motors on unasked, once they answer", live=False
    )
    max_temperature: float = setting(90.0, "°C", "An M3508 this hot is a fault", (40.0, 120.0))

    def gain_warnings(self, robot: Robot) -> list[str]:
        """One for each gain that is too high for the motors' delay."""
        raise NotImplementedError


def bus_load(buses: Sequence[BusSettings]) -> float:
    """The most that these nodes' frames can take of one bus."""
    frames = sum(
        len(bus.motor_ids) * bus.feedback_rate + len(bus.command_identifiers) * LOOP_RATE
        for bus in buses
    )
    return frames * _BITS_PER_FRAME / BITRATE


def check_layout(chassis: BusSettings, arm: BusSettings) -> None:
    """Refuse a shared bus that cannot work."""
    if (chassis.interface, chassis.channel) != (arm.interface, arm.channel):
        return
    shared = f"chassis and arm share {chassis.channel}"
    if twice := set(chassis.motor_ids) & set(arm.motor_ids):
        raise InputError(f"{shared} and both use id {min(twice)}; give each motor its own")
    if set(chassis.command_identifiers) & set(arm.command_identifiers):
        raise InputError(
            f"{shared}, where one frame commands ids 1 to 4 and another 5 to 8; give the chassis "
            "one of these groups in any order, and the arm the other"
        )
    if (load := bus_load([chassis, arm])) > _MAX_LOAD:
        raise InputError(
            f"{shared}, which would be up to {load:.0%} loaded; use two buses, or set the speed "
            "controllers and can.feedback_rate to 500 Hz"
        )


def _parse_ids(name: str, text: str) -> tuple[int, ...]:
    """Ids and runs of ids, with spaces or commas between them."""
    ids: list[int] = []
    for word in re.sub(r"\s*-\s*", "-", text).replace(",", " ").split():
        if not re.fullmatch("[1-8](-[1-8])?", word):
            raise InputError(f"{name} has {word!r}, not an id from 1 to 8 or a run such as 1-4")
        first, last = int(word[0]), int(word[-1])
        step = 1 if first <= last else -1
        ids += range(first, last + step, step)
    return tuple(ids)
