"""From random starts, how often does alignment lead to a pick, and how long does it take?"""

import argparse
import math

import numpy as np
from rig import REACH, START, brick_at, homed, move_brick

from rm_common.base import CameraMount
from rm_common.field import Colour
from rm_common.geometry import Pose, wrap
from rm_common.messages import AlignRequest, ArmAction, Outcome
from rm_sim.datasets.render import SceneRenderer
from rm_sim.datasets.scenes import StillScene

FARTHEST, WIDEST = 0.8, math.radians(30)
LIFTED = 0.15  # m


def random_brick(random: np.random.Generator) -> Pose:
    """As seen from a start whose distance, bearing and heading are off the picking place."""
    bearing, heading = random.uniform(-WIDEST, WIDEST, 2)
    start = Pose(yaw=bearing).compose(Pose(-random.uniform(0, FARTHEST), 0, heading - bearing))
    return Pose(REACH).relative_to(start)


def half_in_view(brick: Pose, random: np.random.Generator) -> bool:
    stage = StillScene()
    stage.add_brick(brick, Colour.RED)
    photograph = SceneRenderer(CameraMount(), with_gl=False).photograph(stage, 0.0, random)
    return sum(photograph.visible.values()) >= 0.5


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--starts", type=int, default=200)
    parser.add_argument("--variety", type=float, default=0.0)
    parser.add_argument("--renderer", choices=("painter", "mujoco"), default="painter")


def run(options: argparse.Namespace) -> None:
    settings = {"sim.camera_variety": options.variety, "sim.camera_renderer": options.renderer}
    times, errors, picks, unseen = [], [], 0, 0
    for seed in range(options.starts):
        random = np.random.default_rng(seed)
        while not half_in_view(place := random_brick(random), random):
            unseen += 1
        colour = list(Colour)[seed % len(Colour)]
        # The brick comes only once the arm has homed and is out of its way.
        rig = homed(
            bricks=[brick_at(-2.0, 0.0, place.yaw, colour)],
            vision=True,
            seed=seed,
            settings=settings,
        )
        move_brick(rig.world, 0, *START.compose(rig.pose).apply(place.point))
        start = rig.pose
        pressed = rig.world.time
        progress = rig.align(AlignRequest(1, colour))
        times.append(rig.world.time - pressed)
        if progress.outcome is Outcome.SUCCEEDED:
            error = start.compose(place).relative_to(rig.pose).relative_to(Pose(REACH))
            errors.append((1000 * math.hypot(*error.point), abs(wrap(error.yaw, math.pi))))
            progress = rig.attempt(ArmAction.PICK, colour)
        if progress.outcome is Outcome.SUCCEEDED and rig.brick_position(0)[2] > LIFTED:
            picks += 1
        else:
            print(f"seed {seed}, brick at {place}: {progress.reason}")
    offset, turn = np.max(errors, axis=0)
    print(f"{picks} picks from {options.starts} starts; {unseen} more showed under half the brick")
    print(f"median {np.median(times):.2f} s, longest {max(times):.2f} s")
    print(f"at worst {offset:.1f} mm and {math.degrees(turn):.1f} degrees off when lined up")
