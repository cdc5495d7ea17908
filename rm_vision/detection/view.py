"""Where a point of `base_link` appears in the image, in a form that compiled code can use."""

import math
from typing import NamedTuple

import numpy as np

from rm_common.base import CameraMount
from rm_common.camera import Floats, distortion_coefficients, optical_axes
from rm_common.lenses import WIDEST_ANGLE
from rm_common.messages import Intrinsics
from rm_vision.detection.compiled import cached, inlined

Triple = tuple[float, float, float]
OUTSIDE = -1e3  # the coordinates of a point that the lens does not see
_BEYOND_CORNERS = 1.3  # of the squared radius; farther out, a lens's polynomial may fold back
_FARTHEST, _NEWTON_STEPS = math.tan(WIDEST_ANGLE), 8


class View(NamedTuple):
    x: float
    y: float
    z: float
    right: Triple  # the image's axes in `base_link`
    down: Triple
    forward: Triple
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
    widest = min(_BEYOND_CORNERS * (undistort(corners, lens) ** 2).sum(axis=1).max(), _FARTHEST**2)
    right, down, forward = map(tuple, optical_axes(mount).tolist())
    pinhole = lens.focal_x, lens.focal_y, lens.centre_x, lens.centre_y
    optics = map(float, (*pinhole, widest, *distortion_coefficients(lens)))
    return View(float(mount.x), float(mount.y), float(mount.z), right, down, forward, *optics)


def undistort(pixels: Floats, lens: Intrinsics) -> Floats:
    """Each pixel's ray, as how far right and down it runs for each unit forward."""
    bent = (pixels.reshape(-1, 2) - (lens.centre_x, lens.centre_y)) / (lens.focal_x, lens.focal_y)
    if lens.distortion:
        _straighten(bent, distortion_coefficients(lens))
    return np.asarray(bent).reshape(pixels.shape)


@cached
def _straighten(rays: Floats, coefficients: Floats) -> None:
    """Newton's method along the radius. OpenCV's few plain steps fall short behind a fisheye."""
    k1, k2, p1, p2, k3, k4, k5, k6 = coefficients
    for ray in rays:
        right, down = ray
        for _ in range(_NEWTON_STEPS):
            r2 = right * right + down * down
            scale, bend = _radial(r2, k1, k2, k3, k4, k5, k6)
            skew = 2 * (p1 * down + p2 * right)
            x, y = ray[0] - skew * right - p2 * r2, ray[1] - skew * down - p1 * r2
            wanted, radius = math.hypot(x, y) + 1e-12, math.sqrt(r2)
            radius += (wanted - radius * scale) / (scale + 2 * bend * r2)
            radius = min(max(radius, 0.0), _FARTHEST)
            right, down = x * radius / wanted, y * radius / wanted
        ray[0], ray[1] = right, down


@inlined
def _radial(
    r2: float, k1: float, k2: float, k3: float, k4: float, k5: float, k6: float
) -> tuple[float, float]:
    """How the lens scales a ray, and the derivative by `r2`, short of where it would fold back."""
    below = 1 + r2 * (k4 + r2 * (k5 + r2 * k6))
    scale = (1 + r2 * (k1 + r2 * (k2 + r2 * k3))) / below
    rise = k1 + r2 * (2 * k2 + 3 * r2 * k3) - scale * (k4 + r2 * (2 * k5 + 3 * r2 * k6))
    return scale, max(rise / below, -0.45 * scale / (r2 + 1e-12))


@inlined
def _ray(view: View, x: float, y: float, z: float) -> Triple:
    """How far right and down the point lies for each unit of depth, and its depth."""
    x, y, z = x - view.x, y - view.y, z - view.z
    depth = view.forward[0] * x + view.forward[1] * y + view.forward[2] * z
    right = view.right[0] * x + view.right[1] * y + view.right[2] * z
    down = view.down[0] * x + view.down[1] * y + view.down[2] * z
    return right / depth, down / depth, depth


@inlined
def _mix(view: View, right: float, down: float, forward: float) -> Triple:
    """The sum of the three axes with these weights."""
    return (
        right * view.right[0] + down * view.down[0] + forward * view.forward[0],
        right * view.right[1] + down * view.down[1] + forward * view.forward[1],
        right * view.right[2] + down * view.down[2] + forward * view.forward[2],
    )


@inlined
def project(view: View, x: float, y: float, z: float) -> tuple[float, float]:
    right, down, depth = _ray(view, x, y, z)
    r2 = right * right + down * down
    if depth <= 0.0 or r2 > view.widest:
        return OUTSIDE, OUTSIDE
    radial, _ = _radial(r2, view.k1, view.k2, view.k3, view.k4, view.k5, view.k6)
    scale = radial + 2 * (view.p1 * down + view.p2 * right)
    return (
        view.centre_x + view.focal_x * (scale * right + view.p2 * r2),
        view.centre_y + view.focal_y * (scale * down + view.p1 * r2),
    )


@inlined
def slopes(view: View, x: float, y: float, z: float) -> tuple[Triple, Triple]:
    """The derivatives of `project` by x, y and z. They only steer a fit, so they are rough."""
    right, down, depth = _ray(view, x, y, z)
    r2 = right * right + down * down
    scale, bend = _radial(r2, view.k1, view.k2, view.k3, view.k4, view.k5, view.k6)
    uu, uv, vv = (
        scale + 2 * bend * right**2,
        2 * bend * right * down,
        scale + 2 * bend * down**2,
    )
    u, v = view.focal_x / depth, view.focal_y / depth
    return (
        _mix(view, u * uu, u * uv, -u * (uu * right + uv * down)),
        _mix(view, v * uv, v * vv, -v * (uv * right + vv * down)),
    )


@inlined
def on_plane(view: View, right: float, down: float, height: float) -> tuple[float, float]:
    """Where a ray meets a level plane; not a number if it never does."""
    ahead, left, up = _mix(view, right, down, 1.0)
    depth = (height - view.z) / up if up < 0.0 else math.nan
    return view.x + depth * ahead, view.y + depth * left
