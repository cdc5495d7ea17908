"""The arena's HTTP API and its players' WebSockets. See docs/playing.md."""

import asyncio
import contextlib
import math
import time
from collections.abc import Sequence
from typing import Protocol

from aiohttp import WSCloseCode, WSMsgType, web

from rm_common.errors import InputError
from rm_console.arena.cockpit import Cockpit
from rm_console.controls import Button, Controls
from rm_console.phone.auth import Allowance, complaint, refusal
from rm_console.phone.commands import STOP, Refused
from rm_console.phone.routes import MAX_PHONES
from rm_console.phone.session import new_socket
from rm_console.phone.teleop_arbiter import LATE
from rm_planner.fields import Fields

PICTURE_RATE = 22.0  # Hz, so that 20 are shown
_IN_FLIGHT = 4  # pictures that a page has not yet shown
_LIVE_EVERY = 2  # pictures
_STALE = 1.0  # s
_MESSAGE_RATE, _MESSAGE_BURST = 120.0, 300.0  # a page sends 50 a second
_HELD = {
    each.name.lower(): each
    for each in Button
    if each.name in ("FIRE", "ASSIST", "SINGLE", "SPIN", "BOOST", "SLOW")
}
_COMMANDS = ("hands", STOP, "reset", "seat", "watch", "arm", "start")
_HUGE = 1e15


class Playground(Protocol):
    """A duel in real time. Robots go by their numbers, and a refusal is a text."""

    names: Sequence[str]
    cockpits: Sequence[Cockpit]
    seated: set[int]

    def seat(self, robot: int, taken: bool) -> None: ...

    def arm(self, robot: int, on: bool) -> str: ...

    def stop(self) -> None: ...

    def reset(self) -> str: ...

    def start(self) -> str: ...

    def picture(self, robot: int) -> bytes:
        """As a JPEG."""

    def summary(self) -> dict[str, object]: ...


class ArenaApi:
    def __init__(self, playground: Playground) -> None:
        self._playground, self._players = playground, set[_Player]()

    def routes(self) -> list[web.RouteDef]:
        gets = {"socket": self._socket, "state": self._state, "field": self._state}
        return [
            *(web.get(f"/api/{name}", get) for name, get in gets.items()),
            web.post(f"/api/{STOP}", self._stop),
        ]

    async def close_sockets(self, _: web.Application) -> None:
        sockets = [player.socket for player in self._players if player.socket.prepared]
        await asyncio.gather(*(socket.close(code=WSCloseCode.GOING_AWAY) for socket in sockets))

    async def _state(self, _: web.Request) -> web.Response:
        return web.json_response({"time": time.monotonic(), **self._playground.summary()})

    async def _stop(self, request: web.Request) -> web.Response:
        self._playground.stop()
        return await self._state(request)

    async def _socket(self, request: web.Request) -> web.StreamResponse:
        if len(self._players) >= MAX_PHONES:
            return refusal(429, f"{MAX_PHONES} phones are connected already")
        self._players.add(player := _Player(self._playground))
        try:
            await player.serve(request)
        finally:
            self._players.discard(player)
        return player.socket


class _Player:
    """Watches one robot, and may have its seat."""

    def __init__(self, playground: Playground) -> None:
        self.socket, self._playground = new_socket(), playground
        self._robot, self._seated, self._unshown = 0, False, 0
        self._news: dict[str, object] = {}
        self._received: list[int] = []

    async def serve(self, request: web.Request) -> None:
        await self.socket.prepare(request)
        sender, allowance = (
            asyncio.create_task(self._send()),
            Allowance(_MESSAGE_RATE, _MESSAGE_BURST),
        )
        try:
            async for message in self.socket:
                if message.type is not WSMsgType.TEXT or not allowance.spend(time.monotonic()):
                    break
                try:
                    self._obey(Fields.parse(message.data))
                except (InputError, Refused) as error:
                    self._news = complaint(str(error))
        finally:
            self._stand_up()
            sender.cancel()
        await self.socket.close(code=WSCloseCode.POLICY_VIOLATION)  # unless it is closed already

    def _obey(self, fields: Fields) -> None:
        name, playground, refused = fields.choice("do", _COMMANDS), self._playground, ""
        if type(number := fields.get("id")) is int:
            self._received = [*self._received, number][-int(_MESSAGE_BURST) :]
        if name == STOP:
            return playground.stop()
        late = time.monotonic() - fields.number("sent", 0, _HUGE) > _STALE
        if name == "hands":
            return self._hear_hands(fields, late)
        if name in ("seat", "watch"):
            self._move(
                playground.names.index(fields.choice("robot", playground.names)), name == "seat"
            )
        elif late:
            refused = LATE
        elif not self._seated:
            refused = "only a player may do that; take a robot first"
        elif name == "arm":
            refused = playground.arm(self._robot, fields.flag("on"))
        else:
            refused = playground.reset() if name == "reset" else playground.start()
        if refused:
            raise Refused(refused)
        return None

    def _hear_hands(self, fields: Fields, late: bool) -> None:
        self._unshown = max(self._unshown - fields.whole("shown", 0, _IN_FLIGHT, 0), 0)
        forward, left, turn, lift, climb = (
            fields.number(n, -1, 1, 0) for n in ("forward", "left", "turn", "lift", "climb")
        )
        yaw, pitch = (fields.number(name, -math.tau, math.tau, 0) for name in ("yaw", "pitch"))
        held = frozenset(
            _HELD[name] for name in fields.each("held", lambda f, n: f.choice(n, list(_HELD)))
        )
        if self._seated and not late:
            controls = Controls(forward, left, turn, lift, held=held)
            self._playground.cockpits[self._robot].hear(
                controls, (yaw, pitch), climb, time.monotonic()
            )

    def _move(self, robot: int, seat: bool) -> None:
        if (
            seat
            and robot in self._playground.seated
            and not (self._seated and robot == self._robot)
        ):
            raise Refused("somebody else plays that robot")
        self._stand_up()
        self._robot, self._seated = robot, seat
        if seat:
            self._playground.seat(robot, True)

    def _stand_up(self) -> None:
        if self._seated:
            self._seated = False
            self._playground.seat(self._robot, False)

    async def _send(self) -> None:
        playground, due = self._playground, time.monotonic()
        with contextlib.suppress(ConnectionError):
            while True:
                live = {"time": time.monotonic(), **playground.summary(), "seated": self._seated}
                live |= {
                    "robot": playground.names[self._robot],
                    "readings": playground.cockpits[self._robot].readings(),
                }
                news, self._news, self._received = (
                    {**self._news, "received": self._received},
                    {},
                    [],
                )
                await self.socket.send_json({**news, "live": live})
                for _ in range(_LIVE_EVERY):
                    if self._unshown < _IN_FLIGHT:  # a slow page gets fewer pictures, not old ones
                        self._unshown += 1
                        await self.socket.send_bytes(playground.picture(self._robot))
                    due = max(due + 1 / PICTURE_RATE, time.monotonic() - 1 / PICTURE_RATE)
                    await asyncio.sleep(max(due - time.monotonic(), 0.0))
