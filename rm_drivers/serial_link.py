"""Sends the offset to a brick over a UART. docs/serial-link.md describes the frame."""

import binascii
import math
import struct
from enum import IntEnum

import serial

from rm_common.control import clamp
from rm_common.field import Colour
from rm_common.messages import Offset

SYNC = 0xA5
_BODY = struct.Struct("<BBBBhhhBH")
_CRC = struct.Struct("<H")
FRAME_SIZE = _BODY.size + _CRC.size
_COLOUR_CODES = {colour: code for code, colour in enumerate(Colour, start=1)}
_REOPEN_PERIOD = 1.0  # s


class Status(IntEnum):
    NO_BRICK = 0
    BRICK = 1
    NO_IMAGES = 2


def encode(sequence: int, now: float, sight: Offset | Status) -> bytes:
    if isinstance(sight, Status):
        body = _BODY.pack(SYNC, sequence % 256, sight, 0, 0, 0, 0, 0, 0)
    else:
        pose = sight.pose
        x, y, yaw = (round(clamp(1000 * value, 32767)) for value in (pose.x, pose.y, pose.yaw))
        age = min(max(round(1000 * (now - sight.stamp)), 0), 65535)
        colour, percent = _COLOUR_CODES[sight.colour], round(100 * sight.confidence)
        body = _BODY.pack(SYNC, sequence % 256, Status.BRICK, colour, x, y, yaw, percent, age)
    return body + _CRC.pack(binascii.crc_hqx(body, 0xFFFF))


class SerialLink:
    """Opens its port when first needed, and again after it has been unplugged."""

    def __init__(self, port: str, baud_rate: int) -> None:
        # A full buffer must not hold up the camera, and a short timeout would also end a write
        # that the computer was merely slow to return from.
        self._port = serial.Serial(baudrate=baud_rate, write_timeout=0)
        self._port.port = port
        self._sequence, self._fault = 0, ""
        self._last_opening = -math.inf

    def send(self, now: float, sight: Offset | Status) -> str:
        """Gives the reason if the frame could not be sent."""
        frame = encode(self._sequence, now, sight)
        self._sequence += 1  # also for a frame that is lost, so that the receiver can tell
        try:
            if not self._port.is_open:
                if abs(now - self._last_opening) < _REOPEN_PERIOD:
                    return self._fault
                self._last_opening = now
                self._port.open()
            if self._port.write(frame) != len(frame):
                raise serial.SerialTimeoutException("Write timeout")
            self._fault = ""
        except (OSError, ValueError) as error:  # pyserial's second is for a refused baud rate
            self._fault = f"{self._port.port}: {error}"
            self._port.close()
        return self._fault

    def close(self) -> None:
        self._port.close()
