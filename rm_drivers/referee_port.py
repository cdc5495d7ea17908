"""The referee system's serial port."""

import serial

BAUD_RATE = 115_200


def open_port(path: str, timeout: float) -> serial.Serial:
    """Raises OSError."""
    return serial.Serial(path, BAUD_RATE, timeout=timeout, exclusive=True)
