"""The `monitor` node, which speaks for nodes that have gone silent."""

import time
from dataclasses import dataclass
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus

from rm_common.ros.node import RobotNode
from rm_common.runtime.component import OK, WARN, Health
from rm_common.settings import setting


@dataclass(frozen=True)
class MonitorSettings:
    nodes: str = setting(
        "chassis arm vision planner localiser mission guard", "", "The nodes that should report"
    )
    timeout: float = setting(3.0, "s", "Silence after which a node is stale", (1.5, 60.0))


class MonitorNode(RobotNode[MonitorSettings]):
    def __init__(self) -> None:
        super().__init__("monitor", MonitorSettings(), live=False)
        self._names = [self.resolve_topic_name(name) for name in self.settings.nodes.split()]
        self._began, self._heard = time.monotonic(), dict[str, float]()
        self.create_subscription(DiagnosticArray, "/diagnostics", self._hear, 50)
        self.every(1.0, self._report_silences)

    def health(self) -> Health:
        if silent := [name.rpartition("/")[2] for name in self._silences()]:
            return WARN, f"silent: {', '.join(silent)}", {}
        return OK, "no node is silent", {}

    def _hear(self, message: Any) -> None:
        for status in message.status:
            if status.level != DiagnosticStatus.STALE and status.name in self._names:
                self._heard[status.name] = time.monotonic()

    def _silences(self) -> dict[str, float]:
        ages = {name: time.monotonic() - self._heard.get(name, self._began) for name in self._names}
        return {name: age for name, age in ages.items() if age > self.settings.timeout}

    def _report_silences(self) -> None:
        for name, age in self._silences().items():
            summary = "has gone silent" if name in self._heard else "has not reported yet"
            self.diagnose(name, ord(DiagnosticStatus.STALE), summary, {"silent for [s]": age})
