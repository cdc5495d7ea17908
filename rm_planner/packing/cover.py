"""The cheapest way to cover a small patch of cells with some stones, by branch and bound.

Cells are the bits of one integer, so a placement is a mask. Each level of the search keeps the
placements that still fit, branches on the cell that the fewest of them cover, and last of all
leaves that cell empty.
"""

from typing import NamedTuple

import numpy as np

from rm_planner.packing.bitboard import MOVE_BITS, count_bits, inner, lowest_bit
from rm_planner.packing.problem import MAX_STONES
from rm_planner.packing.shapes import Floats, Ints

MAX_CELLS = 62
MAX_PLACEMENTS = 4096
NOBODY = MAX_STONES  # later than every stone
_LEVELS = MAX_CELLS + 2
_STACK = 8 * MAX_PLACEMENTS
_COUNTER_BITS = 7
_BRANCH_EFFORT = 30  # a branch takes as long as reading this many placements


class Patch(NamedTuple):
    """The question. A placement's tag is `stone << MOVE_BITS | move`."""

    masks: Ints  # the placements, each stone's together; the search stacks its own lists behind
    tags: Ints
    adjacent: Ints  # by cell: its neighbours in the patch
    earliest: Ints  # by cell: the earliest stone beside it outside the patch, or NOBODY
    loss: Floats  # by cell: the cost of leaving it empty, at least 1
    price: Floats  # by stone: the cost of using it
    rim: Ints  # by stone outside that has no earlier neighbour: the cells of the patch beside it
    rim_stone: Ints


class Trail(NamedTuple):
    """The search's state, by level."""

    start: Ints  # of the level's placements
    cursor: Ints  # the next of them to try
    open: Ints  # cells still undecided
    cell: Ints  # the one branched on, as a mask
    cost: Floats
    chosen: Ints  # the placement taken, or -1 for an empty cell
    halo: Ints  # the cells beside it, or -1 if a stone outside supports it
    counter: Ints  # scratch
    best: Ints  # the tags of the best cover found


def blank_patch() -> Patch:
    masks, tags = np.zeros((2, _STACK), np.int64)
    adjacent, earliest = np.zeros((2, MAX_CELLS), np.int64)
    rim, rim_stone = np.zeros((2, MAX_STONES), np.int64)
    loss, price = np.zeros(MAX_CELLS), np.zeros(MAX_STONES)
    return Patch(masks, tags, adjacent, earliest, loss, price, rim, rim_stone)


def blank_trail() -> Trail:
    start, cursor, open_, cell, chosen, halo, counter, best = np.zeros((8, _LEVELS), np.int64)
    return Trail(start, cursor, open_, cell, np.zeros(_LEVELS), chosen, halo, counter, best)


@inner
def cheapest_cover(
    patch: Patch, trail: Trail, cells: int, placements: int, rims: int, limit: float, effort: int
) -> tuple[int, int]:
    """Look for legal covers that cost less than `limit`, reading at most `effort` placements.

    Return how many stones the best one has, or -1 if there is none, and the effort left.
    """
    found, level = -1, 0
    start, end, open_cells, cost = 0, placements, (1 << cells) - 1, 0.0
    coverable = 0
    for index in range(placements):
        coverable |= patch.masks[index]
    area, rate = cells, 0.0
    while True:
        # Arrive at a level, with its placements from `start` to `end`.
        cost += _loss(patch, open_cells & ~coverable)
        open_cells &= coverable
        left = count_bits(open_cells)
        bound = cost + rate * min(left, area) + max(left - area, 0)
        if bound < limit and _unsupported(patch, trail, level, rims, open_cells) <= 1:
            if open_cells == 0:
                found, limit = _record(patch, trail, level), cost
            elif 2 * end - start <= _STACK:
                trail.start[level], trail.start[level + 1], trail.cursor[level] = start, end, start
                trail.open[level], trail.cost[level] = open_cells, cost
                trail.cell[level] = _scarcest(patch.masks, start, end, open_cells, trail.counter)
                level += 1

        # Take the next branch of the deepest level that has one.
        while level and trail.cursor[level - 1] > trail.start[level]:
            level -= 1
        if level == 0 or effort <= 0:
            return found, effort
        above = level - 1
        index, start = trail.cursor[above], trail.start[level]
        while index < start and not patch.masks[index] & trail.cell[above]:
            index += 1
        trail.cursor[above] = index + 1
        if index < start:
            taken, stone = patch.masks[index], patch.tags[index] >> MOVE_BITS
            trail.chosen[above], trail.halo[above] = index, _halo(patch, taken, stone)
            cost = trail.cost[above] + patch.price[stone]
        else:
            taken, stone, trail.chosen[above] = trail.cell[above], NOBODY, -1
            cost = trail.cost[above] + _loss(patch, taken)
        open_cells = trail.open[above] & ~taken
        end, coverable, area, rate = _narrow(patch, trail.start[above], start, taken, stone)
        effort -= start - trail.start[above] + _BRANCH_EFFORT


@inner
def _narrow(
    patch: Patch, start: int, end: int, taken: int, used: int
) -> tuple[int, int, int, float]:
    """Copy the placements that are still possible to behind `end`.

    Return their end, the cells they cover, their stones' area, and the least price for a cell.
    """
    kept = end
    for index in range(start, end):
        mask, tag = patch.masks[index], patch.tags[index]
        patch.masks[kept], patch.tags[kept] = mask, tag
        kept += (mask & taken == 0) & (tag >> MOVE_BITS != used)
    coverable, area, rate, previous = 0, 0, 1.0, NOBODY
    for index in range(end, kept):
        coverable |= patch.masks[index]
        stone = patch.tags[index] >> MOVE_BITS
        if stone != previous:
            size = count_bits(patch.masks[index])
            area, rate, previous = area + size, min(rate, patch.price[stone] / size), stone
    return kept, coverable, area, rate


@inner
def _scarcest(masks: Ints, start: int, end: int, cells: int, counter: Ints) -> int:
    """The cell in the fewest masks. `counter[n]` holds bit n of every cell's count."""
    for digit in range(_COUNTER_BITS):
        counter[digit] = 0
    overflow = 0
    for index in range(start, end):
        carry = masks[index]
        for digit in range(_COUNTER_BITS):
            counter[digit], carry = counter[digit] ^ carry, counter[digit] & carry
        overflow |= carry
    cells = cells & ~overflow or cells
    for digit in range(_COUNTER_BITS - 1, -1, -1):
        cells = cells & ~counter[digit] or cells
    return cells & -cells


@inner
def _halo(patch: Patch, mask: int, stone: int) -> int:
    halo = 0
    while mask:
        cell = lowest_bit(mask)
        mask &= mask - 1
        if patch.earliest[cell] < stone:
            return -1
        halo |= patch.adjacent[cell]
    return halo


@inner
def _unsupported(patch: Patch, trail: Trail, levels: int, rims: int, open_cells: int) -> int:
    """How many stones can no longer get an earlier neighbour. The rules allow one: the first."""
    count = 0
    for rim in range(rims):
        if not patch.rim[rim] & open_cells:
            count += not _supported(patch, trail, levels, patch.rim[rim], patch.rim_stone[rim])
    for level in range(levels):
        index, halo = trail.chosen[level], trail.halo[level]
        if index >= 0 and halo >= 0 and not halo & open_cells:
            count += not _supported(patch, trail, levels, halo, patch.tags[index] >> MOVE_BITS)
    return count


@inner
def _supported(patch: Patch, trail: Trail, levels: int, halo: int, stone: int) -> bool:
    for level in range(levels):
        index = trail.chosen[level]
        if index >= 0 and patch.masks[index] & halo and patch.tags[index] >> MOVE_BITS < stone:
            return True
    return False


@inner
def _loss(patch: Patch, cells: int) -> float:
    loss = 0.0
    while cells:
        loss += patch.loss[lowest_bit(cells)]
        cells &= cells - 1
    return loss


@inner
def _record(patch: Patch, trail: Trail, levels: int) -> int:
    count = 0
    for level in range(levels):
        if trail.chosen[level] >= 0:
            trail.best[count] = patch.tags[trail.chosen[level]]
            count += 1
    return count
