"""Finds points on the floor's dark grid lines, which show the robot where it is."""

import cv2
import numpy as np

from rm_common.base import CameraMount
from rm_common.camera import camera_matrix, distortion_coefficients, optical_axes
from rm_common.field import LINE_WIDTH
from rm_common.geometry import Point
from rm_common.messages import Intrinsics
from rm_vision.detection.colours import Pixels
from rm_vision.detection.compiled import cached
from rm_vision.detection.view import OUTSIDE, view_of

_RESOLUTION = 0.01  # m to a pixel of the view from above
_AHEAD, _SIDEWAYS = 1.0, 0.8  # m from the lens; beyond that a line is thinner than a pixel
_MOST_POINTS = 60
_MIN_CONTRAST = 4.0  # grey levels
_ABOVE_TEXTURE = 3.0  # times the median contrast, which is that of noise and the floor's grain
_CORE = 0.5  # share of the darkest line's contrast, which leaves out the blur beside it
_FAINT = 0.15  # of the floor's brightness; a line with this much contrast always counts
_WINDOW = np.ones((2 * round(1.5 * LINE_WIDTH / _RESOLUTION) + 1,) * 2, np.uint8)
_LINE = np.ones((2 * round(LINE_WIDTH / _RESOLUTION) + 1,) * 2, np.uint8)


class LineFinder:
    """Works on the floor as seen from above, where every line is equally wide."""

    def __init__(self, mount: CameraMount, lens: Intrinsics) -> None:
        self._origin = np.array([mount.x, mount.y - _SIDEWAYS])
        shape = round(2 * _SIDEWAYS / _RESOLUTION), round(_AHEAD / _RESOLUTION)
        left, ahead = _RESOLUTION * np.indices(shape).reshape(2, -1)
        floor = np.column_stack([ahead, left - _SIDEWAYS, np.full(len(left), -mount.z)])
        rays, still = floor @ optical_axes(mount).T, np.zeros(3)
        pixels, _ = cv2.projectPoints(
            rays, still, still, camera_matrix(lens), distortion_coefficients(lens)
        )
        pixels[(rays[:, :2] ** 2).sum(axis=1) > view_of(mount, lens).widest * rays[:, 2] ** 2] = (
            OUTSIDE
        )
        columns, rows = pixels.reshape(-1, 2).T.reshape(2, *shape).astype(np.float32, order="C")
        self._between = cv2.convertMaps(columns, rows, cv2.CV_16SC2)
        self._nearest, _ = cv2.convertMaps(columns, rows, cv2.CV_16SC2, nninterpolation=True)

    def find(self, labels: Pixels, value: Pixels, darkness: float) -> tuple[Point, ...]:
        # What lies outside the image is 255: bright as a value, and obscured as a label.
        floor = cv2.remap(value, *self._between, cv2.INTER_LINEAR, borderValue=(255,))
        colours = cv2.remap(labels, self._nearest, None, cv2.INTER_NEAREST, borderValue=(255,))
        floor = cv2.GaussianBlur(floor, (3, 3), 0)
        around = cv2.morphologyEx(floor, cv2.MORPH_CLOSE, _WINDOW)
        # Specks are noise. A dark line may also pass for a dark brick, but is thinner.
        colours = cv2.morphologyEx(colours, cv2.MORPH_OPEN, _LINE)
        # The floor between two bricks is also a thin dark stripe, so keep away from colour.
        # Closing feels what is a whole window away.
        obscured = cv2.dilate(colours, _WINDOW, iterations=2)
        points = self._origin + _RESOLUTION * _dark_cells(floor, around, obscured, darkness)
        return tuple(map(tuple, points.tolist()))


@cached
def _dark_cells(floor: Pixels, around: Pixels, obscured: Pixels, darkness: float) -> Pixels:
    """A sample of them, as rows of (column, row)."""
    contrasts = np.zeros(256, np.int64)
    for row in range(floor.shape[0]):
        for column in range(floor.shape[1]):
            contrasts[around[row, column] - floor[row, column]] += obscured[row, column] == 0
    below = np.cumsum(contrasts)
    texture = np.searchsorted(below, below[-1] / 2) + 0.5
    strongest = np.searchsorted(below, below[-1] - _MOST_POINTS / 3)
    least = max(_MIN_CONTRAST, _ABOVE_TEXTURE * texture)
    cells = np.empty((floor.size, 2), np.int32)
    count = 0
    for row in range(floor.shape[0]):
        for column in range(floor.shape[1]):
            here, beside = float(floor[row, column]), float(around[row, column])
            core = min(_CORE * strongest, _FAINT * beside)
            if beside - here > max(least, core) and here < darkness * beside:
                cells[count, 0], cells[count, 1] = column, row
                count += obscured[row, column] == 0
    sample = np.empty((min(count, _MOST_POINTS), 2), np.int32)
    for index in range(len(sample)):
        # The golden ratio spreads the sample evenly, without falling in step with a line's width.
        chosen = int(index * 0.6180339887 % 1.0 * count)
        sample[index, 0], sample[index, 1] = cells[chosen, 0], cells[chosen, 1]
    return sample
