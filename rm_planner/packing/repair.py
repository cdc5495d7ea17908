"""Local search: lift the stones of a patch, and cover it again at less cost.

The stones' order only demands that every stone but one has an earlier neighbour, so any part of a
finished layout can be laid anew, with stones from anywhere in the list.
"""

from typing import NamedTuple

import numpy as np

from rm_common.compiled import cached
from rm_planner.packing.bitboard import MOVE_BITS, MOVE_MASK, fits, inner, lowest_bit
from rm_planner.packing.cover import (
    MAX_CELLS,
    MAX_PLACEMENTS,
    NOBODY,
    Patch,
    Trail,
    blank_patch,
    blank_trail,
    cheapest_cover,
)
from rm_planner.packing.shapes import ROWS, SKIP, Floats, Ints, Shapes

# A spot is a cell's place in a flat array: `row << 6 | bit`, as in a move.
_SPOTS = ROWS << 6
_STEPS = (1, -1, 64, -64)
_EMPTY, _BLOCKED = NOBODY, NOBODY + 1  # owners that, like NOBODY, support no stone
_OUTSIDE = -1

_SPARES = 16  # skipped stones on offer for one patch
_HOLE_SHARE = 0.8  # of patches that start from an empty cell, if one is found
_PRICE_NOISE = 0.1
_FORGETTING = 0.02  # of a cell's weight, each time that it is in a patch


class Tactics(NamedTuple):
    """Costs are in empty cells."""

    effort: int  # placements that the search of one patch may read
    price: float  # of using a stone, which keeps small ones for the gaps
    noise: float  # on each empty cell, so that chance decides among equally good covers
    impatience: float  # what a cell that stays empty comes to cost on top, which moves gaps on


class _State(NamedTuple):
    layout: Ints
    best: Ints
    owner: Ints  # by spot: a stone, _EMPTY or _BLOCKED
    weight: Floats  # by spot: how long it has been empty of late
    free: Ints  # the spots that are not blocked
    stones: Ints  # all of them, in an order that gets shuffled
    # The patch in hand:
    spots: Ints  # its cells
    cell: Ints  # by spot: its place among them, or _OUTSIDE
    board: Ints
    lifted: Ints  # by stone: whether it lies in the patch
    queue: Ints
    seen: Ints  # by spot
    random: Ints  # one word of state
    reach: Floats  # one number: the cells of the next patch
    tactics: Tactics


class Repair:
    """A walk among legal layouts that remembers the best of them."""

    def __init__(
        self,
        field: Ints,
        shapes: Shapes,
        layout: Ints,
        tactics: Tactics,
        random: np.random.Generator,
    ) -> None:
        free = np.flatnonzero(field[:, np.newaxis] >> np.arange(64) & 1)
        owner = np.full(_SPOTS, _BLOCKED)
        owner[free] = _EMPTY
        self._state = _State(
            layout=layout.copy(),
            best=layout.copy(),
            owner=owner,
            weight=np.zeros(_SPOTS),
            free=free,
            stones=np.arange(len(layout)),
            spots=np.zeros(MAX_CELLS, np.int64),
            cell=np.full(_SPOTS, _OUTSIDE),
            board=np.zeros(ROWS, np.int64),
            lifted=np.zeros(len(layout), np.int64),
            queue=np.zeros(_SPOTS, np.int64),
            seen=np.zeros(_SPOTS, np.int64),
            random=random.integers(1 << 62, size=1),
            reach=np.array([MAX_CELLS / 2]),
            tactics=tactics,
        )
        self._shapes, self._patch, self._trail = shapes, blank_patch(), blank_trail()

    def walk(self, patches: int) -> Ints:
        """Try that many patches, and return the best layout so far."""
        _walk(self._state, self._shapes, self._patch, self._trail, patches)
        return self._state.best.copy()


@cached
def _walk(state: _State, shapes: Shapes, patch: Patch, trail: Trail, patches: int) -> None:
    layout, tactics = state.layout, state.tactics
    for stone in range(len(layout)):
        _mark(state, shapes, stone, stone)
    record = _merit(state.best, shapes)
    for _ in range(patches):
        cells = _choose_patch(state, shapes)
        rims = _survey(state, shapes, patch, cells)
        placements, cost = _offer(state, shapes, patch, cells)
        found, effort = cheapest_cover(
            patch, trail, cells, placements, rims, cost - 1e-9, tactics.effort
        )
        # Patches grow until half of them are too large to search to the end.
        state.reach[0] = min(max(state.reach[0] + (0.2 if effort > 0 else -0.2), 8), MAX_CELLS)
        for stone in range(len(layout)):
            if state.lifted[stone] and found >= 0:
                _mark(state, shapes, stone, _EMPTY)
                layout[stone] = SKIP
            state.lifted[stone] = 0
        for index in range(found):
            stone = trail.best[index] >> MOVE_BITS
            layout[stone] = trail.best[index] & MOVE_MASK
            _mark(state, shapes, stone, stone)
        for index in range(cells):
            spot = state.spots[index]
            state.cell[spot], state.board[spot >> 6] = _OUTSIDE, 0
            aim = tactics.impatience * (state.owner[spot] == _EMPTY)
            state.weight[spot] += _FORGETTING * (aim - state.weight[spot])
        if found >= 0 and _merit(layout, shapes) >= record:
            record = _merit(layout, shapes)
            for stone in range(len(layout)):
                state.best[stone] = layout[stone]


@inner
def _choose_patch(state: _State, shapes: Shapes) -> int:
    """Gather whole stones and empty cells around one or two spots, and say how many cells."""
    queued = 0
    for _ in range(1 + _below(state, 2)):
        spot = state.free[_below(state, len(state.free))]
        for _ in range(300 if _chance(state) < _HOLE_SHARE else 0):
            if state.owner[spot] == _EMPTY:
                break
            spot = state.free[_below(state, len(state.free))]
        state.queue[queued], state.seen[spot] = spot, 1
        queued += 1
    cells = 0
    for head in range(_SPOTS):
        if head == queued or cells >= state.reach[0]:
            break
        # Breadth first, but loosely, so that patches around one spot differ.
        _swap(state.queue, head, head + _below(state, min(queued - head, 8)))
        spot = state.queue[head]
        stone = state.owner[spot]
        if stone == _EMPTY:
            cells = _include(state, spot, cells)
        elif not state.lifted[stone]:
            if cells + shapes.size[stone] > MAX_CELLS:
                continue
            state.lifted[stone] = 1
            for index in range(shapes.size[stone]):
                cells = _include(state, _spot(shapes.cells, state.layout[stone], index), cells)
        for step in _STEPS:
            if state.owner[spot + step] != _BLOCKED and not state.seen[spot + step]:
                state.queue[queued], state.seen[spot + step] = spot + step, 1
                queued += 1
    for index in range(queued):
        state.seen[state.queue[index]] = 0
    return cells


@inner
def _include(state: _State, spot: int, cells: int) -> int:
    if state.cell[spot] != _OUTSIDE:
        return cells
    state.spots[cells], state.cell[spot] = spot, cells
    state.board[spot >> 6] |= 1 << (spot & 63)
    return cells + 1


@inner
def _survey(state: _State, shapes: Shapes, patch: Patch, cells: int) -> int:
    """Describe the patch's surroundings, and say how many stones there lack support."""
    for cell in range(cells):
        patch.adjacent[cell], patch.earliest[cell] = 0, NOBODY
        for step in _STEPS:
            spot = state.spots[cell] + step
            if state.cell[spot] == _OUTSIDE:
                patch.earliest[cell] = min(patch.earliest[cell], state.owner[spot])
            else:
                patch.adjacent[cell] |= 1 << state.cell[spot]
    rims = 0
    for stone, move in enumerate(state.layout):
        if move == SKIP or state.lifted[stone]:
            continue
        rim = 0
        for edge in range(shapes.edges[stone]):
            spot = _spot(shapes.outline, move, edge)
            if state.cell[spot] != _OUTSIDE:
                rim |= 1 << state.cell[spot]
            elif state.owner[spot] < stone:
                break
        else:
            patch.rim[rims], patch.rim_stone[rims] = rim, stone
            rims += 1
    return rims


@inner
def _offer(state: _State, shapes: Shapes, patch: Patch, cells: int) -> tuple[int, float]:
    """Draw the costs and list the placements. Return their number, and the present cost."""
    cost, earliest = 0.0, NOBODY
    for cell in range(cells):
        spot = state.spots[cell]
        patch.loss[cell] = 1 + state.weight[spot] + state.tactics.noise * _chance(state)
        cost += patch.loss[cell] * (state.owner[spot] == _EMPTY)
        earliest = min(earliest, patch.earliest[cell], state.owner[spot])
    first = 0
    while first < len(state.layout) and state.layout[first] == SKIP:
        first += 1
    if earliest in (first, NOBODY):  # only here can a still earlier stone be of use
        earliest = -1
    placements, spares = 0, 0
    for index in range(len(state.stones)):
        _swap(state.stones, index, index + _below(state, len(state.stones) - index))
        stone = state.stones[index]
        spare = state.layout[stone] == SKIP and spares < _SPARES and stone > earliest
        if spare or state.lifted[stone]:
            patch.price[stone] = state.tactics.price + _PRICE_NOISE * _chance(state)
            cost += patch.price[stone] * state.lifted[stone]
            before, placements = placements, _list(state, shapes, patch, stone, placements)
            spares += spare and placements > before
    return placements, cost


@inner
def _list(state: _State, shapes: Shapes, patch: Patch, stone: int, count: int) -> int:
    for row in range(1, ROWS - 1):
        if state.board[row] == 0:
            continue
        for shape in range(shapes.first[stone], shapes.first[stone + 1]):
            bottom = row + shapes.height[shape] - 1
            if bottom >= ROWS or state.board[bottom] == 0:
                continue
            places = fits(state.board, shapes, stone, shape, row)
            while places and count < MAX_PLACEMENTS:
                move, mask = shape << 12 | row << 6 | lowest_bit(places), 0
                places &= places - 1
                for index in range(shapes.size[stone]):
                    mask |= 1 << state.cell[_spot(shapes.cells, move, index)]
                patch.masks[count], patch.tags[count] = mask, stone << MOVE_BITS | move
                count += 1
    return count


@inner
def _mark(state: _State, shapes: Shapes, stone: int, owner: int) -> None:
    if state.layout[stone] != SKIP:
        for index in range(shapes.size[stone]):
            state.owner[_spot(shapes.cells, state.layout[stone], index)] = owner


@inner
def _spot(offsets: Ints, move: int, index: int) -> int:
    x, y = offsets[move >> 12, index, 0], offsets[move >> 12, index, 1]
    return (move & 4095) + 64 * y + x  # type: ignore[no-any-return]


@inner
def _merit(layout: Ints, shapes: Shapes) -> int:
    merit = 0
    for stone in range(len(layout)):
        merit += (layout[stone] != SKIP) * (shapes.size[stone] * 1024 - 1)
    return merit


@inner
def _swap(values: Ints, first: int, second: int) -> None:
    values[first], values[second] = values[second], values[first]


@inner
def _chance(state: _State) -> float:
    """From 0 up to 1, by Knuth's linear congruence. Each walk has its own, so that seeds repeat."""
    state.random[0] = state.random[0] * 6364136223846793005 + 1442695040888963407
    return (state.random[0] >> 32 & 0xFFFFFFFF) / 2**32  # type: ignore[no-any-return]


@inner
def _below(state: _State, bound: int) -> int:
    return int(_chance(state) * bound)
