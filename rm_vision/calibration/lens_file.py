"""Reads the lens calibration that ROS's `camera_calibration` writes, as `ost.yaml`."""

from pathlib import Path
from typing import Any

import yaml

from rm_common.camera import checked_intrinsics
from rm_common.errors import InputError
from rm_common.messages import Intrinsics
from rm_common.parameter_file import MAX_BYTES


def read_lens(path: Path) -> Intrinsics:
    with path.open("rb") as stream:
        content = stream.read(MAX_BYTES + 1)
    try:
        if len(content) > MAX_BYTES:
            raise InputError(f"a calibration file may hold at most {MAX_BYTES} bytes")
        return _intrinsics(yaml.load(content, yaml.BaseLoader))  # which leaves all values as text
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{path}, line {line}: not valid YAML: {error.problem}") from None
    except (yaml.YAMLError, RecursionError):
        raise InputError(f"{path}: not a calibration file in YAML and UTF-8") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _intrinsics(fields: Any) -> Intrinsics:
    width, height = (_entry(fields, f"image_{side}") for side in ("width", "height"))
    if not all(isinstance(side, str) and side.isdecimal() for side in (width, height)):
        raise InputError("image_width and image_height must be whole numbers")
    return checked_intrinsics(
        (int(width), int(height)),
        _matrix(fields, "camera_matrix", (9,)),
        str(fields.get("distortion_model", "plumb_bob")),  # the oldest files name none
        _matrix(fields, "distortion_coefficients", (0, 4, 5, 8, 12, 14)),
    )


def _matrix(fields: Any, name: str, sizes: tuple[int, ...]) -> list[float]:
    data = _entry(_entry(fields, name), "data")
    if not isinstance(data, list) or len(data) not in sizes:
        raise InputError(f"{name} must list {' or '.join(map(str, sizes))} numbers")
    try:
        return [float(number) for number in data]
    except (TypeError, ValueError):
        raise InputError(f"{name} holds something that is not a number") from None


def _entry(fields: Any, name: str) -> Any:
    if not isinstance(fields, dict) or name not in fields:
        raise InputError(f"`{name}` is missing; expected a file from ROS's camera_calibration")
    return fields[name]
