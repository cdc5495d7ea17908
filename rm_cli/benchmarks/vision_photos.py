"""Cubes found in real photos from floor level, on the defaults and after calibration.

The labels are RM_DATA's photos/floor-level.json. The photos have no licence, so fetch them
yourself: they are the folder `data` of vamplrea/color_cube_detection.
"""

import argparse
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rm_cli.benchmarks import data_folder
from rm_cli.picture_file import read_picture
from rm_common.field import Colour
from rm_vision.calibration.colours import Pointer, learn_colours, sample_bricks
from rm_vision.detection.blobs import Picture
from rm_vision.settings import ColourSettings

_CALIBRATE_ON = "img09.jpg", "img33.jpg", "img41.jpg", "img49.jpg"  # none of them is labelled
_GREEN = Pointer("img09.jpg", 187, 93, Colour.GREEN)  # it looks black


def same_box(one: Sequence[int], other: Sequence[int]) -> bool:
    """Their intersection is at least half of their union."""
    width, height = (
        max(0, min(one[i] + one[i + 2], other[i] + other[i + 2]) - max(one[i], other[i]))
        for i in (0, 1)
    )
    return 3 * width * height >= one[2] * one[3] + other[2] * other[3]


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("photos", type=Path, metavar="DIR", help="the folder of the photos")


def run(options: argparse.Namespace) -> None:
    labels = json.loads((data_folder("photos") / "floor-level.json").read_bytes())["images"]
    names = *labels, *_CALIBRATE_ON
    pictures = {name: Picture(read_picture(str(options.photos / name))) for name in names}
    defaults = ColourSettings()
    samples = sample_bricks({name: pictures[name] for name in _CALIBRATE_ON}, [_GREEN], defaults)
    calibrated = replace(defaults, **learn_colours(samples, defaults))
    for title, settings in (("Defaults", defaults), ("Calibrated", calibrated)):
        counts = Counter[str]()
        for name, cubes in labels.items():
            for blob in pictures[name].judge(settings)[0]:
                there = [cube["colour"] for cube in cubes if same_box(cube["box"], blob.box)]
                counts[
                    "found" if blob.colour.value in there else "wrong" if there else "false"
                ] += 1
        print(
            f"{title}: {counts['found']} of {sum(map(len, labels.values()))} found, "
            f"{counts['wrong']} in a wrong colour, {counts['false']} false"
        )
