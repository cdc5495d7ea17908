"""The `patrol` component: a sentry finds its rail's ends, and runs between them irregularly."""

import math

from rm_common import topics
from rm_common.armour import SENTRY_LAYOUT
from rm_common.combat import RailState
from rm_common.geometry import Twist
from rm_common.messages import Driver
from rm_common.runtime.component import Host, Reply, reply
from rm_mission.combat.lookout import Lookout
from rm_mission.combat.settings import PatrolSettings

_LEGS = (0.8, 2.5)  # m
_SLOWEST = 0.55  # of its speed
_DASH = 3.0  # m/s; the rail gives what its power allows
_DODGING = (0.9, 1.8)  # s for which it keeps to one dodge
_STANDING = 1.5  # s at the start, for the gimbal to learn its gyro's bias
_ARRIVED = 0.08  # m


class Patrol(Lookout[PatrolSettings]):
    """It patrols during a match, or when told to. The gimbal decides whether it may fire."""

    PLATES = SENTRY_LAYOUT.headings

    def __init__(self, host: Host, settings: PatrolSettings) -> None:
        super().__init__(host, settings)
        self._rail, self._told = RailState(-math.inf), False
        self._began = math.inf
        self._goal, self._speed, self._dodged, self._steady_until = 0.0, 0.0, -math.inf, -math.inf
        self._drive = host.outlet(topics.DRIVE[Driver.MISSION])
        host.listen(topics.RAIL_STATE, lambda state: setattr(self, "_rail", state), depth=1)
        host.listen(topics.ESTOP, lambda pressed: self._practise(self._told and not pressed))
        host.serve("patrol/practise", self._practise, switch=True)

    @property
    def is_active(self) -> bool:
        return self._told or self.in_a_match

    def move(self) -> None:
        rear, front, here = self._rail.rear, self._rail.front, self.odometry.pose.x
        self._began = min(self._began, self.now)
        if not self.is_active or self.now < self._began + _STANDING:
            return
        if rear is None or front is None:
            self._speed, self._goal = -_DASH if rear is None else _DASH, here
        elif self.hurt_at > max(self._dodged, self._steady_until):
            self._dodged, self._steady_until = self.now, self.now + self.random.uniform(*_DODGING)
            self._turn_back(here, rear, front, _DASH)
        elif (self._goal - here) * math.copysign(
            1.0, self._speed
        ) < _ARRIVED or not rear <= self._goal <= front:
            self._turn_back(
                here, rear, front, self.random.uniform(_SLOWEST, 1.0) * self.settings.speed
            )
        self._drive((self.now, Twist(self._speed)))

    def _turn_back(self, here: float, rear: float, front: float, speed: float) -> None:
        way = -1 if self._speed > 0.0 else 1
        if (front - here if way > 0 else here - rear) < min(_LEGS[0], (front - rear) / 2):
            way = -way
        self._goal = min(max(here + way * self.random.uniform(*_LEGS), rear), front)
        self._speed = way * speed

    def _practise(self, on: bool) -> Reply:
        self._told = on
        return reply(accepted="patrolling" if on else "waiting for a match")
