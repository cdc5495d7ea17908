"""Beam search over the stones in their order."""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rm_common.compiled import cached
from rm_planner.packing.bitboard import MOVE_MASK, count_bits, inner, snuggest_moves, toggle
from rm_planner.packing.shapes import ROWS, SKIP, Ints, Shapes

_HASH_BITS = 40
_FEWEST_CHILDREN, _MOST_CHILDREN = 5, 400  # of one state


class Ranking(NamedTuple):
    """What each of these adds to a board's rank. The least rank is the best."""

    border: int  # an edge between a free cell and a blocked one
    free: int  # a free cell
    dead_end: int  # a free cell with one free neighbour
    pocket: int  # a walled-in cell, or pair of cells


def beam_search(
    field: Ints,
    shapes: Shapes,
    width: int,
    ranking: Ranking,
    random: np.random.Generator,
    skipping_pool: int = 0,
) -> Generator[None, None, Ints]:
    """Yield after each stone, and return the fullest layout met.

    With a `skipping_pool`, states that skip a stone do not compete by rank: that many of them are
    drawn at random.
    """
    boards, covered = field[np.newaxis].copy(), np.zeros(1, np.int64)
    hashing = random.integers(1 << 62, size=ROWS)
    history: list[NDArray[np.int32]] = []
    most, last, state = 0, -1, 0  # cells covered, after which stone, by which state
    for stone, size in enumerate(shapes.size):
        each = min(max(2 * width // len(boards), _FEWEST_CHILDREN), _MOST_CHILDREN)
        children = np.empty((len(boards) * (each + 1), 3), np.int64)
        scratch = np.zeros(ROWS, np.int64), np.zeros(each, np.int64)
        count = _expand(field, boards, shapes, stone, ranking, hashing, *scratch, children)
        keys, parents, moves = children[:count].T
        kept = np.unique(keys, return_index=True)[1]  # by rank, and each board once
        if skipping_pool:
            skipped = moves[kept] == SKIP
            drawn = random.permutation(kept[skipped])[:skipping_pool]
            kept = np.concatenate([kept[~skipped][:width], drawn])
        else:
            kept = kept[:width]
        parents, moves = parents[kept], moves[kept]
        boards, covered = boards[parents], covered[parents] + size * (moves != SKIP)
        _lay(boards, shapes, stone, moves)
        history.append(np.array([parents, moves], np.int32))
        if covered.max() > most:
            most, last, state = covered.max(), stone, int(covered.argmax())
        yield

    layout = np.full(len(shapes.size), SKIP)
    for stone in range(last, -1, -1):
        parents, moves = history[stone]
        layout[stone], state = moves[state], parents[state]
    return layout


@cached
def _expand(
    field: Ints,
    boards: Ints,
    shapes: Shapes,
    stone: int,
    ranking: Ranking,
    hashing: Ints,
    beside: Ints,
    best: Ints,
    children: Ints,
) -> int:
    """Write a row of key, parent and move for each child, and say how many."""
    count = 0
    for parent in range(len(boards)):
        board = boards[parent]
        salt = (hashing[0] + parent * 7919) & MOVE_MASK
        for choice in range(-1, snuggest_moves(field, board, shapes, stone, salt, beside, best)):
            move = SKIP if choice < 0 else best[choice] & MOVE_MASK
            if move != SKIP:
                toggle(board, shapes, stone, move)
            children[count, 0] = _key(board, ranking, hashing, beside)
            children[count, 1], children[count, 2] = parent, move
            count += 1
            if move != SKIP:
                toggle(board, shapes, stone, move)
    return count


@inner
def _key(board: Ints, ranking: Ranking, hashing: Ints, ends: Ints) -> int:
    """The rank, and below it a hash that tells boards apart and breaks ties at random."""
    border = free = dead_ends = pockets = hashed = 0
    for row in range(1, ROWS - 1):
        here, up, down = board[row], board[row - 1], board[row + 1]
        left, right = here << 1, here >> 1
        some = left | right | up | down
        several = left & right | up & down | (left | right) & (up | down)
        ends[row] = here & some & ~several
        border += count_bits((here & ~left) >> 1 | (here & ~up) << 31)
        free += count_bits(here)
        dead_ends += count_bits(ends[row])
        pockets += count_bits(here & ~some)
        hashed += (here ^ here >> 17) * hashing[row]
    for row in range(1, ROWS - 1):
        pockets += count_bits(ends[row] & (ends[row] << 1 | ends[row - 1]))
    rank = 2 * border * ranking.border + free * ranking.free
    rank += dead_ends * ranking.dead_end + pockets * ranking.pocket
    return rank << _HASH_BITS | hashed >> 22 & (1 << _HASH_BITS) - 1


@cached
def _lay(boards: Ints, shapes: Shapes, stone: int, moves: Ints) -> None:
    for state in range(len(boards)):
        if moves[state] != SKIP:
            toggle(boards[state], shapes, stone, moves[state])
