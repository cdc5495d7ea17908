"""Accepts connections, and keeps idle ones from using up the process's files."""

import asyncio
import contextlib
import socket
import ssl
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

MOST_CONNECTIONS = 128  # a phone opens up to seven
IDLE_TIMEOUT = 15.0  # s without a request, or without one that has the token
_HANDSHAKE_TIMEOUT = 10.0  # s
_SWEEP = 1.0  # s


@dataclass
class _Connection:
    socket: socket.socket
    address: str
    opened: float
    trusted: bool = False


class Connections:
    """When there are too many, a stranger's go first, from the address that holds the most."""

    def __init__(self) -> None:
        self._open: dict[object, _Connection] = {}
        self._handshakes: set[asyncio.Task[None]] = set()

    def trust(self, peer: object) -> None:
        if peer in self._open:
            self._open[peer].trusted = True

    async def accept(
        self, listener: socket.socket, protocol: Callable[[], Any], tls: ssl.SSLContext
    ) -> None:
        listener.setblocking(False)
        loop = asyncio.get_running_loop()
        while True:
            try:
                accepted, peer = await loop.sock_accept(listener)
            except OSError:  # the peer has gone already, or there are no files left
                await asyncio.sleep(0.05)
                continue
            self._make_room()
            self._open[peer] = _Connection(accepted, peer[0], time.monotonic())
            self._handshakes.add(task := asyncio.create_task(_greet(accepted, protocol, tls)))
            task.add_done_callback(self._handshakes.discard)
            await asyncio.sleep(0)  # a flood must not hold up the drive commands

    async def keep_tidy(self) -> None:
        while True:
            await asyncio.sleep(_SWEEP)
            oldest = time.monotonic() - IDLE_TIMEOUT
            for peer, each in list(self._open.items()):
                if not each.trusted and each.opened < oldest:
                    self._close(peer)

    def _make_room(self) -> None:
        self._open = {peer: each for peer, each in self._open.items() if each.socket.fileno() >= 0}
        if len(self._open) >= MOST_CONNECTIONS:
            held = Counter(each.address for each in self._open.values())
            ranks = {p: (c.trusted, -held[c.address], c.opened) for p, c in self._open.items()}
            self._close(min(ranks, key=ranks.__getitem__))

    def _close(self, peer: object) -> None:
        with contextlib.suppress(OSError):  # its transport then closes the file
            self._open.pop(peer).socket.shutdown(socket.SHUT_RDWR)


async def _greet(accepted: socket.socket, protocol: Callable[[], Any], tls: ssl.SSLContext) -> None:
    with contextlib.suppress(OSError):  # a browser that does not trust the certificate hangs up
        await asyncio.get_running_loop().connect_accepted_socket(
            protocol, accepted, ssl=tls, ssl_handshake_timeout=_HANDSHAKE_TIMEOUT
        )
