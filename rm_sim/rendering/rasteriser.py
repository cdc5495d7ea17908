"""Draws flat-shaded boxes with a depth buffer, for scenes whose boxes are of any size."""

from collections.abc import Sequence

import numpy as np

from rm_common.camera import Floats, Image, camera_matrix
from rm_common.compiled import cached
from rm_common.messages import Intrinsics
from rm_sim.physics.scene import Paint
from rm_sim.rendering.faces import MOST_CORNERS, SUBPIXEL_BITS, box_faces, outline

_RECTANGLE = np.array([(-0.5, -0.5, 0), (0.5, -0.5, 0), (0.5, 0.5, 0), (-0.5, 0.5, 0)])
_MOST_FACES = 3  # of one box that the eye can see
_SKY = 28  # grey levels
_COAT = 0.001  # m between two of paint


class Rasteriser:
    def __init__(self, lens: Intrinsics, floor: Sequence[Paint], dimming: float = 1.0) -> None:
        self._matrix, self._dimming = camera_matrix(lens), dimming
        self._nearness = np.empty((lens.height, lens.width), np.float32)
        self._floor = np.array(
            [(*p.centre, _COAT * p.coat) + _RECTANGLE * (*p.size, 0) for p in floor]
        )
        self._floor_colours = 255 * np.array([patch.rgb for patch in floor])

    def paint(
        self,
        eye: Floats,
        axes: Floats,
        centres: Floats,
        rotations: Floats,
        halves: Floats,
        rgb: Floats,
    ) -> Image:
        """`axes` has the image's right, down and forward as rows."""
        corners, first = (
            np.empty((len(self._floor) + _MOST_FACES * len(rgb), 4, 3)),
            len(self._floor),
        )
        shades = np.empty((len(corners), 3))
        corners[:first], shades[:first] = self._floor - eye, self._floor_colours
        count = first + box_faces(
            centres - eye, rotations, halves, rgb, corners[first:], shades[first:]
        )
        projected = corners[:count] @ (self._matrix @ axes).T
        outlines, sizes = np.empty((count, MOST_CORNERS, 2), np.int32), np.empty(count, np.int32)
        outline(projected, outlines, sizes)
        image = np.full((*self._nearness.shape, 3), round(_SKY * self._dimming), np.uint8)
        self._nearness.fill(0.0)
        colours = (self._dimming * shades[:count, ::-1]).astype(np.uint8)
        _fill(image, self._nearness, projected, outlines / (1 << SUBPIXEL_BITS), sizes, colours)
        return image


@cached
def _fill(
    image: Image,
    nearness: np.ndarray,
    faces: Floats,
    outlines: Floats,
    sizes: np.ndarray,
    colours: Image,
) -> None:
    """On a plane, the inverse of the depth is linear in the pixel's place."""
    height, width = nearness.shape
    for face in range(len(faces)):
        points, corners = outlines[face, : sizes[face]], faces[face]
        normal = np.cross(corners[1] - corners[0], corners[2] - corners[0])
        offset = normal[0] * corners[0, 0] + normal[1] * corners[0, 1] + normal[2] * corners[0, 2]
        if len(points) < 3 or offset == 0.0:
            continue
        across, down, middle = normal / offset
        blue, green, red = colours[face]
        top, bottom = max(points[:, 1].min(), -1.0), min(points[:, 1].max(), height - 1.0)
        for y in range(max(int(np.ceil(top)), 0), int(np.floor(bottom)) + 1):
            left, right = float(width), -1.0
            for n in range(len(points)):
                x0, y0, x1, y1 = points[n - 1, 0], points[n - 1, 1], points[n, 0], points[n, 1]
                if (y0 <= y) != (y1 <= y):
                    crossing = x0 + (y - y0) * (x1 - x0) / (y1 - y0)
                    left, right = min(left, crossing), max(right, crossing)
            row, depths, base = image[y], nearness[y], down * y + middle
            for x in range(max(int(np.ceil(left)), 0), min(int(np.floor(right)), width - 1) + 1):
                if across * x + base > depths[x]:
                    depths[x] = across * x + base
                    row[x, 0], row[x, 1], row[x, 2] = blue, green, red
