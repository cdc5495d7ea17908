"""Finds a lost robot, by trying what it has lately seen at every place on the field.

Grid lines and bricks lie square to the field, so they leave four headings. For each, a grid of
positions is scored by how well it explains every sighting, and by where the robot seemed to be.
"""

import cmath
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from rm_common.camera import Floats
from rm_common.field import CELL_SIZE, FIELD_SIZE, SIDE, Colour, cell_centre
from rm_common.geometry import Point, Pose, wrap
from rm_common.messages import Kind, Presence
from rm_nav.localisation.landmarks import Landmark

_PLACES = np.arange(0.25, FIELD_SIZE - 0.25, 0.05)
_SAME = 0.1  # m between two sightings of one thing
_LEAST_SIGHTINGS = 2
_MEMORY = 20.0  # s
_MOST_CLUES = 16
_HEADING_SIGMAS = {None: 0.02, Kind.BRICK: 0.08, Kind.CASTLE: 0.2}  # of a line, a brick, a castle
_ROUGH_HEADINGS = (0.0, -0.1, 0.1)  # rad, tried where no line gives the heading
_SQUARE = 0.2  # rad by which a clue may miss the others' heading
_UNEXPLAINED = {None: 0.03, Kind.BRICK: 0.015, Kind.CASTLE: 0.01}  # chance of one off the map
_PLANNED_SIGMA, _PLANNED_CHANCE = 0.06, 0.5  # of a brick that the plan has in a cell
_STRAY_CHANCE = 0.1  # of any other brick in a cell
_NEAR = 3  # steps of the grid; poses within this of a peak are the same answer
_FAR = 3.0  # m, as the distance of any other place
_RIVALS = 8  # of the best places, that are also checked for pieces which should be in view
_OVERLOOKED = {Presence.EXPECTED: 0.15, Presence.SEEN: 0.03}  # chance that one does not show
_SURE, _REFUTED = 0.96, 0.02
_BELIEVED = 0.25  # m
_LEAST_EXPLAINED = 0.5  # share of the clues


class Belief(NamedTuple):
    """One place where the robot may be, before it has looked."""

    chance: float
    pose: Pose
    sigma: float
    yaw_sigma: float


class Guess(NamedTuple):
    pose: Pose
    sigma: float  # over every place that is still possible
    sure: bool
    on_grid: bool
    refutes: bool  # the first belief
    baseless: bool  # it explains none of several clues, and rests on a belief alone


@dataclass
class Clue:
    """A piece or, without a kind, a point of a grid line and its direction."""

    kind: Kind | None
    colour: Colour | None
    pose: Pose  # in `odom`
    sigma: float
    stamp: float
    sightings: int = 1


class Search:
    def __init__(self) -> None:
        self.clues: list[Clue] = []

    def add(self, clue: Clue) -> None:
        self.clues = [each for each in self.clues if clue.stamp - each.stamp < _MEMORY]
        known = next((each for each in self.clues if _is_same(each, clue)), None)
        if known is None:
            self.clues.append(clue)
            return
        known.sightings, known.stamp = known.sightings + 1, clue.stamp
        if clue.sigma <= known.sigma:
            known.pose, known.sigma = clue.pose, clue.sigma

    def guess(
        self,
        robot: Pose,
        beliefs: Sequence[Belief],
        landmarks: Iterable[Landmark],
        planned: Mapping[int, Colour] | None,
        in_plain_view: Callable[[Pose], list[Landmark]] | None,
    ) -> Guess | None:
        """`robot` is in `odom`. Without `planned` bricks, anything may stand in the cells."""
        clues = [clue for clue in self.clues if clue.sightings >= _LEAST_SIGHTINGS]
        clues = sorted(clues, key=lambda clue: clue.sigma)[:_MOST_CLUES]
        if not clues:
            return None
        askew = _heading_of_field(clues)
        clues = [clue for clue in clues if clue.kind or _is_square(clue, askew)]
        turns = (0.0,) if any(clue.kind is None for clue in clues) else _ROUGH_HEADINGS
        headings = [robot.yaw - askew + n * math.pi / 2 + turn for n in range(4) for turn in turns]
        known = _by_look(landmarks, planned or {})
        scores, explained = np.zeros((2, len(headings), len(_PLACES), len(_PLACES)))
        for score, count, heading in zip(scores, explained, headings, strict=True):
            score += np.log(_prior(beliefs, heading))
            for clue in clues:
                offset = Pose(yaw=heading).compose(clue.pose.relative_to(robot))
                fit = _fit(clue, offset, known)
                if clue.kind is Kind.BRICK or (clue.kind and planned is None):
                    stray = _PLANNED_CHANCE if planned is None else _STRAY_CHANCE
                    fit = np.maximum(fit, stray * _among_cells(offset, -0.2))
                score += np.log(fit + _UNEXPLAINED[clue.kind])
                count += fit > 2 * _UNEXPLAINED[clue.kind]
        chances = np.exp(scores - scores.max()).reshape(4, len(turns), len(_PLACES), len(_PLACES))
        peaks = [_take_peak(chances, headings) for _ in range(_RIVALS)]
        seen = [clue.pose.relative_to(robot).point for clue in self.clues if clue.kind]
        views = [in_plain_view(peak.pose) if in_plain_view else [] for peak in peaks]
        weights = [
            peak.chance * _overlooking(view, list(map(peak.pose.apply, seen)))
            for peak, view in zip(peaks, views, strict=True)
        ]
        # The places that were not checked are taken to fare as well as those that were.
        rest = float(chances.sum()) * sum(weights) / sum(peak.chance for peak in peaks)
        total, best = sum(weights) + rest, peaks[int(np.argmax(weights))]
        squares = [math.dist(peak.pose.point, best.pose.point) ** 2 for peak in peaks]
        variance = (np.dot(weights, squares) + rest * _FAR**2) / total
        directions = {round((c.pose.yaw - askew) / (math.pi / 2)) % 2 for c in clues if not c.kind}
        fitting = bool(explained[best.place] > _LEAST_EXPLAINED * len(clues))
        sure = fitting and max(weights) > _SURE * total
        believed = (
            math.dist(peak.pose.point, beliefs[0].pose.point) < _BELIEVED and explained[peak.place]
            for peak in peaks
        )
        refutes = sum(compress(weights, believed)) < _REFUTED * total
        on_grid = fitting and len(directions) == 2
        baseless = len(clues) > 1 and not explained[best.place]
        return Guess(best.pose, math.sqrt(variance), sure, on_grid, refutes, baseless)


class _Peak(NamedTuple):
    chance: float
    pose: Pose
    place: tuple[int, int, int]  # of the heading, of x and of y


def _take_peak(chances: Floats, headings: Sequence[float]) -> _Peak:
    """The likeliest place with all that is near it, which is then struck out."""
    quarter, turn, column, row = map(int, np.unravel_index(chances.argmax(), chances.shape))
    along_x, along_y = (slice(max(at - _NEAR, 0), at + _NEAR + 1) for at in (column, row))
    near = chances[quarter, :, along_x, along_y].sum(axis=0) + 1e-300
    chances[quarter, :, along_x, along_y] = 0.0
    x = np.average(_PLACES[along_x], weights=near.sum(axis=1))
    y = np.average(_PLACES[along_y], weights=near.sum(axis=0))
    heading = quarter * chances.shape[1] + turn
    pose = Pose(float(x), float(y), wrap(headings[heading]))
    return _Peak(float(near.sum()), pose, (heading, column, row))


def _overlooking(expected: list[Landmark], sighted: list[Point]) -> float:
    """The chance that just those of the expected pieces which were not sighted fail to show."""
    unseen = (e for e in expected if all(math.dist(e.point, at) > 2 * _SAME for at in sighted))
    return math.prod(_OVERLOOKED[landmark.presence] for landmark in unseen)


def _heading_of_field(clues: list[Clue]) -> float:
    """In `odom`, but for quarter turns. It is the mean of the most clues that agree."""
    agreeing = max(([c for c in clues if _is_square(c, one.pose.yaw)] for one in clues), key=len)
    square = sum(cmath.exp(4j * c.pose.yaw) / _HEADING_SIGMAS[c.kind] ** 2 for c in agreeing)
    return cmath.phase(square) / 4


def _is_square(clue: Clue, heading: float) -> bool:
    return abs(wrap(clue.pose.yaw - heading, math.pi / 2)) < _SQUARE


def _is_same(known: Clue, new: Clue) -> bool:
    if (known.kind, known.colour) != (new.kind, new.colour):
        return False
    off = new.pose.relative_to(known.pose)
    if new.kind is None:
        return abs(off.y) < _SAME and abs(wrap(off.yaw, math.pi)) < _SQUARE
    return math.hypot(off.x, off.y) < _SAME


def _by_look(
    landmarks: Iterable[Landmark], planned: Mapping[int, Colour]
) -> dict[tuple[Kind | None, Colour | None], Floats]:
    """Rows of x, y, sigma, and the chance that the piece is there."""
    rows: dict[tuple[Kind | None, Colour | None], list[tuple[float, ...]]] = {
        (kind, colour): [] for kind in Kind for colour in Colour
    }
    for each in landmarks:
        if each.presence is not Presence.GONE and not each.tentative:
            rows[each.kind, each.colour].append((*each.point, each.sigma, 1.0))
    for cell, colour in planned.items():
        rows[Kind.BRICK, colour].append((*cell_centre(cell), _PLANNED_SIGMA, _PLANNED_CHANCE))
    return {look: np.array(each).reshape(-1, 4) for look, each in rows.items()}


def _prior(beliefs: Sequence[Belief], heading: float) -> Floats:
    """The chance that no belief holds is spread evenly over the field."""
    anywhere = (1 - sum(belief.chance for belief in beliefs)) / (FIELD_SIZE**2 * math.tau)
    density = np.full((len(_PLACES),) * 2, anywhere)
    for chance, pose, sigma, yaw_sigma in beliefs:
        peak = chance * _bell(wrap(heading - pose.yaw), yaw_sigma) / (sigma**2 * yaw_sigma)
        bells = _bell(_PLACES - pose.x, sigma), _bell(_PLACES - pose.y, sigma)
        density += peak / math.tau**1.5 * np.outer(*bells)
    return density


def _fit(
    clue: Clue, offset: Pose, known: Mapping[tuple[Kind | None, Colour | None], Floats]
) -> Floats:
    """From 0 to 1 for each position: how well the map explains a clue at this offset from it."""
    xs, ys = _PLACES + offset.x, _PLACES + offset.y
    if clue.kind is not None:
        x, y, sigma, chance = known[clue.kind, clue.colour].T
        sigma = np.hypot(sigma, clue.sigma)
        fit = chance * _bell(xs[:, None] - x, sigma) @ _bell(ys[:, None] - y, sigma).T
        return np.asarray(np.minimum(fit, 1.0))
    runs_along_x = abs(wrap(offset.yaw, math.pi)) < math.pi / 4
    across = (ys[None] if runs_along_x else xs[:, None]) + CELL_SIZE / 2
    on_line = _bell(across % CELL_SIZE - CELL_SIZE / 2, clue.sigma)
    return np.asarray(on_line * _among_cells(offset, 3 * clue.sigma))


def _among_cells(offset: Pose, margin: float) -> Floats:
    half = SIDE * CELL_SIZE / 2 + margin
    along_x, along_y = (abs(_PLACES + shift - FIELD_SIZE / 2) < half for shift in offset.point)
    return np.asarray(along_x[:, None] & along_y, float)


def _bell(off: Floats | float, sigma: Floats | float) -> Floats:
    # Far tails would be denormal numbers, which are slow.
    return np.asarray(np.exp(-np.minimum((off / sigma) ** 2, 60.0) / 2))
