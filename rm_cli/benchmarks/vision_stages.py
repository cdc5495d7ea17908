"""Draws the detector's stages for docs/vision.md, on a frame from MuJoCo's renderer."""

import argparse
from pathlib import Path

import cv2
import numpy as np

from rm_common.base import CameraMount
from rm_common.field import Colour
from rm_common.geometry import Pose
from rm_sim.datasets.render import SceneRenderer
from rm_sim.datasets.scenes import StillScene
from rm_vision.annotation import draw_boxes, draw_labels, write
from rm_vision.detection.colours import Palette
from rm_vision.detection.detector import Detector
from rm_vision.detection.edges import gradients, straight_edges
from rm_vision.detection.view import project, view_of
from rm_vision.settings import VisionSettings

WHITE, MAGENTA = (255, 255, 255), (255, 0, 255)


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, default=Path("out/vision-stages.jpg"), help="the JPEG file to write"
    )


def run(options: argparse.Namespace) -> None:
    mount, settings, stage = CameraMount(), VisionSettings(), StillScene()
    stage.add_brick(Pose(0.46, 0.05, 0.3), Colour.YELLOW)
    stage.add_brick(Pose(0.55, 0.38, -0.5), Colour.RED)
    stage.add_brick(Pose(0.77, 0.255, -0.5), Colour.RED)
    stage.add_brick(Pose(0.62, -0.35, 1.0), Colour.BLUE)
    stage.add_castle(Pose(1.15, -0.15, 0.5), Colour.GREEN, Colour.BLUE)
    stage.add_box(Pose(0.95, 0.7, 0.3), (0.4, 0.25, 0.002), (0.15, 0.5, 0.25))
    stage.add_box(Pose(1.35, 0.35, 1.2), (0.25, 0.12, 0.07), (0.72, 0.55, 0.33))
    renderer = SceneRenderer(mount, with_gl=True)
    shot = renderer.photograph(stage, 0.7, np.random.default_rng(4))
    renderer.close()

    detector = Detector(mount, shot.intrinsics, settings)
    small, size = detector.shrunk(shot.image), shot.image.shape[1::-1]
    labels = Palette(settings.colours).label(small)
    colours = cv2.resize(draw_labels(small, labels), size, interpolation=cv2.INTER_NEAREST)
    edges = colours // 2
    for ends in straight_edges(labels, *gradients(small.transpose(2, 0, 1).copy())):
        cv2.polylines(edges, [np.rint(2 * ends + 0.5).astype(np.int32)], False, WHITE, 2)
    observation = detector.observe(0.0, shot.image)
    result, view = draw_boxes(shot.image, observation.detections), view_of(mount, shot.intrinsics)
    for x, y in observation.line_points:
        cv2.circle(result, [round(at) for at in project(view, x, y, 0.0)], 2, MAGENTA, cv2.FILLED)
    panels = {"image": shot.image, "1 colours": colours, "2 edges": edges, "3 to 5 fits": result}
    for title, panel in panels.items():
        write(np.asarray(panel, np.uint8), title, 0, size[1] - 1, weight=2)
    a, b, c, d = panels.values()
    sheet = np.vstack([np.hstack([a, b]), np.hstack([c, d])])
    _, jpeg = cv2.imencode(".jpg", sheet, (cv2.IMWRITE_JPEG_QUALITY, 75))
    options.out.parent.mkdir(parents=True, exist_ok=True)
    options.out.write_bytes(jpeg.tobytes())
    print(f"Wrote {options.out}")
