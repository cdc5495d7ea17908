"""Error of the camera's height and tilt, as calibrated from one rendered picture of a brick."""

import argparse
import math

import numpy as np

from rm_common.base import CameraMount
from rm_common.errors import InputError
from rm_common.field import Colour
from rm_common.geometry import Pose
from rm_sim.datasets.render import SceneRenderer
from rm_sim.datasets.scenes import StillScene
from rm_vision.calibration.mount import learn_mount
from rm_vision.settings import VisionSettings

BRICK = Pose(0.55)


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--mounts", type=int, default=30, help="how many random mounts to try")


def run(options: argparse.Namespace) -> None:
    errors = []
    for seed in range(options.mounts):
        random = np.random.default_rng([seed, 1])
        true = CameraMount(z=random.uniform(0.35, 0.65), tilt=random.uniform(0.65, 1.0))
        stage = StillScene()
        askew = Pose(0.0, random.normal(0, 0.004), random.normal(0, 0.03))
        stage.add_brick(BRICK.compose(askew), list(Colour)[seed % len(Colour)])
        renderer = SceneRenderer(true, with_gl=True)
        shot = renderer.photograph(stage, 1.0, random)
        renderer.close()
        try:
            mount = learn_mount(shot.image, shot.intrinsics, BRICK, CameraMount(), VisionSettings())
            errors.append((1000 * abs(mount.z - true.z), math.degrees(abs(mount.tilt - true.tilt))))
        except InputError as error:
            print(f"seed {seed}: {error}")
    print(f"{len(errors)} of {options.mounts} calibrated\n")
    if errors:
        print("| Error | Height | Tilt |\n|---|---|---|")
        for name, share in (("Median", 50), ("95th percentile", 95), ("Worst", 100)):
            height, tilt = np.percentile(errors, share, axis=0)
            print(f"| {name} | {height:.1f} mm | {tilt:.2f}° |")
