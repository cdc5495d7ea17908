"""The compiled depth-first search, which narrows down the shape of the path in each cell.

It may assume that no path turns back round a corner of the grid, in a U. Then the cell diagonally
inside a bend is an end or bends the same way, which rules out most bends before any guess is made.

The grid has a ring of unused cells round it, so that every cell has eight neighbours.
"""

import numpy as np
from numpy.typing import NDArray

from rm_common.compiled import cached

Integers = NDArray[np.int32]

# A shape is a set of sides: bit 0 for right, then down, left and up. A cell's domain is a set of
# shapes: bit `shape` for each that it may still have.
SIDES = 4
UNUSED = 1 << 0b0000
END = sum(1 << (1 << side) for side in range(SIDES))
STRAIGHT = 1 << 0b0101 | 1 << 0b1010
_BEND = tuple(1 << (1 << side | 1 << (side + 1) % SIDES) for side in range(SIDES))
PASSAGE = STRAIGHT | sum(_BEND)
USING = tuple(sum(1 << shape for shape in range(16) if shape >> side & 1) for side in range(SIDES))

# The state has these entries for each cell. At the tip of a piece of path, MATE is the other tip,
# or minus the label if the piece starts at an end. LINKS has the sides already joined.
DOMAIN, MATE, LINKS, MAY_TURN_BACK = range(4)
ENTRIES = 4
# The trail lists each change to the state, to be followed up and perhaps undone.
MOST_CHANGES = 12  # for each cell
# What a paused search remembers.
CHANGES, FOLLOWED, DEPTH, POSITION = range(4)

UNFINISHED, SOLVED, REFUTED = range(3)


@cached
def _set(state: Integers, trail: Integers, changes: int, index: int, value: int) -> int:
    trail[changes, 0], trail[changes, 1] = index, state[index]
    state[index] = value
    return changes + 1


@cached
def _narrow(state: Integers, trail: Integers, changes: int, cell: int, allowed: int) -> int:
    """Returns the new number of changes. It turns negative, and stays so, if no shape is left."""
    domain = state[ENTRIES * cell + DOMAIN]
    if changes < 0 or domain & ~allowed == 0:
        return changes
    if domain & allowed == 0:
        return ~changes
    return _set(state, trail, changes, ENTRIES * cell + DOMAIN, domain & allowed)


@cached
def _may_join(state: Integers, tip: int, other: int) -> bool:
    mate, other_mate = state[ENTRIES * tip + MATE], state[ENTRIES * other + MATE]
    return bool(mate != other and (mate >= 0 or other_mate >= 0 or mate == other_mate))


@cached
def search(
    state: Integers,
    stride: int,
    order: Integers,
    trail: Integers,
    guesses: Integers,
    progress: Integers,
    steps: int,
) -> int:
    """Guess the cells' shapes in `order`, going on from `progress` for some more steps."""
    offsets = (1, stride, -1, -stride)
    changes, followed = int(progress[CHANGES]), int(progress[FOLLOWED])
    depth, position = int(progress[DEPTH]), int(progress[POSITION])
    while steps > 0 or changes < 0:
        if changes < 0:  # a dead end: undo the last guess, and rule it out
            if depth == 0:
                return REFUTED
            depth -= 1
            position, shape, followed = guesses[depth, 0], guesses[depth, 1], guesses[depth, 2]
            for change in range(~changes - 1, followed - 1, -1):
                state[trail[change, 0]] = trail[change, 1]
            changes = _narrow(state, trail, followed, order[position], ~shape)
            continue

        if followed == changes:  # all that follows is known: guess, straight on if possible
            while True:
                if position == len(order):
                    return SOLVED
                domain = state[ENTRIES * order[position] + DOMAIN]
                if domain & domain - 1:
                    break
                position += 1
            shape = domain & STRAIGHT or domain
            shape &= -shape
            guesses[depth, 0], guesses[depth, 1], guesses[depth, 2] = position, shape, changes
            depth += 1
            changes = _narrow(state, trail, changes, order[position], shape)

        cell, entry = divmod(trail[followed, 0], ENTRIES)
        followed += 1
        if entry != DOMAIN:
            continue
        steps -= 1
        domain = state[ENTRIES * cell + DOMAIN]
        for side in range(SIDES):
            other, turn = cell + offsets[side], (side + 1) % SIDES
            facing, diagonal = USING[side ^ 2], offsets[side] + offsets[turn]
            # The cell inside a bend must keep apart from both arms.
            apart = ~(facing | USING[turn ^ 2])
            if domain == _BEND[side] and not state[ENTRIES * cell + MAY_TURN_BACK]:
                changes = _narrow(state, trail, changes, cell + diagonal, apart)
            if domain & apart == 0 and not state[ENTRIES * (cell - diagonal) + MAY_TURN_BACK]:
                changes = _narrow(state, trail, changes, cell - diagonal, ~_BEND[side])

            if domain & USING[side] == 0:
                changes = _narrow(state, trail, changes, other, ~facing)
            elif domain & ~USING[side] == 0:
                changes = _narrow(state, trail, changes, other, facing)
                links = ENTRIES * min(cell, other) + LINKS
                if changes < 0 or state[links] >> side % 2 & 1:
                    continue
                if not _may_join(state, cell, other):
                    changes = ~changes
                    break
                changes = _set(state, trail, changes, links, state[links] | 1 << side % 2)
                mates = state[ENTRIES * cell + MATE], state[ENTRIES * other + MATE]
                for which in range(2):
                    tip = mates[which]
                    if tip < 0 or changes < 0:
                        continue
                    changes = _set(state, trail, changes, ENTRIES * tip + MATE, mates[1 - which])
                for tip in mates:
                    for way in range(SIDES if tip >= 0 else 0):
                        undecided = state[ENTRIES * tip + DOMAIN] & ~USING[way]
                        if undecided and not _may_join(state, tip, tip + offsets[way]):
                            changes = _narrow(state, trail, changes, tip, ~USING[way])
    progress[CHANGES], progress[FOLLOWED] = changes, followed
    progress[DEPTH], progress[POSITION] = depth, position
    return UNFINISHED
