"""Measures where a pile of known shape stands, by fitting its outline to the image.

The detector finds things of which it knows nothing, but only single bricks and castles of two
layers. The locator is told every brick of a pile and its place to a few centimetres. It does
not count them: a brick more or less may leave the outline much the same.
"""

import itertools

import cv2
import numpy as np

from rm_common.base import CameraMount
from rm_common.camera import Floats, Image, camera_matrix, distortion_coefficients, optical_axes
from rm_common.field import BRICK_HEIGHT, BRICK_LENGTH, BRICK_WIDTH
from rm_common.geometry import Pose
from rm_common.messages import Intrinsics, Laid, LookRequest, Odometry, Sighting
from rm_common.pose_history import PoseHistory
from rm_vision.detection.colours import COLOURS, Palette, Pixels
from rm_vision.images import check_image
from rm_vision.settings import ColourSettings

_CORNERS = np.array(list(itertools.product((-0.5, 0.5), (-0.5, 0.5), (0.0, 1.0))))
_EDGES = np.array([(a, a | bit) for a in range(8) for bit in (1, 2, 4) if not a & bit])
_SHARES = np.linspace(0.15, 0.85, 6)[:, None]  # along each edge, where it is sampled
_NEAREST = 0.05  # m along the optical axis
_PROBE = 3.0  # pixels to either side of an edge, where the pile must be and not be
# In metres at the pile, for each round: how far to search for an edge, and the scale of an outlier.
_ROUNDS = ((0.05, 0.02), (0.02, 0.005), (0.008, 0.002))
_TRACKING = 2  # the last rounds suffice when the image before has given the pose
_FITS = 0.003  # m between an edge and its model
_LEAST_SUPPORT = 0.55  # share of the outline in view that must fit
_LEAST_POINTS = 12
_MOST_SIGMA = 1.5  # of the pose, for a unit of error in each edge; one edge alone leaves it open
_LEVER = BRICK_LENGTH / 2  # m, to weigh a turn against a shift
_MOST_SHIFT = 0.07  # m from the expected place; further off, it is something else
_LABELS = {colour: label for label, colour in COLOURS.items()}


class PileLocator:
    """It costs nothing until it is asked to look."""

    def __init__(self, mount: CameraMount, lens: Intrinsics, colours: ColourSettings) -> None:
        self._lens, self._palette = lens, Palette(colours)
        self.set_mount(mount)
        matrix, size = camera_matrix(lens), (lens.width, lens.height)
        self._straighten = lens.distortion and cv2.initUndistortRectifyMap(
            matrix, distortion_coefficients(lens), np.eye(3), matrix, size, cv2.CV_32FC1
        )
        self._history = PoseHistory()
        self._request = LookRequest(0)
        self._latest: Pose | None = None

    def set_mount(self, mount: CameraMount) -> None:
        self._eye = np.array([mount.x, mount.y, mount.z])
        self._projection = camera_matrix(self._lens) @ optical_axes(mount)

    def request(self, request: LookRequest) -> None:
        self._request, self._latest = request, None

    def add_odometry(self, odometry: Odometry) -> None:
        self._history.add(odometry)

    def add_image(self, stamp: float, image: Image) -> Sighting | None:
        request = self._request
        if not request.bricks or (robot := self._history.at(stamp)) is None:
            return None
        guess = (self._latest or request.near).relative_to(robot)
        found = self.measure(image, request.bricks, guess, tracking=self._latest is not None)
        self._latest = found and robot.compose(found)
        if self._latest and np.hypot(*self._latest.relative_to(request.near).point) > _MOST_SHIFT:
            self._latest = None
        return Sighting(stamp, request.number, self._latest) if self._latest else None

    def measure(
        self, image: Image, bricks: tuple[Laid, ...], guess: Pose, tracking: bool = False
    ) -> Pose | None:
        """The pile's frame in `base_link`, or None if the image does not show such a pile there."""
        check_image(image, self._lens)
        labels = self._palette.label(image)
        if self._straighten:
            labels = cv2.remap(labels, *self._straighten, cv2.INTER_NEAREST)
        wanted = list({_LABELS[brick.colour] for brick in bricks})
        pose = np.array([guess.x, guess.y, guess.yaw])
        points, normals = self._outline(bricks, pose)
        if len(points) < _LEAST_POINTS:
            return None
        for reach, scale in _ROUNDS[-_TRACKING * tracking :]:
            pixels, depths = self._project(points, pose)
            metres = depths / self._lens.focal_x  # to a pixel
            misses = _edge_offsets(labels, pixels, normals, wanted, reach / metres) * metres
            slopes = self._slopes(points, pose, pixels, normals) * metres[:, None]
            seen = np.isfinite(misses)
            step, misses = _robust_fit(slopes[seen], misses[seen], scale)
            pose += step / (1, 1, _LEVER)
        fitting = slopes[seen][abs(misses) < _FITS]
        if len(fitting) < _LEAST_SUPPORT * len(points):
            return None
        pinned = np.linalg.eigvalsh(fitting.T @ fitting)[0] > _MOST_SIGMA**-2
        return Pose(*pose.tolist()) if pinned else None

    def _outline(self, bricks: tuple[Laid, ...], pose: Floats) -> tuple[Floats, Floats]:
        """Points on the pile's silhouette, and their outward normals in the image."""
        corners = np.array([_corners(brick) for brick in bricks])
        pixels, depths = self._project(corners, pose)
        if depths.min() < _NEAREST:
            return np.empty((0, 3)), np.empty((0, 2))
        drawn = np.zeros((self._lens.height, self._lens.width), np.uint8)
        for box in np.rint(pixels).astype(np.int32):
            cv2.fillConvexPoly(drawn, cv2.convexHull(box), (1,))
        starts, ends = corners[:, _EDGES[:, :1]], corners[:, _EDGES[:, 1:]]
        points = (starts + _SHARES * (ends - starts)).reshape(-1, 3)
        along = (pixels[:, _EDGES[:, 1]] - pixels[:, _EDGES[:, 0]]).reshape(-1, 2)
        normals = along[:, ::-1] * (1, -1) / (np.linalg.norm(along, axis=1, keepdims=True) + 1e-9)
        normals = normals.repeat(len(_SHARES), axis=0)
        at = self._project(points, pose)[0]
        before, beyond = (_sample(drawn, at + side * _PROBE * normals) for side in (-1, 1))
        rim = (np.minimum(before, beyond) == 0) & (np.maximum(before, beyond) == 1)
        return points[rim], (normals * (before - beyond)[:, None])[rim]

    def _project(self, points: Floats, pose: Floats) -> tuple[Floats, Floats]:
        """Pixels and depths of points in the pile's frame."""
        cos, sin = np.cos(pose[2]), np.sin(pose[2])
        turn = np.array([[cos, sin, 0.0], [-sin, cos, 0.0], [0.0, 0.0, 1.0]])
        rays = (points @ turn + (*pose[:2], 0.0) - self._eye) @ self._projection.T
        return rays[..., :2] / np.maximum(rays[..., 2:], _NEAREST / 2), rays[..., 2]

    def _slopes(self, points: Floats, pose: Floats, pixels: Floats, normals: Floats) -> Floats:
        """How far each point moves along its normal with the pose's x, y and turn, in pixels."""
        small = 1e-4
        nudged = (self._project(points, pose + small * axis)[0] for axis in np.eye(3))
        moves = [((moved - pixels) * normals).sum(axis=1) for moved in nudged]
        slopes: Floats = np.column_stack(moves) / small / (1, 1, _LEVER)
        return slopes


def _corners(brick: Laid) -> Floats:
    size = BRICK_LENGTH, BRICK_WIDTH, BRICK_HEIGHT
    corners = (_CORNERS * size).tolist()
    return np.array([(*brick.pose.apply((x, y)), z + brick.layer * size[2]) for x, y, z in corners])


def _sample(plane: Pixels, pixels: Floats) -> Pixels:
    """The nearest pixels' values, and -1 outside the image."""
    x, y = np.moveaxis(np.rint(pixels).astype(int), -1, 0)
    inside = (x >= 0) & (x < plane.shape[1]) & (y >= 0) & (y < plane.shape[0])
    return np.where(inside, plane[y * inside, x * inside].astype(int), -1)


def _edge_offsets(
    labels: Pixels, pixels: Floats, normals: Floats, wanted: list[int], reach: Floats
) -> Floats:
    """Pixels outward to the nearest place where the wanted colours end; infinite for none."""
    most = int(reach.max()) + 2
    steps = np.arange(-most, most + 1.0)
    found = _sample(labels, pixels[:, None] + steps[:, None] * normals[:, None])
    own = np.isin(found, wanted)
    other = ~own & (found >= 0)
    # Two pixels on each side, since noise flips single ones.
    ends = own[:, :-3] & own[:, 1:-2] & other[:, 2:-1] & other[:, 3:]
    offsets = np.where(ends, steps[1:-2] + 0.5, np.inf)
    nearest: Floats = offsets[np.arange(len(offsets)), abs(offsets).argmin(axis=1)]
    return np.where(abs(nearest) <= reach, nearest, np.inf)


def _robust_fit(slopes: Floats, misses: Floats, scale: float) -> tuple[Floats, Floats]:
    """The step that best explains the misses, and what is left of them."""
    step: Floats = np.zeros(3)
    left = misses
    for _ in range(4):
        weighted = slopes.T / (1 + (left / scale) ** 2) ** 2
        step = np.linalg.solve(weighted @ slopes + 1e-3 * np.eye(3), weighted @ misses).astype(
            float
        )
        left = misses - slopes @ step
    return step, left
