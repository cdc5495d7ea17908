"""One side's robot in stage two: its simulated hardware and sensors, and its controllers."""

import numpy as np

from rm_common.geometry import Pose
from rm_common.messages import Progress
from rm_mission.skills.context import Inputs
from rm_mission.stage_two.copilot import Copilot
from rm_nav.localiser import Localiser
from rm_planner.rules import Side
from rm_sim.bench import Bench
from rm_sim.devices.camera import Camera
from rm_sim.devices.scanner import Scanner
from rm_sim.physics.world import World
from rm_sim.player import TICKS_PER_DECISION
from rm_sim.settings import MatchSettings
from rm_vision.calibration.stamp_delay import StampDelayEstimator
from rm_vision.detection.detector import Detector
from rm_vision.servoing.pile_pose import PileLocator


class Contender:
    """The controllers learn the nominal start pose and the driver's words, and then only sense."""

    def __init__(
        self,
        world: World,
        number: int,
        side: Side,
        start: Pose,
        settings: MatchSettings,
        random: np.random.Generator,
    ) -> None:
        robot, self._world, self.side = settings.robot, world, side
        self.bench = Bench(world, settings, random, number)
        self.camera, self.scanner = Camera(world, random, number), Scanner(world, number, random)
        self.detector = Detector(robot.camera, self.camera.intrinsics, settings.vision)
        self.stamp_delay = StampDelayEstimator()
        self.gauge = PileLocator(robot.camera, self.camera.intrinsics, settings.vision.colours)
        self.localiser = Localiser({}, start, settings.localiser)  # castles come and go
        self.copilot = Copilot(robot, settings.mission, side)

    def control(self, clock: float, video: bool) -> None:
        """Run the controllers that are due. The robot's own camera never blacks out."""
        self.bench.control()
        self.scanner.poll()
        if (delivery := self.camera.poll()) is not None:
            observation = self.stamp_delay.at_exposure(self.detector.observe(*delivery))
            self.localiser.stamp_sigma = self.stamp_delay.estimate.sigma
            self.localiser.add_observation(observation)
            self.gauge.add_image(observation.stamp, delivery[1])
        if self._world.ticks % TICKS_PER_DECISION == 0:
            self._decide(self._world.time, clock, video)

    def _decide(self, now: float, clock: float, video: bool) -> None:
        chassis, arm = self.bench.chassis, self.bench.arm
        odometry = chassis.odometry()
        self.stamp_delay.add_odometry(odometry)
        self.localiser.add_odometry(odometry)
        self.gauge.add_odometry(odometry)
        inputs = Inputs(
            now, odometry, chassis.state(), self.localiser.localisation(now), arm.state(),
            Progress(), sighting=self.gauge.sighting, scan=self.scanner.latest,
        )  # fmt: skip
        outputs = self.copilot.step(inputs, clock, video)
        if outputs.drive is not None:
            chassis.drive(outputs.drive)
        if outputs.arm is not None:
            arm.request(outputs.arm)
        if outputs.look is not None:
            self.gauge.request(outputs.look)
