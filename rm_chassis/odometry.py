"""Dead reckoning from the wheel encoders and the yaw gyro."""

import math
from collections.abc import Sequence

from rm_chassis.gyro import Gyro
from rm_chassis.kinematics import Mecanum
from rm_common.geometry import Pose, Twist, rotate, wrap

_TREMBLING = 0.02  # rad that standing wheels may move together; speeds are too noisy to go by
_SETTLING_TIME = 0.1  # s at rest before the gyro is taken to read its bias alone


class Odometer:
    """Mecanum wheels slip in turns, so the gyro gives the heading where there is one."""

    def __init__(self, mecanum: Mecanum) -> None:
        self.gyro = Gyro()
        self.yaw = 0.0  # not wrapped
        self.slide = 0j  # m/s forward + i left, that the wheels do not feel
        self._mecanum = mecanum
        self._x = self._y = 0.0
        self._angles: Sequence[float] = (0.0,) * 4
        self._speeds: Sequence[float] = (0.0,) * 4
        self._resting_angles: Sequence[float] = self._angles
        self._still_for = 0.0

    @property
    def pose(self) -> Pose:
        return Pose(self._x, self._y, wrap(self.yaw))

    def set_pose(self, pose: Pose) -> None:
        self._x, self._y = pose.point
        self.yaw += wrap(pose.yaw - self.yaw)

    @property
    def standing(self) -> bool:
        return self._still_for >= _SETTLING_TIME

    @property
    def twist(self) -> Twist:
        twist, rate = self._mecanum.twist(self._speeds), self.gyro.rate
        return twist if rate is None else Twist(twist.vx, twist.vy, rate)

    def update(
        self, now: float, dt: float, angles: Sequence[float], speeds: Sequence[float]
    ) -> None:
        steps = [new - old for new, old in zip(angles, self._angles, strict=True)]
        moved = self._mecanum.twist(steps)
        self._angles, self._speeds = angles, speeds
        self._still_for += dt
        if math.dist(angles, self._resting_angles) > _TREMBLING:
            self._resting_angles, self._still_for = angles, 0.0
        turned = self.gyro.turned(now, dt, moved, self.standing)
        dx, dy = rotate(
            moved.vx + self.slide.real * dt, moved.vy + self.slide.imag * dt, self.yaw + turned / 2
        )
        self._x += dx
        self._y += dy
        self.yaw += turned
