"""What every request passes first: its rate, its origin, its token and its size."""

import hmac
import math
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable

from aiohttp import hdrs, web

from rm_common.errors import InputError
from rm_console.phone.codes import coded
from rm_console.phone.commands import STOP, Refused

MAX_BYTES = 4096  # of a request's body or a WebSocket message
TOKEN_PROTOCOL = "token."  # a browser can give a WebSocket no header but its subprotocols
_REQUEST_RATE, _REQUEST_BURST = 50.0, 150.0
_MAX_SENDERS = 1024
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}
_Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


class Allowance:
    """A token bucket: `rate` events a second, of which `burst` can be saved up."""

    def __init__(self, rate: float, burst: float) -> None:
        self._rate, self._burst = rate, burst
        self._left, self._counted = burst, -math.inf

    def spend(self, now: float) -> bool:
        self._left = min(self._left + (now - self._counted) * self._rate, self._burst)
        self._counted = now
        allowed = self._left >= 1.0
        self._left -= allowed
        return allowed


def complaint(cause: str) -> dict[str, object]:
    return {"error": cause, "message": coded(cause)}


def refusal(status: int, cause: str) -> web.Response:
    headers = {401: {hdrs.WWW_AUTHENTICATE: "Bearer"}, 429: {hdrs.RETRY_AFTER: "1"}}
    return web.json_response(complaint(cause), status=status, headers=headers.get(status))


class Gate:
    def __init__(self, token: str, on_trusted: Callable[[object], None]) -> None:
        """`on_trusted` is told the address and port of each connection that shows the token."""
        self._token, self._on_trusted = token.encode(), on_trusted
        self._allowances: OrderedDict[tuple[str | None, bool], Allowance] = OrderedDict()

    def install(self, app: web.Application) -> None:
        @web.middleware
        async def middleware(request: web.Request, handler: _Handler) -> web.StreamResponse:
            refused = self._check(request)
            return await _answer(request, handler) if refused is None else refused

        async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
            response.headers.update(_HEADERS)

        app.middlewares.append(middleware)
        app.on_response_prepare.append(add_headers)

    def _check(self, request: web.Request) -> web.Response | None:
        trusted = self._has_token(request)
        if trusted and request.transport is not None:
            self._on_trusted(request.transport.get_extra_info("peername"))
        stopping = trusted and request.path == f"/api/{STOP}"
        if not stopping and not self._allowance(request.remote, trusted).spend(time.monotonic()):
            return refusal(429, "too many requests")
        # Browsers always name the origin of a WebSocket or a POST. Scripts name none.
        own_origin = f"https://{request.host}"
        if request.headers.get(hdrs.ORIGIN, own_origin) != own_origin:
            return refusal(403, "the request comes from another site's page")
        if request.path.startswith("/api/") and not trusted:
            return refusal(401, "the token is missing or wrong")
        if (request.content_length or 0) > MAX_BYTES:
            return refusal(413, f"a request may hold at most {MAX_BYTES} bytes")
        return None

    def _has_token(self, request: web.Request) -> bool:
        scheme, _, token = request.headers.get(hdrs.AUTHORIZATION, "").partition(" ")
        if scheme.lower() != "bearer":
            protocols = request.headers.get(hdrs.SEC_WEBSOCKET_PROTOCOL, "")
            token = protocols.partition(TOKEN_PROTOCOL)[2].partition(",")[0]
        return hmac.compare_digest(token.strip().encode(errors="replace"), self._token)

    def _allowance(self, address: str | None, trusted: bool) -> Allowance:
        """Strangers are counted apart, so that none can use up an operator's share."""
        sender = address, trusted
        allowance = self._allowances.setdefault(sender, Allowance(_REQUEST_RATE, _REQUEST_BURST))
        self._allowances.move_to_end(sender)
        if len(self._allowances) > _MAX_SENDERS:
            self._allowances.popitem(last=False)
        return allowance


async def _answer(request: web.Request, handler: _Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except InputError as error:
        return refusal(400, str(error))
    except Refused as error:
        return refusal(409, str(error))
    except web.HTTPClientError as error:
        return refusal(error.status, error.reason.lower())
