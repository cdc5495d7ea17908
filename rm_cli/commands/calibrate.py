"""Learn a venue's colours, or the camera's height and tilt.

It writes a parameter file, and a picture of what is found before and after.
"""

import argparse
import math
from contextlib import suppress
from functools import partial, reduce
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import yaml

from rm_cli import frames
from rm_cli.colour_calibration import learn_venue, pointers
from rm_cli.configuration import add_settings_options, values_from
from rm_cli.findings import describe
from rm_cli.picture_file import read_picture, write_picture
from rm_common.camera import Image
from rm_common.errors import InputError
from rm_common.files import replacing
from rm_common.geometry import Pose
from rm_common.messages import Intrinsics
from rm_common.parameter_file import parameter_text, parse_parameters, read_parameters
from rm_common.parameter_update import updated_text
from rm_common.settings import declarations
from rm_sim.bricklayer.settings import AllSettings, checked
from rm_vision.annotation import draw_boxes, draw_labels, write
from rm_vision.calibration.lens_file import read_lens
from rm_vision.calibration.mount import learn_mount
from rm_vision.detection.blobs import Picture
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
    colours.add_argument(
        "--point",
        nargs=4,
        action="append",
        default=[],
        metavar=("PICTURE", "X", "Y", "COLOUR"),
        help="a pixel of a brick that was missed or misnamed, from the top left",
    )
    mount = steps.add_parser("mount", help="from one picture of a brick at a known place")
    add, place = mount.add_argument, "its centre, in metres ahead and left of the chassis centre"
    add("pictures", nargs=1, metavar="PICTURE")
    add("--brick-at", type=float, nargs=2, required=True, metavar=("X", "Y"), help=place)
    add("--heading", type=float, default=0.0, metavar="DEGREES", help="0 points straight ahead")
    add("--camera-info", type=Path, required=True, metavar="FILE", help="the lens calibration")
    for step in (colours, mount):
        out = "is --config, or else itself, with the new values (default: %(default)s)"
        step.add_argument("--out", type=Path, default=_OUT, metavar="FILE", help=out)
        add_settings_options(step)


def run(options: argparse.Namespace) -> int:
    if options.out.suffix not in (".yaml", ".yml"):
        raise InputError(f"--out must name a .yaml file, not {options.out}")
    frames.silence_decoders()
    if options.config is None and options.out.exists():
        options.config = options.out
    given = values_from(options)
    before = checked(given)
    images = {file: _read(file) for source in options.pictures for file in frames.expand(source)}
    learnt: dict[str, Any]
    if options.step == "mount":
        lens, (image, *_) = read_lens(options.camera_info), images.values()
        learnt = _mount(options, image, lens, before)
        panels = partial(_mount_panels, image, lens)
    else:
        pictures = {file: Picture(image) for file, image in images.items()}
        learnt = learn_venue(pictures, pointers(options.point, images), before.vision.colours)
        panels = partial(_colour_panels, images, pictures)
    after = checked(given | learnt)

    print(f"{'':32} {'before':>8} {'after':>8}")
    for name, value in learnt.items():
        print(f"{name:32} {reduce(getattr, name.split('.'), before):>8} {value:>8}")
    comparison = options.out.with_name(f"{options.out.stem}.{options.step}.jpg")
    columns = [_column(panels(*each), each[0]) for each in (("before", before), ("after", after))]
    with replacing(options.out) as draft:
        draft.write_bytes(_parameter_file(options.config, given | learnt))
    write_picture(comparison, np.hstack(columns))
    print(f"Wrote {options.out}, and before and after in {comparison}.")
    return 0


def _parameter_file(base: Path | None, values: dict[str, Any]) -> bytes:
    if base is None:
        return parameter_text(values).encode()
    declared = declarations(AllSettings())
    old = read_parameters(base, declared)
    changes = {name: value for name, value in values.items() if old.get(name) != value}
    with suppress(InputError, UnicodeError, yaml.YAMLError):
        content = updated_text(base.read_bytes().decode("utf-8-sig"), changes).encode()
        if parse_parameters(content, str(base), declared) == values:
            return content
    raise InputError(f"{base} cannot be updated as it is laid out; copy the values above into it")


def _read(file: str) -> Image:
    picture = read_picture(file)
    try:
        check_image(picture)
        check_has_colour(picture)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    return picture


def _mount(
    options: argparse.Namespace, picture: Image, lens: Intrinsics, settings: AllSettings
) -> dict[str, float]:
    x, y = options.brick_at
    if not math.isfinite(x + y + options.heading) or math.hypot(x, y) > 2.0:
        raise InputError("--brick-at takes metres, within 2 of the robot, and --heading degrees")
    brick = Pose(x, y, math.radians(options.heading))
    mount = learn_mount(picture, lens, brick, settings.robot.camera, settings.vision)
    return {"robot.camera.z": mount.z, "robot.camera.tilt": mount.tilt}


def _mount_panels(image: Image, lens: Intrinsics, title: str, settings: AllSettings) -> list[Image]:
    found = Detector(settings.robot.camera, lens, settings.vision).observe(0.0, image).detections
    print(f"Found {title}: {'; '.join(map(describe, found)) or 'nothing'}")
    return [draw_boxes(image, found)]


def _colour_panels(
    images: dict[str, Image], pictures: dict[str, Picture], _: str, settings: AllSettings
) -> list[Image]:
    colours = settings.vision.colours
    return [
        draw_boxes(
            draw_labels(image, Palette(colours).label(image)), *pictures[file].judge(colours)
        )
        for file, image in list(images.items())[:_MOST_SHOWN]
    ]


def _column(panels: list[Image], title: str) -> Image:
    sizes = ((_PANEL_WIDTH, max(1, _PANEL_WIDTH * p.shape[0] // p.shape[1])) for p in panels)
    scaled = (
        cv2.resize(p, size, interpolation=cv2.INTER_AREA)
        for p, size in zip(panels, sizes, strict=True)
    )
    column = np.vstack(list(scaled)).astype(np.uint8)
    write(column, title, 0, 0, weight=2)
    return column
