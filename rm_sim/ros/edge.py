"""One simulated robot as its nodes meet it: CAN buses and the sensors' topics."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from rm_common import topics
from rm_common.messages import Driver, MissionState, Stage
from rm_common.ros import convert, images
from rm_common.ros.node import RobotNode
from rm_sim.bench import fit_hardware
from rm_sim.bricklayer.beam import BeamReports
from rm_sim.devices.bus_server import BusServer
from rm_sim.devices.camera import Camera
from rm_sim.devices.hardware import ARM_BUS, CHASSIS_BUS
from rm_sim.devices.power_meter import PowerMeter
from rm_sim.physics.world import World
from rm_sim.ros.pacer import Pacer
from rm_sim.settings import MatchSettings
from rm_vision.calibration.stamp_delay import FIRST_GUESS

_SLACK = 0.045  # s by which any node may lag: two clock steps, so that they work side by side
_COMMANDS = topics.DRIVE[Driver.MISSION]
_SENSORS = topics.IMU, topics.BEAM, topics.ENERGY, topics.CAMERA_INFO
_IMAGES = images.IMAGE, images.COMPRESSED_IMAGE


class Edge:
    """With a `name`, its topics and frames are under that name, and its buses end in it."""

    def __init__(
        self,
        node: RobotNode[Any],
        name: str,
        world: World,
        number: int,
        settings: MatchSettings,
        random: tuple[np.random.Generator, np.random.Generator],
        pacer: Pacer,
    ) -> None:
        self.mission = MissionState(Stage.WAITING, "", (), 0)
        self._name, self._world, self._pacer = name, world, pacer
        self._hardware = fit_hardware(world, number, settings, random[0])
        self._camera = Camera(world, random[1], number)
        self._meter = PowerMeter(world, self._hardware, settings.chassis.power)
        self._beam = BeamReports()
        # These compile on the first run. A node that had found its bus would report dead motors.
        self._hardware.beam_broken()
        self._camera.expose()
        buses = {settings.chassis.can.channel: CHASSIS_BUS, settings.arm.can.channel: ARM_BUS}
        if len(buses) == 1:
            buses[settings.arm.can.channel] = slice(None)
        self._servers = {
            BusServer(f"{channel}/{name}".rstrip("/")): motors for channel, motors in buses.items()
        }
        self._outlets = {
            topic: node.outlet(self._own(topic), frames=name) for topic in (*_SENSORS, *_IMAGES)
        }
        sim = settings.sim
        overestimate = max(FIRST_GUESS.delay - sim.stamp_delay, 0.0)  # until the robot has moved
        lags = {
            topics.ODOM: 0.0,
            _COMMANDS: 0.0,
            topics.LOCALISATION: 0.06,
            topics.ARM_STATE: 0.06,
            topics.DETECTIONS: sim.image_delay + 1 / sim.camera_rate + overestimate,
        }
        for topic, lag in lags.items():
            stamps = topics.Topic(self._own(topic).name, topic.type, read=convert.read_stamp)
            node.listen(stamps, partial(self._heard, topic, lag + _SLACK), depth=1)
        node.listen(self._own(topics.MISSION_STATE), self._follow_mission)

    def close(self) -> None:
        for server in self._servers:
            server.close()

    def send(self) -> None:
        """Give out this tick's readings."""
        hardware, outlets, world = self._hardware, self._outlets, self._world
        for topic, value in ((topics.IMU, hardware.imu()), (topics.ENERGY, self._meter.poll())):
            if value is not None:
                outlets[topic](value)
        if self._beam.due(world.ticks, broken := hardware.beam_broken()):
            outlets[topics.BEAM](broken)
        if (picture := self._camera.poll()) is not None:
            outlets[topics.CAMERA_INFO]((picture[0], self._camera.intrinsics))
            for topic in _IMAGES:
                if outlets[topic].wanted:
                    outlets[topic](picture)
        for server, motors in self._servers.items():
            server.send(world.time, hardware.feedback(motors))

    def receive(self, give_up: Callable[[], bool]) -> None:
        """Wait for this tick's commands."""
        for server, motors in self._servers.items():
            while True:
                self._hardware.deliver(server.receive(0.1 if server.waiting else 0.0), motors)
                if not server.waiting or give_up():
                    break

    def _own(self, topic: topics.Topic) -> topics.Topic:
        return replace(topic, name=f"{self._name}/{topic.name}".lstrip("/"))

    def _heard(self, topic: topics.Topic, lag: float, stamp: float) -> None:
        # The mission commands only while it plays.
        if topic is not _COMMANDS or self.mission.stage is Stage.PLAYING:
            self._pacer.heard(self._own(topic).name, stamp + lag)

    def _follow_mission(self, state: MissionState) -> None:
        self.mission = state
        if state.stage is not Stage.PLAYING:
            self._pacer.forget(self._own(_COMMANDS).name)
