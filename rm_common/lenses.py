"""From a camera's calibration, in a message or a file, to the lens that fits an image."""

import math
import reprlib
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from rm_common.errors import InputError
from rm_common.messages import Intrinsics

SIDES = (16, 16384)  # pixels, the least and the most
WIDEST_ANGLE = math.radians(72)  # from the optical axis; what a fisheye sees beyond is not used
DISTORTION_MODELS = (("plumb_bob", 5), ("rational_polynomial", 8))  # and their coefficients
_FISHEYE = {"equidistant": 4, "fisheye": 4}


def checked_intrinsics(
    size: tuple[int, int],
    matrix: Sequence[float],
    model: str,
    coefficients: Sequence[float],
    projection: Sequence[float] = (),
) -> Intrinsics:
    """From the fields that a CameraInfo message and a calibration file share."""
    focal_x, _, centre_x, _, focal_y, centre_y, *_ = map(float, matrix)
    if not (focal_x > 0.0 and focal_y > 0.0 and math.isfinite(sum(matrix))):
        raise InputError("the camera is not calibrated: its focal length is not a positive number")
    _check_size(*size)
    distortion = tuple(np.trim_zeros([float(value) for value in coefficients], "b"))
    counts = dict(DISTORTION_MODELS) | _FISHEYE
    # A driver with nothing to say leaves the model empty.
    if model not in counts and (model or distortion):
        raise InputError(
            f"the distortion model is {reprlib.repr(model)}, not one of {', '.join(counts)}"
        )
    if len(distortion) > counts.get(model, 0) or not math.isfinite(sum(distortion)):
        raise InputError(f"{model} takes at most {counts[model]} coefficients, all finite")
    pinhole = rectified = Intrinsics(*size, focal_x, focal_y, centre_x, centre_y)
    if (
        len(projection)
        and min(projection[0], projection[5]) > 0.0
        and math.isfinite(sum(projection))
    ):
        focal_x, _, centre_x, _, _, focal_y, centre_y, *_ = map(float, projection)
        rectified = Intrinsics(*size, focal_x, focal_y, centre_x, centre_y)
    distortion = _as_rational(distortion) if model in _FISHEYE else distortion
    return replace(pinhole, distortion=distortion, rectified=rectified)


def binned(lens: Intrinsics, window: Sequence[int], binning: tuple[int, int]) -> Intrinsics:
    """`window` is x, y, width and height on the full sensor. Zeros change nothing, as in ROS."""
    left, top, width, height = window
    across, down = max(binning[0], 1), max(binning[1], 1)
    size = (width or lens.width) // across, (height or lens.height) // down
    if size == (lens.width, lens.height):
        return lens
    _check_size(*size)
    centre = (lens.centre_x - left + 0.5) / across - 0.5, (lens.centre_y - top + 0.5) / down - 0.5
    focal = lens.focal_x / across, lens.focal_y / down
    rectified = lens.rectified and binned(lens.rectified, window, binning)
    return Intrinsics(*size, *focal, *centre, lens.distortion, rectified, unbinned=lens)


def lens_for(calibration: Intrinsics, shape: Sequence[int], rectified: bool) -> Intrinsics:
    """Some drivers name their binning although they have allowed for it. The image's size tells."""
    lens = (calibration.rectified or calibration) if rectified else calibration
    if (full := lens.unbinned) is not None and tuple(shape[:2]) == (full.height, full.width):
        return full
    return lens


def _check_size(width: int, height: int) -> None:
    if not (SIDES[0] <= min(width, height) and max(width, height) <= SIDES[1]):
        raise InputError(f"a camera cannot be {width} x {height} pixels")


@lru_cache(maxsize=4)
def _as_rational(fisheye: tuple[float, ...]) -> tuple[float, ...]:
    """The rational model that bends rays alike, so that all geometry has one model to know."""
    angles = np.linspace(0.01, WIDEST_ANGLE, 100)
    bent = angles * np.polynomial.polynomial.polyval(angles**2, (1.0, *fisheye))
    scales, powers = bent / np.tan(angles), np.tan(angles)[:, None] ** (2, 4, 6)
    terms, weights = np.hstack([powers, -scales[:, None] * powers]), np.cos(angles) ** 4
    fit = np.linalg.lstsq(terms * weights[:, None], (scales - 1) * weights, rcond=None)[0]
    k1, k2, k3, k4, k5, k6 = fit.tolist()
    return k1, k2, 0.0, 0.0, k3, k4, k5, k6
