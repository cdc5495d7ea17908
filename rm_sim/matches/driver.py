"""A stand-in for the person at the screen, who describes the field and lets the robot work."""

import math
from collections.abc import Callable

import numpy as np

from rm_common import topics
from rm_common.field import SIDE, Colour
from rm_common.messages import FieldBricks, Stage
from rm_common.piles import Colours
from rm_common.raid import described
from rm_common.runtime.lockstep import Lockstep
from rm_sim.bricklayer.settings import MatchSettings
from rm_sim.referees.stage_two import StageTwoReferee

_REACTION = 0.5  # s between looks at the screen
_LATE = 0.2  # share of the descriptions


class Describer:
    """It tells of each pile that changes, by its colours. A mistake lasts until the next change."""

    def __init__(
        self,
        referee: StageTwoReferee,
        tell: Callable[[FieldBricks], None],
        settings: MatchSettings,
        random: np.random.Generator,
    ) -> None:
        self.descriptions = self.mistakes = 0
        self._referee, self._tell, self._settings, self._random = referee, tell, settings, random
        self._looked = -math.inf
        self._seen: dict[int, Colours] = {}
        self._told: dict[int, Colours] = {}
        self._due: dict[int, tuple[float, Colours]] = {}

    def look(self, now: float, video: bool) -> bool:
        """Whether it has looked, which it does twice a second while it has a picture."""
        if not video and self._seen:
            self._looked = now
        if now < self._looked + _REACTION:
            return False
        first, self._looked, lying = not self._seen, now, self._referee.in_cells()
        for cell in range(SIDE * SIDE):
            pile = tuple(brick.colour for brick in lying.get(cell, ()))
            if pile != self._seen.get(cell):
                late = not first and self._random.random() < _LATE
                delay = self._random.uniform(0.0, self._settings.description_delay) * late
                self._seen[cell], self._due[cell] = pile, (now + delay, self._as_told(pile))
        for cell in [cell for cell, (due, _) in self._due.items() if due <= now]:
            self._told[cell] = self._due.pop(cell)[1]
        self._tell(described({cell: pile for cell, pile in self._told.items() if pile}))
        return True

    def _as_told(self, pile: Colours) -> Colours:
        """A brick or a layer too many or too few, another colour, or nothing at all."""
        self.descriptions += 1
        if self._random.random() >= self._settings.description_errors:
            return pile
        self.mistakes += 1
        others = [colour for colour in Colour if colour not in pile[-1:]]
        other = others[self._random.integers(len(others))]
        top = pile[-1:] or (other,)
        slips = pile + top, pile + 2 * top, pile[:-1], pile[:-2], (other,) * len(pile), ()
        wrong = [slip for slip in slips if slip != pile]
        return wrong[self._random.integers(len(wrong))]


class StandInDriver:
    """It never touches the sticks. In a blackout it is idle."""

    def __init__(self, robot: Lockstep, describer: Describer) -> None:
        self.hand_backs = 0
        self.stops: list[str] = []  # why the robot gave up, each time that it did
        self.carries_on = True
        self.describer, self._robot, self._clock_runs = describer, robot, False

    def act(self, now: float, video: bool, kick_off: float | None) -> None:
        looked = self.describer.look(now, video)
        if kick_off is not None and not self._clock_runs:  # a late robot joins the running clock
            self._clock_runs = self._robot["copilot"].start_clock(kick_off).success
        if not (looked and video and self._clock_runs):
            return
        state = self._robot.latest[topics.MISSION_STATE]
        self.hand_backs += state.stage is Stage.PAUSED
        if state.stage is Stage.FAILED and state.activity not in self.stops[-1:]:
            self.stops.append(state.activity)
        if self.carries_on and state.stage not in (Stage.PLAYING, Stage.DONE):
            self._robot.call("copilot/carry_on")
