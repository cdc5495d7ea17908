"""Settings of a CAN bus and the motors that one node drives on it."""

import dataclasses
import itertools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

from rm_common.errors import InputError
from rm_common.settings import setting
from rm_drivers import dji

LOOP_RATE = 500.0  # Hz
HANG_TIMEOUT = 0.06  # s without a tick, after which a loop has hung
BITRATE = 1_000_000  # the speed controllers know no other
# Two values of `can.interface` are our own: the simulator's bus, and a bag's frames.
LOCAL, REPLAY = "rm_local", "replay"
_BITS_PER_FRAME = 135  # with the worst stuffing
_MAX_LOAD = 0.9


@dataclass(frozen=True)
class BusSettings:
    """A subclass names its motors, and gives their usual ids as the default."""

    MOTORS: ClassVar[tuple[dji.Wiring, ...]] = ()

    interface: str = setting(
        "socketcan", "", "`socketcan`, `udp_multicast`, or `replay` for a bag's frames", live=False
    )
    channel: str = setting("can0", "", "The interface's channel", live=False)
    feedback_rate: float = setting(
        1000.0, "Hz", "Rate that the speed controllers are set to", (100.0, 1000.0), live=False
    )
    ids: str = setting("1-8", "", "Ids of the motors", live=False)
    reversed: str = setting(
        "", "", "Ids of the motors that turn the wrong way, such as `1 4`", live=False
    )

    def __post_init__(self) -> None:
        ids = self.motor_ids
        if self.MOTORS and len(ids) != len(self.MOTORS):
            raise InputError(f"can.ids must name {len(self.MOTORS)} motors, not {self.ids!r}")
        if twice := [each for each in ids if ids.count(each) > 1]:
            raise InputError(f"can.ids gives id {twice[0]} to two motors, which would both cut out")
        if strays := set(_parse_ids("can.reversed", self.reversed)) - set(ids):
            raise InputError(f"can.reversed names {min(strays)}, which is not among ids {self.ids}")

    @cached_property
    def motor_ids(self) -> tuple[int, ...]:
        return _parse_ids("can.ids", self.ids)

    @cached_property
    def command_identifiers(self) -> tuple[int, ...]:
        return dji.command_identifiers(self.wiring())

    @cached_property
    def feedback_identifiers(self) -> frozenset[int]:
        return frozenset(motor.feedback_identifier for motor in self.wiring())

    def wiring(self) -> list[dji.Wiring]:
        """The motors with this robot's ids and directions."""
        flipped = _parse_ids("can.reversed", self.reversed)
        return [
            dataclasses.replace(
                motor, motor_id=motor_id, sign=-motor.sign if motor_id in flipped else motor.sign
            )
            for motor, motor_id in zip(self.motors(), self.motor_ids, strict=True)
        ]

    def motors(self) -> Sequence[dji.Wiring]:
        return self.MOTORS or [dji.Wiring("motor", 0, dji.M3508, 1)] * len(self.motor_ids)


@dataclass(frozen=True)
class MotorSettings:
    """What every node that drives motors has."""

    can: BusSettings = field(default_factory=BusSettings)
    enable_at_start: bool = setting(
        False, "", "Switch the motors on unasked, once they answer", live=False
    )
    max_temperature: float = setting(90.0, "°C", "An M3508 this hot is a fault", (40.0, 120.0))


def bus_load(buses: Sequence[BusSettings]) -> float:
    """The most that these nodes' frames can take of one bus."""
    frames = sum(
        len(bus.motor_ids) * bus.feedback_rate + len(bus.command_identifiers) * LOOP_RATE
        for bus in buses
    )
    return frames * _BITS_PER_FRAME / BITRATE


def check_layout(buses: Mapping[str, BusSettings]) -> None:
    """Refuse a bus that cannot work for the nodes that share it. They are given by name."""
    for (name, bus), (other_name, other) in itertools.combinations(buses.items(), 2):
        if (bus.interface, bus.channel) == (other.interface, other.channel):
            _check_shared(bus, other, f"{name} and {other_name} share {bus.channel}")


def _check_shared(bus: BusSettings, other: BusSettings, shared: str) -> None:
    if twice := [m for m in bus.wiring() if m.feedback_identifier in other.feedback_identifiers]:
        first = min(motor.motor_id for motor in twice)
        raise InputError(f"{shared} and both use id {first}; give each motor its own")
    if set(bus.command_identifiers) & set(other.command_identifiers):
        raise InputError(
            f"{shared}, where one frame commands ids 1 to 4 and another 5 to 8; give each of them "
            "one of these groups, in any order"
        )
    if (load := bus_load([bus, other])) > _MAX_LOAD:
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
