"""Parts of a cube's state as small numbers, and what each move makes of each number."""

from collections.abc import Iterable
from functools import cache
from itertools import permutations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rm_planner.cube.pieces import pieces
from rm_planner.cube.stickers import CORNERS, EDGES, MIDDLE_EDGES, TURNS, VIEWS, Ints

Transitions = NDArray[np.uint16]  # by value and move: the new value


class Coordinates(NamedTuple):
    twist: Transitions  # how the corners are turned: 2,187 values
    flip: Transitions  # how the edges are: 2,048
    middle: Transitions  # where the four edges of the middle layer are: 11,880
    corners: Transitions  # where the corners are: 40,320
    views: Ints  # by view and move: the move that it looks like from there


@cache
def coordinates() -> Coordinates:
    twists, flips, middles, orders = spelled_out()
    corners = [pieces(turn, CORNERS) for turn in TURNS]
    edges = [pieces(turn, EDGES) for turn in TURNS]

    def transitions(values: Ints, moved: Iterable[Ints]) -> Transitions:
        return np.stack([index_in(values, after) for after in moved], axis=1).astype(np.uint16)

    turns = TURNS.tolist()
    return Coordinates(
        transitions(twists, ((twists[:, move.which] + move.turn) % 3 for move in corners)),
        transitions(flips, ((flips[:, move.which] + move.turn) % 2 for move in edges)),
        transitions(middles, (np.argsort(move.which)[middles] for move in edges)),
        transitions(orders, (orders[:, move.which] for move in corners)),
        np.array(
            [[turns.index(seen_from(turn, view).tolist()) for turn in TURNS] for view in VIEWS]
        ),
    )


def locate(homes: Ints) -> Ints:
    """A cube's twist, flip, middle and corners, in a row for each view."""
    rows = []
    for view in VIEWS:
        corners, edges = (
            pieces(seen_from(homes, view), CORNERS),
            pieces(seen_from(homes, view), EDGES),
        )
        parts = corners.turn, edges.turn, np.argsort(edges.which)[MIDDLE_EDGES], corners.which
        rows.append([index_in(*pair) for pair in zip(spelled_out(), parts, strict=True)])
    return np.array(rows)


@cache
def spelled_out() -> tuple[Ints, ...]:
    """Every value of each coordinate, spelled out, in lexical order."""
    twists = [(*turns, -sum(turns) % 3) for turns in product(range(3), repeat=7)]
    flips = [(*turns, sum(turns) % 2) for turns in product(range(2), repeat=11)]
    middles, orders = list(permutations(range(12), 4)), list(permutations(range(8)))
    return tuple(np.array(values) for values in (twists, flips, middles, orders))


def index_in(values: Ints, wanted: Ints) -> Ints:
    digits = 12 ** np.arange(values.shape[1])[::-1]
    return np.asarray(np.searchsorted(values @ digits, wanted @ digits))


def seen_from(permutation: Ints, view: Ints) -> Ints:
    return np.argsort(view)[permutation[view]]
