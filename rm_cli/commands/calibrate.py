"""Learn a venue's colours, or the camera's height and tilt.

It writes a parameter file, and a picture of what is found before and after.
"""

import argparse
import math
from functools import reduce
from pathlib import Path

import cv2
import numpy as np

from rm_cli import frames
from rm_cli.configuration import add_settings_options, values_from
from rm_cli.findings import describe
from rm_cli.frames import read_picture
from rm_common.camera import Image
from rm_common.errors import InputError
from rm_common.field import Colour
from rm_common.geometry import Pose
from rm_common.messages import Intrinsics
from rm_common.parameter_file import parameter_text
from rm_sim.bricklayer.settings import AllSettings, checked
from rm_vision.annotation import draw_boxes, draw_labels, write
from rm_vision.calibration.colours import learn_colours, sample_bricks
from rm_vision.calibration.lens_file import read_lens
from rm_vision.calibration.mount import learn_mount
from rm_vision.detection.blobs import BlobFinder
from rm_vision.detection.colours import Palette
from rm_vision.detection.detector import Detector
from rm_vision.images import check_has_colour, check_image

_OUT = "out/calibration.yaml"
_PANEL_WIDTH = 640
_MOST_SHOWN = 8


def add_options(parser: argparse.ArgumentParser) -> None:
    steps = parser.add_subparsers(dest="step", required=True, metavar="STEP")
    colours = steps.add_parser("colours", help="from a few pictures of bricks that stand apart")
    colours.add_argument("pictures", nargs="+", metavar="PICTURE", help="or a folder of them")
    mount = steps.add_parser("mount", help="from one picture of a brick at a known place")
    add, place = mount.add_argument, "its centre, in metres ahead and left of the chassis centre"
    add("pictures", nargs=1, metavar="PICTURE")
    add("--brick-at", type=float, nargs=2, required=True, metavar=("X", "Y"), help=place)
    add("--heading", type=float, default=0.0, metavar="DEGREES", help="0 points straight ahead")
    add("--camera-info", type=Path, required=True, metavar="FILE", help="the lens calibration")
    for step in (colours, mount):
        out = "gets the new values and those of --config (default: %(default)s)"
        step.add_argument("--out", type=Path, default=_OUT, metavar="FILE", help=out)
        add_settings_options(step)


def run(options: argparse.Namespace) -> int:
    if options.out.suffix not in (".yaml", ".yml"):
        raise InputError(f"--out must name a .yaml file, not {options.out}")
    frames.silence_decoders()
    given = values_from(options)
    before = checked(given)
    pictures = [_read(file) for source in options.pictures for file in frames.expand(source)]
    lens = read_lens(options.camera_info) if options.step == "mount" else None
    learnt = _mount(options, pictures[0], lens, before) if lens else _colours(pictures, before)
    after = checked(given | learnt)

    print(f"{'':32} {'before':>8} {'after':>8}")
    for name, value in learnt.items():
        print(f"{name:32} {reduce(getattr, name.split('.'), before):8g} {value:8g}")
    comparison = options.out.with_name(f"{options.out.stem}.{options.step}.jpg")
    options.out.parent.mkdir(parents=True, exist_ok=True)
    options.out.write_text(parameter_text(given | learnt))
    frames.write_picture(comparison, _compare(pictures, lens, before, after))
    print(f"Wrote {options.out}, and before and after in {comparison}.")
    return 0


def _read(file: str) -> Image:
    picture = read_picture(file)
    try:
        check_image(picture)
        check_has_colour(picture)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    return picture


def _colours(pictures: list[Image], settings: AllSettings) -> dict[str, float]:
    samples = sample_bricks(pictures, settings.vision.colours)
    values = learn_colours(samples, settings.vision.colours)
    counts = [
        f"{sum(blob.colour is colour for blob in samples)} {colour.value}" for colour in Colour
    ]
    print(f"Sampled bricks: {', '.join(counts)}.")
    return {f"vision.colours.{name}": value for name, value in values.items()}


def _mount(
    options: argparse.Namespace, picture: Image, lens: Intrinsics, settings: AllSettings
) -> dict[str, float]:
    x, y = options.brick_at
    if not math.isfinite(x + y + options.heading) or math.hypot(x, y) > 2.0:
        raise InputError("--brick-at takes metres, within 2 of the robot, and --heading degrees")
    brick = Pose(x, y, math.radians(options.heading))
    mount = learn_mount(picture, lens, brick, settings.robot.camera, settings.vision)
    return {"robot.camera.z": mount.z, "robot.camera.tilt": mount.tilt}


def _compare(
    pictures: list[Image], lens: Intrinsics | None, before: AllSettings, after: AllSettings
) -> Image:
    """A row for each picture: its colour labels and what is found, under both settings."""
    columns = []
    for title, settings in (("before", before), ("after", after)):
        vision, panels = settings.vision, []
        for picture in pictures[:_MOST_SHOWN]:
            if lens:
                detector = Detector(settings.robot.camera, lens, vision)
                found = detector.observe(0.0, picture).detections
                print(f"Found {title}: {'; '.join(map(describe, found)) or 'nothing'}")
                panel = draw_boxes(picture, found)
            else:
                labelled = draw_labels(picture, Palette(vision.colours).label(picture))
                panel = draw_boxes(labelled, BlobFinder(vision.colours).find(picture))
            size = _PANEL_WIDTH, max(1, _PANEL_WIDTH * picture.shape[0] // picture.shape[1])
            panels.append(cv2.resize(panel, size, interpolation=cv2.INTER_AREA))
        columns.append(np.vstack(panels).astype(np.uint8))
        write(columns[-1], title, 0, 0, weight=2)
    return np.hstack(columns)
