"""Staged photographs, and lens files."""

import os
from pathlib import Path

import numpy as np
import pytest
import yaml

from rm_common.base import CameraMount
from rm_common.camera import camera_matrix, distortion_coefficients
from rm_common.geometry import Pose
from rm_sim.datasets.render import SceneRenderer
from rm_sim.datasets.scenes import StillScene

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
