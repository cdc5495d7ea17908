"""The parallelogram lift: its stations, and the weight that its motors carry."""

import math
from collections.abc import Sequence

from rm_arm.axis import Axis
from rm_arm.settings import LiftSettings
from rm_arm.swing_model import SwingModel
from rm_common.control import clamp
from rm_common.dimensions import Dimensions
from rm_common.field import BRICK_MASS, GRAVITY
from rm_drivers.motors import Motor

_PARKING_CLEARANCE = 0.03  # m from the shelves
_INTERLOCK_CLEARANCE = 0.015
_MOST_SLIP = 0.045  # rad; 14 mm at a castle and 8 mm at the shelf, which is less than a lip
_MOST_FLOOR_SLIP = 0.09  # rad, or 29 mm; a hard shove moves a brick 17 mm down in the jaws
_HOVER = 0.1  # rad above the travelling angle
_SETTING_OFF = 0.07  # s
_MOST_OVERRUN = 0.1  # rad
_OVER_SHELF = 0.001  # m; a brick that has ridden up in the jaws is let go this high
_RELEASE_HEIGHT = 0.0015  # m; a brick is let go this high, so that it is never pressed down


class Lift:
    def __init__(self, motors: Sequence[Motor], robot: Dimensions, settings: LiftSettings) -> None:
        lift = self._geometry = robot.lift
        self.axis = Axis(motors, 1 / lift.reduction, settings)
        self.motors = motors
        self._model = SwingModel(self.axis)
        self._solo: list[Axis] = []
        # Each pair is indexed by whether the gripper holds a brick.
        loads = (False, True)
        self._parked = [robot.angle_outside_store(load, _PARKING_CLEARANCE) for load in loads]
        self._outside = [robot.angle_outside_store(load, _INTERLOCK_CLEARANCE) for load in loads]
        torque_per_amp = lift.reduction * sum(m.wiring.model.torque_constant for m in motors)
        unbalanced = (1 - lift.balance) * (robot.gripper.mass + lift.link_mass / 2)
        self._level_current = [
            (unbalanced + load * BRICK_MASS) * GRAVITY * lift.length / torque_per_amp
            for load in loads
        ]

    @property
    def above_castles(self) -> bool:
        return self.axis.position >= self._geometry.travel_angle

    @property
    def raised(self) -> bool:
        """Or swinging up so fast that it will be, before a chassis at rest has moved."""
        axis, angle = self.axis, self._geometry.travel_angle
        rising = axis.velocity > 0.0 and axis.target > angle
        return axis.position + _SETTING_OFF * axis.velocity * rising >= angle

    def hold_separately(self) -> None:
        """Let each motor hold by its own encoder, since the other's can no longer be trusted."""
        if not self._solo:
            scale, settings = 1 / self._geometry.reduction, self.axis.settings
            self._solo = [Axis([motor], scale, settings) for motor in self.motors]
            for axis in self._solo:
                axis.measure()
                axis.hold()

    def rejoin(self) -> None:
        self._solo = []

    def landed(self, gripping: bool) -> bool:
        """Whether it has arrived, or a brick in the jaws has stopped it just short."""
        to_floor = self.axis.target < self._geometry.floor_angle + _MOST_SLIP
        slip = _MOST_FLOOR_SLIP if to_floor else _MOST_SLIP
        return self.axis.arrived or (gripping and self.axis.blocked_within(slip))

    def outside_store(self, holding: bool) -> bool:
        """Whether the gripper is clear of the shelves, and not on its way to them."""
        return max(self.axis.position, self.axis.target) <= self._outside[holding]

    def set_homed(self) -> None:
        self.axis.set_position(self._geometry.lower_stop)

    def parking_angle(self, holding: bool) -> float:
        return self._parked[holding]

    def park(self, holding: bool) -> None:
        """Wait just outside the store, above the castles and out of the camera's view."""
        self.axis.move_to(self._parked[holding])

    def hover(self) -> None:
        """Come down as far as is safe wherever the robot stands."""
        self.axis.move_to(self._geometry.travel_angle + _HOVER)

    def to_layer(self, layer: int, holding: bool) -> None:
        self._move_above(self._geometry.layer_angle(layer), holding * _RELEASE_HEIGHT)

    def to_shelf(self, holding: bool) -> None:
        """The arc is slanted there, so a brick taken lower than it was left sits off centre."""
        self._move_above(self._geometry.shelf_angle, _OVER_SHELF * (not holding))

    def currents(self, dt: float, holding: bool) -> list[float]:
        if not self._solo:
            weight = self._level_current[holding] * math.cos(self.axis.position)
            amps = self.axis.current(dt, weight + self._model.current())
            self._model.watch()
            if not self.axis.setpoint_speed:  # it may be blocked, and so stay at its limit for long
                amps = clamp(amps, self.motors[0].wiring.model.rated_current)
            return [amps] * len(self.motors)
        for axis in self._solo:
            axis.measure()
            # One motor may not stop the arm in time. It then stays, and does not swing back.
            returning = axis.velocity * (axis.target - axis.position) > 0.0
            if returning and axis.lag > _MOST_OVERRUN:
                axis.hold()
        return [axis.current(dt) for axis in self._solo]

    def _move_above(self, angle: float, height: float) -> None:
        self.axis.move_to(angle + height / (self._geometry.length * math.cos(angle)))
