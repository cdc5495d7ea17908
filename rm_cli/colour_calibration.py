"""What `rmbot calibrate colours` is told, and what it says."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from rm_common.camera import Image
from rm_common.errors import InputError
from rm_common.field import Colour
from rm_vision.calibration.colours import Pointer, check_colours, learn_colours, sample_bricks
from rm_vision.detection.blobs import Picture
from rm_vision.settings import ColourSettings

_HOW = "--point PICTURE X Y COLOUR"


def pointers(options: Sequence[Sequence[str]], images: Mapping[str, Image]) -> list[Pointer]:
    found = []
    for name, across, down, colour in options:
        same = [file for file in images if Path(file).resolve() == Path(name).resolve()]
        files = same or [file for file in images if Path(file).name == name]
        if len(files) != 1:
            raise InputError(f"--point: {name} must name just one of the pictures")
        height, width = images[files[0]].shape[:2]
        try:
            pointer = Pointer(
                files[0], round(float(across)), round(float(down)), Colour(colour.lower())
            )
        except (ValueError, OverflowError):
            raise InputError(
                f"expected {_HOW}, with pixels and blue, green, red or yellow"
            ) from None
        if not (0 <= pointer.x < width and 0 <= pointer.y < height):
            raise InputError(f"--point: {name} is only {width} x {height} pixels")
        found.append(pointer)
    return found


def learn_venue(
    pictures: Mapping[str, Picture], pointed: Sequence[Pointer], settings: ColourSettings
) -> dict[str, Any]:
    """The new settings by their full names. Raises InputError if they fail on these pictures."""
    samples = sample_bricks(pictures, pointed, settings)
    counts = {colour: sum(sample.colour is colour for sample in samples) for colour in Colour}
    print(f"Sampled bricks: {', '.join(f'{n} {colour.value}' for colour, n in counts.items())}.")
    missing = [colour.value for colour in Colour if not counts[colour]]
    if missing:
        print(f"Not learned: {', '.join(missing)}. Add pictures of them, or use {_HOW}.")
    for black in (True, False):
        unnamed = [s for s in samples if s.colour is None and s.shade.is_black is black]
        if unnamed and missing:
            first = unnamed[0]
            why = (
                "too dark to learn" if black else f"of no brick's colour, at {first.shade.hue:.0f}°"
            )
            pointer = f"--point {shlex.quote(first.picture)} {first.x} {first.y} COLOUR"
            print(f"A block was left out as {why}. If it is a brick, add {pointer}.")
    if len(missing) == len(Colour):
        raise InputError("the pictures show no brick that stands clear of others and of the frame")
    values = learn_colours(samples, settings)
    right = check_colours(pictures, samples, replace(settings, **values))
    print(f"Checked: {sum(right.values())} of {sum(counts.values())} read right, and none wrong.")
    return {f"vision.colours.{name}": value for name, value in values.items()}
