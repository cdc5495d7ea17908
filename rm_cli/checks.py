"""The doctor's look at the remote, the beam and the camera."""

import os
import time
from pathlib import Path

import cv2
from serial.tools.list_ports import comports

from rm_arm.settings import BeamSettings
from rm_common.errors import InputError
from rm_drivers import dbus
from rm_drivers.beam import GpioBeam
from rm_drivers.survey import Finding

_BLACK = 8  # mean grey level


def check_remote(port: str, seconds: float) -> Finding:
    if not port:
        return Finding("remote", True, "not set up; to use one, set remote.port")
    subject = f"remote on {port}"
    ports = ", ".join(found.device for found in comports()) or "none"
    if finding := _check_device(subject, port, f"set remote.port; the serial ports are: {ports}"):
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


def _check_device(subject: str, device: str, remedy_if_missing: str) -> Finding | None:
    path = Path(device)
    if not path.exists():
        return Finding(subject, False, "there is no such device", remedy_if_missing)
    if not os.access(path, os.R_OK | os.W_OK):
        remedy = f"sudo usermod --append --groups {path.group()} $USER, and log in again"
        return Finding(subject, False, "permission denied", remedy)
    return None
