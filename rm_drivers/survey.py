"""Listens to a bus without sending, and says what is there and what to do about the rest."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from rm_common.messages import CanFrame
from rm_drivers import dji
from rm_drivers.bus import MotorBus, interface_refusal
from rm_drivers.settings import BITRATE, BusSettings

_NETWORK_DEVICES = Path("/sys/class/net")
_INTERFACE_UP = 0x1
_RATE_TOLERANCE = 0.3


@dataclass(frozen=True)
class Finding:
    subject: str
    good: bool
    detail: str
    remedy: str = ""


def survey_bus(settings: BusSettings, node: str, seconds: float) -> list[Finding]:
    subject = f"{node} bus {settings.channel}"
    if refusal := interface_refusal(settings):
        return [Finding(subject, False, *refusal.split("; ", 1))]
    if settings.interface == "socketcan" and (finding := _check_link(subject, settings.channel)):
        return [finding]
    bus, frames = MotorBus(settings), []
    try:
        bus.receive()  # opens it
        end = time.monotonic() + seconds
        while not bus.problem and time.monotonic() < end:
            frames += bus.receive(0.02)
    finally:
        bus.close()
    if bus.problem:
        remedy = f"check the adapter, and {node}.can.interface and {node}.can.channel"
        return [Finding(subject, False, bus.problem.replace("; try `rmbot doctor`", ""), remedy)]
    wiring = settings.wiring()
    return [
        _judge_bus(subject, frames, wiring, bus.error_frames, seconds),
        *_judge_motors(frames, wiring, settings.feedback_rate, node, seconds),
    ]


def _check_link(subject: str, channel: str) -> Finding | None:
    link = _NETWORK_DEVICES / channel
    if not (link / "flags").exists():
        remedy = "plug the adapter in, and find its name with: ip -brief link show type can"
        return Finding(subject, False, "there is no such interface", remedy)
    # No `restart-ms`: candleLight adapters refuse it, and the link then stays down. A link that
    # slcand made has no device of its own, and got its bit rate from slcand.
    bit_rate = f" type can bitrate {BITRATE}" if (link / "device").exists() else ""
    bring_up = f"sudo ip link set {channel} up{bit_rate}"
    if not int((link / "flags").read_text(), 16) & _INTERFACE_UP:
        return Finding(subject, False, "the interface is down", bring_up)
    if (link / "carrier").read_text().strip() == "0":
        remedy = f"check its wiring and termination; sudo ip link set {channel} down && {bring_up}"
        return Finding(subject, False, "the adapter is bus-off", remedy)
    return None


def _judge_bus(
    subject: str, frames: list[CanFrame], wiring: Sequence[dji.Wiring], errors: int, seconds: float
) -> Finding:
    commands = dji.command_identifiers(wiring)
    if any(frame.identifier in commands for frame in frames):
        remedy = "stop the robot's nodes, and run this again"
        return Finding(subject, False, "another program is commanding the motors", remedy)
    if errors:
        remedy = "measure 60 ohm between CAN-H and CAN-L with the power off, and check the bit rate"
        return Finding(subject, False, f"{errors} error frames", remedy)
    if not frames:
        remedy = "switch the 24 V on, and check that CAN-H and CAN-L are not swapped"
        return Finding(subject, False, "it is open, but nothing speaks on it", remedy)
    return Finding(subject, True, f"{len(frames) / seconds:.0f} frames a second")


def _judge_motors(
    frames: list[CanFrame], wiring: Sequence[dji.Wiring], expected: float, node: str, seconds: float
) -> Iterator[Finding]:
    counts = Counter(frame.identifier for frame in frames)
    for motor in wiring if frames else ():
        rate, subject = counts[motor.feedback_identifier] / seconds, f"  {motor}"
        if not rate:
            ids = sorted(identifier - motor.model.feedback_base for identifier in counts)
            heard, switch = ", ".join(str(n) for n in ids if 1 <= n <= 8), motor.model.absolute
            remedy = (
                f"check its power and cable, and that its LED blinks {motor.motor_id} times; "
                f"its {'DIP switch' if switch else 'SET button'} changes the id, "
                f"and {node}.can.ids says which motor has which"
            )
            yield Finding(
                subject, False, f"silent; the ids that answer are {heard or 'none'}", remedy
            )
        elif abs(rate / expected - 1) > _RATE_TOLERANCE:
            remedy = f"make {node}.can.feedback_rate agree with DJI Assistant; if it does, " + (
                "two motors share this id" if rate > expected else "the bus is losing frames"
            )
            yield Finding(
                subject, False, f"{rate:.0f} Hz, where {expected:.0f} are expected", remedy
            )
        else:
            yield Finding(subject, True, f"{rate:.0f} Hz")
