"""A CAN bus that never raises once it is set up: it reports what is wrong, and recovers."""

import contextlib
import errno
import logging
import math
import time
from collections import deque

import can

from rm_common.errors import InputError
from rm_common.messages import CanFrame
from rm_drivers.local_bus import LocalBus
from rm_drivers.settings import BITRATE, LOCAL, BusSettings

BUS_ERRORS = (can.CanError, OSError)
# A node and its watchdog can both have these open, and they stamp frames by the wall clock.
_SHAREABLE = ("socketcan", "udp_multicast", "virtual", LOCAL)
_BUS_OFF = 0x40  # in the identifier of a SocketCAN error frame
_REOPEN_INTERVAL = 0.1  # s
_MAX_FAILED_SENDS = 10  # in a row; one now and then is only a full queue
_MAX_BATCH = 1000  # frames a call, so that a flood cannot stop the loop
_MAX_ECHOES = 64  # of our frames that may be on their way back

# python-can warns of every bus that failed to open, which `problem` already tells.
logging.getLogger("can.bus").setLevel(logging.ERROR)


def interface_refusal(settings: BusSettings) -> str:
    """Why motors cannot be driven safely through this interface, if they cannot."""
    if settings.interface in _SHAREABLE:
        return ""
    cure = {
        "slcan": f"run `sudo slcand -o -c -s8 {settings.channel} can0`",
        "gs_usb": "let the kernel's gs_usb driver take the adapter",
    }.get(settings.interface, "use the adapter's kernel driver")
    return (
        f"can.interface {settings.interface!r} is refused, because the watchdog could not share it "
        f"to send zero current; {cure}, and use socketcan"
    )


def open_bus(settings: BusSettings) -> can.BusABC:
    """Raises one of BUS_ERRORS."""
    if settings.interface == LOCAL:  # a colcon build has no entry points for python-can to find
        return LocalBus(settings.channel)
    try:
        return can.Bus(settings.channel, settings.interface, ignore_config=True, bitrate=BITRATE)
    except (ImportError, NotImplementedError, TypeError, ValueError) as error:
        raise can.CanInitializationError(str(error)) from error  # as other refusals are


def to_message(frame: CanFrame) -> can.Message:
    return can.Message(frame.stamp, frame.identifier, is_extended_id=False, data=frame.data)


class MotorBus:
    """Frames keep the interface's own stamps.

    The socket stays open through a power cut or a bus-off, so that zero current is the first new
    thing that the motors hear.
    """

    def __init__(self, settings: BusSettings) -> None:
        if refusal := interface_refusal(settings):
            raise InputError(refusal)
        self.settings = settings
        self.openings = 0
        self.error_frames = self.foreign_frames = self.failed_sends = 0
        self._bus: can.BusABC | None = None
        self._last_attempt = -math.inf
        self._failed_in_a_row = 0
        self._receiving_problem, self._sending_problem = "not yet opened", ""
        self._sent: deque[tuple[int, bytes]] = deque(maxlen=_MAX_ECHOES)

    @property
    def problem(self) -> str:
        cause = self._receiving_problem or self._sending_problem
        return cause and f"CAN bus {self.settings.channel}: {cause}"

    def receive(self, timeout: float = 0.0) -> list[CanFrame]:
        """All that has arrived from others, waiting up to `timeout` for the first."""
        bus = self._open()
        if bus is None:
            time.sleep(timeout)
            return []
        frames, problem = [], ""
        try:
            for _ in range(_MAX_BATCH):
                message, timeout = bus.recv(timeout), 0.0
                if message is None:
                    break
                if message.is_error_frame:
                    self.error_frames += 1
                    if message.arbitration_id & _BUS_OFF:
                        problem = "bus-off; check its wiring and termination; try `rmbot doctor`"
                elif message.is_extended_id or message.is_remote_frame or message.is_fd:
                    self.foreign_frames += 1
                elif not self._is_echo(content := (message.arbitration_id, bytes(message.data))):
                    frames.append(CanFrame(message.timestamp, *content))
        except BUS_ERRORS as error:
            problem = str(error)
            # A socket outlives its interface being set down and up, but not an unplugging.
            if getattr(error, "error_code", None) != errno.ENETDOWN:
                self.close()
        if problem or frames:
            self._receiving_problem = problem
        return frames

    def send(self, frame: CanFrame) -> None:
        """A frame that does not fit in the queue is dropped: the next tick has a fresher one."""
        if self._bus is None:
            return
        try:
            self._bus.send(to_message(frame), timeout=0.0)
        except BUS_ERRORS as error:
            self.failed_sends += 1
            self._failed_in_a_row += 1
            if self._failed_in_a_row >= _MAX_FAILED_SENDS:
                self._sending_problem = (
                    f"nothing takes our frames; check the motors' power ({error})"
                )
        else:
            self._failed_in_a_row, self._sending_problem = 0, ""
            if any(frame.data):
                self._sent.append((frame.identifier, frame.data))

    def close(self) -> None:
        bus, self._bus = self._bus, None
        if bus is not None:
            with contextlib.suppress(*BUS_ERRORS):
                bus.shutdown()

    def _is_echo(self, content: tuple[int, bytes]) -> bool:
        """Some buses hand our own frames back. Each that we sent accounts for just one."""
        if content[0] not in self.settings.command_identifiers or content not in self._sent:
            return False
        self._sent.remove(content)
        return True

    def _open(self) -> can.BusABC | None:
        if self._bus is None and time.monotonic() - self._last_attempt >= _REOPEN_INTERVAL:
            self._last_attempt = time.monotonic()
            try:
                self._bus = open_bus(self.settings)
            except BUS_ERRORS as error:
                self._receiving_problem = f"cannot open it; try `rmbot doctor` ({error})"
            else:
                self._receiving_problem = self._sending_problem = ""
                self._failed_in_a_row = 0
                self.openings += 1
        return self._bus
