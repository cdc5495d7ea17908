"""How bricks appear to the camera, in an image that is free of the lens's distortion."""

import itertools

import cv2
import numpy as np

from rm_common.base import CameraMount
from rm_common.camera import Floats, Image, camera_matrix, distortion_coefficients, optical_axes
from rm_common.field import BRICK_HEIGHT, BRICK_LENGTH, BRICK_WIDTH
from rm_common.messages import Intrinsics, Laid
from rm_vision.detection.colours import Palette, Pixels
from rm_vision.images import check_image
from rm_vision.settings import ColourSettings

NEAREST = 0.05  # m along the optical axis
TOP = 255
_CORNERS = np.array(list(itertools.product((-0.5, 0.5), (-0.5, 0.5), (0.0, 1.0))))


class PileView:
    """A `pose` is x, y and yaw of the pile's frame in `base_link`."""

    def __init__(self, mount: CameraMount, lens: Intrinsics, colours: ColourSettings) -> None:
        self.lens, self._palette = lens, Palette(colours)
        self.set_mount(mount)
        matrix, size = camera_matrix(lens), (lens.width, lens.height)
        self._straighten = lens.distortion and cv2.initUndistortRectifyMap(
            matrix, distortion_coefficients(lens), np.eye(3), matrix, size, cv2.CV_32FC1
        )

    def set_mount(self, mount: CameraMount) -> None:
        self._eye = np.array([mount.x, mount.y, mount.z])
        self._projection = camera_matrix(self.lens) @ optical_axes(mount)

    def labels(self, image: Image) -> Pixels:
        check_image(image, self.lens)
        return self.straight(self._palette.label(image), cv2.INTER_NEAREST)

    def straight(self, plane: Pixels, interpolation: int) -> Pixels:
        return cv2.remap(plane, *self._straighten, interpolation) if self._straighten else plane

    def project(self, points: Floats, pose: Floats) -> tuple[Floats, Floats]:
        """Pixels and depths of points in the pile's frame."""
        cos, sin = np.cos(pose[2]), np.sin(pose[2])
        turn = np.array([[cos, sin, 0.0], [-sin, cos, 0.0], [0.0, 0.0, 1.0]])
        rays = (points @ turn + (*pose[:2], 0.0) - self._eye) @ self._projection.T
        return rays[..., :2] / np.maximum(rays[..., 2:], NEAREST / 2), rays[..., 2]

    def on_level(self, pixel: Floats, height: float) -> Floats:
        """The point in `base_link` that a pixel shows, if it is this high above the floor."""
        ray = np.linalg.solve(self._projection, (*pixel, 1.0))
        point: Floats = self._eye + ray * (height - self._eye[2]) / ray[2]
        return point[:2]

    def draw(
        self, bricks: tuple[Laid, ...], pose: Floats, shrunk: int = 1, tops: bool = False
    ) -> Pixels:
        """For each pixel, which of the bricks it shows, counted from 1, or `TOP` for `tops`."""
        drawn = np.zeros((-(-self.lens.height // shrunk), -(-self.lens.width // shrunk)), np.uint8)
        pixels, depths = self.project(corners(bricks), pose)
        boxes = np.rint(pixels / shrunk).astype(np.int32)
        for n in sorted(range(len(bricks)), key=lambda n: (bricks[n].layer, -depths[n].mean())):
            cv2.fillConvexPoly(drawn, cv2.convexHull(boxes[n]), (n + 1,))
            if tops:
                cv2.fillConvexPoly(drawn, cv2.convexHull(boxes[n, 1::2].copy()), (TOP,))
        return drawn


def corners(bricks: tuple[Laid, ...]) -> Floats:
    box = (_CORNERS * (BRICK_LENGTH, BRICK_WIDTH, BRICK_HEIGHT)).tolist()
    return np.array(
        [[(*b.pose.apply((x, y)), z + b.layer * BRICK_HEIGHT) for x, y, z in box] for b in bricks]
    )
