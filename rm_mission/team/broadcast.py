"""Tells the ally what this robot is doing."""

import math

from rm_common.alliance import TeamReport
from rm_common.camera import Floats
from rm_common.dimensions import Dimensions
from rm_mission.skills.context import Pilot
from rm_mission.stage_one.behaviour import Script
from rm_mission.team.claims import standing

_INTERVAL = 0.1  # s; a new claim on floor or cells is told at once


class Herald:
    def __init__(self) -> None:
        self._told: tuple[object, ...] = ()
        self._told_at = -math.inf

    def report(
        self, robot: Dimensions, pilot: Pilot, script: Script | None, playing: bool
    ) -> TeamReport | None:
        now, pose, number = pilot.inputs.now, pilot.pose, pilot.settings.number
        news = pilot.motion, script and script.dispatcher.trip
        if news == self._told and 0.0 <= now - self._told_at < _INTERVAL:
            return None
        self._told, self._told_at = news, now
        if script is None:
            here = _flat(standing(robot, pose))
            return TeamReport(now, number, False, here, 1, (), (), pose, 0.0, (), (), ())
        work, (claim, stops_within) = script.dispatcher, script.navigator.claimed()
        free = work.free(now, pose)
        return TeamReport(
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
