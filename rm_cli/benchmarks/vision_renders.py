"""Recall, precision, accuracy and speed of the detector on varied frames from MuJoCo's renderer."""

import argparse
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import cv2
import numpy as np

from rm_common.camera import Image
from rm_common.dimensions import Dimensions
from rm_common.errors import InputError
from rm_common.field import BRICK_WIDTH
from rm_common.geometry import Pose, wrap
from rm_common.messages import Detection, Kind
from rm_sim.datasets.render import Photograph, SceneRenderer
from rm_sim.datasets.scenes import Prop, random_stage
from rm_vision.detection.detector import Detector
from rm_vision.settings import VisionSettings

ROBOT = Dimensions()
RANGE, PICKING_RANGE = 1.5, 0.2  # m from the lens, and from the gripper
HUE_RANGES = ((100, 125), (55, 80), (0, 10), (18, 35))


@dataclass
class Tally:
    kind: Kind
    wanted: int = 0
    found: int = 0
    false: int = 0
    errors: list[tuple[float, float]] = field(default_factory=list)  # mm and degrees

    def add(self, photograph: Photograph, detections: tuple[Detection, ...]) -> None:
        """A piece that is too far or too hidden need not be found, and is no error if it is."""
        unmatched = [found for found in detections if found.kind is self.kind]
        for piece, visible in photograph.visible.items():
            if piece.kind is not self.kind:
                continue
            match = next((found for found in unmatched if matches(found, piece)), None)
            if match:
                unmatched.remove(match)
            if visible < 0.5 or not in_range(piece.pose):
                continue
            self.wanted += 1
            self.found += match is not None
            if match and math.dist(piece.pose.point, (ROBOT.lift.reach, 0.0)) <= PICKING_RANGE:
                error = match.pose.relative_to(piece.pose)
                turn = math.degrees(abs(wrap(error.yaw, math.pi)))
                self.errors.append((1000 * math.hypot(*error.point), turn))
        self.false += sum(in_range(found.pose) for found in unmatched)

    def figures(self) -> dict[str, str]:
        name, reported = f"{self.kind.value}s", self.found + self.false
        return {
            f"Recall of {name}": _share(self.found, self.wanted),
            f"Precision for {name}": _share(self.found, reported),
        }


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.2%}, {part} of {whole}" if whole else "none seen"


def matches(found: Detection, piece: Prop) -> bool:
    near = math.dist(found.pose.point, piece.pose.point) < BRICK_WIDTH / 2
    return near and (found.colour, found.base_colour) == (piece.colour, piece.base_colour)


def in_range(pose: Pose) -> bool:
    return math.dist(pose.point, (ROBOT.camera.x, ROBOT.camera.y)) <= RANGE


def plain_pipeline(image: Image) -> None:
    """The usual first detector: blur, four HSV ranges, opening and contours. It finds no pose."""
    hsv = cv2.cvtColor(cv2.GaussianBlur(image, (5, 5), 0), cv2.COLOR_BGR2HSV)
    for low, high in HUE_RANGES:
        mask = cv2.inRange(hsv, (low, 110, 60), (high, 255, 255))
        mask = cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
        cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)


def milliseconds(work: Callable[[], object]) -> float:
    """Of this thread's CPU time, on a second run: rendering has just emptied the caches."""
    work()
    began = time.thread_time()
    work()
    return 1000 * (time.thread_time() - began)


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--frames", type=int, default=1000, help="how many scenes to render")
    parser.add_argument("--first-seed", type=int, default=0, help="each scene takes the next seed")


def run(options: argparse.Namespace) -> None:
    if options.frames < 1 or options.first_seed < 0:
        raise InputError("--frames must be at least 1, and --first-seed at least 0")
    renderer = SceneRenderer(ROBOT.camera, with_gl=True)
    bricks, castles, times = Tally(Kind.BRICK), Tally(Kind.CASTLE), []
    for seed in range(options.first_seed, options.first_seed + options.frames):
        random = np.random.default_rng(seed)
        photograph = renderer.photograph(random_stage(random), 1.0, random)
        detector = Detector(ROBOT.camera, photograph.intrinsics, VisionSettings())
        observe = partial(detector.observe, 0.0, photograph.image)
        for tally in (bricks, castles):
            tally.add(photograph, observe().detections)
        times.append(
            (milliseconds(observe), milliseconds(partial(plain_pipeline, photograph.image)))
        )
    renderer.close()
    figures = bricks.figures() | castles.figures()
    if bricks.errors:
        offset, turn = np.percentile(bricks.errors, 95, axis=0)
        name = f"Error of {len(bricks.errors)} bricks at picking range, 95th percentile"
        figures[name] = f"{offset:.2f} mm and {turn:.2f}°"
    ours, plain = np.mean(times, axis=0)
    figures["Mean time"] = f"{ours:.2f} ms, or {ours / plain:.2f} of the plain {plain:.2f} ms"
    figures["Time, 95th percentile"] = f"{np.percentile(times, 95, axis=0)[0]:.2f} ms"
    print("| Figure | Measured |\n|---|---|")
    for name, value in figures.items():
        print(f"| {name} | {value} |")
