"""The game on the time model, compiled: which moves there are, how long they take, what they gain.

Times are whole milliseconds and scores whole half points, so that every machine agrees on them.
A set of cells is a 64-bit word. A stack of bricks is a count and a word, with two bits for each
brick's colour and the lowest brick in the lowest bits.
"""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from rm_common.compiled import cached
from rm_common.field import SIDE, Colour
from rm_planner.adviser.moves import WAIT_SECONDS
from rm_planner.adviser.times import MOST_LAYERS
from rm_planner.rules import stage_two as rules

Record = Any  # an element of a structured array, which numba passes as one pointer

TICKS_PER_SECOND = 1000
UNITS_PER_POINT = 2
CELLS, COLOURS = SIDE * SIDE, len(Colour)
PLACES = CELLS + COLOURS * SIDE  # the cells, then the spots along each strip
DEFENDERS, ATTACKERS, NOBODY = 0, 1, -1
WAIT, BUILD, TAKE, UNLOAD = range(4)
END = round(rules.STAGE_TWO_SECONDS * TICKS_PER_SECOND)

MOVE = np.dtype(
    [
        ("kind", np.int64),
        ("side", np.int64),
        ("place", np.int64),  # where it ends
        ("count", np.int64),  # of bricks moved
        ("bricks", np.int64),  # their colours, as a stack
        ("end", np.int64),
        ("rate", np.float64),  # what the side gains by it, for each tick that it takes
    ]
)
STATE = np.dtype(
    [
        ("count", np.int64, CELLS),
        ("bricks", np.int64, CELLS),
        ("value", np.int64, CELLS),  # a castle's W
        ("castles", np.int64),
        ("fixed", np.int64),  # cells that the robot can neither add to nor take from
        ("network", np.int64, COLOURS),  # the cells that each colour's roads pass through
        ("stock", np.int64, COLOURS),
        ("place", np.int64, 2),
        ("free_at", np.int64, 2),
        ("load_count", np.int64),
        ("load", np.int64),
        ("home", np.int64),
        ("astray", np.int64),
    ]
)
# What a cell can be to one colour: nothing, a road, or a castle of 2, 3, ... layers.
_ABSENT, _ROAD = 0, 1
MODEL = np.dtype(
    [
        ("drive", np.int64, (PLACES, PLACES)),
        ("spot", np.int64, (PLACES, COLOURS)),  # each strip's nearest
        *((name, np.int64) for name in ("pick", "stow", "place", "stack", "prise")),
        ("capacity", np.int64),
        ("most_layers", np.int64),
        # Working space: what a colour's roads would gain if one cell took another role.
        ("gain", np.int64, (COLOURS, CELLS, MOST_LAYERS + 1)),
        ("gain_known", np.int64, (COLOURS, MOST_LAYERS + 1)),
        ("road_points", np.int64, COLOURS),
    ]
)
MOST_MOVES = CELLS * COLOURS * MOST_LAYERS + 1

_WAIT_TICKS = round(WAIT_SECONDS * TICKS_PER_SECOND)
_LOSS_PER_STEP = UNITS_PER_POINT * rules.LOSS_PER_STEP
_LEAST_ROAD_VALUE = UNITS_PER_POINT * rules.LEAST_ROAD_VALUE
_PER_BRICK_HOME = UNITS_PER_POINT * rules.POINTS_PER_BRICK_HOME
_TOWER_TOP = UNITS_PER_POINT * rules.TOWER_STUDS // 2
_DISTANCE = np.array([[rules.distance(a, b) for b in range(CELLS)] for a in range(CELLS)], np.int8)
_EVERY_BRICK = 0x1555_5555_5555_5555  # times a colour: a stack of that colour
_FIRST_OF_LAYER = 0x0333_3333_3333_3333
_NOT_LAST_COLUMN = 0x7F7F_7F7F_7F7F_7F7F
_NOT_LAST_ROW = 0x00FF_FFFF_FFFF_FFFF


# Stacks of bricks


@cached
def _lowest(bricks: int, count: int) -> int:
    return bricks & ((1 << 2 * count) - 1)


@cached
def _colour_at(bricks: int, index: int) -> int:
    return (bricks >> 2 * index) & 3


@cached
def _layers_match(bricks: int, count: int) -> bool:
    return _lowest((bricks ^ (bricks >> 2)) & _FIRST_OF_LAYER, count & ~1) == 0


@cached
def _colours_in(bricks: int, count: int) -> int:
    colours = 0
    for index in range(count):
        colours |= 1 << _colour_at(bricks, index)
    return colours


@cached
def _without_first(members: int) -> int:
    return members & (members - 1)


@cached
def _role(bricks: int, count: int) -> tuple[int, int]:
    """A pile's role, and the set of colours to which it is that."""
    colours = _colours_in(bricks, min(count, rules.CASTLE_BRICKS))
    if count < rules.CASTLE_BRICKS or not _layers_match(bricks, count):
        return _ROAD if count else _ABSENT, colours
    has_third_colour = _without_first(_without_first(_colours_in(bricks, count))) != 0
    return _ROAD if has_third_colour else count // 2, colours


@cached
def _castle_value(role: int) -> int:
    return _TOWER_TOP + UNITS_PER_POINT * role if role > _ROAD else 0


# Scores


@cached
def _beside(cells: int) -> int:
    sideways = ((cells & _NOT_LAST_COLUMN) << 1) | ((cells >> 1) & _NOT_LAST_COLUMN)
    return sideways | (cells << SIDE) | ((cells >> SIDE) & _NOT_LAST_ROW)


@cached
def _joined(cell: int, network: int) -> int:
    joined, grown = 0, 1 << cell
    while grown != joined:
        joined, grown = grown, grown | (_beside(grown) & network)
    return joined


@cached
def _road_value(state: Record, road: int, castles: int) -> int:
    if not castles:
        return 0
    best = -1 << 30
    while castles:
        castle = trailing_zeros(castles)
        castles ^= 1 << castle
        # Distance goes in the high bits, so that W only breaks a tie.
        best = max(best, state["value"][castle] - (_DISTANCE[road, castle] << 16))
    return max((best & 0xFFFF) + _LOSS_PER_STEP * (best >> 16), _LEAST_ROAD_VALUE)


@cached
def _road_points(state: Record, network: int, castles: int, left_out: int) -> int:
    """The worth of the road cells of one colour."""
    points = 0
    while network & castles:
        joined = _joined(trailing_zeros(network & castles), network)
        network ^= joined
        roads = joined & ~castles & ~left_out
        while roads:
            road = trailing_zeros(roads)
            roads ^= 1 << road
            points += _road_value(state, road, joined & castles)
    return points


@cached
def _shared_roads(state: Record) -> int:
    """The road cells that have several colours."""
    seen = shared = 0
    for colour in range(COLOURS):
        shared |= seen & state["network"][colour]
        seen |= state["network"][colour]
    roads: int = shared & ~state["castles"]
    return roads


@cached
def margin(state: Record) -> int:
    """The defenders' score less the attackers'."""
    points: int = -max(_PER_BRICK_HOME * (state["home"] - state["astray"]), 0)
    for cell in range(CELLS):
        points += state["value"][cell]
    shared = _shared_roads(state)
    for colour in range(COLOURS):
        points += _road_points(state, state["network"][colour], state["castles"], shared)
    while shared:  # each counts once, by the castles of all its colours
        road, reached = trailing_zeros(shared), 0
        shared ^= 1 << road
        for colour in range(COLOURS):
            if state["network"][colour] >> road & 1:
                reached |= _joined(road, state["network"][colour])
        points += _road_value(state, road, reached & state["castles"])
    return points


@cached
def _forget_gains(model: Record, state: Record, colours: int) -> None:
    for colour in range(COLOURS):
        if colours >> colour & 1:
            points = _road_points(state, state["network"][colour], state["castles"], 0)
            model["road_points"][colour] = points
            for role in range(MOST_LAYERS + 1):
                model["gain_known"][colour, role] = 0


@cached
def _learn_gain(model: Record, state: Record, colour: int, cell: int, role: int) -> None:
    bit, value = 1 << cell, state["value"][cell]
    network, castles = state["network"][colour] & ~bit, state["castles"] & ~bit
    gain = 0
    if _beside(bit) & network:
        network |= bit if role != _ABSENT else 0
        castles |= bit if role > _ROAD else 0
        state["value"][cell] = _castle_value(role)
        gain = _road_points(state, network, castles, 0) - model["road_points"][colour]
        state["value"][cell] = value
    model["gain"][colour, cell, role] = gain
    model["gain_known"][colour, role] |= bit


@cached
def _gain(model: Record, state: Record, cell: int, bricks: int, count: int) -> int:
    """What the defenders would gain if the cell held this pile."""
    role, colours = _role(bricks, count)
    shared, shares = _shared_roads(state), role == _ROAD and _without_first(colours) != 0
    for colour in range(COLOURS if shared else 0):
        network = state["network"][colour]
        shares |= (colours >> colour | network >> cell) & 1 != 0 and network & shared != 0
    if shares:  # the colours no longer add up one by one, so try it
        old_bricks, old_count, before = state["bricks"][cell], state["count"][cell], margin(state)
        _set_pile(state, cell, bricks, count)
        after = margin(state)
        _set_pile(state, cell, old_bricks, old_count)
        return after - before
    gain: int = _castle_value(role) - state["value"][cell]
    for colour in range(COLOURS):
        if (colours >> colour | state["network"][colour] >> cell) & 1:
            its_role = role if colours >> colour & 1 else _ABSENT
            if not model["gain_known"][colour, its_role] >> cell & 1:
                _learn_gain(model, state, colour, cell, its_role)
            gain += model["gain"][colour, cell, its_role]
    return gain


# Moves


@cached
def _note(
    move: Record, state: Record, kind: int, place: int, stack: tuple[int, int], end: int, gain: int
) -> None:
    side = DEFENDERS if kind == BUILD else ATTACKERS
    move["kind"], move["side"], move["place"], move["end"] = kind, side, place, end
    move["bricks"], move["count"] = stack
    move["rate"] = gain / max(end - state["free_at"][side], 1)


@cached
def _after_opponent(state: Record, opponent: int, cell: int, ready: int) -> int:
    """Work on a cell starts only when the other robot has finished there."""
    busy_until: int = state["free_at"][opponent] if state["place"][opponent] == cell else 0
    return max(ready, busy_until)


@cached
def _fetching(model: Record, place: int, cell: int, colour: int, count: int) -> int:
    """The time to bring bricks of one colour to the cell, in as many trips as it takes."""
    spot, ticks = model["spot"][cell, colour], 0
    while count > 0:
        load = min(count, model["capacity"])
        ticks += model["drive"][place, spot] + model["drive"][spot, cell]
        ticks += load * model["pick"] + (load - 1) * model["stow"]
        place, count = cell, count - load
    return ticks


@cached
def _list_builds(model: Record, state: Record, moves: Any) -> int:
    found, start, place = 0, state["free_at"][DEFENDERS], state["place"][DEFENDERS]
    for cell in range(CELLS):
        bricks, count = state["bricks"][cell], state["count"][cell]
        if state["fixed"] >> cell & 1 or not _layers_match(bricks, count):
            continue
        for colour in range(COLOURS):
            # A half layer is finished in its own colour, on a trip of its own if that differs.
            first = _colour_at(bricks, count - 1) if count % 2 else colour
            odd = int(first != colour)
            paves = count == 0 and _beside(1 << cell) & state["network"][colour] != 0
            lowest = _ROAD if paves else max(rules.CASTLE_LAYERS, count // 2 + 1 + odd)
            for role in range(lowest, model["most_layers"] + 1):
                added = 1 if role == _ROAD else 2 * role - count
                if state["stock"][colour] < added - odd or state["stock"][first] < odd:
                    break
                ready = start + _fetching(model, place, cell, first, odd)
                ready += _fetching(model, cell if odd else place, cell, colour, added - odd)
                end = _after_opponent(state, ATTACKERS, cell, ready) + added * model["stack"]
                end += model["place"] - model["stack"] if count == 0 else 0
                if end > END:
                    break
                new = _lowest(colour * _EVERY_BRICK << 2 | first, added)
                if _role(bricks | new << 2 * count, count + added)[0] != role:
                    break  # a third colour would make road of it
                gain = _gain(model, state, cell, bricks | new << 2 * count, count + added)
                _note(moves[found], state, BUILD, cell, (new, added), end, gain)
                found += 1
    return found


@cached
def _list_takes(model: Record, state: Record, moves: Any) -> int:
    found, room = 0, model["capacity"] - state["load_count"]
    for cell in range(CELLS):
        if state["fixed"] >> cell & 1:
            continue
        bricks, count = state["bricks"][cell], state["count"][cell]
        ready = state["free_at"][ATTACKERS] + model["drive"][state["place"][ATTACKERS], cell]
        end = _after_opponent(state, DEFENDERS, cell, ready) - model["stow"]
        taken = 0
        for number in range(1, min(room, count) + 1):
            left = count - number
            end += model["stow"] + (model["prise"] if left else model["pick"])
            if end > END:
                break
            taken |= _colour_at(bricks, left) << 2 * (number - 1)
            # A brick in the store is half way home.
            gain = number * _PER_BRICK_HOME // 2
            gain -= _gain(model, state, cell, _lowest(bricks, left), left)
            _note(moves[found], state, TAKE, cell, (taken, number), end, gain)
            found += 1
    return found


@cached
def _list_unloads(model: Record, state: Record, moves: Any, found: int) -> int:
    """On each strip: the whole load, or as many bricks as come out in that strip's colour."""
    load, count, place = state["load"], state["load_count"], state["place"][ATTACKERS]
    for strip in range(COLOURS):
        spot = model["spot"][place, strip]
        end = state["free_at"][ATTACKERS] + model["drive"][place, spot] - model["stow"]
        unloaded = home = 0
        for number in range(1, count + 1):
            end += model["stow"] + model["place"]
            colour = _colour_at(load, count - number)
            unloaded |= colour << 2 * (number - 1)
            home += colour == strip
            last = number == count
            if end <= END and (
                last or (home == number and _colour_at(load, count - number - 1) != strip)
            ):
                gain = _PER_BRICK_HOME * (2 * home - number) - number * _PER_BRICK_HOME // 2
                _note(moves[found], state, UNLOAD, spot, (unloaded, number), end, gain)
                found += 1
    return found


@cached
def _list_moves(model: Record, state: Record, side: int, moves: Any) -> int:
    if side == DEFENDERS:
        found = _list_builds(model, state, moves)
    else:
        found = _list_unloads(model, state, moves, _list_takes(model, state, moves))
    wait = moves[found]
    wait["kind"], wait["side"], wait["place"] = WAIT, side, state["place"][side]
    wait["end"] = min(state["free_at"][side] + _WAIT_TICKS, END)
    wait["bricks"], wait["count"], wait["rate"] = 0, 0, 0.0
    return found + 1


@cached
def list_moves(model: Record, state: Record, side: int, moves: Any) -> int:
    """Fill `moves` with all that the side can finish in time, and return how many there are."""
    _forget_gains(model, state, -1)
    return _list_moves(model, state, side, moves)


@cached
def to_move(state: Record) -> int:
    side = ATTACKERS if state["free_at"][ATTACKERS] < state["free_at"][DEFENDERS] else DEFENDERS
    return side if state["free_at"][side] < END else NOBODY


@cached
def _set_pile(state: Record, cell: int, bricks: int, count: int) -> int:
    """Returns the set of colours whose roads may have changed."""
    role, colours = _role(bricks, count)
    touched, bit = colours, 1 << cell
    state["bricks"][cell], state["count"][cell] = bricks, count
    state["value"][cell] = _castle_value(role)
    state["castles"] = state["castles"] & ~bit | (bit if role > _ROAD else 0)
    for colour in range(COLOURS):
        network = state["network"][colour]
        touched |= (network >> cell & 1) << colour
        state["network"][colour] = network & ~bit | (colours >> colour & 1) << cell
    return touched


@cached
def play(state: Record, move: Record) -> int:
    """Make the move in place. Returns the set of colours whose roads may have changed."""
    place, moved, count = move["place"], move["bricks"], move["count"]
    state["place"][move["side"]], state["free_at"][move["side"]] = place, move["end"]
    if move["kind"] == BUILD:
        for index in range(count):
            state["stock"][_colour_at(moved, index)] -= 1
        below = state["count"][place]
        return _set_pile(state, place, state["bricks"][place] | moved << 2 * below, below + count)
    if move["kind"] == TAKE:
        state["load"] |= moved << 2 * state["load_count"]
        state["load_count"] += count
        left = state["count"][place] - count
        return _set_pile(state, place, _lowest(state["bricks"][place], left), left)
    if move["kind"] == UNLOAD:
        state["load_count"] -= count
        state["load"] = _lowest(state["load"], state["load_count"])
        for index in range(count):
            colour = _colour_at(moved, index)
            home = int(colour == (place - CELLS) // SIDE)
            state["stock"][colour] += 1
            state["home"] += home
            state["astray"] += 1 - home
    return 0


@cached
def play_out(model: Record, state: Record, moves: Any, line: Any) -> int:
    """Play both sides greedily to the end, in place, into `line`. Returns its length."""
    length, touched = 0, -1
    while to_move(state) != NOBODY:
        _forget_gains(model, state, touched)
        best = 0
        for index in range(_list_moves(model, state, to_move(state), moves)):
            if moves[index]["rate"] > moves[best]["rate"]:
                best = index
        line[length] = moves[best]
        touched = play(state, moves[best])
        length += 1
    return length
