"""Real photographs, with no calibration. They are not ours, so RM_DATA must say where they are."""

import json
import os
from pathlib import Path

import cv2
import pytest

from rm_cli.benchmarks.vision_photos import same_box
from rm_vision.detection.blobs import Picture
from rm_vision.settings import ColourSettings

pytestmark = pytest.mark.skipif(not os.getenv("RM_DATA"), reason="RM_DATA is not set")


@pytest.mark.parametrize("gains", [(1, 1, 1), (0.88, 1, 1.12), (1.12, 1, 0.88)], ids=str)
def test_the_cubes_are_found_among_wood_hands_and_a_mat(gains):
    folder = Path(os.environ["RM_DATA"]) / "photos"
    yellow = json.loads((folder / "yellow.json").read_text())
    labels = {name: [("yellow", box) for box in boxes] for name, boxes in yellow.items()}
    labels["red-on-green-mat.jpg"] = [("red", (217, 106, 141, 164))]
    found, false = [], []
    for name, cubes in labels.items():
        picture = Picture(cv2.multiply(cv2.imread(str(folder / name)), (*gains, 0)))
        for blob in picture.judge(ColourSettings())[0]:
            colour = blob.colour.value
            if any(colour == own and same_box(blob.box, box) for own, box in cubes):
                found.append(colour)
            elif not blob.partial:
                false.append((name, blob))
    print(f"{found.count('yellow')} yellow, {found.count('red')} red, {len(false)} false")
    assert (found.count("yellow") >= 7, found.count("red")) == (True, 1)
    assert len(false) <= 4
