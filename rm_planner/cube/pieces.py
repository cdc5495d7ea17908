"""From colours to corners and edges, naming whatever makes a cube unsolvable."""

from collections import Counter
from itertools import combinations
from typing import NamedTuple

import numpy as np

from rm_common.errors import InputError
from rm_planner.cube.stickers import CORNERS, EDGES, FACES, Ints


class Pieces(NamedTuple):
    """For each place of one kind, the piece that is there and how far it is turned."""

    which: Ints
    turn: Ints


def pieces(homes: Ints, places: Ints) -> Pieces:
    """`places` is CORNERS or EDGES, and `homes` says where each sticker belongs."""
    order = places.ravel().tolist()
    which, side = np.divmod([order.index(home) for home in homes[places[:, 0]]], places.shape[1])
    return Pieces(which, -side % places.shape[1])


def is_odd(permutation: Ints) -> bool:
    return sum(first > second for first, second in combinations(permutation.tolist(), 2)) % 2 == 1


def sticker_homes(stickers: str) -> Ints:
    """Where each sticker belongs, going by the centres. An unsolvable cube raises InputError."""
    _check_colours(stickers)
    solved = "".join(9 * centre for centre in stickers[4::9])
    homes = np.arange(len(stickers))
    for kind, places in (("corner", CORNERS), ("edge", EDGES)):
        real = [np.roll(piece, turn) for piece in places for turn in range(len(piece))]
        by_colours = {"".join(solved[i] for i in piece): piece for piece in real}
        seen: dict[int, str] = {}
        for place in places:
            colours, name = "".join(stickers[i] for i in place), _name(place)
            if colours not in by_colours:
                raise InputError(f"the {name} {kind} reads {colours}, which no {kind} does")
            homes[place] = by_colours[colours]
            if (twin := seen.setdefault(homes[place].min(), name)) != name:
                raise InputError(f"the {twin} and {name} {kind}s have the same colours")

    corners, edges = pieces(homes, CORNERS), pieces(homes, EDGES)
    if twist := corners.turn.sum() % 3:
        way = "clockwise" if twist == 1 else "anticlockwise"
        raise InputError(f"a corner is twisted {way}{_culprit(corners, CORNERS)}")
    if edges.turn.sum() % 2:
        raise InputError(f"an edge is flipped{_culprit(edges, EDGES)}")
    if is_odd(corners.which) != is_odd(edges.which):
        raise InputError("two edges or two corners are swapped")
    return homes


def _check_colours(stickers: str) -> None:
    counts = Counter(stickers)
    if wrong := [
        f"{count} of {colour!r}" for colour, count in sorted(counts.items()) if count != 9
    ]:
        raise InputError(f"each colour needs 9 stickers, but there are {', '.join(wrong)}")
    if len(counts) != len(FACES):
        raise InputError(f"a cube has {len(FACES)} colours, but this has {len(counts)}")
    for first, second in combinations(range(len(FACES)), 2):
        if stickers[9 * first + 4] == stickers[9 * second + 4]:
            raise InputError(f"the centres of {FACES[first]} and {FACES[second]} are one colour")


def _name(place: Ints) -> str:
    return "-".join(FACES[sticker // 9] for sticker in place)


def _culprit(found: Pieces, places: Ints) -> str:
    """On a scrambled cube no one piece is to blame: turning any of them back would do."""
    if np.count_nonzero(found.turn) == 1 and (np.diff(found.which) == 1).all():
        return f": {_name(places[found.turn.argmax()])}"
    return ""
