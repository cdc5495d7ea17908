"""Reads a lens calibration, as ROS's `camera_calibration`, OpenCV or Kalibr writes it."""

import re
import reprlib
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import yaml

from rm_common.errors import InputError
from rm_common.lenses import checked_intrinsics
from rm_common.messages import Intrinsics
from rm_common.parameter_file import MAX_BYTES, file_content

# OpenCV leaves the names to each program. These are in lower case, without underscores.
_NAMES = {
    "image_width": ("imagewidth", "width"),
    "image_height": ("imageheight", "height"),
    "image_size": ("imagesize", "resolution"),
    "camera_matrix": ("cameramatrix", "k", "mtx"),
    "distortion_coefficients": (
        "distortioncoefficients",
        "distortioncoeffs",
        "distcoeffs",
        "distcoeff",
        "d",
        "dist",
    ),
    "projection_matrix": ("projectionmatrix", "p"),
}
_MODELS = {"radtan": "plumb_bob", "equi": "equidistant", "none": "plumb_bob"}  # Kalibr's names
_OPENCV_HEADER = re.compile(r"\A\s*%YAML[: ]1\.\d")  # which is not valid YAML


def read_lens(path: Path) -> Intrinsics:
    content = file_content(path)
    try:
        if len(content) > MAX_BYTES:
            raise InputError(f"a calibration file may hold at most {MAX_BYTES} bytes")
        return _intrinsics(_Fields(_parsed(content.decode("utf-8-sig"))))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{path}, line {line}: not valid YAML: {error.problem}") from None
    except ElementTree.ParseError as error:
        raise InputError(f"{path}: not valid XML: {error}") from None
    except (yaml.YAMLError, UnicodeError, RecursionError):
        raise InputError(f"{path}: not a calibration file in YAML or XML, and UTF-8") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _parsed(text: str) -> Any:
    """Every value is left as text. Aliases can nest without end, so nothing walks all of it."""
    if re.search(r"^\[image\]", text, re.MULTILINE):
        raise InputError("this is camera_calibration's ost.txt; give the ost.yaml beside it")
    if not text.lstrip().startswith("<"):
        return next(yaml.load_all(_OPENCV_HEADER.sub("", text), yaml.BaseLoader), None)
    if "<!DOCTYPE" in text:
        raise InputError("OpenCV's XML has no DOCTYPE")
    words = {e.tag: e.findtext("data", e.text or "").split() for e in ElementTree.fromstring(text)}
    return {name: each[0] if len(each) == 1 else each for name, each in words.items()}


class _Fields:
    def __init__(self, document: Any) -> None:
        if isinstance(document, dict) and isinstance(document.get("cam0"), dict):
            if "cam1" in document:
                raise InputError("it holds several cameras; keep only yours, as cam0")
            document = document["cam0"]
        if not isinstance(document, dict):
            raise InputError("expected a file from ROS's camera_calibration, OpenCV or Kalibr")
        self._values = {name.lower().replace("_", ""): value for name, value in document.items()}

    def get(self, name: str) -> Any:
        keys = _NAMES.get(name, (name.replace("_", ""),))
        return next((self._values[key] for key in keys if key in self._values), None)

    def word(self, name: str) -> str:
        if not isinstance(word := self.get(name) or "", str):
            raise InputError(f"{name} must be one word")
        return word

    def numbers(self, name: str, counts: tuple[int, ...]) -> list[float]:
        if (data := self.get(name)) is None:
            raise InputError(f"`{name}` is missing")
        data = data.get("data") if isinstance(data, dict) else data
        if isinstance(data, list) and len(data) <= max(counts):  # it may be a list of rows
            data = [item for row in data for item in (row if isinstance(row, list) else [row])]
        if not isinstance(data, list) or len(data) not in counts:
            raise InputError(f"{name} must list {' or '.join(map(str, counts))} numbers")
        try:
            return [float(number) for number in data]
        except (TypeError, ValueError):
            raise InputError(f"{name} holds something that is not a number") from None


def _intrinsics(fields: _Fields) -> Intrinsics:
    if fields.get("intrinsics") is None:
        matrix = fields.numbers("camera_matrix", (9,))
    elif (camera := fields.word("camera_model")) in ("pinhole", ""):
        focal_x, focal_y, centre_x, centre_y = fields.numbers("intrinsics", (4,))
        matrix = [focal_x, 0.0, centre_x, 0.0, focal_y, centre_y, 0.0, 0.0, 1.0]
    else:
        raise InputError(f"Kalibr's camera_model is {reprlib.repr(camera)}; calibrate as a pinhole")
    distortion = fields.numbers("distortion_coefficients", (0, 4, 5, 8, 12, 14))
    usual = "rational_polynomial" if len(distortion) > 5 else "plumb_bob"
    model = "fisheye" if fields.word("fisheye_model") == "1" else fields.word("distortion_model")
    has_projection = fields.get("projection_matrix") is not None
    projection = fields.numbers("projection_matrix", (12,)) if has_projection else ()
    return checked_intrinsics(
        _size(fields), matrix, _MODELS.get(model, model or usual), distortion, projection
    )


def _size(fields: _Fields) -> tuple[int, int]:
    sides = fields.get("image_size") or [fields.get("image_width"), fields.get("image_height")]
    sides = sides.get("data") if isinstance(sides, dict) else sides
    if not isinstance(sides, list) or len(sides) != 2 or None in sides:
        raise InputError("`image_width` or `image_height` is missing")
    if not all(isinstance(side, str) and re.fullmatch("[0-9]{1,6}", side) for side in sides):
        raise InputError("image_width and image_height must be whole numbers of pixels")
    return int(sides[0]), int(sides[1])
