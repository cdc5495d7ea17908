"""Carries the coordinator's answers to a file or a server."""

import http.client
import threading
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

from rm_common.errors import InputError
from rm_planner.packing.files import format_answer
from rm_planner.packing.problem import Answer
from rm_planner.packing.relay import Outbox

Destination = Callable[[bytes], None]  # raises OSError if the answer may not have arrived

_POLL_INTERVAL = 0.02  # s
_CONNECTIONS: dict[str, type[http.client.HTTPConnection]] = {
    "http": http.client.HTTPConnection,
    "https": http.client.HTTPSConnection,
}


def file_destination(path: Path) -> Destination:
    """The file is replaced whole, so that a reader never sees half an answer."""
    path = path.resolve()
    if not path.parent.is_dir() or (path.exists() and not path.is_file()):
        raise InputError(f"answer_file: {path} must be a plain file in a folder that exists")

    def write(text: bytes) -> None:
        draft = path.with_name(f".{path.name}.part")
        draft.write_bytes(text)
        draft.replace(path)

    return write


def url_destination(url: str, timeout: float) -> Destination:
    """Only a 2xx status is a delivery. Following a redirect would drop the body.

    No message repeats the address, which may hold the team's token.
    """
    try:
        parts = urlsplit(url)
        connect, host, port = _CONNECTIONS[parts.scheme], parts.hostname, parts.port
    except (KeyError, ValueError):
        host = None
    if not host or parts.username is not None or not all("!" <= letter <= "~" for letter in url):
        raise InputError("url must read http[s]://HOST[:PORT]/PATH, in ASCII and without spaces")
    target = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")

    def post(text: bytes) -> None:
        try:
            with closing(connect(host, port or connect.default_port, timeout=timeout)) as link:
                link.request("POST", target, text, {"Content-Type": "text/plain"})
                status = link.getresponse().status
        except (http.client.HTTPException, UnicodeError) as error:
            raise OSError(f"no HTTP reply ({type(error).__name__})") from None
        if not 200 <= status < 300:
            raise OSError(f"the server answered {status}")

    return post


class Courier:
    """Empties an outbox on a thread of its own, so that a slow server holds nothing else up."""

    def __init__(self, destination: Destination) -> None:
        self.delivered = 0
        self.failure = ""  # of the last attempt
        self._destination, self._outbox = destination, Outbox(time.monotonic())
        self._lock, self._closing = threading.Lock(), False
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def send(self, answer: Answer) -> None:
        with self._lock:
            self._outbox.put(answer)

    def close(self) -> bool:
        """Give a waiting answer one more attempt, and say whether the last one has arrived."""
        self._closing = True
        self._thread.join()
        return self._outbox.waiting is None

    def _run(self) -> None:
        while True:
            with self._lock:
                last, answer = self._closing, self._outbox.take(time.monotonic())
            if answer is not None:
                self._attempt(answer)
            if last and (answer is not None or self._outbox.waiting is None):
                return
            time.sleep(_POLL_INTERVAL)

    def _attempt(self, answer: Answer) -> None:
        try:
            self._destination(format_answer(answer).encode())
        except OSError as error:
            self.failure = error.strerror or str(error)
        else:
            self.delivered, self.failure = self.delivered + 1, ""
        with self._lock:
            self._outbox.finish(not self.failure, time.monotonic())
