"""Poses and velocities in the plane: x forward, y left, yaw counter-clockwise."""

import math
from dataclasses import dataclass

Point = tuple[float, float]
Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]  # x, y, z, w, of length 1


def wrap(angle: float, period: float = math.tau) -> float:
    """The equivalent angle nearest to zero. A brick repeats every pi, a castle every pi / 2."""
    return math.remainder(angle, period)


def squared_up(heading: float) -> float:
    """The nearest heading that is square to the field."""
    return heading - wrap(heading, math.pi / 2)


def rotate(x: float, y: float, angle: float) -> Point:
    cos, sin = math.cos(angle), math.sin(angle)
    return cos * x - sin * y, sin * x + cos * y


@dataclass(frozen=True, slots=True)
class Pose:
    """Where a child frame stands in its parent, which is also the transform from one to other."""

    x: float = 0.0
    y: float = 0.0
    yaw: float = 0.0

    @property
    def point(self) -> Point:
        return self.x, self.y

    def apply(self, point: Point) -> Point:
        """A point of the child frame, in the parent frame."""
        x, y = rotate(*point, self.yaw)
        return self.x + x, self.y + y

    def compose(self, child: "Pose") -> "Pose":
        return Pose(*self.apply(child.point), wrap(self.yaw + child.yaw))

    def inverse(self) -> "Pose":
        return Pose(*rotate(-self.x, -self.y, -self.yaw), -self.yaw)

    def relative_to(self, origin: "Pose") -> "Pose":
        return origin.inverse().compose(self)


@dataclass(frozen=True, slots=True)
class Twist:
    """A velocity in the robot's own frame, in m/s and rad/s."""

    vx: float = 0.0
    vy: float = 0.0
    yaw_rate: float = 0.0

    @property
    def speed(self) -> float:
        return math.hypot(self.vx, self.vy)


def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def rotate_by(rotation: Quaternion, vector: Vector) -> Vector:
    axis, w = rotation[:3], rotation[3]
    once = cross(axis, vector)
    x, y, z = (v + 2 * (w * a + b) for v, a, b in zip(vector, once, cross(axis, once), strict=True))
    return x, y, z
