"""The cube's geometry: where its 54 stickers are, and how turns move them.

Stickers are numbered face by face in the order of FACES, and within a face as the net shows them,
row by row. A permutation `p` puts the sticker that was at `p[i]` at `i`.
"""

from collections.abc import Iterable
from itertools import product

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]

FACES = ("Up", "Front", "Right", "Back", "Left", "Down")
# Opposite faces are neighbours here, which lets the search order the turns that commute.
MOVES = tuple(face + way for face in "UDFBRL" for way in ("", "'"))

_RIGHT, _UP, _FRONT = np.eye(3, dtype=np.int64)
# For each face: the way out of it, and the way down it in the net.
_AXES = {
    "U": (_UP, _FRONT),
    "F": (_FRONT, -_UP),
    "R": (_RIGHT, -_UP),
    "B": (-_FRONT, -_UP),
    "L": (-_RIGHT, -_UP),
    "D": (-_UP, -_FRONT),
}
_NORMALS = np.repeat([out for out, _ in _AXES.values()], 9, axis=0)
_PIECES = np.array(
    [
        out + row * down + column * np.cross(out, down)
        for out, down in _AXES.values()
        for row, column in product((-1, 0, 1), repeat=2)
    ]
)
_PLACES = 2 * _PIECES + _NORMALS


def _permutation(moved_places: Ints) -> Ints:
    source = {tuple(place): sticker for sticker, place in enumerate(moved_places.tolist())}
    return np.array([source[tuple(place)] for place in _PLACES.tolist()])


def _turn(move: str) -> Ints:
    axis = _AXES[move[0]][0]
    sense = -1 if move.endswith("'") else 1
    turned = np.outer(_PLACES @ axis, axis) + sense * np.cross(_PLACES, axis)
    return _permutation(np.where((_PIECES @ axis == 1)[:, np.newaxis], turned, _PLACES))


def _pieces(size: int) -> Ints:
    """The stickers of each piece. First is the one on Up or Down, or else on Front or Back."""
    pieces = []
    for piece in product((-1, 0, 1), repeat=3):
        found = np.flatnonzero(np.equal(_PIECES, piece).all(axis=1)).tolist()
        found.sort(key=lambda sticker: np.abs(_NORMALS[sticker]) @ (2, 0, 1))
        if len(found) == size == 3 and np.linalg.det(_NORMALS[found]) > 0:
            found[1:] = found[:0:-1]  # a corner's go clockwise
        if len(found) == size:
            pieces.append(found)
    return np.array(pieces)


TURNS = np.array([_turn(move) for move in MOVES])
CORNERS, EDGES = _pieces(3), _pieces(2)
MIDDLE_EDGES = np.flatnonzero(_PIECES[EDGES[:, 0]] @ _UP == 0)  # between Up and Down
# The whole cube turned about a diagonal, so that each axis stands upright once.
VIEWS = np.array([_permutation(np.roll(_PLACES, steps, axis=1)) for steps in range(3)])


def turned(stickers: str, moves: Iterable[str]) -> str:
    """The 54 colours after some moves."""
    for move in moves:
        stickers = "".join(stickers[source] for source in TURNS[MOVES.index(move)])
    return stickers
