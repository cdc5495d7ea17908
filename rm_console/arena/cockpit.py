"""One robot as a player meets it: what the page shows of it, and what the player's hands order."""

import math
from collections import deque
from dataclasses import replace
from functools import partial
from typing import Any

from rm_common import topics
from rm_common.combat import FlightCommand, GimbalCommand, Harm, Hurt
from rm_common.control import clamp
from rm_common.geometry import wrap
from rm_common.messages import Driver, Mode
from rm_common.runtime.component import Host
from rm_console.controls import Button, Controls
from rm_console.gunner import Gunner
from rm_console.phone.codes import coded
from rm_console.settings import GunnerSettings

_SHOWN: tuple[topics.Topic[Any], ...] = (
    *(topics.REFEREE_STATE, topics.LAUNCHER_STATE, topics.CHASSIS_STATE),
    *(topics.GIMBAL_STATE, topics.GIMBAL_HEADING, topics.TARGET),
)
_TIMEOUT, _DISARMING = 0.5, 1.5  # s of silence, after which the hands let go, and it disarms
_SPREADING, _FASTEST = 0.05, 6.0  # s over which a move of the mouse is spread, and rad/s
_MOST_OWED = 1.5  # rad
_HIT_SHOWN = 1.0  # s
_CLIMB = 0.6  # m/s


class Cockpit:
    """Every reading is one that the robot itself has. `plates` are the ways that they face."""

    def __init__(
        self, host: Host, settings: GunnerSettings, plates: tuple[float, ...], capacitor: float
    ) -> None:
        self._host, self._plates, self._capacitor = host, plates, capacitor
        self._gunner, self._controls = Gunner(settings, _TIMEOUT, toggles=False), Controls()
        self._heard, self._owed, self._climb = -math.inf, [0.0, 0.0], 0.0
        self._unused = False  # the latest controls; a click must not be lost between two steps
        self._latest, self._hits = (
            dict[topics.Topic[Any], Any](),
            deque[tuple[float, float]](maxlen=8),
        )
        self._drive, self._mode = (
            host.outlet(topics.DRIVE[Driver.REMOTE]),
            host.outlet(topics.DRIVE_MODE),
        )
        self._gimbal, self._fly = host.outlet(topics.GUNNER), host.outlet(topics.FLIGHT_COMMAND)
        for topic in _SHOWN:
            host.listen(topic, partial(self._latest.__setitem__, topic))
        host.listen(topics.HURT, self._feel)

    def hear(
        self, controls: Controls, mouse: tuple[float, float], climb: float, now: float
    ) -> None:
        """`mouse` is the angle that it has moved by, and `now` is wall time."""
        self._owed = [clamp(a + b, _MOST_OWED) for a, b in zip(self._owed, mouse, strict=True)]
        clicked = self._controls.held & {Button.FIRE} if self._unused else frozenset()
        self._controls, self._unused = replace(controls, held=controls.held | clicked), True
        self._climb, self._heard = climb, now

    def step(self, now: float, dt: float) -> None:
        """Call while a player has the robot. `dt` is simulated time."""
        left, up = (clamp(owed / _SPREADING, _FASTEST) * (abs(owed) > 1e-4) for owed in self._owed)
        self._owed, self._unused = [self._owed[0] - left * dt, self._owed[1] - up * dt], False
        self._gunner.hear(replace(self._controls, mouse=(left, up)), self._heard)
        orders = self._gunner.step(now)
        if orders.mode is not None:
            self._mode(orders.mode)
        if orders.twist is not None:
            self._drive((0.0, orders.twist))
        if orders.gimbal is not None and self._climb:
            self._fly(FlightCommand(up=_CLIMB * self._climb))
        if now < self._heard + _DISARMING:
            self._gimbal(orders.gimbal or GimbalCommand())

    def readings(self) -> dict[str, object] | None:
        if not self._latest.keys() >= set(_SHOWN[:-1]):
            return None
        referee, launcher, chassis, gimbal = (self._latest[topic] for topic in _SHOWN[:4])
        target, now = self._latest.get(topics.TARGET), self._host.now()
        problem = (chassis.problem or gimbal.problem or launcher.problem) * (referee.health > 0)
        return {
            "health": referee.health,
            "full_health": referee.full_health,
            "heat": round(launcher.heat),
            "heat_limit": launcher.heat_limit,
            "capacitor": round(chassis.energy.capacitor / self._capacitor, 2)
            if self._capacitor
            else None,
            "rounds": referee.rounds,
            "armed": launcher.armed,
            "running": chassis.mode is gimbal.mode is Mode.RUNNING,
            "tracking": bool(target and target.confirmed and now - target.stamp < _TIMEOUT),
            "hits_from": [
                round(wrap(way - gimbal.yaw), 2)
                for when, way in self._hits
                if now - when < _HIT_SHOWN
            ],
            "problem": coded(problem),
        }

    def _feel(self, hurt: Hurt) -> None:
        gimbal, heading = (self._latest.get(t) for t in _SHOWN[3:5])
        if hurt.cause is Harm.SHOT and gimbal and heading and hurt.plate < len(self._plates):
            self._hits.append((hurt.stamp, gimbal.yaw - heading.yaw + self._plates[hurt.plate]))
