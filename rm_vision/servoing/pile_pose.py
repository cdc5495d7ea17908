"""Measures where a pile of known shape stands, by fitting its outline to the image.

The detector finds things of which it knows nothing, but only single bricks and castles of two
layers. This is told every brick of a pile, and its place to a few centimetres.
"""

from collections.abc import Collection

import numpy as np

from rm_common.camera import Floats
from rm_common.field import BRICK_LENGTH, Colour
from rm_common.geometry import Pose
from rm_common.messages import Laid
from rm_vision.detection.colours import COLOURS, Pixels
from rm_vision.servoing.pile_view import NEAREST, PileView, corners

_EDGES = np.array([(a, a | bit) for a in range(8) for bit in (1, 2, 4) if not a & bit])
_SHARES = np.linspace(0.15, 0.85, 6)[:, None]  # along each edge, where it is sampled
_PROBE = 3.0  # pixels to either side of an edge, where the pile must be and not be
# In metres at the pile, for each round: how far to search for an edge, and the scale of an outlier.
_ROUNDS = ((0.05, 0.02), (0.02, 0.005), (0.008, 0.002))
_TRACKING = 2  # the last rounds suffice when the image before has given the pose
_FITS = 0.003  # m between an edge and its model
_LEAST_SUPPORT = 0.55  # share of the outline in view that must fit
_LEAST_POINTS = 12
_MOST_SIGMA = 1.5  # of the pose, for a unit of error in each edge; one edge alone leaves it open
_LEVER = BRICK_LENGTH / 2  # m, to weigh a turn against a shift
_LABELS = {colour: label for label, colour in COLOURS.items()}


def fit_pile(
    view: PileView,
    labels: Pixels,
    bricks: tuple[Laid, ...],
    guess: Pose,
    tracking: bool = False,
    colours: Collection[Colour] = (),
) -> Pose | None:
    """The pile's frame in `base_link`, or None if the image does not show such a pile there.

    `colours` are those that it may have, if the bricks' own are not known.
    """
    wanted = list({_LABELS[colour] for colour in colours or (brick.colour for brick in bricks)})
    pose = np.array([guess.x, guess.y, guess.yaw])
    points, normals = _outline(view, bricks, pose)
    if len(points) < _LEAST_POINTS:
        return None
    for reach, scale in _ROUNDS[-_TRACKING * tracking :]:
        pixels, depths = view.project(points, pose)
        metres = depths / view.lens.focal_x  # to a pixel
        misses = _edge_offsets(labels, pixels, normals, wanted, reach / metres) * metres
        slopes = _slopes(view, points, pose, pixels, normals) * metres[:, None]
        seen = np.isfinite(misses)
        step, misses = _robust_fit(slopes[seen], misses[seen], scale)
        pose += step / (1, 1, _LEVER)
    fitting = slopes[seen][abs(misses) < _FITS]
    if len(fitting) < _LEAST_SUPPORT * len(points):
        return None
    pinned = np.linalg.eigvalsh(fitting.T @ fitting)[0] > _MOST_SIGMA**-2
    return Pose(*pose.tolist()) if pinned else None


def _outline(view: PileView, bricks: tuple[Laid, ...], pose: Floats) -> tuple[Floats, Floats]:
    """Points on the pile's silhouette, and their outward normals in the image."""
    boxes = corners(bricks)
    pixels, depths = view.project(boxes, pose)
    if depths.min() < NEAREST:
        return np.empty((0, 3)), np.empty((0, 2))
    drawn = view.draw(bricks, pose)
    starts, ends = boxes[:, _EDGES[:, :1]], boxes[:, _EDGES[:, 1:]]
    points = (starts + _SHARES * (ends - starts)).reshape(-1, 3)
    along = (pixels[:, _EDGES[:, 1]] - pixels[:, _EDGES[:, 0]]).reshape(-1, 2)
    normals = along[:, ::-1] * (1, -1) / (np.linalg.norm(along, axis=1, keepdims=True) + 1e-9)
    normals = normals.repeat(len(_SHARES), axis=0)
    at = view.project(points, pose)[0]
    before, beyond = (np.sign(_sample(drawn, at + side * _PROBE * normals)) for side in (-1, 1))
    rim = (np.minimum(before, beyond) == 0) & (np.maximum(before, beyond) == 1)
    return points[rim], (normals * (before - beyond)[:, None])[rim]


def _slopes(
    view: PileView, points: Floats, pose: Floats, pixels: Floats, normals: Floats
) -> Floats:
    """How far each point moves along its normal with the pose's x, y and turn, in pixels."""
    small = 1e-4
    nudged = (view.project(points, pose + small * axis)[0] for axis in np.eye(3))
    moves = [((moved - pixels) * normals).sum(axis=1) for moved in nudged]
    slopes: Floats = np.column_stack(moves) / small / (1, 1, _LEVER)
    return slopes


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
