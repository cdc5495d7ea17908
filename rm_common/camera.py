"""The camera's geometry, shared by the detector and the simulator."""

import math

import numpy as np
from numpy.typing import NDArray

from rm_common.base import Mount
from rm_common.messages import Intrinsics

Floats = NDArray[np.float64]
Image = NDArray[np.uint8]  # rows, columns, then blue, green and red


def camera_matrix(intrinsics: Intrinsics) -> Floats:
    return np.array(
        [
            [intrinsics.focal_x, 0.0, intrinsics.centre_x],
            [0.0, intrinsics.focal_y, intrinsics.centre_y],
            [0.0, 0.0, 1.0],
        ]
    )


def optical_axes(mount: Mount) -> Floats:
    """Rows are the image's right, down and forward directions, in the frame that carries it."""
    cos, sin = math.cos(mount.tilt), math.sin(mount.tilt)
    axes = np.array([[0.0, -1.0, 0.0], [-sin, 0.0, -cos], [cos, 0.0, -sin]])
    return np.asarray(_about_third_axis(mount.roll) @ axes @ _about_third_axis(mount.yaw))


def _about_third_axis(angle: float) -> Floats:
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, sin, 0.0], [-sin, cos, 0.0], [0.0, 0.0, 1.0]])


def distortion_coefficients(intrinsics: Intrinsics) -> Floats:
    """All eight, in the order that OpenCV and ROS share."""
    return np.array([*intrinsics.distortion, *[0.0] * (8 - len(intrinsics.distortion))])
