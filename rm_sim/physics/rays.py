"""The one ray cast, for the beam, the laser scanners and the labels of rendered pictures."""

import numpy as np
from numpy.typing import NDArray

from rm_common.camera import Floats
from rm_common.compiled import cached


@cached
def cast(
    position: Floats,
    axes: Floats,
    origin: Floats,
    rays: Floats,
    reach: float,
    boxes: NDArray[np.int64],
    centres: Floats,
    rotations: Floats,
    halves: Floats,
) -> Floats:
    """For each ray, in multiples of its length, how far it goes before it meets one of `boxes`.

    `origin` and `rays` are in a frame at `position` with these `axes`. Rotations are flat, row
    after row. A ray that meets nothing within `reach` metres gets infinity.
    """
    eye, step, distances = position.copy(), np.empty(3), np.full(len(rays), np.inf)
    for row in range(3):
        for column in range(3):
            eye[row] += axes[3 * row + column] * origin[column]
    for box in boxes:
        x, y, z = eye[0] - centres[box, 0], eye[1] - centres[box, 1], eye[2] - centres[box, 2]
        apart, size = x * x + y * y + z * z, halves[box, 0] + halves[box, 1] + halves[box, 2]
        if apart > (reach + size) ** 2:
            continue
        for ray in range(len(rays)):
            for row in range(3):
                step[row] = 0.0
                for column in range(3):
                    step[row] += axes[3 * row + column] * rays[ray, column]
            length = step[0] ** 2 + step[1] ** 2 + step[2] ** 2
            if apart - (x * step[0] + y * step[1] + z * step[2]) ** 2 / length > size**2:
                continue  # it passes well beside the box
            # The ray is inside the box where it is between all three pairs of faces.
            enters, leaves = 0.0, reach / length**0.5
            for axis in range(3):
                u, v, w = rotations[box, axis], rotations[box, 3 + axis], rotations[box, 6 + axis]
                start, slope = u * x + v * y + w * z, u * step[0] + v * step[1] + w * step[2]
                middle, half = -start / (slope or 1e-12), halves[box, axis] / abs(slope or 1e-12)
                enters, leaves = max(enters, middle - half), min(leaves, middle + half)
            if enters <= leaves:
                distances[ray] = min(distances[ray], enters)
    return distances
