"""Finds the camera's height and tilt from one picture of a brick at a known place.

The brick's distance ahead gives the tilt, and its apparent size the height. Its sideways place
and its heading are fitted too, so that they need not be measured well.
"""

import dataclasses
import itertools
import math

import cv2
import numpy as np

from rm_common.base import CameraMount
from rm_common.camera import Floats, Image, camera_matrix, distortion_coefficients, optical_axes
from rm_common.errors import InputError
from rm_common.field import BRICK_HEIGHT, BRICK_LENGTH, BRICK_WIDTH
from rm_common.geometry import Pose
from rm_common.messages import Intrinsics, Kind
from rm_common.settings import declarations
from rm_vision.detection.blobs import Picture
from rm_vision.detection.colours import Pixels
from rm_vision.detection.detector import Detector
from rm_vision.detection.view import undistort
from rm_vision.images import check_image
from rm_vision.settings import VisionSettings

_CORNERS = np.array(list(itertools.product((-0.5, 0.5), (-0.5, 0.5), (0.0, 1.0)))) * (
    BRICK_LENGTH,
    BRICK_WIDTH,
    BRICK_HEIGHT,
)
_GRID = 120  # heights and tilts tried, each
_REACHES = (0.1, 0.06, 0.04, 0.03, 0.03, 0.03)  # of the brick's size, searched beside an edge
_ROUGH_ROUNDS = 3
_MIN_REACH = 3.0  # pixels
_SPOTS = np.linspace(0.15, 0.85, 12)[:, None]  # along an edge
_PROBES = np.linspace(-1, 1, 41)  # across it
_DAMPING = np.diag([1.0, 1.0, 1.0, 1.0, 10.0])  # the outline alone leaves the bloom loose
_STARTS = (1.0, 0.93, 1.07)  # shares of the first guess at the height
_NUDGE = 1e-5
_MOST_OFF = 0.02, 0.05  # m ahead and sideways, for the detector to confirm a result
_MIN_CONFIDENCE = 0.7


def learn_mount(
    image: Image, lens: Intrinsics, brick: Pose, mount: CameraMount, settings: VisionSettings
) -> CameraMount:
    """`mount` gives the lens's x and y. Its height and tilt may be far off."""
    check_image(image, lens)
    found, _ = Picture(image).judge(settings.colours)
    blobs = [blob for blob in found if not blob.partial]
    if not blobs:
        raise InputError("the picture shows no brick that stands clear of others and of the frame")
    smooth = cv2.GaussianBlur(image, (0, 0), lens.focal_x / 320).astype(np.float32)
    fits = [
        _fit_outline(smooth, lens, brick, guess)
        for blob in blobs
        for guess in _first_guesses(blob.box, lens, brick, mount)
    ]
    confidences = [_confirmation(image, lens, brick, fit, settings) for fit in fits]
    if max(confidences) >= _MIN_CONFIDENCE:
        return fits[int(np.argmax(confidences))]
    raise InputError(
        f"no height and tilt put a brick at x {brick.x:g} m, y {brick.y:g} m, "
        f"heading {math.degrees(brick.yaw):g}°; check that place and the lens calibration"
    )


def _first_guesses(
    box: tuple[int, int, int, int], lens: Intrinsics, brick: Pose, mount: CameraMount
) -> list[CameraMount]:
    """The mount that best matches a box, of a grid over all that are allowed, and two more."""
    x, y, width, height = box
    sides = np.array([(0, 0.5), (0.5, 0), (1, 0.5), (0.5, 1)]) * (width, height) + (x, y)
    (left, _), (_, top), (right, _), (_, bottom) = undistort(sides, lens)
    heights, tilts = _allowed("z"), _allowed("tilt")
    axes = np.array([optical_axes(dataclasses.replace(mount, tilt=tilt)) for tilt in tilts])
    offsets = _placed(_CORNERS, brick) - [[(mount.x, mount.y, z)] for z in heights]
    seen = np.einsum("tij,hcj->htci", axes, offsets)
    rays = seen[..., :2] / np.maximum(seen[..., 2:], 1e-3)
    low, high = rays.min(axis=2), rays.max(axis=2)
    misfit = abs(high - low - (right - left, bottom - top)).sum(axis=2)
    misfit += abs(high + low - (right + left, bottom + top)) @ (0.1, 0.5)
    best = heights[misfit.min(axis=1).argmin()]
    rows = [abs(heights - share * best).argmin() for share in _STARTS]
    return [dataclasses.replace(mount, z=heights[n], tilt=tilts[misfit[n].argmin()]) for n in rows]


def _fit_outline(smooth: Pixels, lens: Intrinsics, brick: Pose, mount: CameraMount) -> CameraMount:
    """Gauss-Newton, drawing the brick's outline to the strongest change of colour beside it."""

    def pixels(points: Floats, unknowns: Floats) -> Floats:
        z, tilt, y, yaw = unknowns
        offsets = _placed(points, Pose(brick.x, y, yaw)) - (mount.x, mount.y, z)
        rays, still = offsets @ optical_axes(dataclasses.replace(mount, tilt=tilt)).T, np.zeros(3)
        matrix, distortion = camera_matrix(lens), distortion_coefficients(lens)
        projected, _ = cv2.projectPoints(rays, still, still, matrix, distortion)
        return np.asarray(projected, float).reshape(-1, 2)

    unknowns = np.array([mount.z, mount.tilt, brick.y, brick.yaw])
    size = np.ptp(pixels(_CORNERS, unknowns), axis=0).mean()
    for done, reach in enumerate(np.maximum(size * np.array(_REACHES), _MIN_REACH)):
        hull = cv2.convexHull(pixels(_CORNERS, unknowns).astype(np.float32), returnPoints=False)
        starts = _CORNERS[hull.ravel()][:, None]
        edges = np.roll(starts, -1, axis=0) - starts
        points = (starts + _SPOTS * edges).reshape(-1, 3)
        here = pixels(points, unknowns)
        along = pixels((starts + (_SPOTS + 0.01) * edges).reshape(-1, 3), unknowns) - here
        normals = along[:, ::-1] * (1, -1) / np.linalg.norm(along, axis=1, keepdims=True)
        errors = _to_edge(smooth, here, normals, reach)
        moves = [pixels(points, unknowns + _NUDGE * axis) - here for axis in np.eye(4)]
        slopes = (np.array(moves) * normals).sum(axis=2).T / _NUDGE
        # A fifth unknown takes up bloom, which swells an outline all round and would pass for size.
        slopes = np.column_stack([slopes, np.full(len(errors), done >= _ROUGH_ROUNDS)])
        unknowns += _robust_solution(slopes, errors)[:4]
    return dataclasses.replace(
        mount, z=round(float(unknowns[0]), 4), tilt=round(float(unknowns[1]), 4)
    )


def _robust_solution(slopes: Floats, errors: Floats) -> Floats:
    """Least squares in which outliers, from studs and shadows, lose weight with each round."""
    weights = np.ones(len(errors))
    for _ in range(8):
        weighted = slopes.T * weights**2
        solution = np.linalg.solve(weighted @ slopes + _DAMPING, weighted @ errors)
        left = abs(errors - slopes @ solution)
        weights = 1 / (1 + (left / (2 * np.median(left) + 0.05)) ** 2)
    return np.asarray(solution, float)


def _to_edge(smooth: Pixels, pixels: Floats, normals: Floats, reach: float) -> Floats:
    """How far along its normal the colour changes most, for each pixel."""
    probes = (pixels[:, None] + reach * _PROBES[:, None] * normals[:, None]).astype(np.float32)
    colours = cv2.remap(smooth, probes[..., 0], probes[..., 1], cv2.INTER_LINEAR).astype(float)
    # Less its grey, so that the edge of a shadow or a line on the floor counts for little.
    colours -= 0.8 * colours.mean(axis=2, keepdims=True)
    change = np.linalg.norm(np.gradient(colours, axis=1), axis=2)
    peak = np.maximum(change - 0.7 * change.max(axis=1, keepdims=True), 0.0) + 1e-9
    return np.asarray(reach * peak @ _PROBES / peak.sum(axis=1))


def _confirmation(
    image: Image, lens: Intrinsics, brick: Pose, mount: CameraMount, settings: VisionSettings
) -> float:
    """The confidence with which the detector, given this mount, finds the brick in its place."""
    heights, tilts = _allowed("z"), _allowed("tilt")
    if not (heights[0] <= mount.z <= heights[-1] and tilts[0] <= mount.tilt <= tilts[-1]):
        return 0.0
    confidences = [
        found.confidence
        for found in Detector(mount, lens, settings).observe(0.0, image).detections
        if found.kind is Kind.BRICK
        and abs(found.pose.x - brick.x) <= _MOST_OFF[0]
        and abs(found.pose.y - brick.y) <= _MOST_OFF[1]
    ]
    return max(confidences, default=0.0)


def _allowed(name: str) -> Floats:
    """A grid over the range of one of the mount's settings."""
    limits = declarations(CameraMount())[name].limits
    assert limits is not None
    return np.linspace(*limits, _GRID)


def _placed(points: Floats, pose: Pose) -> Floats:
    return np.array([(*pose.apply((x, y)), z) for x, y, z in points])
