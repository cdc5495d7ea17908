"""One simulated robot as its nodes meet it: CAN buses and the sensors' topics."""

from dataclasses import replace
from functools import partial
from typing import Any

from rm_common import topics
from rm_common.messages import Driver, MissionState, Stage
from rm_common.ros import convert
from rm_common.ros.node import RobotNode
from rm_sim.bricklayer.hardware import IMAGES, SENSORS, Hardware
from rm_sim.bricklayer.settings import AllSettings
from rm_sim.ros.buses import Buses
from rm_sim.ros.pacer import Pacer
from rm_vision.calibration.stamp_delay import FIRST_GUESS

_SLACK = 0.045  # s by which any node may lag: two clock steps, so that they work side by side
_MOST_DROPS = 5  # images in a row that may be lost without holding the clock up
_COMMANDS = topics.DRIVE[Driver.MISSION]


class Edge:
    """With a `name`, its topics and frames are under that name, and its buses end in it."""

    def __init__(
        self,
        node: RobotNode[Any],
        name: str,
        hardware: Hardware,
        settings: AllSettings,
        pacer: Pacer,
    ) -> None:
        self.mission = MissionState(Stage.WAITING, "", (), 0)
        self._name, self._hardware, self._pacer = name, hardware, pacer
        # These compile on the first run. A node that had found its bus would report dead motors.
        if hardware.beam is not None:
            hardware.beam.broken()
        if hardware.camera is not None:
            hardware.camera.expose()
        self.buses = Buses(hardware.motors, settings.buses, name, pacer)
        fitted = (topic for topic in SENSORS if topic is not topics.SCAN or hardware.scanner)
        self._outlets = {topic: node.outlet(self._own(topic), frames=name) for topic in fitted}
        sim = settings.sim
        overestimate = max(FIRST_GUESS.delay - sim.stamp_delay, 0.0)  # until the robot has moved
        pause = (1 + _MOST_DROPS * bool(sim.camera_drops)) / sim.camera_rate
        lags: dict[topics.Topic[Any], float] = {
            topics.ODOM: 0.0,
            _COMMANDS: 0.0,
            topics.LOCALISATION: 0.06,
            topics.ARM_STATE: 0.06,
            topics.GUARD_STATE: 0.1,
            topics.DETECTIONS: sim.image_delay + sim.camera_jitter + pause + overestimate,
        }
        for topic, lag in lags.items():
            stamps = topics.Topic(self._own(topic).name, topic.type, read=convert.read_stamp)
            node.listen(stamps, partial(self._heard, topic, lag + _SLACK), depth=1)
        node.listen(self._own(topics.MISSION_STATE), self._follow_mission)

    def send(self) -> None:
        """Give out this tick's readings."""
        for topic, value in self._hardware.readings():
            if topic not in IMAGES or self._outlets[topic].wanted:
                self._outlets[topic](value)
        self.buses.send(self._hardware.world.time)

    def _own(self, topic: topics.Topic[Any]) -> topics.Topic[Any]:
        return replace(topic, name=f"{self._name}/{topic.name}".lstrip("/"))

    def _heard(self, topic: topics.Topic[Any], lag: float, stamp: float) -> None:
        # The mission commands only while it plays.
        if topic is not _COMMANDS or self.mission.stage is Stage.PLAYING:
            self._pacer.heard(self._own(topic).name, stamp + lag)

    def _follow_mission(self, state: MissionState) -> None:
        self.mission = state
        if state.stage is not Stage.PLAYING:
            self._pacer.forget(self._own(_COMMANDS).name)
