"""Before a brick is accepted, tries those that share a corner with it and lie the other way."""

import math

from rm_common.field import BRICK_HEIGHT
from rm_vision.detection.block import Block, shifted, squared_range
from rm_vision.detection.compiled import compiled
from rm_vision.detection.edges import Evidence
from rm_vision.detection.faces import filled
from rm_vision.detection.fitting import Fit, blocked, merit, refine, unfitted
from rm_vision.detection.pairs import fit_pair
from rm_vision.detection.proposals import coloured, promise_of
from rm_vision.detection.view import View

_RIVAL_PROMISE = 0.5
_PLAUSIBLE = 0.35  # confidence, at which a rival may be one of a pair
# What each brick of a pair needs.
_PAIR_FILLED, _PAIR_SPOTS, _PAIR_CONFIDENCE = 0.75, 12, 0.45
# What both need. Their merit may be less than one brick's, since their seam counts as missing.
_PAIR_OUTLINE, _PAIR_MERIT = 0.45, 0.6


@compiled
def best_reading(evidence: Evidence, view: View, fit: Fit, chosen: list[Fit]) -> tuple[Fit, Fit]:
    """The fit or a better one in its place, and the other brick if it is one of a pair."""
    block, best = fit.block, fit
    if block.height > BRICK_HEIGHT:
        return fit, unfitted(block)
    for side in (-1.0, 1.0):
        front = _if_promising(evidence, view, shifted(block, 0.5, side, math.pi / 2), chosen)
        back = _if_promising(evidence, view, shifted(block, -0.5, side, math.pi / 2), chosen)
        rival, other = (front, back) if front.confidence > back.confidence else (back, front)
        if rival.confidence > _PLAUSIBLE:
            twin = shifted(block, 0.0, 2 * side, 0.0)
            near, far = _either_pair(evidence, view, fit, twin, rival.block, other.block)
            if far.confidence and not (blocked(near.block, chosen) or blocked(far.block, chosen)):
                return near, far
        for candidate in (front, back):
            if candidate.confidence > _PLAUSIBLE and merit(candidate) > merit(best):
                best = candidate
    return best, unfitted(block)


@compiled
def _either_pair(
    evidence: Evidence, view: View, fit: Fit, twin: Block, rival: Block, rivals_twin: Block
) -> tuple[Fit, Fit]:
    """The pair with the better outline, nearer brick first; unfitted if the brick lies alone."""
    neither = unfitted(twin), unfitted(twin)
    if filled(evidence.labels, view, twin) < _PAIR_FILLED:
        return neither
    beside = refine(evidence, view, twin)
    if beside.visible < _PAIR_SPOTS:
        return neither
    along = fit_pair(evidence, view, fit.block, beside.block)
    across = fit_pair(evidence, view, rival, refine(evidence, view, rivals_twin).block)
    pair = along if along.found >= across.found else across
    a, b = refine(evidence, view, pair.left), refine(evidence, view, pair.right)
    if (
        pair.share < _PAIR_OUTLINE
        or min(a.confidence, b.confidence) < _PAIR_CONFIDENCE
        or min(a.visible, b.visible) < _PAIR_SPOTS
        or merit(a) + merit(b) < _PAIR_MERIT * merit(fit)
    ):
        return neither
    return (a, b) if squared_range(view, a.block) < squared_range(view, b.block) else (b, a)


@compiled
def _if_promising(evidence: Evidence, view: View, block: Block, chosen: list[Fit]) -> Fit:
    same_colour = coloured(evidence.labels, view, block).label == block.label
    if same_colour and promise_of(evidence, view, block) >= _RIVAL_PROMISE:
        fit = refine(evidence, view, block)
        if not blocked(fit.block, chosen):
            return fit
    return unfitted(block)
