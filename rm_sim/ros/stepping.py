"""What every `sim` node does: it steps a world in time with the nodes, and keeps the clock."""

import json
import threading
import time
from collections.abc import Mapping, Sequence
from typing import Protocol, TypeVar

import cv2

from rm_common import topics
from rm_common.ros.node import RobotNode
from rm_common.runtime.component import OK, Health, Reply, reply
from rm_sim.physics.world import Physics
from rm_sim.ros.buses import Buses
from rm_sim.ros.pacer import Pacer

_TICKS_PER_CLOCK = 10  # every node pays for each clock message


class Paced(Protocol):
    @property
    def speed(self) -> float: ...


class Edge(Protocol):
    buses: Buses

    def send(self) -> None: ...


Settings = TypeVar("Settings", bound=Paced)


class SteppingNode(RobotNode[Settings]):
    """A subclass sets `world` and `edges`."""

    world: Physics
    edges: Sequence[Edge]

    def __init__(self, defaults: Settings) -> None:
        super().__init__("sim", defaults, live=False)
        cv2.setNumThreads(1)
        self.pacer, self.ending = Pacer(self.settings.speed), threading.Event()
        self._rate_since, self._tell_time = (0.0, time.monotonic()), self.outlet(topics.CLOCK)
        self._stepping = threading.Lock()
        self.serve("sim/report", self._report)
        self._thread = threading.Thread(target=self._run, name="physics", daemon=True)

    def step(self) -> None:
        raise NotImplementedError

    def judge(self) -> None:
        """It is called at each tick of the clock."""

    def report(self) -> Mapping[str, object]:
        raise NotImplementedError

    def start(self) -> None:
        self._thread.start()

    def running(self) -> bool:
        return self._thread.is_alive()

    def destroy_node(self) -> None:
        self.ending.set()
        self.pacer.release()
        if self._thread.is_alive():
            self._thread.join()
        for edge in self.edges:
            edge.buses.close()
        super().destroy_node()

    def health(self) -> Health:
        (then, wall_then), now = self._rate_since, (self.world.time, time.monotonic())
        self._rate_since = now
        return OK, "simulating", {"real-time factor": (now[0] - then) / (now[1] - wall_then)}

    def _run(self) -> None:
        world = self.world
        while not self.ending.is_set():
            if world.ticks % _TICKS_PER_CLOCK == 0:
                self.pacer.wait(world.time)
                self._tell_time(world.time)
                with self._stepping:
                    self.judge()
            for edge in self.edges:
                edge.send()
            for edge in self.edges:
                edge.buses.receive(self.ending.is_set)
            with self._stepping:
                self.step()

    def _report(self) -> Reply:
        with self._stepping:
            return reply(accepted=json.dumps(self.report()))
