"""The simulator's end of an `rm_local` bus."""

import contextlib
import select
import socket
import time

from rm_common.can_records import TICK_IDENTIFIER, pack_frames, tick_frame, unpack_frames
from rm_common.errors import InputError
from rm_common.messages import CanFrame
from rm_drivers.local_bus import MAX_PACKET, address


class BusServer:
    """A client that sends a tick frame runs in lockstep. Others get frames on the wall clock."""

    def __init__(self, channel: str) -> None:
        self._listener = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET | socket.SOCK_NONBLOCK)
        try:
            self._listener.bind(address(channel))
        except OSError as error:
            self._listener.close()
            raise InputError(
                f"cannot serve the bus {channel} ({error.strerror}); is another simulator running?"
            ) from None
        self._listener.listen()
        self._clients: list[socket.socket] = []
        self._in_lockstep: set[socket.socket] = set()
        self._awaited: set[socket.socket] = set()
        self.deserted = False  # a client in lockstep has gone, and none has come since

    @property
    def waiting(self) -> bool:
        """Whether a client has yet to answer the latest tick."""
        return bool(self._awaited)

    def send(self, now: float, frames: list[CanFrame]) -> None:
        for client in self._clients:
            stepping = client in self._in_lockstep
            packet = (
                pack_frames([*frames, tick_frame(now)])
                if stepping
                else pack_frames(frames, time.time() - now)
            )
            # A client that does not read loses frames, as it would on a real bus.
            with contextlib.suppress(OSError):
                if packet:
                    client.send(packet)
                if stepping:
                    self._awaited.add(client)

    def receive(self, timeout: float) -> list[CanFrame]:
        """The clients' commands, waiting up to `timeout` for the first."""
        frames = []
        for ready in select.select([self._listener, *self._clients], [], [], timeout)[0]:
            if ready is self._listener:
                client, _ = self._listener.accept()
                client.setblocking(False)
                self._clients.append(client)
            else:
                frames += self._read(ready)
        return frames

    def close(self) -> None:
        for each in (self._listener, *self._clients):
            each.close()

    def _read(self, client: socket.socket) -> list[CanFrame]:
        frames: list[CanFrame] = []
        while True:
            try:
                packet = client.recv(MAX_PACKET)
            except BlockingIOError:
                return frames
            except ConnectionResetError:
                continue  # it left frames unread, but its own last ones are still to come
            if not packet:
                self._clients.remove(client)
                self.deserted |= client in self._in_lockstep
                self._in_lockstep.discard(client)
                self._awaited.discard(client)
                client.close()
                return frames
            for frame in unpack_frames(packet):
                if frame.identifier == TICK_IDENTIFIER:
                    self.deserted &= client in self._in_lockstep
                    self._in_lockstep.add(client)
                    self._awaited.discard(client)
                else:
                    frames.append(frame)
