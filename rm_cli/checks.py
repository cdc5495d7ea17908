"""The doctor's look at the remote and the sensors."""

import math
import os
import time
from pathlib import Path

import cv2
from serial.tools.list_ports import comports

from rm_arm.settings import BeamSettings
from rm_common.errors import InputError
from rm_common.geometry import wrap
from rm_common.turret import GimbalGeometry
from rm_drivers import dbus, referee, referee_port
from rm_drivers.beam import GpioBeam
from rm_drivers.bus import MotorBus
from rm_drivers.motors import MotorGroup
from rm_drivers.settings import BusSettings
from rm_drivers.survey import Finding

_READS, _PLAY = 20, 0.1  # of the bus, and rad beyond a stop
_BLACK = 8  # mean grey level


def check_remote(port: str, seconds: float, node: str = "remote") -> Finding:
    if not port:
        return Finding("remote", True, f"not set up; to use one, set {node}.port")
    subject = f"remote on {port}"
    if finding := _check_port(subject, port, node):
        return finding
    parser, received = dbus.Parser(), 0
    frames: list[dbus.RemoteFrame] = []
    try:
        with dbus.open_port(port, timeout=0.02) as stream:
            end = time.monotonic() + seconds
            while time.monotonic() < end:
                data = stream.read(max(stream.in_waiting, 1))
                received += len(data)
                frames += filter(None, [parser.feed(data, time.monotonic())])
    except OSError as error:
        return Finding(subject, False, str(error), f"see who has it open with: fuser -v {port}")
    if frames:
        left, right = frames[-1].left_switch.name.lower(), frames[-1].right_switch.name.lower()
        detail = f"{len(frames) / seconds:.0f} frames a second; switches left {left}, right {right}"
        return Finding(subject, True, detail)
    if received:
        remedy = "the DR16's signal is inverted: put an inverter between it and the serial port"
        return Finding(subject, False, f"{received} bytes came, but no valid frame", remedy)
    remedy = "switch the remote on, and bind it until the receiver's LED is steady green"
    return Finding(subject, False, "nothing comes", remedy)


def check_referee(port: str, seconds: float) -> Finding:
    if not port:
        return Finding(
            "referee system", True, "not set up, so the settings' limits hold; see referee.port"
        )
    subject, parser, received = f"referee system on {port}", referee.Parser(), b""
    if finding := _check_port(subject, port, "referee"):
        return finding
    try:
        with referee_port.open_port(port, seconds) as stream:
            received = stream.read(round(referee_port.BAUD_RATE * seconds))
    except OSError as error:
        return Finding(subject, False, str(error), f"see who has it open with: fuser -v {port}")
    told = dict(parser.feed(received))
    for command, length in parser.misfits.items():
        detail = f"command {command:#06x} has {length} bytes, not {referee.LAYOUTS[command].size}"
        return Finding(
            subject, False, detail, "only the layouts of 2021 are read; see docs/infantry.md"
        )
    if robot := told.get(referee.Command.ROBOT):
        return Finding(subject, True, f"robot {robot[0]}, heat limit {robot[5]}, {robot[6]} m/s")
    if received:
        remedy = "use the power module's User port, at 115200 baud, and join the grounds"
        return Finding(subject, False, f"{len(received)} bytes came, but no robot's status", remedy)
    return Finding(subject, False, "nothing comes", "switch it on, and join its TX to your RX")


def check_gimbal_zeros(settings: BusSettings, geometry: GimbalGeometry) -> Finding:
    """Only a person knows where the barrel points, so this says what to set if it is ahead."""
    group, bus = MotorGroup(settings.wiring()), MotorBus(settings)
    try:
        for _ in range(_READS):
            group.read(bus.receive(0.02))
    finally:
        bus.close()
    zeros = geometry.yaw_zero, geometry.pitch_zero
    yaw, pitch = (
        m.wiring.sign * wrap(m.encoder_angle - z) for m, z in zip(group.motors, zeros, strict=False)
    )
    remedy = "if the barrel really is ahead and level now, set "
    remedy += "robot.gimbal.yaw_zero to {:.3f} and pitch_zero to {:.3f}".format(
        *(m.encoder_angle for m in group.motors[:2])
    )
    within = geometry.lowest - _PLAY < pitch < geometry.highest + _PLAY
    detail = f"{round(math.degrees(yaw))}° to the left and {round(math.degrees(pitch))}° up"
    return Finding("barrel", within, detail + ", which is beyond its stops" * (not within), remedy)


def check_beam(settings: BeamSettings) -> Finding:
    if settings.source != "gpio":
        how = {
            "topic": "comes over ROS; see it with: ros2 topic echo arm/beam",
            "none": "not fitted",
        }
        return Finding("beam", True, how[settings.source])
    subject = f"beam on {settings.chip} line {settings.line}"
    remedy = "set arm.beam.chip and arm.beam.line; list them with: gpioinfo"
    if finding := _check_device(subject, settings.chip, remedy):
        return finding
    try:
        beam = GpioBeam(settings.chip, settings.line, settings.active_low, settings.bias)
    except InputError as error:
        return Finding(subject, False, str(error), remedy)
    broken = beam.broken()
    beam.close()
    if broken is False:
        return Finding(subject, True, "clear; put a brick on the shelf, and it must say broken")
    remedy = "if the shelf is empty, align the sensor or flip arm.beam.active_low"
    return Finding(subject, False, "broken", remedy)


def check_camera(device: str) -> Finding:
    subject = f"camera on {device}"
    remedy = "plug it in, and find it with: v4l2-ctl --list-devices"
    if finding := _check_device(subject, device, remedy):
        return finding
    capture = cv2.VideoCapture(device)
    delivered, image = capture.read()
    capture.release()
    if not delivered:
        return Finding(
            subject, False, "it gives no image", f"see who has it open with: fuser -v {device}"
        )
    if image.mean() < _BLACK:
        return Finding(subject, False, "its image is black", "take the lens cap off")
    return Finding(subject, True, f"{image.shape[1]} x {image.shape[0]}")


def _check_port(subject: str, port: str, node: str) -> Finding | None:
    ports = ", ".join(found.device for found in comports()) or "none"
    return _check_device(subject, port, f"set {node}.port; the serial ports are: {ports}")


def _check_device(subject: str, device: str, remedy_if_missing: str) -> Finding | None:
    path = Path(device)
    if not path.exists():
        return Finding(subject, False, "there is no such device", remedy_if_missing)
    if not os.access(path, os.R_OK | os.W_OK):
        remedy = f"sudo usermod --append --groups {path.group()} $USER, and log in again"
        return Finding(subject, False, "permission denied", remedy)
    return None
