"""The `referee` node, which reads the referee system's serial port."""

import threading

from rm_common import topics
from rm_common.ros.host import ComponentNode
from rm_common.runtime.component import ERROR, Health, Spec
from rm_drivers.referee_port import open_port

_READ_TIMEOUT, _REOPEN_INTERVAL = 0.05, 0.5  # s


class RefereeNode(ComponentNode):
    """The bytes go to the component by way of their topic, so that bags have them."""

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self._problem, self._ending = "", threading.Event()
        self._reader = threading.Thread(target=self._read, name="serial", daemon=True)
        if self.settings.port:
            self._bytes = self.outlet(topics.REFEREE_BYTES)

    def start(self) -> None:
        if self.settings.port:
            self._reader.start()

    def destroy_node(self) -> None:
        self._ending.set()
        if self._reader.is_alive():
            self._reader.join()
        super().destroy_node()

    def health(self) -> Health:
        level, summary, figures = super().health()
        return (ERROR, self._problem, figures) if self._problem else (level, summary, figures)

    def _read(self) -> None:
        while not self._ending.is_set():
            try:
                with open_port(self.settings.port, _READ_TIMEOUT) as port:
                    self._problem = ""
                    while not self._ending.is_set():
                        if data := port.read(1):
                            self._bytes(data + port.read(port.in_waiting))
            except OSError as error:
                self._problem = f"cannot read the referee system; try `rmbot doctor` ({error})"
                self._ending.wait(_REOPEN_INTERVAL)
