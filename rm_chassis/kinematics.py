"""Mecanum kinematics. Seen from above, the rollers on top of the four wheels form an X."""

from collections.abc import Sequence

from rm_common.base import Base
from rm_common.geometry import Twist


class Mecanum:
    """Wheels are ordered front right, front left, rear left, rear right; forward is positive."""

    def __init__(self, base: Base) -> None:
        self._radius = base.wheel_radius
        self._lever = (base.track + base.wheelbase) / 2

    def wheel_speeds(self, twist: Twist) -> list[float]:
        """In rad/s."""
        forward, left = twist.vx / self._radius, twist.vy / self._radius
        turn = self._lever * twist.yaw_rate / self._radius
        return [
            forward + left + turn,
            forward - left - turn,
            forward + left - turn,
            forward - left + turn,
        ]

    def twist(self, wheel_speeds: Sequence[float]) -> Twist:
        """The least-squares body velocity. Given wheel angles, it is the body's displacement."""
        front_right, front_left, rear_left, rear_right = wheel_speeds
        scale = self._radius / 4
        return Twist(
            scale * (front_right + front_left + rear_left + rear_right),
            scale * (front_right - front_left + rear_left - rear_right),
            scale * (front_right - front_left - rear_left + rear_right) / self._lever,
        )


def scale_within(values: list[float], limit: float) -> list[float]:
    """Shrink all wheels' values alike until none passes the limit, which keeps the direction."""
    largest = max(map(abs, values))
    return values if largest <= limit else [value * (limit / largest) for value in values]
