"""Where a point of `base_link` appears in the image, in a form that compiled code can use."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from rm_common.base import CameraMount
from rm_common.camera import Floats, camera_matrix, distortion_coefficients
from rm_common.messages import Intrinsics
from rm_vision.detection.compiled import inlined

Triple = tuple[float, float, float]
OUTSIDE = -1e3  # the coordinates of a point that the lens does not see
_BEYOND_CORNERS = 1.3  # of the squared radius; farther out, a lens's polynomial may fold back


class View(NamedTuple):
    x: float
    y: float
    z: float
    cos_tilt: float
    sin_tilt: float
    focal_x: float
    focal_y: float
    centre_x: float
    centre_y: float
    widest: float  # the squared tangent of the angle from the optical axis
    k1: float
    k2: float
    p1: float
    p2: float
    k3: float
    k4: float
    k5: float
    k6: float


def view_of(mount: CameraMount, lens: Intrinsics) -> View:
    corners = np.array([(x, y) for x in (0, lens.width) for y in (0, lens.height)], float)
    widest = _BEYOND_CORNERS * (undistort(corners, lens) ** 2).sum(axis=1).max()
    placing = mount.x, mount.y, mount.z, math.cos(mount.tilt), math.sin(mount.tilt)
    pinhole = lens.focal_x, lens.focal_y, lens.centre_x, lens.centre_y
    return View(*map(float, (*placing, *pinhole, widest, *distortion_coefficients(lens))))


def undistort(pixels: Floats, lens: Intrinsics) -> Floats:
    """Each pixel's ray, as how far right and down it runs for each unit forward."""
    rays = cv2.undistortPoints(
        pixels.reshape(-1, 1, 2), camera_matrix(lens), distortion_coefficients(lens)
    )
    return np.asarray(rays, float).reshape(pixels.shape)


@inlined
def project(view: View, x: float, y: float, z: float) -> tuple[float, float]:
    ahead, up = x - view.x, z - view.z
    depth = ahead * view.cos_tilt - up * view.sin_tilt
    right, down = (view.y - y) / depth, (-ahead * view.sin_tilt - up * view.cos_tilt) / depth
    r2 = right * right + down * down
    if depth <= 0.0 or r2 > view.widest:
        return OUTSIDE, OUTSIDE
    radial = 1 + r2 * (view.k1 + r2 * (view.k2 + r2 * view.k3))
    radial /= 1 + r2 * (view.k4 + r2 * (view.k5 + r2 * view.k6))
    scale = radial + 2 * (view.p1 * down + view.p2 * right)
    return (
        view.centre_x + view.focal_x * (scale * right + view.p2 * r2),
        view.centre_y + view.focal_y * (scale * down + view.p1 * r2),
    )


@inlined
def slopes(view: View, x: float, y: float, z: float) -> tuple[Triple, Triple]:
    """The derivatives of `project` by x, y and z. They only steer a fit, so they are rough."""
    ahead, up, cos, sin = x - view.x, z - view.z, view.cos_tilt, view.sin_tilt
    nearness = 1 / (ahead * cos - up * sin)
    right, down = (view.y - y) * nearness, (-ahead * sin - up * cos) * nearness
    r2 = right * right + down * down
    bend = max(view.k1 + r2 * view.k2, -0.2 / r2)  # short of where it would fold back
    uu, uv, vv = (
        1 + bend * (r2 + 2 * right**2),
        2 * bend * right * down,
        1 + bend * (r2 + 2 * down**2),
    )
    right_x, right_z = -right * cos, right * sin
    down_x, down_z = -sin - down * cos, down * sin - cos
    u, v = view.focal_x * nearness, view.focal_y * nearness
    return (
        (u * (uu * right_x + uv * down_x), -u * uu, u * (uu * right_z + uv * down_z)),
        (v * (uv * right_x + vv * down_x), -v * uv, v * (uv * right_z + vv * down_z)),
    )


@inlined
def on_plane(view: View, right: float, down: float, height: float) -> tuple[float, float]:
    """Where a ray meets a level plane; not a number if it never does."""
    descent = view.sin_tilt + down * view.cos_tilt
    depth = (view.z - height) / descent if descent > 0.0 else math.nan
    return view.x + depth * (view.cos_tilt - down * view.sin_tilt), view.y - depth * right
