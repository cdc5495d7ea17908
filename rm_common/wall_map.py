"""Reads a ROS map, which is a YAML file and the picture that it names, as a list of walls."""

import difflib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from numpy.typing import NDArray
from PIL import Image

from rm_common.boxes import Box
from rm_common.errors import InputError
from rm_common.geometry import Pose
from rm_common.settings import parse_number, unknown

MAX_WALLS = 3000
_MAX_BYTES = 100_000
_MISSPELT = 0.85  # likeness
_MAX_PIXELS = 4096 * 4096
_REQUIRED = ("image", "resolution", "origin")
_DEFAULTS = {"negate": "0", "occupied_thresh": "0.65", "free_thresh": "0.25", "mode": "trinary"}
_FLAGS = {"0": False, "false": False, "1": True, "true": True}


def read_map(path: Path) -> tuple[Box, ...]:
    """Rectangles in the `map` frame that cover the occupied pixels. Unknown ones count as free."""
    path = path.expanduser()
    try:
        entries = _entries(path)
        resolution = parse_number("resolution", entries["resolution"], 0.001, 10.0)
        origin = _origin(entries["origin"])
        occupied = _occupied(path.parent / str(entries["image"]), entries)
        walls = []
        # The origin is the picture's lower left corner.
        for left, right, bottom, top in _rectangles(occupied[::-1]):
            centre = Pose(resolution * (left + right) / 2, resolution * (bottom + top) / 2)
            size = resolution * (right - left), resolution * (top - bottom)
            walls.append(Box(origin.compose(centre), *size))
            if len(walls) > MAX_WALLS:
                raise InputError(f"it takes over {MAX_WALLS} rectangles; use a coarser picture")
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return tuple(walls)


def _entries(path: Path) -> dict[str, Any]:
    with path.open("rb") as stream:
        content = stream.read(_MAX_BYTES + 1)
    try:
        # This loader leaves every value as text, where YAML 1.1 would misread 5e-2 or 010.
        entries = yaml.load(content, yaml.BaseLoader) if len(content) <= _MAX_BYTES else None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"line {line} is not valid YAML: {error.problem}") from None
    except (yaml.YAMLError, RecursionError):
        entries = None
    if not isinstance(entries, dict):
        raise InputError(f"expected a map's YAML file in UTF-8, with {', '.join(_REQUIRED)}")
    for key, value in entries.items():
        if key not in (*_REQUIRED, *_DEFAULTS):
            # Other programs add keys of their own. A near miss of an absent one is a slip.
            absent = [name for name in (*_REQUIRED, *_DEFAULTS) if name not in entries]
            if difflib.get_close_matches(key.lower(), absent, cutoff=_MISSPELT):
                raise unknown("key", key, absent)
        elif key != "origin" and not isinstance(value, str):
            raise InputError(f"{key} must be a single value")
    for key in _REQUIRED:
        if not entries.get(key):
            raise InputError(f"{key} is missing")
    return _DEFAULTS | entries


def _origin(parts: object) -> Pose:
    if not isinstance(parts, list) or [type(part) for part in parts] != [str] * 3:
        raise InputError("origin must be [x, y, yaw]")
    return Pose(*(parse_number("each part of origin", part, -1000.0, 1000.0) for part in parts))


def _occupied(picture: Path, entries: dict[str, Any]) -> NDArray[np.bool_]:
    threshold = parse_number("occupied_thresh", entries["occupied_thresh"], 0.0, 1.0)
    negate = _FLAGS.get(entries["negate"].lower())
    if negate is None:
        raise InputError(f"negate must be 0 or 1, not {entries['negate']!r}")
    if entries["mode"].lower() not in ("trinary", "scale"):
        raise InputError(f"mode must be trinary or scale, not {entries['mode']!r}")
    try:
        with Image.open(picture) as image:
            if image.width * image.height > _MAX_PIXELS:
                raise InputError(f"it has more than {_MAX_PIXELS:,} pixels")
            if image.mode.startswith(("I", "F")):  # converting would clip its greys to white
                raise InputError("save it with 8 bits a channel")
            pixels = np.asarray(image.convert("RGBA"))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read the picture {picture}: {cause}") from None
    brightness = pixels[..., :3].mean(axis=2, dtype=np.float32) / 255
    # Drawing programs store an unpainted background as transparent black.
    opaque = pixels[..., 3] >= 128
    return np.asarray(((brightness if negate else 1 - brightness) > threshold) & opaque)


def _rectangles(occupied: NDArray[np.bool_]) -> Iterator[tuple[int, int, int, int]]:
    """Runs of pixels in a row, each merged with the same run in the rows that follow."""
    first_rows: dict[tuple[int, int], int] = {}
    for row, pixels in enumerate(np.pad(occupied, ((0, 1), (1, 1)))):
        edges = np.flatnonzero(np.diff(pixels)).tolist()
        runs = list(zip(edges[::2], edges[1::2], strict=True))
        for run in sorted(first_rows.keys() - set(runs)):
            yield *run, first_rows[run], row
        first_rows = {run: first_rows.get(run, row) for run in runs}
