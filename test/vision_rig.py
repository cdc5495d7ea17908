"""Staged photographs, and the camera, detector and aligner on a rig."""

import os
from pathlib import Path

import numpy as np
import pytest
import yaml
from rig import REACH

from rm_common.base import CameraMount
from rm_common.camera import camera_matrix, distortion_coefficients
from rm_common.geometry import Pose
from rm_common.messages import Outcome
from rm_sim.datasets.render import SceneRenderer
from rm_sim.datasets.scenes import StillScene
from rm_sim.devices.camera import Camera
from rm_vision.calibration.stamp_delay import StampDelayEstimator
from rm_vision.detection.detector import Detector
from rm_vision.servoing.alignment import Aligner

MOUNT = CameraMount()
needs_gl = pytest.mark.skipif(
    not os.getenv("MUJOCO_GL"), reason="MuJoCo's renderer needs GL: install libosmesa6"
)


def stage_with(*bricks):
    """Each brick is ((x, y, yaw), colour)."""
    stage = StillScene()
    for place, colour in bricks:
        stage.add_brick(Pose(*place), colour)
    return stage


def photograph(stage, variety=0.0, seed=0, with_gl=False, mount=MOUNT):
    renderer = SceneRenderer(mount, with_gl)
    try:
        return renderer.photograph(stage, variety, np.random.default_rng(seed))
    finally:
        renderer.close()


def write_lens(path, lens):
    """In the layout of ROS's camera_calibration."""
    distortion = distortion_coefficients(lens)[:5].tolist()
    fields = {
        "image_width": lens.width,
        "image_height": lens.height,
        "camera_name": "narrow_stereo",
        "camera_matrix": {"rows": 3, "cols": 3, "data": camera_matrix(lens).ravel().tolist()},
        "distortion_model": "plumb_bob",
        "distortion_coefficients": {"rows": 1, "cols": 5, "data": distortion},
    }
    Path(path).write_text(yaml.safe_dump(fields, default_flow_style=None, sort_keys=False))
    return str(path)


class Eyes:
    """Runs with the rig from now on. `lens_cap` keeps the images from arriving."""

    def __init__(self, rig):
        self.rig, self.lens_cap = rig, False
        self.camera = Camera(rig.world, rig.random)
        vision = rig.settings.vision
        self.detector = Detector(rig.settings.robot.camera, self.camera.intrinsics, vision)
        self.stamp_delay = StampDelayEstimator()
        self.aligner = Aligner(REACH, vision.align)

    def tick(self):
        rig = self.rig
        if rig.world.ticks % 10 == 0:
            self.stamp_delay.add_odometry(rig.chassis.odometry())
            self.aligner.add_odometry(rig.chassis.odometry())
            if command := self.aligner.step(rig.world.time):
                rig.chassis.drive(command)
        if (delivery := self.camera.poll()) and not self.lens_cap:
            self.aligner.add_observation(
                self.stamp_delay.at_exposure(self.detector.observe(*delivery))
            )
        rig.tick()

    def align(self, request, during=lambda: None):
        self.aligner.request(request, self.rig.world.time)
        while self.aligner.progress.outcome is Outcome.RUNNING:
            during()
            self.tick()
        return self.aligner.progress
