"""The HTTP API. See docs/http-api.md."""

import asyncio
import time

import cv2
from aiohttp import WSCloseCode, web

from rm_common.errors import InputError
from rm_common.supply import DEFAULT_CORNER, START_POSES
from rm_console.phone import invitation, views
from rm_console.phone.auth import refusal
from rm_console.phone.commands import COMMANDS, STOP, Commands, Refused
from rm_console.phone.console import Console
from rm_console.phone.session import Session
from rm_planner.adviser.question import Question
from rm_planner.fields import Fields
from rm_planner.position_file import position_from
from rm_planner.tiling import plan_board, replan

MAX_PHONES = 16
_BODY_TIMEOUT = 2.0  # s
_PICTURE_WIDTH, _JPEG_QUALITY = 480, 60  # small, since the drive commands share the Wi-Fi


class Api:
    def __init__(self, console: Console, link: str) -> None:
        self._console, self._link = console, link
        self._sessions: set[Session] = set()
        self._planning, self._advising = asyncio.Lock(), asyncio.Lock()

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/socket", self.socket),
            web.get("/api/state", self.state),
            web.get("/api/field", self.field),
            web.get("/api/camera.jpg", self.camera),
            web.get("/api/invitation.svg", self.invitation),
            web.post("/api/plan", self.plan),
            web.post("/api/score", self.score),
            web.post("/api/advise", self.advise),
            web.post(f"/api/{{command:{'|'.join(COMMANDS)}}}", self.command),
        ]

    async def field(self, _: web.Request) -> web.Response:
        return web.json_response(self._console.field)

    async def socket(self, request: web.Request) -> web.StreamResponse:
        if len(self._sessions) >= MAX_PHONES:
            return refusal(429, f"{MAX_PHONES} phones are connected already")
        session = Session(self._console)
        self._sessions.add(session)
        try:
            await session.serve(request)
        finally:
            self._sessions.discard(session)
        return session.socket

    async def close_sockets(self, _: web.Application) -> None:
        sockets = [session.socket for session in self._sessions if session.socket.prepared]
        await asyncio.gather(*(socket.close(code=WSCloseCode.GOING_AWAY) for socket in sockets))

    async def state(self, _: web.Request) -> web.Response:
        return web.json_response(self._console.match | self._console.live())

    async def command(self, request: web.Request) -> web.Response:
        name = request.match_info["command"]
        await Commands(self._console).run(
            name, Fields({}) if name == STOP else await _body(request)
        )
        if name != STOP:
            await self._console.solved.wait()
        return await self.state(request)

    async def plan(self, request: web.Request) -> web.Response:
        fields = await _body(request)
        fields.only("layout", "laid")
        board = fields.board()
        laid = {} if fields.get("laid") is None else fields.coloured_cells("laid")
        if taken := laid.keys() & board.castles.keys():
            raise InputError(f"a castle stands on cell {min(taken)}")
        if self._planning.locked():
            return refusal(429, "another plan is being made")
        async with self._planning:
            plan = await asyncio.to_thread(lambda: replan(plan_board(board), laid))
        return web.json_response(views.plan_view(plan, START_POSES[DEFAULT_CORNER]))

    async def score(self, request: web.Request) -> web.Response:
        position = position_from(await _body(request))
        return web.json_response(views.position_view(position))

    async def advise(self, request: web.Request) -> web.Response:
        question = Question.read(await _body(request), time.monotonic)
        if self._advising.locked():
            return refusal(429, "other advice is being worked out")
        async with self._advising:
            advice = await asyncio.to_thread(question.answer)
        return web.json_response(advice.to_json())

    async def camera(self, _: web.Request) -> web.Response:
        if (copilot := self._console.status().copilot) and copilot.blackout:
            raise Refused("the screen is black in this turn")
        image = self._console.link.picture() if self._console.link else None
        if image is None:
            raise Refused("no images arrive from the camera")
        size = _PICTURE_WIDTH, max(_PICTURE_WIDTH * image.shape[0] // image.shape[1], 1)
        jpeg = cv2.imencode(
            ".jpg", cv2.resize(image, size), (cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY)
        )[1]
        return web.Response(body=jpeg.tobytes(), content_type="image/jpeg")

    async def invitation(self, _: web.Request) -> web.Response:
        return web.Response(body=invitation.qr_svg(self._link), content_type="image/svg+xml")


async def _body(request: web.Request) -> Fields:
    try:
        return Fields.parse(await asyncio.wait_for(request.read(), _BODY_TIMEOUT) or "{}")
    except asyncio.TimeoutError:
        raise web.HTTPRequestTimeout from None
    except (web.RequestPayloadError, ConnectionError):
        raise InputError("the request's body cannot be read") from None
