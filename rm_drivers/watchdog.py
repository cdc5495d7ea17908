"""A small process that sends zero current when a motor loop hangs or is killed.

A speed controller may hold its last current for ever. The loop writes a byte to the watchdog's
standard input every few ticks: silence means that it hangs, and the end of input that it is dead.
"""

import os
import select
import signal
import subprocess
import sys

from rm_drivers.settings import BusSettings
from rm_drivers.zeroer import REPEAT_INTERVAL, Zeroer, send_farewells


class Watchdog:
    """The loop's end of it."""

    def __init__(self, settings: BusSettings, timeout: float) -> None:
        arguments = settings.interface, settings.channel, timeout, *settings.command_identifiers
        # In a session of its own, the watchdog outlives a signal to the node's whole process group.
        self._process = subprocess.Popen(
            [sys.executable, "-m", __name__, *map(str, arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )
        assert self._process.stdin is not None
        assert self._process.stdout is not None
        self._pipe = self._process.stdin
        os.set_blocking(self._pipe.fileno(), False)
        with self._process.stdout as ready:
            ready.read()

    def beat(self) -> bool:
        """Say that the loop runs. False if the watchdog itself has died."""
        try:
            self._pipe.write(b".")
        except BrokenPipeError:
            return False
        return True

    def close(self) -> None:
        self._pipe.close()
        self._process.wait()


def _watch(interface: str, channel: str, timeout: str, *identifiers: str) -> None:
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.SIG_IGN)  # it ends when its loop has
    zeroer = Zeroer(BusSettings(interface, channel), list(map(int, identifiers)))
    zeroer.send()  # loads the interface now, and clears whatever a predecessor left
    zeroer.close()
    os.close(sys.stdout.fileno())  # ready
    patience = None  # until the first beat, nothing has been commanded
    while True:
        if not select.select([sys.stdin], [], [], patience)[0]:
            zeroer.send()
            patience = REPEAT_INTERVAL
        elif os.read(sys.stdin.fileno(), 4096):
            zeroer.close()
            patience = float(timeout)
        else:
            break
    send_farewells([zeroer])


if __name__ == "__main__":
    _watch(*sys.argv[1:])
