"""What stands behind `rmbot console --sim --robot infantry`: a duel in real time."""

import asyncio
import math
import time
from collections.abc import Mapping, Sequence

import cv2

from rm_common import topics
from rm_common.settings import Values
from rm_console.arena.api import PICTURE_RATE
from rm_console.arena.cockpit import Cockpit
from rm_sim.arena.crew import Crew
from rm_sim.arena.duel import PREPARATION, Duel, Lineups
from rm_sim.combat.view import DriverView
from rm_sim.physics.scene import TIME_STEP

_STEP = topics.ODOM.period
_MAX_LAG = 0.25  # s; a slow computer plays in slow motion, and does not rush afterwards
_BREATH = 0.0005  # s left to the server between steps, however slow they are
_QUALITY = cv2.IMWRITE_JPEG_QUALITY, 75
_PRACTICE = {"sim.time_limit": 3600.0, "sim.rules.window": 0.0}


class LiveDuel:
    """It begins as practice, in which a robot without a player stands still."""

    def __init__(self, lineups: Lineups, values: Values, own: Mapping[str, Values]) -> None:
        self._lineups, self._values, self._own = lineups, values, own
        self.seated, self._stopped = set[int](), False
        self._set_out(practice=True)
        self._duel.play_until(0.0)
        self.settings = self._duel.settings.console
        self.picture(0)  # it compiles

    def seat(self, robot: int, taken: bool) -> None:
        (self.seated.add if taken else self.seated.discard)(robot)
        self._duel.crews[robot].host.call("launcher/arm", False)
        if taken:
            self._duel.take(robot)
        elif not self._practice:
            self._duel.give_back(robot)

    def arm(self, robot: int, on: bool) -> str:
        answer = self._duel.crews[robot].host.call("launcher/arm", on)
        return "" if answer.success else answer.message

    def stop(self) -> None:
        self._stopped = True
        for crew in self._duel.crews:
            crew.host.publish(topics.ESTOP, True)

    def reset(self) -> str:
        self._stopped, living = False, (c for c in self._duel.crews if c.hardware.judge.alive)
        return max([crew.power_up() for crew in living], default="")

    def start(self) -> str:
        if self._stopped:
            return "reset first: emergency stop"
        self._set_out(practice=False)
        return ""

    def picture(self, robot: int) -> bytes:
        """Those who watch one robot share its pictures."""
        drawn, jpeg = self._pictures.get(robot, (-math.inf, b""))
        if time.monotonic() - drawn > 0.7 / PICTURE_RATE:
            jpeg = cv2.imencode(".jpg", self._view.render(robot), _QUALITY)[1].tobytes()
            self._pictures[robot] = time.monotonic(), jpeg
        return jpeg

    def summary(self) -> dict[str, object]:
        duel, limit = self._duel, self._duel.settings.sim.time_limit
        robots = [
            {
                "name": name,
                "health": int(robot.judge.health) if robot.body.LAYOUT else None,
                "taken": number in self.seated,
            }
            for number, (name, robot) in enumerate(zip(self.names, duel.field.robots, strict=True))
        ]
        return {
            "robots": robots,
            "stopped": self._stopped,
            "countdown": round(min(max(-duel.clock, 0.0), PREPARATION), 1),
            "seconds_left": None if self._practice else round(limit - max(duel.clock, 0.0), 1),
            "simulated_time": round(duel.world.time, 2),
            "winner": duel.winner or None,
        }

    async def keep_running(self) -> None:
        due = time.monotonic()
        while True:
            for robot in self.seated:
                self.cockpits[robot].step(time.monotonic(), _STEP)
            for _ in range(round(_STEP / TIME_STEP)):
                self._duel.tick()
            due = max(due + _STEP, time.monotonic() - _MAX_LAG)
            await asyncio.sleep(max(due - time.monotonic(), _BREATH))

    def _set_out(self, practice: bool) -> None:
        values = {"sim.time_limit": 180.0, **self._values, **(_PRACTICE if practice else {})}
        self._duel = duel = Duel(self._lineups, values, self._own)
        self._practice, self._pictures = practice, dict[int, tuple[float, bytes]]()
        self._view = DriverView(duel.field.scenery, duel.field.balls)
        self.names: Sequence[str] = duel.names
        self.cockpits: Sequence[Cockpit] = list(map(_cockpit, duel.crews))
        for robot in range(len(duel.crews)) if practice else self.seated:
            duel.take(robot)


def _cockpit(crew: Crew) -> Cockpit:
    body = crew.hardware.body
    capacitor = body.meter.account.capacitor if body.meter else 0.0  # it starts full
    plates = body.LAYOUT.headings if body.LAYOUT else ()
    return Cockpit(crew.host.connect(), body.settings.gunner, plates, capacitor)
