"""Works the gimbal with no person at it: scans, turns to whoever hits it, and fires."""

import math
import random
from collections import deque
from typing import TypeVar

from rm_common import topics
from rm_common.armour import Layout
from rm_common.combat import (
    GimbalCommand,
    GimbalHeading,
    GimbalState,
    Harm,
    Hurt,
    RefereeState,
    Target,
)
from rm_common.control import clamp
from rm_common.geometry import Pose, Twist, wrap
from rm_common.messages import Odometry
from rm_common.runtime.component import OK, Component, Health, Host
from rm_mission.combat.settings import LookoutSettings

_SCAN_RATE, _TURN_RATE, _GAIN = 1.0, 5.0, 7.0  # rad/s, rad/s and 1/s
_STARE = 1.0  # s for which it looks where an enemy was
_FRESH = 0.2  # s
_MEMORY = 64  # targets
Settings = TypeVar("Settings", bound=LookoutSettings)


class Lookout(Component[Settings]):
    """A subclass moves the robot. Nothing but its own sensors tells it of the enemy."""

    PLATES = Layout().headings

    def __init__(self, host: Host, settings: Settings) -> None:
        super().__init__(host, settings)
        self.random = random.Random(settings.seed)
        self.odometry = Odometry(-math.inf, Pose(), Twist())
        self.heading, self.referee = GimbalHeading(-math.inf, 0.0), RefereeState(-math.inf)
        self.gimbal: GimbalState | None = None
        self.targets = deque([Target(-math.inf)], maxlen=_MEMORY)
        self.hurt_at = self._stare_until = -math.inf
        self._stare, self._scanning, self._armed = 0.0, self.random.choice((-1, 1)), False
        self._command = host.outlet(topics.GIMBAL_COMMAND)
        host.listen(topics.ODOM, lambda value: setattr(self, "odometry", value), depth=1)
        host.listen(topics.GIMBAL_STATE, lambda value: setattr(self, "gimbal", value), depth=1)
        host.listen(topics.GIMBAL_HEADING, lambda value: setattr(self, "heading", value), depth=1)
        host.listen(topics.REFEREE_STATE, lambda value: setattr(self, "referee", value), depth=1)
        host.listen(
            topics.LAUNCHER_STATE, lambda state: setattr(self, "_armed", state.armed), depth=1
        )
        host.listen(topics.TARGET, self.targets.append, depth=1)
        host.listen(topics.HURT, self._feel)

    @property
    def in_a_match(self) -> bool:
        return self.referee.running and abs(self.now - self.referee.stamp) < 5 * _FRESH

    @property
    def is_active(self) -> bool:
        return self.in_a_match

    @property
    def is_engaged(self) -> bool:
        return self.targets[-1].confirmed and self.now - self.targets[-1].stamp < _FRESH

    def move(self) -> None:
        raise NotImplementedError

    def attack(self, own: GimbalState) -> GimbalCommand:
        return GimbalCommand(self.now, assist=True, trigger=self._armed)

    def step(self) -> None:
        self.move()
        if (own := self.gimbal) is None:
            return
        if not self.is_active:
            self._command(GimbalCommand(self.now))
        elif self.is_engaged:
            target, self._stare_until = self.targets[-1], self.now + _STARE
            self._stare = math.atan2(target.y - own.y, target.x - own.x)
            self._command(self.attack(own))
        else:
            self._command(self._search(own))

    def health(self) -> Health:
        doing = "engaging" if self.is_engaged else "scanning"
        return OK, doing if self.is_active else "waiting for a match", {}

    def _feel(self, hurt: Hurt) -> None:
        if hurt.cause is Harm.SHOT and 0 <= hurt.plate < len(self.PLATES):
            self.hurt_at = hurt.stamp
            if self.gimbal is not None and self.now > self._stare_until:
                self._stare = self.gimbal.yaw - self.heading.yaw + self.PLATES[hurt.plate]
                self._stare_until = self.now + _STARE

    def _search(self, own: GimbalState) -> GimbalCommand:
        settings = self.settings
        off = wrap(self.odometry.pose.yaw + self.heading.yaw - settings.facing)
        if abs(off) > settings.sweep:
            self._scanning = -1 if off > 0.0 else 1
        if self.now < self._stare_until:
            rate = clamp(_GAIN * wrap(self._stare - own.yaw), _TURN_RATE)
        else:
            rate = self._scanning * _SCAN_RATE
        return GimbalCommand(self.now, rate, _GAIN / 2 * (settings.pitch - own.pitch))
