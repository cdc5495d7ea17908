"""The compiled step of the exact sweep, which carries a layer of states across one cell.

Places and brackets are those of the castle planner's `frontier`, where a state fits one integer.
With any width and 250 labels, a state here is a byte for each place, stored as whole words.
"""

import numpy as np
from numpy.typing import NDArray

from rm_common.compiled import cached
from rm_planner.frontier import DOWN, NO_ROAD, NONE, RIGHT, Integers

Words = NDArray[np.int64]
Labels = NDArray[np.uint8]

OPEN, CLOSE = 1, 2
COLOURED = 3  # plus the index of the puzzle's label
CHOICES = (DOWN | RIGHT) + 1
DIGIT_BITS = 62  # a count is a row of such digits, the lowest first


@cached
def _other_end(labels: Labels, place: int) -> int:
    """The place of the bracket that matches the one at `place`."""
    direction = 1 if labels[place] == OPEN else -1
    depth = direction
    while depth:
        place += direction
        depth += (labels[place] == OPEN) - (labels[place] == CLOSE)
    return place


@cached
def _tint(labels: Labels, place: int, colour: int) -> bool:
    """Give a label, if any, to the path at a place, if any. False if it has another already."""
    if colour == NO_ROAD or labels[place] == NO_ROAD or labels[place] == colour:
        return True
    if labels[place] >= COLOURED:
        return False
    labels[_other_end(labels, place)] = colour
    labels[place] = colour
    return True


@cached
def _join(labels: Labels, column: int) -> bool:
    """Join the two pieces of path that meet in a cell, if they may."""
    left, top = labels[column], labels[column + 1]
    if max(left, top) >= COLOURED:
        return _tint(labels, column + (left >= top), max(left, top))
    if left == top:
        labels[_other_end(labels, column + (left == OPEN))] = left
    return bool(left != OPEN or top != CLOSE)  # or they are the two ends of one piece


@cached
def advance(
    states: Words,
    counts: Words,
    column: int,
    closed: int,
    ends: tuple[int, int, int],
    table: Integers,
    next_states: Words,
    next_counts: Words,
    origins: Integers,
) -> int:
    """Try each way across a cell from each state, and return the number of next states.

    The cell's `closed` sides are on the border. `ends` has the labels of this cell, the one below
    and the one to the right. `origins` gets `CHOICES * state + exits` for a way to each next state.
    """
    here, below, beside = ends
    words, digits, mask = states.shape[1], counts.shape[1], len(table) - 1
    after = np.empty(words, np.int64)
    labels = after.view(np.uint8)
    size = 0
    for index in range(len(states)):
        for word in range(words):
            after[word] = states[index, word]
        left, top = labels[column], labels[column + 1]
        sides_out = (1 if here else 2) - (left != NO_ROAD) - (top != NO_ROAD)
        if sides_out < 0 or (left and top and not _join(labels, column)):
            continue
        for choice in range(2 if sides_out == 1 else 1):
            exits = (DOWN, RIGHT)[choice] if sides_out == 1 else (DOWN | RIGHT) * (sides_out == 2)
            if exits & closed:
                continue
            for word in range(words if choice else 0):
                after[word] = states[index, word]
            label = left | top | here
            labels[column] = (label or OPEN) if exits & DOWN else NO_ROAD
            labels[column + 1] = (label or CLOSE) if exits & RIGHT else NO_ROAD
            if not (_tint(labels, column, below) and _tint(labels, column + 1, beside)):
                continue
            if closed & RIGHT:  # the frontier's upright side returns to the left edge
                for place in range(column + 1, 0, -1):
                    labels[place] = labels[place - 1]
                labels[0] = NO_ROAD

            slot = 0
            for word in range(words):
                slot = (slot ^ after[word]) * 0x2545F4914F6CDD1D
                slot ^= slot >> 32
            slot = slot * 0x2545F4914F6CDD1D >> 32
            while True:
                slot = (slot + 1) & mask
                found, difference = table[slot], 0
                for word in range(0 if found == NONE else words):
                    difference |= next_states[found, word] ^ after[word]
                if difference == 0:
                    break
            if found == NONE:
                table[slot], origins[size] = size, CHOICES * index + exits
                for word in range(words):
                    next_states[size, word] = after[word]
                for digit in range(digits):
                    next_counts[size, digit] = counts[index, digit]
                size += 1
            else:
                total = 0
                for digit in range(digits):
                    total = (total >> DIGIT_BITS) + next_counts[found, digit] + counts[index, digit]
                    next_counts[found, digit] = total & (1 << DIGIT_BITS) - 1
    return size
