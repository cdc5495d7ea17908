"""What is served without the token: the page's files, and the certificate to trust."""

from importlib.resources import files
from pathlib import Path, PurePath

from aiohttp import web

from rm_console.phone import credentials
from rm_console.phone.commands import Refused

_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}


class Pages:
    def __init__(self, folder: Path, index: str) -> None:
        self._folder, self._index = folder, index
        self._files = {
            file.name: file.read_bytes()
            for file in (files("rm_console.phone") / "page").iterdir()
            if file.is_file() and PurePath(file.name).suffix in _TYPES  # colcon leaves dead links
        }

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/", self.page),
            web.get("/authority.crt", self.authority),
            web.get("/{file}", self.page),
        ]

    async def page(self, request: web.Request) -> web.Response:
        name = request.match_info.get("file", self._index)
        if name not in self._files:
            raise web.HTTPNotFound
        kind = _TYPES[PurePath(name).suffix]
        return web.Response(body=self._files[name], content_type=kind, charset="utf-8")

    async def authority(self, _: web.Request) -> web.Response:
        if (certificate := credentials.authority(self._folder)) is None:
            raise Refused(
                "this certificate cannot be installed; delete certificate.pem and restart"
            )
        return web.Response(body=certificate, content_type="application/x-x509-ca-cert")
