"""Gathers the points that the detector finds on grid lines into straight lines."""

from typing import NamedTuple

import numpy as np

from rm_common.geometry import Point

_LEAST_POINTS = 8
_ON_LINE = 0.02  # m
_LEAST_SPREAD = 0.07  # m from the middle, as a standard deviation; less has no direction
_MOST_LINES = 4
_MOST_POINTS = 200


class Line(NamedTuple):
    """Two ends that weigh on a fit as all of its points would."""

    start: Point
    end: Point
    points: int


def straight_lines(points: tuple[Point, ...]) -> list[Line]:
    """The best-supported first. Points on no line, such as those of a stain, are dropped."""
    if len(points) < _LEAST_POINTS:
        return []
    seen = np.array(points[:_MOST_POINTS]) @ (1, 1j)
    # Each point proposes a line through itself and two others, however they are ordered.
    anchors, others = np.tile(seen, 2), np.r_[np.roll(seen, 3), np.roll(seen, 8)]
    turns = np.exp(-1j * np.angle(others - anchors))[:, None]
    members = abs(((seen - anchors[:, None]) * turns).imag) < _ON_LINE
    lines = []
    for _ in range(_MOST_LINES):
        chosen = members[members.sum(axis=1).argmax()]
        if len(own := seen[chosen]) < _LEAST_POINTS:
            break
        middle = complex(own.mean())
        reach = complex(((own - middle) ** 2).mean()) ** 0.5  # the principal axis
        beside = abs(((seen - middle) * reach.conjugate()).imag) < 2 * _ON_LINE * abs(reach)
        members &= ~(chosen | beside)
        if abs(reach) >= _LEAST_SPREAD:
            start, end = middle - reach, middle + reach
            lines.append(Line((start.real, start.imag), (end.real, end.imag), len(own)))
    return lines
