"""Finds which bricks stand in a cell, by trying every tower that the robot could work on."""

import math
from collections.abc import Iterator
from dataclasses import astuple, replace
from typing import NamedTuple

import cv2
import numpy as np

from rm_common.camera import Image
from rm_common.field import BRICK_HEIGHT, BRICK_LENGTH, CELL_SIZE, Colour
from rm_common.geometry import Pose
from rm_common.messages import Laid
from rm_common.piles import QUARTER_TURN, Stack, tower
from rm_vision.detection.colours import COLOURS, Pixels
from rm_vision.servoing.pile_pose import fit_pile
from rm_vision.servoing.pile_view import TOP, PileView

_MOST_BRICKS = 9  # one more than the lift can reach
_SHRUNK = 4  # areas are compared in an image this much smaller
_INSIDE = 0.45 * CELL_SIZE  # m from the cell's middle
_SPECK = 0.002  # share of the image, below which a patch of colour is no brick
_FINALISTS = 8
_LEAST_OVERLAP, _AS_GOOD = 0.9, 0.05
_SHADING = 0.2  # its weight against the overlap
_LEAST_SHOWN = 0.001  # share of the image that a brick must fill, to have a colour of its own
_SEAM_SEARCH, _SEAM_FLANK, _SEAM_STEP = 0.008, 0.005, 0.001  # m
_LEAST_SEAM, _CLEARER = 0.04, 2.0  # share of the brightness, and times the other direction's
_ANY = Colour.RED


class Count(NamedTuple):
    frame: Pose  # in `base_link`
    bricks: Stack
    guessed: bool = False  # which way the bricks of a whole top layer lie


def count_pile(view: PileView, image: Image, cell: Pose) -> Count | None:
    """None for a heap, for bricks that lie apart, and if the cell's middle is out of view."""
    middle, depth = view.project(np.zeros(3), np.array(astuple(cell)))
    if depth <= 0.0 or not (0 <= middle[0] < view.lens.width and 0 <= middle[1] < view.lens.height):
        return None
    labels = view.labels(image)
    if not (standing := _standing_in(view, labels, cell)).any():
        return Count(cell, ())

    def overlap(count: Count) -> float:
        drawn = view.draw(count.bricks, np.array(astuple(count.frame)), _SHRUNK) > 0
        return float((drawn & standing).sum() / (drawn | standing).sum())

    fitted = []
    for guess in sorted(_guesses(view, standing, cell), key=overlap)[-_FINALISTS:]:
        if frame := fit_pile(view, labels, guess.bricks, guess.frame, colours=tuple(Colour)):
            fitted.append(Count(frame, guess.bricks))
    overlaps = list(map(overlap, fitted))
    enough = max(max(overlaps, default=0.0) - _AS_GOOD, _LEAST_OVERLAP)
    if not (alike := [n for n, share in enumerate(overlaps) if share > enough]):
        return None
    grey = view.straight(image.max(axis=2), cv2.INTER_LINEAR).astype(np.float32)
    best = fitted[
        max(alike, key=lambda n: overlaps[n] + _SHADING * _shading(view, grey, labels, fitted[n]))
    ]
    if len(best.bricks) % 2 == 0:
        best = _by_its_seam(view, grey, best)
    return best._replace(bricks=_coloured(view, labels, best))


def _standing_in(view: PileView, labels: Pixels, cell: Pose) -> Pixels:
    """The patches of colour whose lowest pixel lies on the cell's floor."""
    coloured = (labels[::_SHRUNK, ::_SHRUNK] > 0).astype(np.uint8)
    count, patches, sizes, _ = cv2.connectedComponentsWithStats(coloured)
    kept = []
    for patch in range(1, count):
        _, top, _, height, area = sizes[patch].tolist()
        row = top + height - 1
        if area > _SPECK * coloured.size:
            foot = _SHRUNK * np.array([np.flatnonzero(patches[row] == patch).mean(), row])
            x, y = cell.inverse().apply(tuple(view.on_level(foot, 0.0).tolist()))
            if max(abs(x), abs(y)) < _INSIDE:
                kept.append(patch)
    return np.isin(patches, kept)


def _guesses(view: PileView, standing: Pixels, cell: Pose) -> Iterator[Count]:
    """A tower stands in the middle and square. A lone brick may lie anywhere."""
    centre = _SHRUNK * np.argwhere(standing).mean(axis=0)[::-1]
    x, y = view.on_level(centre, 0.6 * BRICK_HEIGHT).tolist()
    for eighths in range(4):
        yield Count(Pose(x, y, cell.yaw + eighths * math.pi / 4), (Laid(_ANY, 0, Pose()),))
    for bricks in range(2, _MOST_BRICKS + 1):
        for quarters in range(4 if bricks % 2 else 1):
            yield Count(cell, tower([_ANY] * bricks, quarters * QUARTER_TURN))
    for quarters in range(4):  # beside a road's brick
        yield Count(Pose(x, y, cell.yaw + quarters * math.pi / 8), tower([_ANY] * 2))


def _shading(view: PileView, grey: Pixels, labels: Pixels, count: Count) -> float:
    """How well tops and sides explain the brightness. High piles hardly differ in outline."""
    drawn = view.draw(count.bricks, np.array(astuple(count.frame)), _SHRUNK, tops=True)
    grey, labels = grey[::_SHRUNK, ::_SHRUNK], labels[::_SHRUNK, ::_SHRUNK]
    inside = (drawn > 0) & (labels > 0)
    grey, labels, tops = grey[inside], labels[inside], drawn[inside] == TOP

    def spread(groups: Pixels) -> float:
        return sum(float(grey[groups == n].var() * (groups == n).sum()) for n in np.unique(groups))

    return 1 - spread(2 * labels + tops) / (spread(labels) + 1e-9)


def _by_its_seam(view: PileView, grey: Pixels, count: Count) -> Count:
    """A whole layer is a square either way, but a dark line runs between its two bricks."""
    top = count.bricks[-1]
    along, across = (
        _seam(view, grey, count.frame.compose(Pose(yaw=top.pose.yaw + turn)), top.layer)
        for turn in (0.0, QUARTER_TURN)
    )
    frame = count.frame.compose(Pose(yaw=QUARTER_TURN * (across > along)))
    clear = max(along, across) > max(_LEAST_SEAM, _CLEARER * min(along, across))
    return Count(frame, count.bricks, not clear)


def _seam(view: PileView, grey: Pixels, frame: Pose, layer: int) -> float:
    """How much darker than both its sides the darkest line along the frame's x axis is."""
    reach, flank = _SEAM_SEARCH + _SEAM_FLANK, round(_SEAM_FLANK / _SEAM_STEP)
    x, y = np.meshgrid(
        np.linspace(-0.45, 0.45, 40) * BRICK_LENGTH, np.arange(-reach, reach, _SEAM_STEP)
    )
    points = np.stack([x, y, np.full_like(x, (layer + 1) * BRICK_HEIGHT)], axis=-1)
    pixels = view.project(points, np.array(astuple(frame)))[0].astype(np.float32)
    lines = cv2.remap(grey, pixels[..., 0], pixels[..., 1], cv2.INTER_LINEAR)
    if not (lines := lines[:, lines.min(axis=0) > 0.0]).size:  # the rest is out of view
        return 0.0
    sides = np.minimum(lines[: -2 * flank], lines[2 * flank :])
    return float((1 - lines[flank:-flank] / sides).mean(axis=1).max())


def _coloured(view: PileView, labels: Pixels, count: Count) -> Stack:
    """A brick that is hidden has the colour of the nearest that shows."""
    drawn, seen = view.draw(count.bricks, np.array(astuple(count.frame))), {}
    for number in range(len(count.bricks)):
        votes = np.bincount(labels[drawn == number + 1], minlength=len(COLOURS) + 1)[1:]
        if votes.sum() > _LEAST_SHOWN * labels.size:
            seen[number] = COLOURS[int(votes.argmax()) + 1]

    def colour(number: int) -> Colour:
        return seen[min(seen, key=lambda n: (abs(n // 2 - number // 2), abs(n - number)))]

    return tuple(replace(brick, colour=colour(n)) for n, brick in enumerate(count.bricks))
