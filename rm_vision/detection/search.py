"""Chooses the blocks that explain an image: the plain ones at once, then the rest, best first."""

import hashlib
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from rm_common import field, supply
from rm_common.camera import Floats
from rm_vision.detection.alternative_fits import best_reading
from rm_vision.detection.block import Block, alike, overlap
from rm_vision.detection.claims import UNKNOWN, bounds, claim, intersect, label_at
from rm_vision.detection.colours import Pixels
from rm_vision.detection.compiled import cached, compiled
from rm_vision.detection.edges import Evidence
from rm_vision.detection.faces import filled
from rm_vision.detection.fitting import Fit, blocked, merit, refine, unfitted
from rm_vision.detection.proposals import propose, propose_neighbours
from rm_vision.detection.view import View

_PROMISING = 0.6  # promise, at which a proposal is tried at once
_WORTH_KEEPING = 0.3  # confidence, at which a fit may yet gain from a claim
_SURE, _SURE_SPOTS = 0.75, 16  # confidence and visible spots, at which a fit is accepted at once
_SECOND_LOOK_MARGIN = 0.03  # of confidence: among more guesses, more are lucky
_MIN_FILLED = 0.65
_MIN_SPOTS, _MIN_FRAMED = 5, 0.45
# These bound the time that clutter takes. A fit counts as tried at its start and at its end.
_MOST_TRIED, _MOST_WAITING = 150, 400
_COLUMNS = 12
_CUT_OFF, _HIDDEN, _WEAK = 1, 2, 3
DOUBTS = {_CUT_OFF: "cut off", _HIDDEN: "hidden", _WEAK: "poor fit"}


@compiled
def _search(
    evidence: Evidence,
    view: View,
    segments: Floats,
    rays: Floats,
    max_range: float,
    min_confidence: float,
) -> tuple[list[Fit], int]:
    """The fits that are left, and how many of them, from the first, were chosen."""
    # Empty lists, written so that numba can tell their types.
    nothing = Block(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0, 0)
    tried, waiting = [nothing][:0], [(0.0, nothing)][:0]
    doubtful, chosen = [unfitted(nothing)][:0], [unfitted(nothing)][:0]

    # A second, thorough look is cheap, since it goes only where the first left edges unclaimed.
    for thorough in (False, True):
        tried.clear()
        waiting.clear()
        for fit in chosen:
            if fit.block.height == field.BRICK_HEIGHT:
                propose_neighbours(evidence, view, fit.block, max_range, waiting)

        # Near things come first, and what they claim spares the work on their other segments.
        for number in range(len(segments)):
            if len(waiting) < _MOST_WAITING and not _claimed(evidence.labels, segments[number]):
                first = len(waiting)
                propose(evidence, view, rays[number], max_range, thorough, waiting)
                best = _most_promising(waiting, first)
                if best >= 0 and waiting[best][0] >= _PROMISING and not thorough:
                    _try(evidence, view, waiting.pop(best)[1], tried, doubtful, chosen)

        while len(waiting) and len(tried) < _MOST_TRIED:
            _, block = waiting.pop(_most_promising(waiting, 0))
            _try(evidence, view, block, tried, doubtful, chosen)

        least = min_confidence + thorough * _SECOND_LOOK_MARGIN
        while True:
            best = _best_fit(doubtful, least)
            if best < 0:
                break
            _accept(evidence, view, doubtful.pop(best), doubtful, chosen)

    return chosen + doubtful, len(chosen)


@compiled
def _doubt(fit: Fit, chosen: bool, min_confidence: float) -> int:
    # A corner at the frame's edge does not say which way a block lies, but it keeps its pixels.
    if fit.framed < _MIN_FRAMED:
        return _CUT_OFF
    if chosen and fit.confidence >= min_confidence:
        return 0
    return _HIDDEN if fit.visible < _MIN_SPOTS else _WEAK


@compiled
def _claimed(labels: Pixels, ends: Floats) -> bool:
    for share in (0.15, 0.5, 0.85):
        u = ends[0, 0] + share * (ends[1, 0] - ends[0, 0])
        v = ends[0, 1] + share * (ends[1, 1] - ends[0, 1])
        if label_at(labels, u, v) != UNKNOWN:
            return False
    return True


@compiled
def _try(
    evidence: Evidence,
    view: View,
    block: Block,
    tried: list[Block],
    doubtful: list[Fit],
    chosen: list[Fit],
) -> None:
    if blocked(block, chosen):
        return
    for other in tried:
        if alike(view, block, other):
            return
    if filled(evidence.labels, view, block) < _MIN_FILLED:
        return
    fit = refine(evidence, view, block)
    tried.append(block)
    tried.append(fit.block)
    if blocked(fit.block, chosen):
        return
    if fit.confidence >= _SURE and fit.visible >= _SURE_SPOTS:
        _accept(evidence, view, fit, doubtful, chosen)
    elif fit.confidence > _WORTH_KEEPING:
        doubtful.append(fit)


@compiled
def _accept(
    evidence: Evidence, view: View, fit: Fit, doubtful: list[Fit], chosen: list[Fit]
) -> None:
    """Claims its pixels, and judges again those that relied on them or were hidden by them."""
    fit, twin = best_reading(evidence, view, fit, chosen)
    if twin.confidence:
        doubtful.append(twin)
    chosen.append(fit)
    claim(evidence.labels, view, fit.block)
    claimed = bounds(view, fit.block)
    for index in range(len(doubtful) - 1, -1, -1):
        other = doubtful[index].block
        if overlap(other, fit.block):
            doubtful.pop(index)
        elif intersect(claimed, bounds(view, other)):
            doubtful[index] = refine(evidence, view, other)


@compiled
def _most_promising(waiting: list[tuple[float, Block]], first: int) -> int:
    best, most = -1, 0.0
    for index in range(first, len(waiting)):
        if waiting[index][0] > most:
            best, most = index, waiting[index][0]
    return best


@compiled
def _best_fit(fits: list[Fit], min_confidence: float) -> int:
    best, most = -1, -math.inf
    for index, fit in enumerate(fits):
        if fit.confidence >= min_confidence and fit.visible >= _MIN_SPOTS and merit(fit) > most:
            best, most = index, merit(fit)
    return best


def _entry_point() -> Callable[..., Floats]:
    # numba's cache would watch only this file, but it is also keyed on a closure's values.
    files = [
        *sorted(Path(__file__).parent.glob("*.py")),
        Path(field.__file__),
        Path(supply.__file__),
    ]
    sources = hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()

    @cached
    def find_blocks(
        evidence: tuple[Pixels, Pixels, Pixels],
        camera: tuple[Any, ...],
        segments: Floats,
        rays: Floats,
        max_range: float,
        min_confidence: float,
    ) -> Floats:
        """Rows of x, y, yaw, height, label, base label, confidence, four bounds and any doubt.

        It takes plain tuples, which pass into compiled code much faster than named ones.
        """
        _ = sources
        view = View(*camera)
        unclaimed = Evidence(evidence[0].copy(), evidence[1], evidence[2])
        fits, chosen = _search(unclaimed, view, segments, rays, max_range, min_confidence)
        rows = np.empty((len(fits), _COLUMNS))
        for index, fit in enumerate(fits):
            block, confidence = fit.block, fit.confidence
            rows[index, -1] = _doubt(fit, index < chosen, min_confidence)
            pose = block.x, block.y, math.atan2(block.sin, block.cos), block.height
            looks = float(block.label), float(block.base_label), confidence
            for column, value in enumerate(pose + looks + bounds(view, block)):
                rows[index, column] = value
        return rows

    return find_blocks


find_blocks = _entry_point()
