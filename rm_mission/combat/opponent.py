"""The `opponent` component: a simple driver for a simulated infantry or drone."""

import math

from rm_common import topics
from rm_common.combat import GimbalCommand, GimbalState
from rm_common.errors import InputError
from rm_common.field import GRAVITY
from rm_common.geometry import Point, Twist, rotate, wrap
from rm_common.messages import DriveMode, Driver
from rm_common.runtime.component import Host
from rm_mission.combat.lookout import Lookout
from rm_mission.combat.settings import OpponentSettings

_ARRIVED, _TOO_NEAR = 0.25, 1.3  # m from a point, and from an enemy
_PATIENCE = 2.0  # s beyond a leg's time, after which it is taken to be blocked
_ALARM = 2.0  # s for which it spins after a hit
_REACTION, _HAND_GAIN = 0.2, 10.0  # s and 1/s, of a person
_BALL_SPEED, _ON_TARGET = 26.5, 0.2  # m/s over a usual flight, and m


class Opponent(Lookout[OpponentSettings]):
    """It drives up and down its route by odometry alone, and spins while it fights."""

    def __init__(self, host: Host, settings: OpponentSettings) -> None:
        super().__init__(host, settings)
        self._route, self._next, self._way = [(0.0, 0.0), *route_of(settings.route)], 0, 1
        self._deadline = self._speed = self._turned_back = 0.0
        self._drive, self._mode = (
            host.outlet(topics.DRIVE[Driver.MISSION]),
            host.outlet(topics.DRIVE_MODE),
        )

    def move(self) -> None:
        if not self.is_active or len(self._route) < 2:
            return
        pose, now = self.odometry.pose, self.now
        if self._is_too_near() and now > self._turned_back + _PATIENCE:
            self._way, self._turned_back, self._deadline = -self._way, now, 0.0
        if math.dist(pose.point, self._route[self._next]) < _ARRIVED or now > self._deadline:
            self._take_next_point()
        x, y = self._route[self._next]
        course = math.atan2(y - pose.y, x - pose.x) - pose.yaw - self.heading.yaw
        fighting = self.is_engaged or now < self.hurt_at + _ALARM
        self._mode(DriveMode(spin=fighting, by_gimbal=True, follow=True))
        self._drive((now, Twist(*rotate(self._speed, 0.0, course))))

    def attack(self, own: GimbalState) -> GimbalCommand:
        """A person judges range and lead without fault, but is late and cannot time a spin."""
        assisted = super().attack(own)
        if self.settings.assist:
            return assisted
        seen = next((t for t in reversed(self.targets) if t.stamp <= self.now - _REACTION), None)
        if seen is None or not seen.confirmed:
            return GimbalCommand(self.now)
        distance = math.hypot(seen.x - own.x, seen.y - own.y)
        flight, vx, vy = distance / _BALL_SPEED, seen.vx - own.vx, seen.vy - own.vy
        x = seen.x + seen.vx * (self.now - seen.stamp) + vx * flight - own.x
        y = seen.y + seen.vy * (self.now - seen.stamp) + vy * flight - own.y
        height = sum(seen.heights) / 2 + GRAVITY * flight**2 / 2
        yaw = wrap(math.atan2(y, x) - own.yaw)
        pitch = math.atan2(height, distance - seen.radii[0]) - own.pitch
        rates = _HAND_GAIN * yaw + (x * vy - y * vx) / distance**2, _HAND_GAIN * pitch
        on_target = math.hypot(yaw, pitch) * distance < _ON_TARGET
        return GimbalCommand(self.now, *rates, trigger=assisted.trigger and on_target)

    def _is_too_near(self) -> bool:
        target, own = self.targets[-1], self.gimbal
        if own is None or not self.is_engaged:
            return False
        x, y = target.x - own.x, target.y - own.y
        return math.hypot(x, y) < _TOO_NEAR and x * own.vx + y * own.vy > 0.0

    def _take_next_point(self) -> None:
        if not 0 <= self._next + self._way < len(self._route):
            self._way = -self._way
        self._next += self._way
        self._speed = self.random.uniform(0.6, 1.0) * self.settings.speed
        distance = math.dist(self.odometry.pose.point, self._route[self._next])
        self._deadline = self.now + 2 * distance / self._speed + _PATIENCE


def route_of(text: str) -> list[Point]:
    try:
        numbers = list(map(float, text.replace(",", " ").split()))
    except ValueError:
        numbers = [math.nan]
    if len(numbers) % 2 or not math.isfinite(sum(numbers)):
        raise InputError(f"opponent.route must be pairs of numbers, not {text!r}")
    return list(zip(numbers[::2], numbers[1::2], strict=True))
