"""Lets a match stop between two steps on Ctrl-C, so that what was played can be reported."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

INTERRUPTED = 130  # the exit status


@contextmanager
def noting_ctrl_c() -> Iterator[threading.Event]:
    """The first Ctrl-C only sets the event. A second ends the program, as ever."""
    pressed = threading.Event()

    def note(*_: object) -> None:
        pressed.set()
        signal.signal(signal.SIGINT, before)

    before = signal.signal(signal.SIGINT, note)
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, before)
