"""Serves a console over HTTPS until it is told to end."""

import asyncio
import datetime
import logging
import os
import socket
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from pathlib import Path
from typing import Any

from aiohttp import web
from aiohttp.http import HttpProcessingError

from rm_common.errors import InputError
from rm_console.phone import credentials, invitation
from rm_console.phone.auth import MAX_BYTES, Gate
from rm_console.phone.connections import IDLE_TIMEOUT, Connections
from rm_console.phone.console import Console
from rm_console.phone.pages import Pages
from rm_console.phone.routes import Api
from rm_console.phone.settings import ServerSettings

_SHUTDOWN_TIMEOUT = 1.0  # s
Job = Coroutine[Any, Any, object]


def _is_our_fault(record: logging.LogRecord) -> bool:
    """A stranger's malformed request must not fill the terminal with tracebacks."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError))


_LOG = logging.getLogger(__name__)
_LOG.addFilter(_is_our_fault)


class HttpsServer:
    """Making one takes the port and reads the credentials, so that mistakes show at once."""

    def __init__(self, settings: ServerSettings) -> None:
        self.folder, now = (
            Path(settings.folder).expanduser(),
            datetime.datetime.now(datetime.timezone.utc),
        )
        self._socket = _listen(settings.host, settings.port)
        try:
            self.port: int = self._socket.getsockname()[1]
            self._addresses = invitation.addresses_of(settings.host)
            self.token = credentials.load_token(self.folder)
            self._tls = credentials.load_tls(self.folder, self._addresses, now)
        except BaseException:
            self._socket.close()
            raise
        self.link = invitation.link(self._addresses[0], self.port, self.token)

    async def serve(
        self,
        routes: Iterable[web.RouteDef],
        index: str,
        close_sockets: Callable[[web.Application], Awaitable[None]],
        *companions: Job,
    ) -> None:
        """Until one of the companions returns. A task that fails ends the rest with it."""
        connections, app = Connections(), web.Application(client_max_size=MAX_BYTES)
        Gate(self.token, connections.trust).install(app)
        app.add_routes([*Pages(self.folder, index).routes(), *routes])
        app.on_shutdown.append(close_sockets)
        runner = web.AppRunner(
            app,
            access_log=None,
            logger=_LOG,
            shutdown_timeout=_SHUTDOWN_TIMEOUT,
            keepalive_timeout=IDLE_TIMEOUT,
        )
        await runner.setup()
        assert runner.server is not None
        accepting = connections.accept(self._socket, runner.server, self._tls)
        jobs = accepting, connections.keep_tidy(), *companions
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            # Printed, because a node's log is published for all to read.
            print(invitation.announcement(self._addresses, self.port, self.token), flush=True)
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                task.result()
        finally:
            self.let_go()
            tasks[0].cancel()
            await runner.cleanup()
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            self._socket.close()

    def let_go(self) -> None:
        """It is called first when the server ends."""


class Server(HttpsServer):
    """The bricklayer's console."""

    def __init__(self, console: Console) -> None:
        self.console = console
        super().__init__(console.settings)

    async def run(self, *companions: Job) -> None:
        console, api = self.console, Api(self.console, self.link)
        await console.warm_up()
        chores = (
            console.keep_solved(),
            console.keep_saved(),
            console.keep_driving(),
            console.keep_time(),
        )
        await self.serve(api.routes(), "index.html", api.close_sockets, *chores, *companions)

    def let_go(self) -> None:
        if self.console.driving is not None:
            self.console.driving.let_go()


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.getaddrinfo(host, port)[0][0]
        return socket.create_server((host, port), family=family)
    except (socket.gaierror, UnicodeError):
        raise InputError(f"cannot listen on {host!r}: it is not an address") from None
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise InputError(f"cannot listen on {host}, port {port}: {cause}") from None
