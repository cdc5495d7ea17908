"""The referee system's serial protocol, in its layouts of 2021. See docs/infantry.md."""

import struct
from collections.abc import Iterator
from enum import IntEnum

_START = 0xA5
_HEADER, _WORD = struct.Struct("<BHB"), struct.Struct("<H")
_OVERHEAD = _HEADER.size + 1 + 2 * _WORD.size
_LONGEST = 128  # bytes of data
MATCH_RUNNING = 4  # the stage's code


class Command(IntEnum):
    GAME = 0x0001
    ROBOT = 0x0201
    POWER_AND_HEAT = 0x0202
    HURT = 0x0206
    SHOT = 0x0207
    ROUNDS = 0x0208


LAYOUTS = {
    Command.GAME: struct.Struct("<BHQ"),  # type and stage, seconds left, time
    # Id, level, health, full health; three barrels' cooling, heat and speed limit; watts; supplies.
    Command.ROBOT: struct.Struct("<BBHH9HHB"),
    Command.POWER_AND_HEAT: struct.Struct("<HHfH3H"),  # mV, mA, W, J, three barrels' heat
    Command.HURT: struct.Struct("<B"),  # plate and cause
    Command.SHOT: struct.Struct("<BBBf"),  # calibre, barrel, shots a second, m/s
    Command.ROUNDS: struct.Struct("<3H"),  # of 17 mm and of 42 mm, and coins
}


def _table(reflected_polynomial: int) -> list[int]:
    def entry(value: int) -> int:
        for _ in range(8):
            value = value >> 1 ^ reflected_polynomial * (value & 1)
        return value

    return list(map(entry, range(256)))


_TABLE_8, _TABLE_16 = _table(0x8C), _table(0x8408)


def crc8(data: bytes | bytearray) -> int:
    return _crc(data, _TABLE_8, 0xFF)


def crc16(data: bytes | bytearray) -> int:
    return _crc(data, _TABLE_16, 0xFFFF)


def _crc(data: bytes | bytearray, table: list[int], value: int) -> int:
    for byte in data:
        value = value >> 8 ^ table[(value ^ byte) & 0xFF]
    return value


def encode(sequence: int, command: Command, *values: float) -> bytes:
    data = LAYOUTS[command].pack(*values)
    header = _HEADER.pack(_START, len(data), sequence % 256)
    body = header + bytes([crc8(header)]) + _WORD.pack(command) + data
    return body + _WORD.pack(crc16(body))


class Parser:
    """Finds the frames in a stream that may begin anywhere, and lose or damage bytes."""

    def __init__(self) -> None:
        self.frames = self.damaged = 0
        self.misfits: dict[Command, int] = {}  # the lengths of another season's layouts
        self._buffer = bytearray()

    def feed(self, data: bytes) -> Iterator[tuple[Command, tuple[float, ...]]]:
        """The values of each whole frame. Unknown commands are passed over."""
        self._buffer += data
        while (frame := self._next_frame()) is not None:
            self.frames += 1
            (code,), payload = _WORD.unpack_from(frame, _HEADER.size + 1), frame[_OVERHEAD - 2 : -2]
            if code not in LAYOUTS:
                continue
            if len(payload) == LAYOUTS[command := Command(code)].size:
                yield command, LAYOUTS[command].unpack(payload)
            else:
                self.misfits[command] = len(payload)

    def _next_frame(self) -> bytes | None:
        buffer = self._buffer
        while True:
            start = buffer.find(_START)
            del buffer[: len(buffer) if start < 0 else start]
            if len(buffer) <= _HEADER.size:
                return None
            _, length, _ = _HEADER.unpack_from(buffer)
            if length <= _LONGEST and crc8(buffer[: _HEADER.size]) == buffer[_HEADER.size]:
                if len(frame := bytes(buffer[: length + _OVERHEAD])) < length + _OVERHEAD:
                    return None
                if not crc16(frame):  # with its own CRC at the end, a sound frame gives 0
                    del buffer[: len(frame)]
                    return frame
                self.damaged += 1
            del buffer[0]
