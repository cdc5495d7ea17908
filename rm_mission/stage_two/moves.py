"""Carries out one of the adviser's moves, brick by brick."""

import itertools

from rm_common.dimensions import SHELVES
from rm_common.field import Colour, cell_centre
from rm_mission.skills.context import Pilot, Skill
from rm_mission.skills.stacking import Stacking
from rm_mission.stage_two.evasion import Blocked
from rm_nav.field_state import FieldState
from rm_planner.adviser import Build, Move, Take, Unload

_WAIT = 2.0  # s, after which it is worth asking again


class Job:
    """Progress is read off the survey and the arm, so `run` can be dropped and begun again."""

    def __init__(self, move: Move, survey: FieldState, aboard: int) -> None:
        self.move, self._aboard = move, aboard
        self._loading = False
        self._pile = _colours(survey, move.cell) if isinstance(move, Build | Take) else ()

    def run(self, mason: Stacking, pilot: Pilot) -> Skill[None]:
        match self.move:
            case Build(cell, bricks):
                while left := self._left_to_lay(mason.survey, cell, bricks):
                    yield from self._build_on(mason, cell, left)
                    mason.catch_up()
            case Take(cell, bricks):
                while len(mason.aboard) < self._aboard + len(bricks):
                    taken = len(mason.aboard) - self._aboard
                    if _colours(mason.survey, cell) != self._pile[: len(self._pile) - taken]:
                        raise Blocked("the pile has changed")
                    yield from mason.take(cell)
                    mason.catch_up()
            case Unload(strip, bricks):
                while len(mason.aboard) > self._aboard - len(bricks):
                    yield from mason.unload(strip)
            case _:
                yield from pilot.rest(_WAIT)

    def _left_to_lay(
        self, survey: FieldState, cell: int, bricks: tuple[Colour, ...]
    ) -> tuple[Colour, ...]:
        pile, wanted = _colours(survey, cell), self._pile + bricks
        if pile != wanted[: len(pile)] or len(pile) < len(self._pile):
            raise Blocked("the pile has changed")
        return wanted[len(pile) :]

    def _build_on(self, mason: Stacking, cell: int, left: tuple[Colour, ...]) -> Skill[None]:
        """Handle one brick. A trip's load is of one colour."""
        colour, seating, aboard = left[0], mason.needs_seating(cell), mason.aboard
        at_hand = _run_of(colour, aboard[::-1])
        room = SHELVES + (not seating) - len(aboard)  # seating needs the gripper
        short = min(_run_of(colour, left) - at_hand, room)
        self._loading = short > 0 and (self._loading or not at_hand)
        if self._loading:
            yield from mason.load(colour, short, cell_centre(cell))
        elif room < 0 or not at_hand:  # full of what was left over from moves that failed
            yield from mason.unload(aboard[-1] or colour)
        elif seating:
            yield from mason.seat(cell)
        else:
            yield from mason.lay(cell)


def _run_of(colour: Colour, bricks: tuple[Colour | None, ...]) -> int:
    return len(list(itertools.takewhile(lambda other: other is colour, bricks)))


def _colours(survey: FieldState, cell: int) -> tuple[Colour, ...]:
    return tuple(brick.colour for brick in survey.piles.get(cell, ()))
