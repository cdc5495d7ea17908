"""The compiled geometry of the painter: which faces show, and their outlines in the image."""

import numpy as np
from numpy.typing import NDArray

from rm_common.camera import Floats
from rm_common.compiled import cached

SUBPIXEL_BITS = 4
MOST_CORNERS = 5  # of a rectangle with one corner cut off
_NEAR = 0.02  # m; nearer things are cut off
# Light from overhead, and a little from one side so that neighbouring faces differ.
_AMBIENT, _LIGHT = 0.62, (0.07, 0.04, 0.38)
_ROUND_A_FACE = ((-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0))

Outlines = NDArray[np.int32]


@cached
def box_faces(
    offsets: Floats, rotations: Floats, halves: Floats, rgb: Floats, corners: Floats, shades: Floats
) -> int:
    """Fill in the corners and colour of each face that is turned to the eye, and count them.

    `offsets` run from the eye to the boxes' centres.
    """
    count = 0
    for box in range(len(offsets)):
        axes, half = rotations[box], halves[box]
        for face in range(6):
            axis, sign = face % 3, -1.0 if face < 3 else 1.0
            away = light = 0.0
            for row in range(3):
                away += sign * axes[row, axis] * offsets[box, row]
                light += sign * axes[row, axis] * _LIGHT[row]
            if away + half[axis] >= 0.0:
                continue
            first, second = (1 if axis == 0 else 0), (1 if axis == 2 else 2)
            for row in range(3):
                middle = offsets[box, row] + sign * half[axis] * axes[row, axis]
                along, across = half[first] * axes[row, first], half[second] * axes[row, second]
                for corner in range(4):
                    sides = _ROUND_A_FACE[corner]
                    corners[count, corner, row] = middle + sides[0] * along + sides[1] * across
                shades[count, row] = 255 * (_AMBIENT + light) * rgb[box, row]
            count += 1
    return count


@cached
def outline(polygons: Floats, outlines: Outlines, counts: Outlines) -> None:
    """Cut polygons at the near plane and project them, counting the corners that each keeps.

    They come in homogeneous pixel coordinates, whose third is the depth.
    """
    scale = 1 << SUBPIXEL_BITS
    for index in range(len(polygons)):
        count = 0
        for corner in range(4):
            start, end = polygons[index, corner], polygons[index, (corner + 1) % 4]
            if start[2] > _NEAR:
                for axis in range(2):
                    outlines[index, count, axis] = round(start[axis] / start[2] * scale)
                count += 1
            if (start[2] > _NEAR) != (end[2] > _NEAR):
                share = (_NEAR - start[2]) / (end[2] - start[2])
                for axis in range(2):
                    cut = start[axis] + share * (end[axis] - start[axis])
                    outlines[index, count, axis] = round(cut / _NEAR * scale)
                count += 1
        counts[index] = count
