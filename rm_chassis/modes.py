"""Aids for a driver: field-centric driving, spinning, heading hold, following a gimbal."""

import math

from rm_chassis.odometry import Odometer
from rm_chassis.settings import ChassisSettings
from rm_common.control import clamp
from rm_common.geometry import Twist, rotate, wrap
from rm_common.messages import DriveMode

_TURN_ENDED = 0.1  # rad/s
_MAX_HEADING_ERROR = 0.3  # rad; a robot that was shoved further does not whip back
_FASTEST_FOLLOWING = 4.0  # rad/s
_TRACK_GAIN = 4.0  # 1/s
_MAX_TRACK_ERROR = 0.1  # m


class DriveAids:
    def __init__(self, odometer: Odometer) -> None:
        self.mode = DriveMode()
        self._odometer = odometer
        self._forward = 0.0  # the field-centric heading, in the odometry frame
        self._held_heading: float | None = None
        self._drift = 0.0  # to the left of the stick's direction
        self._look: float | None = None  # the barrel's heading, in the odometry frame

    @property
    def field_centric(self) -> bool:
        return self.mode.field_centric or self.mode.spin or self.mode.by_gimbal

    def look(self, yaw: float | None, age: float = 0.0) -> None:
        """Where the barrel pointed against the chassis, so long ago, or None if that is unknown."""
        odometer = self._odometer
        self._look = None if yaw is None else odometer.yaw - odometer.twist.yaw_rate * age + yaw

    def set_mode(self, mode: DriveMode) -> None:
        if not self.field_centric:
            self._forward = self._odometer.yaw
        self.mode = mode

    def rest(self) -> None:
        """Call while no person drives."""
        self._held_heading, self._drift = None, 0.0

    def apply(self, stick: Twist, settings: ChassisSettings, dt: float) -> Twist:
        """The twist in the robot's frame."""
        actual = self._odometer.twist
        vx, vy = stick.vx, stick.vy
        if self.mode.by_gimbal:
            if self._look is None:  # the driver would not know which way is forward
                return Twist()
            self._forward = self._look
        if self.field_centric:
            vx, vy = rotate(vx, vy, self._forward - self._odometer.yaw)
        if self.mode.spin:
            self._held_heading = None
            return Twist(*self._keep_straight(vx, vy, actual, dt), settings.spin_rate)
        if self.mode.by_gimbal and self.mode.follow:
            self._held_heading, behind = None, wrap(self._forward - self._odometer.yaw)
            return Twist(vx, vy, clamp(settings.follow_gain * behind, _FASTEST_FOLLOWING))
        return self.hold_heading(Twist(vx, vy, stick.yaw_rate), settings)

    def hold_heading(self, stick: Twist, settings: ChassisSettings) -> Twist:
        """The one aid that leaves the direction of travel as it is."""
        yaw_rate = self._yaw_rate(stick.yaw_rate, self._odometer.twist, settings.heading_gain)
        return Twist(stick.vx, stick.vy, yaw_rate)

    def _keep_straight(self, vx: float, vy: float, actual: Twist, dt: float) -> tuple[float, float]:
        """While the robot spins, any lag in the wheels bends its path. Steer against that."""
        speed = math.hypot(vx, vy)
        if speed == 0.0:
            self._drift = 0.0
            return vx, vy
        left_x, left_y = -vy / speed, vx / speed
        sideways = actual.vx * left_x + actual.vy * left_y
        self._drift = clamp(self._drift + sideways * dt, _MAX_TRACK_ERROR)
        return vx - _TRACK_GAIN * self._drift * left_x, vy - _TRACK_GAIN * self._drift * left_y

    def _yaw_rate(self, wanted: float, actual: Twist, gain: float) -> float:
        yaw = self._odometer.yaw
        if wanted != 0.0 or (self._held_heading is None and abs(actual.yaw_rate) > _TURN_ENDED):
            self._held_heading = None
            return wanted
        error = 0.0 if self._held_heading is None else self._held_heading - yaw
        error = clamp(error, _MAX_HEADING_ERROR)
        self._held_heading = yaw + error
        return gain * error
