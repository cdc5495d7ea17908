"""One robot in a match: its simulated hardware and camera, and all of its controllers."""

import numpy as np

from rm_common.alliance import TeamReport
from rm_common.camera import Image
from rm_common.geometry import Pose
from rm_common.messages import Observation
from rm_mission.skills.context import Inputs
from rm_mission.stage_one.mission import Mission
from rm_nav.localiser import Localiser
from rm_sim.bench import Bench
from rm_sim.devices.camera import Camera
from rm_sim.physics.world import World
from rm_sim.settings import MatchSettings
from rm_vision.calibration.stamp_delay import StampDelayEstimator
from rm_vision.detection.detector import Detector
from rm_vision.servoing.alignment import Aligner

TICKS_PER_DECISION = 10  # the mission and the aligner run at 50 Hz


class Player:
    """The controllers learn the castles and the nominal start pose, and then only sense."""

    def __init__(
        self,
        world: World,
        number: int,
        start: Pose,
        settings: MatchSettings,
        hardware: np.random.Generator,
        pixels: np.random.Generator,
    ) -> None:
        robot, self._world = settings.robot, world
        self.bench = Bench(world, settings, hardware, number)
        self.chassis, self.arm = self.bench.chassis, self.bench.arm
        self.camera = Camera(world, pixels, number)
        self.detector = Detector(robot.camera, self.camera.intrinsics, settings.vision)
        self.stamp_delay = StampDelayEstimator()
        self.aligner = Aligner(robot.lift.reach, settings.vision.align)
        self.localiser = Localiser(world.scene.castles, start, settings.localiser)
        self.mission = Mission(robot, settings.mission)
        self.last_sight: tuple[Image, Observation] | None = None
        self.last_stamp = 0.0  # of that image, as the camera gave it
        self.ally: TeamReport | None = None  # the latest that has arrived

    def control(self) -> None:
        """Run the controllers that are due on this tick."""
        self.bench.control()
        if (delivery := self.camera.poll()) is not None:
            self._see(*delivery)
        if self._world.ticks % TICKS_PER_DECISION == 0:
            self._decide(self._world.time)

    def _see(self, stamp: float, image: Image) -> None:
        observation = self.stamp_delay.at_exposure(self.detector.observe(stamp, image))
        self.localiser.stamp_sigma = self.stamp_delay.estimate.sigma
        self.localiser.add_observation(observation)
        self.aligner.add_observation(observation)
        self.last_sight, self.last_stamp = (image, observation), stamp

    def _decide(self, now: float) -> None:
        odometry = self.chassis.odometry()
        self.stamp_delay.add_odometry(odometry)
        self.localiser.add_odometry(odometry)
        self.aligner.add_odometry(odometry)
        alignment = self.aligner.step(now)
        localisation = self.localiser.localisation(now)
        outputs = self.mission.step(
            Inputs(
                now,
                odometry,
                self.chassis.state(),
                localisation,
                self.arm.state(),
                self.aligner.progress,
                self.ally,
            )
        )
        for command in (alignment, outputs.drive):
            if command is not None:
                self.chassis.drive(command)
        if outputs.arm is not None:
            self.arm.request(outputs.arm)
        if outputs.align is not None:
            self.aligner.request(outputs.align, now)
