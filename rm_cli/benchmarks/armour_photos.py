"""The armour detector's recall and time, on a labelled video or on labelled photos."""

import argparse
import json
import statistics
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from rm_cli.frames import read_frames
from rm_cli.picture_file import read_picture
from rm_common.camera import Image
from rm_common.combat import Plate
from rm_vision.armour.detector import find_plates, warm_up
from rm_vision.armour.settings import ArmourSettings


def add_options(parser: argparse.ArgumentParser) -> None:
    about = "JSON: lists of plates by a photo's path, or by a frame of the .mp4 beside it"
    parser.add_argument("labels", type=Path, help=about)


def run(options: argparse.Namespace) -> None:
    found, labelled, others, seconds = score(options.labels)
    print(f"Found {found} of {labelled} labelled plates, and {others} that have no label.")
    print(f"It takes {1000 * seconds:.2f} ms a frame, for both colours.")


def score(path: Path) -> tuple[int, int, int, float]:
    warm_up()
    found, labelled, others, times = 0, 0, 0, []
    for image, labels in list(_pictures(path)):  # so that no decoder is timed
        find_plates(image, ArmourSettings())  # a camera's frame is in the cache too
        began = time.process_time()
        plates = find_plates(image, ArmourSettings())
        times.append(time.process_time() - began)
        right = sum(any(_is_labelled(plate, label) for plate in plates) for label in labels)
        found, labelled, others = (
            found + right,
            labelled + len(labels),
            others + len(plates) - right,
        )
    return found, labelled, others, statistics.fmean(times)


def _pictures(path: Path) -> Iterator[tuple[Image, list[dict[str, Any]]]]:
    labels = json.loads(path.read_bytes())
    if (video := path.with_suffix(".mp4")).exists():
        frames = read_frames(str(video), None, print, has_lens=False)
        yield from ((f.image, labels[str(f.number)]) for f in frames if str(f.number) in labels)
    else:
        yield from ((read_picture(str(path.parent / name)), own) for name, own in labels.items())


def _is_labelled(plate: Plate, label: dict[str, Any]) -> bool:
    """The colour is right, and the corners are off by less than a quarter of the plate's width."""
    corners = np.array(label["corners"])
    width = np.linalg.norm(corners[:2].mean(axis=0) - corners[2:].mean(axis=0))
    error = np.linalg.norm(np.reshape(plate.corners, (-1, 2)) - corners, axis=1).mean()
    return bool(plate.colour.value == label["colour"] and error < width / 4)
