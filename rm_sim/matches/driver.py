"""A stand-in for the person at the screen, who describes the field and lets the robot work."""

import math

from rm_common import topics
from rm_common.field import FIELD_SIZE
from rm_common.messages import FieldBricks, Stage
from rm_common.runtime.lockstep import Lockstep
from rm_sim.referees.stage_two import StageTwoReferee

_REACTION = 0.5  # s between looks at the screen


class StandInDriver:
    """It reads the field without fail and never touches the sticks. In a blackout it is idle."""

    def __init__(self, robot: Lockstep, referee: StageTwoReferee, kick_off: float) -> None:
        self.hand_backs = 0
        self.stops: list[str] = []  # why the robot gave up, each time that it did
        self.carries_on = True
        self._robot, self._referee, self._kick_off = robot, referee, kick_off
        self._clock_runs, self._looked = False, -math.inf

    def act(self, now: float, video: bool) -> None:
        if not self._clock_runs:  # a robot that was switched on late joins the running clock
            self._clock_runs = self._robot["copilot"].start_clock(self._kick_off).success
            if not self._clock_runs:
                return
            self._describe_field()
        if not video:
            self._looked = now
        if now < self._looked + _REACTION:
            return
        self._looked, state = now, self._robot.latest[topics.MISSION_STATE]
        self._describe_field()
        self.hand_backs += state.stage is Stage.PAUSED
        if state.stage is Stage.FAILED and state.activity not in self.stops[-1:]:
            self.stops.append(state.activity)
        if self.carries_on and state.stage not in (Stage.PLAYING, Stage.DONE):
            self._robot.call("copilot/carry_on")

    def _describe_field(self) -> None:
        """The robot keeps only quarter turns, and places to the nearest stud."""
        rows = [
            (brick.colour, max(brick.layer, 0), *brick.pose.point, brick.pose.yaw)
            for brick in self._referee.lying()
            if all(0 < at < FIELD_SIZE for at in brick.pose.point)
        ]
        self._robot.publish(topics.FIELD, FieldBricks(*zip(*rows, strict=True)))
