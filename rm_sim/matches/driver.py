"""A stand-in for the person at the screen, who describes the field and lets the robot work."""

import math

from rm_common.messages import Laid, Stage
from rm_mission.stage_two.copilot import Copilot
from rm_nav.field_state import FieldState
from rm_sim.referees.stage_two import StageTwoReferee

_REACTION = 0.5  # s between looks at the screen


class StandInDriver:
    """It reads the field without fail and never touches the sticks. In a blackout it is idle."""

    def __init__(self, copilot: Copilot, umpire: StageTwoReferee) -> None:
        self.hand_backs = 0
        self.stops: list[str] = []  # why the robot gave up, each time that it did
        self._copilot, self._umpire = copilot, umpire
        self._looked = -math.inf

    def act(self, now: float, video: bool) -> None:
        if not video:
            self._looked = now
        if now < self._looked + _REACTION:
            return
        self._looked, copilot = now, self._copilot
        self.describe_field(now)
        self.hand_backs += copilot.stage is Stage.PAUSED
        if copilot.stage is Stage.FAILED and copilot.activity not in self.stops[-1:]:
            self.stops.append(copilot.activity)
        if copilot.stage not in (Stage.PLAYING, Stage.DONE):
            copilot.carry_on()

    def describe_field(self, now: float) -> None:
        """The survey keeps only quarter turns, and places to the nearest stud."""
        bricks = (Laid(brick.colour, brick.layer, brick.pose) for brick in self._umpire.lying())
        self._copilot.describe_field(FieldState.of(now, bricks))
