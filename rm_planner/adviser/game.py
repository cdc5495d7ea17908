"""The game on the time model, in the values that the rest of the robot uses."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rm_common.errors import InputError
from rm_common.field import CELL_SIZE, SIDE, Colour, cell_centre
from rm_common.supply import supply_pose
from rm_planner.adviser import kernel
from rm_planner.adviser.advice import Step
from rm_planner.adviser.moves import WAIT_SECONDS, Build, Move, Take, Unload, Wait
from rm_planner.adviser.situation import RobotState, Situation
from rm_planner.adviser.times import TimeModel
from rm_planner.rules import BUILDING_SECONDS, STAGE_TWO_SECONDS, Pile, Position, Side
from rm_planner.rules.stage_two import BRICKS_PER_COLOUR, BRICKS_PER_LAYER, TOWER_STUDS

Records = NDArray[Any]  # of one of the kernel's dtypes; a state is an array of one

COLOURS, SIDES = tuple(Colour), tuple(Side)
# Where a robot can be: on a cell, or at a strip's inner edge, level with a row or a column.
PLACES = (
    *map(cell_centre, range(kernel.CELLS)),
    *(
        supply_pose(colour, (spot - (SIDE - 1) / 2) * CELL_SIZE, CELL_SIZE).point
        for colour in Colour
        for spot in range(SIDE)
    ),
)


class Game:
    """Lists, times and plays moves. It has working space, so each thread needs its own."""

    def __init__(self, times: TimeModel) -> None:
        self.times = times
        self._model = _model(times).copy()[0]
        self._moves = np.zeros(kernel.MOST_MOVES, kernel.MOVE)
        quickest = min(times.pick, times.place, times.stack, times.prise, WAIT_SECONDS)
        self._line = np.zeros(len(Side) * (kernel.END // _ticks(quickest) + 1), kernel.MOVE)

    def steps(self, situation: Situation, side: Side) -> list[Step]:
        """Each move that the side can finish in time, with the most points a second first."""
        state = self.encode(situation)
        return [self.step(state, move) for move in self.ranked(state, SIDES.index(side))]

    def greedy(self, situation: Situation, side: Side) -> Move:
        """The move that improves the side's margin by the most points a second."""
        state = self.encode(situation)
        return self.step(state, self.ranked(state, SIDES.index(side))[0]).move

    def play(self, situation: Situation, side: Side, move: Move) -> Situation:
        """The situation after a move, with the robot's `free_at` at the move's end."""
        state = self.encode(situation)
        for candidate in self.ranked(state, SIDES.index(side)):
            if self.step(state, candidate).move == move:
                kernel.play(state[0], candidate)
                return self.decode(state, situation.position)
        raise ValueError(f"the {side.value} cannot play {move} now")

    # What follows works on the kernel's records, for the search.

    def ranked(self, state: Records, side: int) -> Records:
        moves = self._moves[: kernel.list_moves(self._model, state[0], side, self._moves)]
        return moves[np.argsort(-moves["rate"], kind="stable")]

    def play_out(self, state: Records) -> Records:
        """Both sides' greedy moves to the end, which are also made on `state`."""
        return self._line[: kernel.play_out(self._model, state[0], self._moves, self._line)].copy()

    def encode(self, situation: Situation) -> Records:
        load, position = situation.attacker.load, situation.position
        if len(load) > self.times.capacity:
            raise InputError(f"the robot carries {self.times.capacity} bricks, not {len(load)}")
        records = np.zeros(1, kernel.STATE)
        state, off_strips = records[0], list(load)
        for cell, pile in position.piles.items():
            bit = np.int64(1) << np.int64(cell)
            state["value"][cell] = round(kernel.UNITS_PER_POINT * pile.value)
            state["castles"] |= bit * pile.is_castle
            for colour in pile.colours:
                state["network"][COLOURS.index(colour)] |= bit
            if self._can_handle(pile):
                state["bricks"][cell], state["count"][cell] = _word(pile.bricks), len(pile.bricks)
                off_strips += pile.bricks
            else:
                state["fixed"] |= bit
        state["stock"] = [max(BRICKS_PER_COLOUR - off_strips.count(colour), 0) for colour in Colour]
        for index, (side, earliest) in enumerate(zip(Side, (0, BUILDING_SECONDS), strict=True)):
            robot = situation.robot(side)
            state["place"][index] = np.argmin([math.dist(robot.point, at) for at in PLACES])
            free_at = min(max(robot.free_at, earliest), STAGE_TWO_SECONDS)
            state["free_at"][index] = round(free_at * kernel.TICKS_PER_SECOND)
        state["load"], state["load_count"] = _word(load), len(load)
        state["home"], state["astray"] = position.home, position.astray
        return records

    def decode(self, records: Records, earlier: Position) -> Situation:
        """`earlier` supplies the piles that no robot can have changed."""
        state = records[0]
        piles = {cell: pile for cell, pile in earlier.piles.items() if not self._can_handle(pile)}
        for cell in np.flatnonzero(state["count"]).tolist():
            piles[cell] = Pile(_colours(state["bricks"][cell], state["count"][cell]))
        loads = (), _colours(state["load"], state["load_count"])
        robots = (
            RobotState(PLACES[place], _seconds(free_at), load)
            for place, free_at, load in zip(state["place"], state["free_at"], loads, strict=True)
        )
        return Situation(Position(piles, int(state["home"]), int(state["astray"])), *robots)

    def step(self, records: Records, record: kernel.Record) -> Step:
        """A kernel's move, as it would be made from this state."""
        kind, side, place, count, word, end, _ = record.item()
        state, bricks = records[0], _colours(word, count)
        move: Move = Wait()
        if kind == kernel.BUILD:
            move = Build(place, bricks, (int(state["count"][place]) + count) // BRICKS_PER_LAYER)
        elif kind == kernel.TAKE:
            move = Take(place, bricks)
        elif kind == kernel.UNLOAD:
            move = Unload(COLOURS[(place - kernel.CELLS) // SIDE], bricks)
        return Step(SIDES[side], move, _seconds(state["free_at"][side]), _seconds(end))

    def _can_handle(self, pile: Pile) -> bool:
        """Of a castle that is no plain tower, the position does not say how the bricks lie."""
        reach = BRICKS_PER_LAYER * self.times.most_layers
        return pile.studs == TOWER_STUDS and len(pile.bricks) <= reach


@lru_cache(maxsize=8)
def _model(times: TimeModel) -> Records:
    records = np.zeros(1, kernel.MODEL)
    model = records[0]
    apart = np.array([[math.dist(one, other) for other in PLACES] for one in PLACES])
    model["drive"] = np.rint(kernel.TICKS_PER_SECOND * np.vectorize(times.drive)(apart))
    to_spots = apart[:, kernel.CELLS :].reshape(len(PLACES), len(Colour), SIDE)
    model["spot"] = kernel.CELLS + SIDE * np.arange(len(Colour)) + to_spots.argmin(axis=2)
    for name in ("pick", "stow", "place", "stack", "prise"):
        model[name] = _ticks(getattr(times, name))
    model["capacity"], model["most_layers"] = times.capacity, times.most_layers
    return records


def _ticks(duration: float) -> int:
    return max(round(duration * kernel.TICKS_PER_SECOND), 1)


def _seconds(ticks: int) -> float:
    return int(ticks) / kernel.TICKS_PER_SECOND


def _word(bricks: Sequence[Colour]) -> int:
    return sum(COLOURS.index(colour) << 2 * index for index, colour in enumerate(bricks))


def _colours(word: int, count: int) -> tuple[Colour, ...]:
    return tuple(COLOURS[word >> 2 * index & 3] for index in range(count))
