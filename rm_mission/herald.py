"""Tells the ally what this robot is doing."""

import math

from rm_common.alliance import AllyReport
from rm_common.camera import Floats
from rm_common.robot import Robot
from rm_mission.claims import standing
from rm_mission.pilot import Pilot
from rm_mission.script import Script

_INTERVAL = 0.1  # s; a new claim on floor or cells is told at once


class Herald:
    def __init__(self) -> None:
        self._told: tuple[object, ...] = ()
        self._told_at = -math.inf

    def report(
        self, robot: Robot, pilot: Pilot, script: Script | None, playing: bool
    ) -> AllyReport | None:
        now, pose, number = pilot.inputs.now, pilot.pose, pilot.settings.number
        news = pilot.motion, script and script.dispatcher.trip
        if news == self._told and 0.0 <= now - self._told_at < _INTERVAL:
            return None
        self._told, self._told_at = news, now
        if script is None:
            here = _flat(standing(robot, pose))
            return AllyReport(now, number, False, here, 1, (), (), pose, 0.0, (), (), ())
        work, (claim, stops_within) = script.dispatcher, script.navigator.claimed()
        free = work.free(now, pose)
        return AllyReport(
            now,
            number,
            playing,
            _flat(claim),
            stops_within,
            _flat(script.navigator.wish),
            work.claimed,
            free.pose,
            free.delay,
            tuple(work.laid),
            tuple(script.stock.tried),
            tuple(script.stock.taken),
        )


def _flat(boxes: Floats) -> tuple[float, ...]:
    return tuple(boxes.round(3).ravel().tolist())
