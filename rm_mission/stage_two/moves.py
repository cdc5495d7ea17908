"""Carries out one of the adviser's moves, brick by brick."""

import itertools

from rm_common.dimensions import SHELVES
from rm_common.field import Colour, cell_centre
from rm_common.piles import colours_of
from rm_mission.skills.context import Blocked, Context, Skill
from rm_mission.skills.stacking import Stacking, despite_surprises
from rm_mission.stage_two.account import Account
from rm_planner.adviser import Build, Move, Take, Unload
from rm_planner.rules import Pile
from rm_planner.rules.stage_two import BRICKS_PER_LAYER

_WAIT = 2.0  # s, after which it is worth asking again
_OTHER_PILE = "the pile is not as this move needs it"


class Job:
    """Progress is read off the account and the arm, so `run` can be dropped and begun again."""

    def __init__(self, move: Move, context: Context, stacking: Stacking, account: Account) -> None:
        self.move, self._context, self._stacking, self._account = move, context, stacking, account
        self.cell = move.cell if isinstance(move, Build | Take) else None
        self._aboard, self._loading = len(context.arm.bricks), False

    def run(self) -> Skill[None]:
        match move := self.move:
            case Build():
                yield from despite_surprises(lambda: self._build(move))
            case Take():
                yield from despite_surprises(lambda: self._take(move))
            case Unload():
                yield from self._unload(move)
            case _:
                yield from self._context.rest(_WAIT)

    def _build(self, move: Build) -> Skill[None]:
        cell, below = move.cell, max(BRICKS_PER_LAYER * move.layers, 1) - len(move.bricks)
        while True:
            pile = colours_of(self._account.pile(cell))
            wanted = pile[:below] + move.bricks
            sound = Pile(wanted).is_castle or not move.layers
            if len(pile) < below or pile != wanted[: len(pile)] or not sound:
                yield from self._stacking.refuse(cell, _OTHER_PILE)
            if left := wanted[len(pile) :]:
                yield from self._build_on(cell, left)
            elif self._account.knows(cell):
                return
            else:
                yield from self._stacking.inspect(cell)

    def _take(self, move: Take) -> Skill[None]:
        while (taken := len(self._context.arm.bricks) - self._aboard) < len(move.bricks):
            if colours_of(self._account.pile(move.cell))[-1:] != (move.bricks[taken],):
                yield from self._stacking.refuse(move.cell, _OTHER_PILE)
            yield from self._stacking.take(move.cell)

    def _unload(self, move: Unload) -> Skill[None]:
        while len(aboard := self._context.arm.bricks) > self._aboard - len(move.bricks):
            if not aboard:
                raise Blocked("the robot holds no brick")
            yield from self._stacking.unload(move.strip)
            self._account.note_loot(aboard[-1] or move.strip, move.strip)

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
