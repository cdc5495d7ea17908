"""A trajectory under way, and the feedback that keeps the robot on it."""

import math

from rm_common.geometry import Pose, Twist, rotate
from rm_nav.curve import TURN_SCALE
from rm_nav.trajectory import Trajectory

_LEAD = 0.038  # s by which the chassis lags behind its commands
_ARRIVED = 0.01  # m or rad
_RESTING_SPEED = 0.05  # m/s
_HEADING = 1.8  # times the gain; unequal wheels turn the robot, and its corners then stick out
_UNDER_WAY, _USUAL_LAG = 0.5, 0.015  # m/s and m
_WAITING_RATE, _MOST_WAITING = 12.0, 0.3  # 1/s, and share of the time


class TrajectoryTracker:
    def __init__(self, trajectory: Trajectory, start_time: float, top_speed: float) -> None:
        """`top_speed` also holds for a robot that has fallen behind."""
        self.trajectory, self.start_time, self._top_speed = trajectory, start_time, top_speed
        self.braking = False

    def time_left(self, now: float) -> float:
        return self.start_time + self.trajectory.duration - now

    def brake(self, now: float) -> None:
        if not self.braking:
            self.braking = True
            self.trajectory.brake(now - self.start_time + _LEAD)

    def wait_for(self, now: float, pose: Pose, dt: float) -> float:
        """Hold the clock back for a robot that lags, and say by how far it does.

        If it made up the time, it would come to the next corner too fast to brake for it.
        """
        planned, (vx, vy, _) = self.trajectory.at(now - self.start_time)
        if (speed := math.hypot(vx, vy)) < _UNDER_WAY:
            return 0.0
        lag = (vx * (planned.x - pose.x) + vy * (planned.y - pose.y)) / speed
        self.start_time += dt * min(
            _WAITING_RATE * max(lag - _USUAL_LAG, 0.0) / speed, _MOST_WAITING
        )
        return lag

    def error(self, now: float, pose: Pose) -> float:
        """The distance from where the robot should be, or that of a corner by its heading."""
        off = self.trajectory.at(now - self.start_time)[0].relative_to(pose)
        return max(math.hypot(off.x, off.y), TURN_SCALE * abs(off.yaw))

    def arrived(self, now: float, pose: Pose, twist: Twist) -> bool:
        if self.time_left(now) > 0.0 or twist.speed > _RESTING_SPEED:
            return False
        error = self.trajectory.at(math.inf)[0].relative_to(pose)
        return max(math.hypot(error.x, error.y), abs(error.yaw)) < _ARRIVED

    def twist(self, now: float, pose: Pose, gain: float) -> Twist:
        elapsed = now - self.start_time
        error = self.trajectory.at(elapsed)[0].relative_to(pose)
        along_x, along_y, yaw_rate = self.trajectory.at(elapsed + _LEAD)[1]
        vx, vy = rotate(along_x, along_y, -pose.yaw - yaw_rate * _LEAD)
        vx, vy = vx + gain * error.x, vy + gain * error.y
        excess = max(math.hypot(vx, vy) / self._top_speed, 1.0)
        return Twist(vx / excess, vy / excess, yaw_rate + _HEADING * gain * error.yaw)
