"""What a hall's light and a cheap camera do to a perfect picture, drawn from a seed."""

import dataclasses
import math

import cv2
import numpy as np

from rm_common.camera import Floats, Image, camera_matrix, distortion_coefficients
from rm_common.messages import Intrinsics
from rm_sim.rendering.blur import EDGE, blurred, expose, gaussian, smear

# The extremes, at a variety of 1.
_EXPOSURE = (0.45, 1.5)
_TINT = 0.2  # red up and blue down by this share, or the reverse
_GREEN_TINT = 0.06
_VIGNETTE = 0.35  # share of the light lost in the corners
_GLARE = 70.0  # grey levels at the middle of a veil of stray light
_SHARPEST, _DEFOCUS = 0.3, 1.5  # pixels, as a standard deviation
_SMEAR = 6.0  # pixels of motion during the exposure
_RADIAL = (-0.12, 0.04)
_TANGENTIAL = 0.002
_MARGIN = 1.3  # barrel distortion pulls in what lies outside the pinhole's frame


class Optics:
    """Render a picture with `pinhole`; `apply` turns it into one that `intrinsics` describes."""

    def __init__(self, nominal: Intrinsics, variety: float, random: np.random.Generator) -> None:
        def draw(low: float, high: float) -> float:
            return variety * random.uniform(low, high)

        k1 = draw(*_RADIAL)
        p1, p2 = draw(-_TANGENTIAL, _TANGENTIAL), draw(-_TANGENTIAL, _TANGENTIAL)
        self.intrinsics = dataclasses.replace(nominal, distortion=(k1, -k1 / 5, p1, p2))
        self.pinhole = widened(nominal)
        sources = _pinhole_pixels(self.intrinsics, self.pinhole)
        self._sources = np.pad(sources, ((0, 0), (EDGE, EDGE), (EDGE, EDGE)), "edge")
        spot = gaussian(max(draw(0, _DEFOCUS), _SHARPEST))
        self._kernels = spot, spot.T, smear(draw(0, _SMEAR), random.uniform(0, math.pi))

        size = np.array([nominal.width, nominal.height])
        rows, columns = np.indices((nominal.height, nominal.width))

        def squared_distance(point: Floats) -> Floats:
            """In half diagonals."""
            squares = (columns - point[0]) ** 2 + (rows - point[1]) ** 2
            return np.asarray(4 * squares / (size @ size))[..., None]

        warmth = draw(-_TINT, _TINT)
        tint = np.array([1 - warmth, 1 + draw(-_GREEN_TINT, _GREEN_TINT), 1 + warmth])
        exposure = math.exp(draw(*np.log(_EXPOSURE)))
        falloff = 1 - draw(0, _VIGNETTE) * squared_distance(size / 2)
        self._gain = (exposure * tint * falloff).astype(np.float32)
        veil = np.exp(-squared_distance(random.uniform(0, size)) / random.uniform(0.02, 0.2))
        glare = max(0.0, draw(-_GLARE, _GLARE))  # half of all seeds have none
        self._veil = (glare * exposure * tint * veil).astype(np.float32)

    def apply(self, picture: Image) -> Image:
        bent = cv2.remap(picture, self._sources[0], self._sources[1], cv2.INTER_LINEAR)
        exposed = np.empty(self._gain.shape, np.uint8)
        expose(blurred(np.asarray(bent, np.uint8), self._kernels), self._gain, self._veil, exposed)
        return exposed


def widened(nominal: Intrinsics) -> Intrinsics:
    """The pinhole camera whose picture covers whatever any seed's lens takes in."""
    width, height = round(_MARGIN * nominal.width), round(_MARGIN * nominal.height)
    return Intrinsics(
        width, height, nominal.focal_x, nominal.focal_y, (width - 1) / 2, (height - 1) / 2
    )


def _pinhole_pixels(lens: Intrinsics, pinhole: Intrinsics) -> np.ndarray:
    """For each pixel behind the lens, the column and the row of the same ray in the pinhole."""
    pixels = np.indices((lens.height, lens.width), np.float32)[::-1].reshape(2, -1).T
    sources = cv2.undistortPoints(
        pixels[:, None].copy(),
        camera_matrix(lens),
        distortion_coefficients(lens),
        P=camera_matrix(pinhole),
    )
    return np.ascontiguousarray(sources.reshape(-1, 2).T.reshape(2, lens.height, lens.width))
