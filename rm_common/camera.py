"""The camera's geometry, shared by the detector and the simulator."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rm_common.base import CameraMount
from rm_common.errors import InputError
from rm_common.messages import Intrinsics

Floats = NDArray[np.float64]
Image = NDArray[np.uint8]  # rows, columns, then blue, green and red
_SIDES = (16, 16384)  # pixels
DISTORTION_MODELS = (("plumb_bob", 5), ("rational_polynomial", 8))  # and their coefficients


def checked_intrinsics(
    size: tuple[int, int], matrix: Sequence[float], model: str, coefficients: Sequence[float]
) -> Intrinsics:
    """From the fields that a CameraInfo message and a calibration file share."""
    focal_x, _, centre_x, _, focal_y, centre_y, *_ = map(float, matrix)
    if not (focal_x > 0.0 and focal_y > 0.0 and math.isfinite(sum(matrix))):
        raise InputError("the camera is not calibrated: its focal length is not a positive number")
    if not (_SIDES[0] <= min(size) and max(size) <= _SIDES[1]):
        raise InputError(f"a camera cannot be {size[0]} x {size[1]} pixels")
    distortion = tuple(np.trim_zeros([float(value) for value in coefficients], "b"))
    counts = dict(DISTORTION_MODELS)
    # A driver with nothing to say leaves the model empty.
    if model not in counts and (model or distortion):
        raise InputError(f"the distortion model is {model!r}, not {' or '.join(counts)}")
    if len(distortion) > counts.get(model, 0) or not math.isfinite(sum(distortion)):
        raise InputError(f"{model} takes at most {counts[model]} coefficients, all finite")
    return Intrinsics(*size, focal_x, focal_y, centre_x, centre_y, distortion)


def camera_matrix(intrinsics: Intrinsics) -> Floats:
    return np.array(
        [
            [intrinsics.focal_x, 0.0, intrinsics.centre_x],
            [0.0, intrinsics.focal_y, intrinsics.centre_y],
            [0.0, 0.0, 1.0],
        ]
    )


def optical_axes(mount: CameraMount) -> Floats:
    """Rows are the image's right, down and forward directions in `base_link`."""
    cos, sin = math.cos(mount.tilt), math.sin(mount.tilt)
    axes = np.array([[0.0, -1.0, 0.0], [-sin, 0.0, -cos], [cos, 0.0, -sin]])
    return np.asarray(_about_third_axis(mount.roll) @ axes @ _about_third_axis(mount.yaw))


def _about_third_axis(angle: float) -> Floats:
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, sin, 0.0], [-sin, cos, 0.0], [0.0, 0.0, 1.0]])


def distortion_coefficients(intrinsics: Intrinsics) -> Floats:
    """All eight, in the order that OpenCV and ROS share."""
    return np.array([*intrinsics.distortion, *[0.0] * (8 - len(intrinsics.distortion))])
