"""Sends zero current on behalf of a motor loop that no longer can."""

import contextlib
import time
from collections.abc import Sequence

import can

from rm_drivers import dji
from rm_drivers.bus import BUS_ERRORS, open_bus, to_message
from rm_drivers.settings import BusSettings

REPEAT_INTERVAL = 0.005  # s between zero frames
_FAREWELLS = 5  # in case one is lost


class Zeroer:
    """It opens the bus only to send, so that no frames pile up unread."""

    def __init__(self, settings: BusSettings, identifiers: Sequence[int] = ()) -> None:
        """`identifiers` are of the command frames, if they are not those of the settings."""
        self.problem = ""  # why the latest frames were not sent
        self._settings = settings
        zeros = dji.zero_currents(0.0, identifiers or settings.command_identifiers)
        self._zeros = list(map(to_message, zeros))
        self._bus: can.BusABC | None = None

    def send(self) -> None:
        try:
            self._bus = self._bus or open_bus(self._settings)
            for zero in self._zeros:
                self._bus.send(zero, timeout=REPEAT_INTERVAL)
            self.problem = ""
        except BUS_ERRORS as error:
            self.problem = str(error)
            self.close()

    def close(self) -> None:
        bus, self._bus = self._bus, None
        if bus is not None:
            with contextlib.suppress(*BUS_ERRORS):
                bus.shutdown()


def send_farewells(zeroers: Sequence[Zeroer]) -> None:
    """Zero current several times over on every bus, which is then closed."""
    for _ in range(_FAREWELLS):
        for zeroer in zeroers:
            zeroer.send()
        time.sleep(REPEAT_INTERVAL)
    for zeroer in zeroers:
        zeroer.close()
