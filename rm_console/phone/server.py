"""Serves a console over HTTPS until it is told to end."""

import asyncio
import datetime
import logging
import os
import socket
from collections.abc import Coroutine
from typing import Any

from aiohttp import web
from aiohttp.http import HttpProcessingError

from rm_common.errors import InputError
from rm_console.phone import credentials, invitation
from rm_console.phone.auth import Gate
from rm_console.phone.connections import IDLE_TIMEOUT, Connections
from rm_console.phone.console import Console
from rm_console.phone.routes import make_app

_SHUTDOWN_TIMEOUT = 1.0  # s


def _is_our_fault(record: logging.LogRecord) -> bool:
    """A stranger's malformed request must not fill the terminal with tracebacks."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError))


_LOG = logging.getLogger(__name__)
_LOG.addFilter(_is_our_fault)


class Server:
    """Making one takes the port and reads the credentials, so that mistakes show at once."""

    def __init__(self, console: Console) -> None:
        self.console = console
        settings, now = console.settings, datetime.datetime.now(datetime.timezone.utc)
        self._socket = _listen(settings.host, settings.port)
        try:
            self.port: int = self._socket.getsockname()[1]
            self._addresses = invitation.addresses_of(settings.host)
            self.token = credentials.load_token(console.folder)
            self._tls = credentials.load_tls(console.folder, self._addresses, now)
        except BaseException:
            self._socket.close()
            raise
        self.link = invitation.link(self._addresses[0], self.port, self.token)

    async def run(self, *companions: Coroutine[Any, Any, object]) -> None:
        """Serve until one of the companions returns. A task that fails ends the rest with it."""
        console, connections = self.console, Connections()
        runner = web.AppRunner(
            make_app(console, Gate(self.token, connections.trust), self.link),
            access_log=None,
            logger=_LOG,
            shutdown_timeout=_SHUTDOWN_TIMEOUT,
            keepalive_timeout=IDLE_TIMEOUT,
        )
        await console.warm_up()
        await runner.setup()
        assert runner.server is not None
        accepting = connections.accept(self._socket, runner.server, self._tls)
        chores = (
            console.keep_solved(),
            console.keep_saved(),
            console.keep_driving(),
            console.keep_time(),
        )
        jobs = accepting, connections.keep_tidy(), *chores, *companions
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            # Printed, because a node's log is published for all to read.
            print(invitation.announcement(self._addresses, self.port, self.token), flush=True)
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                task.result()
        finally:
            if console.driving is not None:
                console.driving.let_go()
            tasks[0].cancel()
            await runner.cleanup()
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            self._socket.close()


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.getaddrinfo(host, port)[0][0]
        return socket.create_server((host, port), family=family)
    except (socket.gaierror, UnicodeError):
        raise InputError(f"cannot listen on {host!r}: it is not an address") from None
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise InputError(f"cannot listen on {host}, port {port}: {cause}") from None
