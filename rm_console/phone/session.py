"""One phone's WebSocket: commands in, the match and the robot's status out."""

import asyncio
import contextlib
import secrets
import time

from aiohttp import WSCloseCode, WSMsgType, web

from rm_common.errors import InputError
from rm_console.phone import views
from rm_console.phone.auth import MAX_BYTES, Allowance, complaint
from rm_console.phone.commands import COMMANDS, STOP, Commands, Refused
from rm_console.phone.console import Console
from rm_planner.fields import Fields

PROTOCOL = "rm-console"
_DRIVE = "drive"
_LIVE_INTERVAL = 0.1  # s
_HEARTBEAT = 4.0  # s; it only frees the place of a dead phone, as the arbiter times out by itself
_MESSAGE_RATE, _MESSAGE_BURST = 100.0, 300.0  # a page sends 40 a second, in bunches after a stall
_COMMAND_RATE, _COMMAND_BURST = 20.0, 80.0


def new_socket() -> web.WebSocketResponse:
    return web.WebSocketResponse(
        protocols=[PROTOCOL],
        max_msg_size=MAX_BYTES,
        heartbeat=_HEARTBEAT,
        compress=False,
        timeout=1.0,
    )


class Session:
    def __init__(self, console: Console) -> None:
        self.socket = new_socket()
        self._console, self._hand = console, secrets.token_hex(8)
        self._commands = Commands(console, self._hand)
        self._messages = Allowance(_MESSAGE_RATE, _MESSAGE_BURST)
        self._orders = Allowance(_COMMAND_RATE, _COMMAND_BURST)
        self._tasks: set[asyncio.Task[None]] = set()
        self._news = asyncio.Event()
        self._error = ""
        self._received: list[int] = []  # the ids of commands, so that a phone knows of a lost one

    async def serve(self, request: web.Request) -> None:
        await self.socket.prepare(request)
        self._console.watchers.add(self._news)
        # Sending has a task of its own, so a phone that stops reading holds up nobody.
        sender = asyncio.create_task(self._send())
        try:
            async for message in self.socket:
                if message.type is not WSMsgType.TEXT:
                    break
                self._receive(message.data)
                if not self._messages.spend(time.monotonic()):
                    break
        finally:
            if self._console.driving is not None:
                self._console.driving.arbiter.leave(self._hand)
            self._console.watchers.discard(self._news)
            sender.cancel()
        await self.socket.close(code=WSCloseCode.POLICY_VIOLATION)  # unless it is closed already

    def _receive(self, text: str) -> None:
        try:
            fields = Fields.parse(text)
            name = fields.choice("do", [_DRIVE, *COMMANDS])
            fields.pop("do")
            if type(number := fields.pop("id")) is int:
                self._received = [*self._received, number][-int(_MESSAGE_BURST) :]
            if name == _DRIVE:
                self._commands.drive(fields)
            else:
                self._start(name, fields, time.monotonic())
        except (InputError, Refused) as error:
            self._complain(error)

    def _start(self, name: str, fields: Fields, now: float) -> None:
        if name != STOP and not self._orders.spend(now):
            raise Refused("too many requests")
        # Tasks start in order, and one that waits for the robot holds up no later stop.
        task = asyncio.create_task(self._run(name, fields))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _run(self, name: str, fields: Fields) -> None:
        try:
            await self._commands.run(name, fields)
        except (InputError, Refused) as error:
            self._complain(error)

    def _complain(self, error: Exception) -> None:
        self._error = str(error)
        self._news.set()

    async def _send(self) -> None:
        console, told = self._console, None
        message: views.Json = {"field": console.field}
        with contextlib.suppress(ConnectionError):
            while True:
                self._news.clear()
                if console.match is not told:
                    message["match"] = told = console.match
                if self._error:
                    message, self._error = message | complaint(self._error), ""
                if self._received:
                    message["received"], self._received = self._received, []
                await self.socket.send_json(message | {"live": console.live(self._hand)})
                message = {}
                timer = asyncio.get_running_loop().call_later(_LIVE_INTERVAL, self._news.set)
                await self._news.wait()
                timer.cancel()
