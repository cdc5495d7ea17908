"""The DR16 receiver's DBUS stream: 18-byte frames every 14 ms, with no header and no checksum."""

import contextlib
import math
import struct
import termios
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, IntFlag
from statistics import median_low

import serial

FRAME_LENGTH = 18
CENTRE, SWING = 1024, 660
_TAIL = struct.Struct("<hhhBBHH")  # mouse x, y and z, its two buttons, the keys, the dial
_RUN = 3  # frames in a row that must be plausible
_GAP = 0.006  # s of silence that suggests the end of a frame
_STALE = 0.1  # s of silence after which the frames held say nothing about the sticks


class Switch(IntEnum):
    UP = 1
    DOWN = 2
    MIDDLE = 3


_TRAVEL = (Switch.UP, Switch.MIDDLE, Switch.DOWN)
Key = IntFlag("Key", "W S A D SHIFT CTRL Q E R F G Z X C V B")


@dataclass(frozen=True, slots=True)
class RemoteFrame:
    channels: tuple[int, ...]  # raw: right stick across and up, left stick across and up
    right_switch: Switch
    left_switch: Switch
    mouse_x: int = 0
    left_button: bool = False
    right_button: bool = False
    keys: int = 0
    dial: int = 0  # some remotes always send 0
    mouse_y: int = 0


class _ParityCheckedPort(serial.Serial):
    """The kernel drops each byte whose parity is wrong."""

    def _reconfigure_port(self, force_update: bool = False) -> None:
        # pyserial turns the check off in here: on opening, and at every change of a setting.
        super()._reconfigure_port(force_update)  # type: ignore[misc]
        assert self.fd is not None
        input_flags, *others = termios.tcgetattr(self.fd)
        # Without IGNPAR the byte would be read as zero, which is often a plausible value.
        input_flags |= termios.INPCK | termios.IGNPAR
        termios.tcsetattr(self.fd, termios.TCSANOW, [input_flags, *others])


def open_port(path: str, timeout: float) -> serial.Serial:
    """Raises OSError."""
    try:
        port = _ParityCheckedPort(path, 100_000, parity="E", timeout=timeout, exclusive=True)
    except (ValueError, termios.error) as error:
        raise OSError(f"{path} cannot run at 100,000 baud with even parity: {error}") from None
    # A USB adapter otherwise holds bytes back for 16 ms, which hides the gaps between frames.
    with contextlib.suppress(ValueError):  # not every port has this switch
        port.set_low_latency_mode(True)
    return port


def decode(frame: bytes) -> RemoteFrame | None:
    """None if the bytes cannot be a frame, as eighteen zeros cannot."""
    bits = int.from_bytes(frame[:6], "little")
    channels = tuple(bits >> shift & 0x7FF for shift in (0, 11, 22, 33))
    switches = bits >> 44 & 3, bits >> 46 & 3
    mouse_x, mouse_y, _, left, right, keys, dial = _TAIL.unpack(frame[6:])
    in_range = all(abs(value - CENTRE) <= SWING for value in (*channels, dial or CENTRE))
    if not (in_range and all(switches) and left <= 1 and right <= 1):
        return None
    right_switch, left_switch = map(Switch, switches)
    return RemoteFrame(
        channels, right_switch, left_switch, mouse_x, bool(left), bool(right), keys, dial, mouse_y
    )


def _vote(frames: Sequence[RemoteFrame]) -> RemoteFrame:
    """Each field's median over three frames, so that no value comes from one frame alone."""

    def switch(positions: list[Switch]) -> Switch:
        return _TRAVEL[median_low(map(_TRAVEL.index, positions))]

    a, b, c = frames
    return RemoteFrame(
        channels=tuple(map(median_low, zip(a.channels, b.channels, c.channels, strict=True))),
        right_switch=switch([frame.right_switch for frame in frames]),
        left_switch=switch([frame.left_switch for frame in frames]),
        mouse_x=median_low(frame.mouse_x for frame in frames),
        mouse_y=median_low(frame.mouse_y for frame in frames),
        left_button=median_low(frame.left_button for frame in frames),
        right_button=median_low(frame.right_button for frame in frames),
        keys=a.keys & b.keys | a.keys & c.keys | b.keys & c.keys,
        dial=median_low(frame.dial for frame in frames),
    )


def _slipped(run: bytes) -> bool:
    """Whether a byte is missing: the last frame then looks more like the first one byte earlier."""

    def likeness(frame: bytes) -> int:
        return sum(a == b for a, b in zip(frame, run[:FRAME_LENGTH], strict=True))

    last, earlier = run[-FRAME_LENGTH:], run[-FRAME_LENGTH - 1 : -1]
    return decode(earlier) is not None and likeness(earlier) > likeness(last)


class Parser:
    """Finds the frames afresh after every read, so that it cannot stay locked on a wrong offset.

    It gives the vote of three plausible frames, which costs 14 ms. That hides one damaged frame,
    as some adapters report no parity errors, and parity misses two wrong bits in a byte. A frame
    with a byte missing may look plausible by itself, but the one after it gives it away.
    """

    def __init__(self) -> None:
        self._buffer = b""
        self._received = self._delivered = self._lone_since = 0  # positions in the whole stream
        self._locked = False
        self._lone_phase: int | None = None
        self._gaps: deque[int] = deque(maxlen=2 * _RUN)
        self._last_read = -math.inf

    def feed(self, data: bytes, now: float) -> RemoteFrame | None:
        """Take any piece of the stream, and give the newest frame if there is a new one."""
        if not data:
            return None
        if now - self._last_read > _STALE:
            self._start_afresh()
        if now - self._last_read > _GAP:
            self._gaps.append(self._received)
        self._last_read = now
        self._received += len(data)
        self._buffer = (self._buffer + data)[-(_RUN + 1) * FRAME_LENGTH :]
        if len(self._buffer) < (_RUN + 1) * FRAME_LENGTH - 1:
            return None  # not every offset can be judged yet
        end, frame = self._only_run()
        if self._locked and (frame is None or (end - self._delivered) % FRAME_LENGTH):
            # Across the break, a wrong offset may be the only one that still looks right.
            self._start_afresh()
            return None
        if frame is None or end <= self._delivered:
            return None
        self._delivered, self._locked = end, True
        return frame

    def _start_afresh(self) -> None:
        self._buffer, self._locked, self._lone_phase = b"", False, None

    def _only_run(self) -> tuple[int, RemoteFrame | None]:
        """Still sticks can look plausible at two offsets. The gaps decide then, or nothing does."""
        runs = [
            (end, frame)
            for end in range(self._received - FRAME_LENGTH + 1, self._received + 1)
            if (frame := self._vote_of_run(end)) is not None
        ]
        for run in runs:
            if self._gaps_at(run[0]) > _RUN:
                return run
        # A lost byte hides the true offset for a few frames, so a lone one must outlast that.
        phase = runs[0][0] % FRAME_LENGTH if len(runs) == 1 else None
        if phase is None or phase != self._lone_phase:
            self._lone_phase, self._lone_since = phase, self._received
        proven = self._locked or self._received - self._lone_since > (_RUN + 1) * FRAME_LENGTH
        return runs[0] if phase is not None and proven else (0, None)

    def _gaps_at(self, end: int) -> int:
        return sum((end - gap) % FRAME_LENGTH == 0 for gap in self._gaps)

    def _vote_of_run(self, end: int) -> RemoteFrame | None:
        first = len(self._buffer) - (self._received - end) - _RUN * FRAME_LENGTH
        run, frames = self._buffer[first : first + _RUN * FRAME_LENGTH], []
        for start in range(0, len(run), FRAME_LENGTH):
            if (frame := decode(run[start : start + FRAME_LENGTH])) is None:
                return None
            frames.append(frame)
        return None if _slipped(run) else _vote(frames)
