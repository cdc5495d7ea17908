"""The jaws. The gap at which the jaws stop tells a brick from empty jaws."""

import math

from rm_arm.axis import Axis
from rm_arm.settings import GripSettings
from rm_common.control import Integrator
from rm_common.dimensions import GripperGeometry
from rm_common.field import BRICK_LENGTH, BRICK_WIDTH
from rm_common.messages import Grip
from rm_drivers.motors import Motor

_STOP_CLEARANCE = 0.004  # m; open jaws rest short of their stop
_LEAST_CLEARANCE = 0.025  # m of gap beyond a brick, for the jaws to come down round it
_RELEASE_CLEARANCE = 0.008  # m by which they must have opened, before the gripper may leave
_OPEN_CLEARANCE = 0.095  # the most; long-stroke jaws would otherwise reach the next brick
_LOOSE_CLEARANCE = 0.01  # enough to slide off a brick
_NARROW_CLEARANCE = 0.018
_SLIP = 0.004  # m
_BRAKING = 1.0  # m/s², which the stall current can manage
_TOUCH_MARGIN = 0.003  # m of gap that a slightly turned brick takes up
_SPANS = {Grip.SIDES: BRICK_WIDTH, Grip.ENDS: BRICK_LENGTH}


class Gripper:
    def __init__(self, motor: Motor, geometry: GripperGeometry, settings: GripSettings) -> None:
        self.settings = settings
        self.axis = Axis([motor], 2 * geometry.pinion_radius, settings)
        self._open_stop = geometry.open_stop
        self._squeeze = Integrator()
        self._held_gap = self._closed_gap = 0.0
        self.closing = False
        self.grip = Grip.SIDES

    @property
    def span(self) -> float:
        """The gap at which the jaws should meet their brick."""
        return _SPANS[self.grip]

    def fits(self, grip: Grip) -> bool:
        return self._open_stop - _STOP_CLEARANCE >= _SPANS[grip] + _LEAST_CLEARANCE

    @property
    def gap(self) -> float:
        return self.axis.position

    @property
    def on_brick(self) -> bool:
        return self.axis.stalled and abs(self.gap - self.span) <= self.settings.width_tolerance

    @property
    def empty(self) -> bool:
        """Whether the jaws have closed further than a brick would let them."""
        return self.gap < self.span - self.settings.width_tolerance

    @property
    def slipped(self) -> bool:
        """Whether the jaws have closed any further than on the brick that they took."""
        return self.empty or self.gap < self._held_gap - _SLIP

    @property
    def steady(self) -> bool:
        """Whether there is no first sign of that."""
        return self.gap > self._held_gap - _SLIP / 4

    def note_grip(self) -> None:
        self._held_gap = min(self.gap, self.span)  # a brick that was askew may still straighten

    @property
    def released(self) -> bool:
        # Jaws that last closed on something wider, or in the other grip, need not open so far.
        wanted = max(self._closed_gap, self.span) + _RELEASE_CLEARANCE
        return self.gap >= min(wanted, self.span + _LEAST_CLEARANCE)

    def set_homed(self) -> None:
        self.grip = Grip.SIDES
        self.axis.set_position(self._open_stop)

    def seek_stop(self) -> None:
        self.closing = False
        self.axis.seek_stop(1)

    def hold(self) -> None:
        self.closing = False
        self.axis.hold()

    def open(self) -> None:
        self.closing = False
        self.axis.move_to(min(self._open_stop - _STOP_CLEARANCE, self.span + _OPEN_CLEARANCE))

    def loosen(self) -> None:
        """Let go of a brick without pushing its neighbour away."""
        self.closing = False
        self.axis.move_to(self.span + _LOOSE_CLEARANCE)

    def narrow(self) -> None:
        """Close in on a brick without touching it, so that little is left to do once they land."""
        self.closing = False
        self.axis.move_to(self.span + _NARROW_CLEARANCE)

    def close(self) -> None:
        if not self.closing:
            self._squeeze.reset()
        self.closing = True

    def current(self, dt: float) -> float:
        if self.closing:
            self._closed_gap = self.gap
            self.axis.push(-self._closing_speed(), self._squeezing_current(dt))
        return self.axis.current(dt)

    def _closing_speed(self) -> float:
        # The rotor's inertia makes the jaws heavy: if they hit fast, they bounce off the brick.
        settings = self.settings
        if self.gap < self.span - _SLIP / 4 and self.gap < self._held_gap:
            return settings.closing_speed  # the sooner a loss shows, the better
        to_go = max(self.gap - self.span - _TOUCH_MARGIN, 0.0)
        gentle = math.sqrt(settings.touch_speed**2 + 2 * _BRAKING * to_go)
        return min(gentle, settings.closing_speed)

    def _squeezing_current(self, dt: float) -> float:
        settings = self.settings
        if settings.strategy == "stall":
            return settings.current
        if settings.strategy == "leaky":
            self._squeeze.leak(dt / settings.leak_time)
        error = self.gap - (self.span - settings.overshoot)
        increment = settings.squeeze_ki * error * dt
        return max(
            self._squeeze.output(settings.squeeze_kp * error, increment, settings.current), 0.0
        )
