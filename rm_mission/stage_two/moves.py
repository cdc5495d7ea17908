"""Carries out one of the adviser's moves, brick by brick."""

import itertools

from rm_common.dimensions import SHELVES
from rm_common.field import Colour, cell_centre
from rm_mission.skills.context import Blocked, Context, Skill
from rm_mission.skills.stacking import Stacking
from rm_planner.adviser import Build, Move, Take, Unload

_WAIT = 2.0  # s, after which it is worth asking again


class Job:
    """Progress is read off the world model and the arm, so `run` can be dropped and begun again."""

    def __init__(self, move: Move, context: Context, stacking: Stacking) -> None:
        self.move, self._context, self._stacking = move, context, stacking
        self._aboard, self._loading = len(context.arm.bricks), False
        self._pile = self._colours(move.cell) if isinstance(move, Build | Take) else ()

    def run(self) -> Skill[None]:
        context, stacking = self._context, self._stacking
        match self.move:
            case Build(cell, bricks):
                while left := self._left_to_lay(cell, bricks):
                    yield from self._build_on(cell, left)
                    context.world.catch_up()
            case Take(cell, bricks):
                while (taken := len(context.arm.bricks) - self._aboard) < len(bricks):
                    if self._colours(cell) != self._pile[: len(self._pile) - taken]:
                        raise Blocked("the pile has changed")
                    yield from stacking.take(cell)
                    context.world.catch_up()
            case Unload(strip, bricks):
                while len(context.arm.bricks) > self._aboard - len(bricks):
                    yield from stacking.unload(strip)
            case _:
                yield from context.rest(_WAIT)

    def _colours(self, cell: int) -> tuple[Colour, ...]:
        return tuple(brick.colour for brick in self._context.world.state.piles.get(cell, ()))

    def _left_to_lay(self, cell: int, bricks: tuple[Colour, ...]) -> tuple[Colour, ...]:
        pile, wanted = self._colours(cell), self._pile + bricks
        if pile != wanted[: len(pile)] or len(pile) < len(self._pile):
            raise Blocked("the pile has changed")
        return wanted[len(pile) :]

    def _build_on(self, cell: int, left: tuple[Colour, ...]) -> Skill[None]:
        """Handle one brick. A trip's load is of one colour."""
        stacking, aboard = self._stacking, self._context.arm.bricks
        colour, seating = left[0], stacking.needs_seating(cell)
        at_hand = _run_of(colour, aboard[::-1])
        room = SHELVES + (not seating) - len(aboard)  # seating needs the gripper
        short = min(_run_of(colour, left) - at_hand, room)
        self._loading = short > 0 and (self._loading or not at_hand)
        if self._loading:
            yield from stacking.load(colour, short, cell_centre(cell))
        elif room < 0 or not at_hand:  # full of what was left over from moves that failed
            yield from stacking.unload(aboard[-1] or colour)
        elif seating:
            yield from stacking.seat(cell)
        else:
            yield from stacking.lay(cell)


def _run_of(colour: Colour, bricks: tuple[Colour | None, ...]) -> int:
    return len(list(itertools.takewhile(lambda other: other is colour, bricks)))
