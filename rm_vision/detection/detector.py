"""A camera image in, the bricks, castles and grid lines that it shows out."""

import dataclasses
import math

import cv2
import numpy as np

from rm_common.base import CameraMount
from rm_common.camera import Image
from rm_common.field import BRICK_HEIGHT
from rm_common.geometry import Point, Pose, wrap
from rm_common.messages import Detection, Intrinsics, Kind, Observation
from rm_vision.detection.bare_floor import is_bare_floor
from rm_vision.detection.colours import COLOURS, Palette, Pixels
from rm_vision.detection.edges import gradients, straight_edges
from rm_vision.detection.grid_lines import LineFinder
from rm_vision.detection.regions import within
from rm_vision.detection.rejection import Rejection
from rm_vision.detection.search import DOUBTS, find_blocks
from rm_vision.detection.surroundings import WHITE, surroundings
from rm_vision.detection.view import undistort, view_of
from rm_vision.images import check_image
from rm_vision.settings import VisionSettings

# Shrinking to about this focal length, in pixels, lessens noise and blur, and fixes the size in
# pixels of a brick at a given range. Edges are still found to a fraction of a millimetre.
_WORKING_FOCAL_LENGTH = 160
_MIN_WORKING_SIZE = 120  # pixels
_LENIENCE = 0.7  # with size and shape to go by, a paler colour will do


class Detector:
    def __init__(
        self, mount: CameraMount, intrinsics: Intrinsics, settings: VisionSettings
    ) -> None:
        self._intrinsics, self._settings = intrinsics, settings
        most = min(intrinsics.width, intrinsics.height) // _MIN_WORKING_SIZE
        self._shrink = max(1, min(round(intrinsics.focal_x / _WORKING_FOCAL_LENGTH), most))
        self._lens = _shrunk(intrinsics, self._shrink)
        paler = _LENIENCE * settings.colours.min_saturation
        self._palette = Palette(dataclasses.replace(settings.colours, min_saturation=paler))
        self._doubts: list[list[float]] = []
        self.set_mount(mount)

    def set_mount(self, mount: CameraMount) -> None:
        self.mount = mount
        self._view = tuple(view_of(mount, self._lens))
        self._lines = LineFinder(mount, self._lens)

    def observe(self, stamp: float, image: Image) -> Observation:
        """Raises `InputError` for an image that is empty, or of another size or depth."""
        check_image(image, self._intrinsics)
        settings = self._settings
        small = self.shrunk(image)
        planes = np.empty((3, *small.shape[:2]), np.uint8)
        cv2.split(small, list(planes))
        labels = for_blocks = self._palette.label(small, around := surroundings(small))
        if around.has_vivid_floor:
            for_blocks = self._palette.label(small, around._replace(floor=WHITE))
        evidence = (for_blocks, *gradients(planes))
        rows: list[list[float]] = []
        if len(segments := straight_edges(*evidence)):
            rays = undistort(segments, self._lens)
            limits = float(settings.max_range), settings.min_confidence
            rows = find_blocks(evidence, self._view, segments, rays, *limits).tolist()
        if around.has_vivid_floor:
            strongest = planes[np.argmax(around.floor)]
            rows = [row for row in rows if not is_bare_floor(strongest, labels, *row[7:11])]
        self._doubts = [row for row in rows if row[-1]]
        detections = tuple(self._detection(row) for row in rows if not row[-1])
        return Observation(stamp, detections, self._line_points(labels, planes[1]))

    def rejections(self) -> list[Rejection]:
        """What came near to being reported in the last image."""
        found: list[Rejection] = []
        for row in sorted(self._doubts, key=lambda row: -row[6]):
            near = self._detection(row)
            if not within(near.box, (other.box for other in found)):
                found.append(Rejection(near.box, f"{DOUBTS[int(row[-1])]} {near.confidence:.0%}"))
        return found

    def line_points(self, image: Image) -> tuple[Point, ...]:
        """The grid lines alone."""
        small = self.shrunk(image)
        return self._line_points(self._palette.label(small), np.ascontiguousarray(small[..., 1]))

    def _line_points(self, labels: Pixels, green: Pixels) -> tuple[Point, ...]:
        return self._lines.find(labels, green, self._settings.line_darkness)

    def shrunk(self, image: Image) -> Pixels:
        width, height = self._lens.width, self._lens.height
        whole_cells = image[: height * self._shrink, : width * self._shrink]
        return cv2.resize(whole_cells, (width, height), interpolation=cv2.INTER_AREA)

    def _detection(self, row: list[float]) -> Detection:
        x, y, yaw, height, label, base_label, confidence, *bounds, _ = row
        kind = Kind.CASTLE if height > BRICK_HEIGHT else Kind.BRICK
        pose = Pose(x, y, wrap(yaw, math.pi / 2 if kind is Kind.CASTLE else math.pi))
        left, top, right, bottom = whole = [round((at + 0.5) * self._shrink) for at in bounds]
        left, right = max(left, 0), min(right, self._intrinsics.width)
        top, bottom = max(top, 0), min(bottom, self._intrinsics.height)
        return Detection(
            kind,
            COLOURS[int(label)],
            pose,
            (left, top, right - left, bottom - top),
            confidence,
            partial=whole != [left, top, right, bottom],
            base_colour=None if base_label == label else COLOURS[int(base_label)],
        )


def warm_up() -> None:
    """Load the compiled code, or compile it on the first run, before a real image waits for it."""
    image = np.zeros((64, 64, 3), np.uint8)
    image[32:, :, 0] = 255
    lens = Intrinsics(64, 64, 64.0, 64.0, 32.0, 32.0)
    Detector(CameraMount(), lens, VisionSettings()).observe(0.0, image)
    plane = np.zeros((8, 8), np.uint8)
    is_bare_floor(plane, plane, 0.0, 0.0, 8.0, 8.0)
    undistort(np.zeros(2), dataclasses.replace(lens, distortion=(0.1,)))


def _shrunk(lens: Intrinsics, factor: int) -> Intrinsics:
    return dataclasses.replace(
        lens,
        width=lens.width // factor,
        height=lens.height // factor,
        focal_x=lens.focal_x / factor,
        focal_y=lens.focal_y / factor,
        centre_x=(lens.centre_x + 0.5) / factor - 0.5,
        centre_y=(lens.centre_y + 0.5) / factor - 0.5,
    )
