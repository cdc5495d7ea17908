"""The compiled sweeps: `connect` builds the diagram of all roads, `paint` finds the cheapest.

A sweep visits cells in reading order. Its frontier runs between the cells done and those to
come, and crosses `columns + 1` cell sides, called places. On arrival in a column, places `column`
and `column + 1` are the cell's left and top sides; on leaving, they are its bottom and right.
"""

import numpy as np
from numpy.typing import NDArray

from rm_common.compiled import cached

Integers = NDArray[np.int32]
Bytes = NDArray[np.uint8]

# A state is one label for each place, packed in an integer. A piece of road that has met no castle
# yet crosses the frontier twice. Such pieces cannot cross each other, so they nest like brackets,
# and OPEN and CLOSE are enough to tell which ends belong together. A label also holds the piece's
# colour, once that has met a castle or a brick.
NO_ROAD, OPEN, CLOSE = 0, 8, 16
BRACKET, COLOUR = OPEN | CLOSE, 7  # the two parts of a label
COLOURED = 1  # plus the index of the colour
LABEL_BITS = 5
LABEL_MASK = (1 << LABEL_BITS) - 1
PLACES = 9
# Above the labels, a bit for each colour: whether an odd number of its castles were left out.
ODD_SHIFT = PLACES * LABEL_BITS
ALL_LABELS = (1 << ODD_SHIFT) - 1

CASTLE = 1 << LABEL_BITS  # added to a colour, tells a castle from a brick

# A cell off the roads loses 1. A pair loses more than all of them, so pairs come first.
PAIR_LOSS = 65

# A step across a cell is the set of sides that road uses, plus the place that tells its colour.
DOWN, RIGHT, LEFT, TOP = 1, 2, 4, 8
EXITS, SIDES = DOWN | RIGHT, DOWN | RIGHT | LEFT | TOP
SIDE_BITS = 4

# A painting is a node and, below it, a colour for each place. Four more places always hold the
# four colours, for steps whose colour is known.
PAINT_BITS = 2
PAINT_MASK = (1 << PAINT_BITS) - 1
NODE_SHIFT = PLACES * PAINT_BITS
ALL_PAINTS = (1 << NODE_SHIFT) - 1
PALETTE = 0b11_10_01_00 << NODE_SHIFT

NONE, NO_ROOM = -1, -2

_STATE, _LOSS, _NODE = range(3)
_PAINTING, _COST, _COUNT = range(3)


@cached
def _label(state: int, place: int) -> int:
    return (state >> LABEL_BITS * place) & LABEL_MASK


@cached
def _relabel(state: int, place: int, label: int) -> int:
    shift = LABEL_BITS * place
    return state & ~(LABEL_MASK << shift) | label << shift


@cached
def _other_end(state: int, place: int) -> int:
    """The place of the bracket that matches the one at `place`."""
    bracket = _label(state, place) & BRACKET
    direction = 1 if bracket == OPEN else -1
    depth = 1
    while depth:
        place += direction
        label = _label(state, place) & BRACKET
        depth += (label == bracket) - (label == OPEN + CLOSE - bracket)
    return place


@cached
def _tint(state: int, place: int, piece: int) -> int:
    """The road at a place, if any, meets a castle or brick, if any. NONE if the colours clash."""
    label, colour = _label(state, place), piece & COLOUR
    if state == NONE or colour == 0 or label == NO_ROAD:
        return state
    if label & COLOUR not in (0, colour):
        return NONE
    if not label & BRACKET:
        return state
    kept = 0 if piece & CASTLE else BRACKET  # past a brick, it could still close a loop
    state = _relabel(state, _other_end(state, place), ~label & kept | colour)
    return _relabel(state, place, label & kept | colour)


@cached
def _join(state: int, column: int, left: int, top: int) -> tuple[int, int]:
    """Join two pieces of road in a cell: the state or NONE, and a place that has their colour."""
    if not left & BRACKET:
        return _tint(state, column + 1, left | CASTLE), PLACES + left - COLOURED
    if not top & BRACKET:
        return _tint(state, column, top | CASTLE), PLACES + top - COLOURED
    if left & OPEN and top & CLOSE:
        return NONE, 0  # the two ends of one piece: a loop
    state = _tint(_tint(state, column, top & COLOUR), column + 1, left & COLOUR)
    if state == NONE:
        return NONE, 0
    far_end = _other_end(state, column + (left & OPEN != 0))
    return _relabel(state, far_end, left | top) if left & top & BRACKET else state, far_end


@cached
def _leave(state: int, column: int, exits: int, label: int, new_piece: bool) -> int:
    """Put a road on the exits and clear the other sides."""
    state = _relabel(state, column, label | OPEN * new_piece if exits & DOWN else NO_ROAD)
    return _relabel(state, column + 1, label | CLOSE * new_piece if exits & RIGHT else NO_ROAD)


@cached
def _clear(table: Integers, most_keys: int) -> int:
    """Empty as much of a hash table as the keys need, and return the mask for its slots."""
    mask = 1
    while mask < 2 * most_keys and mask < len(table) - 1:
        mask = 2 * mask + 1
    for slot in range(mask + 1):
        table[slot] = NONE
    return mask


@cached
def _hash(key: int) -> int:
    return key * 0x2545F4914F6CDD1D >> 40


@cached
def connect(
    cells: Integers,
    columns: int,
    loss_limit: int,
    width: int,
    parents: Integers,
    siblings: Integers,
    steps: Bytes,
) -> tuple[int, int]:
    """Record every way of laying roads that loses least, if that is within the limit.

    `cells` holds the colour of each castle and brick. The other arrays get an entry for each edge
    of the diagram: the node that it comes from, the next edge into the same node or NONE, and its
    step. A node goes by the index of its first edge.

    Returns the last node or NONE, and the number of edges. In place of the node comes NO_ROOM if
    the arrays are full, or if a frontier has `width` states, which is a power of two.
    """
    layers = np.empty((2, width, 3), np.int64)
    table = np.empty(2 * width, np.int32)
    layers[0, 0, _STATE] = layers[0, 0, _LOSS] = layers[0, 0, _NODE] = 0
    size = edges = 1
    for cell in range(len(cells)):
        now, then = cell & 1, ~cell & 1
        column = cell % columns
        here, castle = cells[cell] & COLOUR, cells[cell] >= CASTLE
        closed = (cell + columns >= len(cells)) * DOWN + (column + 1 == columns) * RIGHT
        # Road takes the colour of a castle or brick as it heads for it, so a clash ends at once.
        below = NO_ROAD if closed & DOWN else cells[cell + columns]
        beside = NO_ROAD if closed & RIGHT else cells[cell + 1]
        odd = 1 << ODD_SHIFT + here - COLOURED if castle else 0
        must_be_even = odd
        for later in range(cell + 1, len(cells)):
            if cells[later] == cells[cell]:
                must_be_even = 0
        mask = _clear(table, size + size // 2 + 1)
        next_size = 0
        for index in range(size):
            if edges + 3 > len(steps) or next_size + 3 > width:
                return NO_ROOM, edges
            state = layers[now, index, _STATE]
            left, top = _label(state, column), _label(state, column + 1)
            entries = (left != NO_ROAD) * LEFT + (top != NO_ROAD) * TOP
            label = left | top | here
            known = PLACES + here - COLOURED
            # Bit `exits` of `choices` is set if those exits give the cell all its sides or none.
            if entries == LEFT | TOP:
                if castle:
                    continue
                state, known = _join(state, column, left, top)
                if state == NONE:
                    continue
                choices = 0b0001
            elif entries:
                choices = 0b0001 if castle else 0b0110
            else:
                choices = 0b0111 if castle else 0b1001
            for exits in range(EXITS + 1):
                if not choices >> exits & 1 or exits & closed:
                    continue
                after = _leave(state, column, exits, label, not (entries or castle))
                after = _tint(_tint(after, column, below), column + 1, beside)
                loss = layers[now, index, _LOSS]
                if entries | exits == 0:
                    # The first castle of two that are left out pays for both.
                    loss += (0 if after & odd else PAIR_LOSS) if castle else 1
                    after ^= odd
                if after == NONE or loss > loss_limit or after & must_be_even:
                    continue
                if closed & RIGHT:  # the frontier's upright side returns to the left edge
                    after = after & ~ALL_LABELS | (after & ALL_LABELS) << LABEL_BITS

                slot = _hash(after) & mask
                while table[slot] != NONE and layers[then, table[slot], _STATE] != after:
                    slot = (slot + 1) & mask
                found = table[slot]
                if found == NONE:
                    table[slot] = next_size
                    layers[then, next_size, _STATE] = after
                    layers[then, next_size, _LOSS] = loss
                    layers[then, next_size, _NODE] = edge = edges
                    siblings[edge] = NONE
                    next_size, edges = next_size + 1, edges + 1
                elif loss == layers[then, found, _LOSS]:
                    node, edge = layers[then, found, _NODE], edges
                    siblings[edge], siblings[node] = siblings[node], edge
                    edges += 1
                elif loss < layers[then, found, _LOSS]:
                    layers[then, found, _LOSS], edge = loss, layers[then, found, _NODE]
                    siblings[edge] = NONE
                else:
                    continue
                place = column + (exits == RIGHT) if exits else max(known, 0)
                parents[edge] = layers[now, index, _NODE]
                steps[edge] = entries | exits | place << SIDE_BITS
        size = next_size
        if size == 0:
            return NONE, edges
    # No road crosses the last frontier, so one state is left.
    return layers[len(cells) & 1, 0, _NODE], edges


@cached
def paint(
    order: Integers,
    columns: int,
    last_node: int,
    parents: Integers,
    siblings: Integers,
    steps: Bytes,
    brick_costs: Integers,
    room: int,
    neighbours: Integers,
) -> int:
    """Count the diagram's paths and find the cheapest. Returns NO_ROOM if `room` is too small.

    Going backward, every piece of road has its colour from the start, and no dead end is met.
    `order` gives the board's number for each cell of the sweep, by which `brick_costs[cell,
    colour]` and `neighbours` go. The latter, zero on entry, gets the roads as `chains` reads them.
    """
    width = room // 16
    layers = np.empty((2, width, 3), np.int64)
    table = np.empty(2 * width, np.int32)
    origins = np.empty(room, np.int32)  # for each painting, the one after it and the exits to that
    layers[0, 0, _PAINTING] = last_node << NODE_SHIFT
    layers[0, 0, _COST], layers[0, 0, _COUNT] = 0, 1
    first, size = 0, 1
    for done in range(len(order)):
        now, then = done & 1, ~done & 1
        cell = len(order) - 1 - done
        column = cell % columns
        shift = PAINT_BITS * column
        most = 0
        for index in range(size):
            edge = layers[now, index, _PAINTING] >> NODE_SHIFT
            while edge != NONE:
                most, edge = most + 1, siblings[edge]
        mask = _clear(table, most)
        next_first, next_size = first + size, 0
        for index in range(size):
            paints = layers[now, index, _PAINTING] & ALL_PAINTS
            if column + 1 == columns:
                paints >>= PAINT_BITS
            others = paints & ~((1 << 2 * PAINT_BITS) - 1 << shift)
            edge = layers[now, index, _PAINTING] >> NODE_SHIFT
            while edge != NONE:
                if next_first + next_size == room or next_size == width:
                    return NO_ROOM
                step = np.int64(steps[edge])
                colour = (paints | PALETTE) >> PAINT_BITS * (step >> SIDE_BITS) & PAINT_MASK
                entries = (step & LEFT != 0) + ((step & TOP != 0) << PAINT_BITS)
                painting = (
                    np.int64(parents[edge]) << NODE_SHIFT | others | colour * entries << shift
                )
                cost = layers[now, index, _COST]
                if step & SIDES & (step & SIDES) - 1:  # two sides: neither a castle nor left out
                    cost += brick_costs[order[cell], colour]
                edge = siblings[edge]

                slot = _hash(painting) & mask
                while table[slot] != NONE and layers[then, table[slot], _PAINTING] != painting:
                    slot = (slot + 1) & mask
                found = table[slot]
                if found == NONE:
                    table[slot] = found = next_size
                    layers[then, found, _PAINTING] = painting
                    layers[then, found, _COST], layers[then, found, _COUNT] = cost + 1, 0
                    next_size += 1
                layers[then, found, _COUNT] += layers[now, index, _COUNT]
                if cost < layers[then, found, _COST]:
                    layers[then, found, _COST] = cost
                    origins[next_first + found] = (first + index) * (EXITS + 1) + (step & EXITS)
        first, size = next_first, next_size

    for cell in range(len(order)):
        first, exits = divmod(origins[first], EXITS + 1)
        for side, other in ((DOWN, cell + columns), (RIGHT, cell + 1)):
            if exits & side:
                neighbours[order[cell]] += order[other] + 1
                neighbours[order[other]] += order[cell] + 1
    return int(layers[len(order) & 1, 0, _COUNT])
