"""Rate limits, with the auth's clock held still."""

import asyncio
from types import SimpleNamespace

from aiohttp import web
from aiohttp.test_utils import TestClient as HttpClient
from aiohttp.test_utils import TestServer as HttpServer

from rm_console.phone import auth


def test_a_flood_is_refused_but_shuts_out_neither_an_operator_nor_the_stop(monkeypatch):
    monkeypatch.setattr(auth, "time", SimpleNamespace(monotonic=lambda: 0.0))
    operator = {"Authorization": "Bearer secret"}

    async def accept(_):
        return web.Response()

    async def run():
        app = web.Application()
        auth.Gate("secret", lambda _: None).install(app)
        app.router.add_post("/api/{name}", accept)
        async with HttpClient(HttpServer(app, host="127.0.0.1")) as client:

            async def statuses(name, times, headers=None):
                path = f"/api/{name}"
                return [(await client.post(path, headers=headers)).status for _ in range(times)]

            assert await statuses("stop", 152) == [401] * 150 + [429] * 2
            assert await statuses("mark", 152, operator) == [200] * 150 + [429] * 2
            assert await statuses("stop", 1, operator) == [200]

    asyncio.run(run())
