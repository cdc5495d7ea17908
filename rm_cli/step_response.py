"""A step on one control loop, and the figures that describe the response."""

import statistics
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from rm_arm.arm import Arm
from rm_chassis.chassis import Chassis
from rm_common.errors import InputError
from rm_common.geometry import Twist
from rm_common.messages import ArmAction, ArmRequest, DriveCommand, Driver, Outcome
from rm_drivers.motors import Motor
from rm_drivers.safety import Safety
from rm_drivers.settings import LOOP_RATE

_DURATION = 1.5  # s
_REST = 1.0  # s before the step, and for braking after it
_SETTLED = 0.02  # of the step
_AVERAGED = 8  # ticks; the noise on one reading of the speed is as wide as that band


@dataclass(frozen=True)
class Response:
    """The joint's travel or the robot's speed, from where it began, and its motor's current."""

    step: float
    times: list[float]
    values: list[float]
    currents: list[float]

    @property
    def rise_time(self) -> float | None:
        """From 10 % to 90 %."""
        shares = np.array(self.values) / self.step
        if shares.max() < 0.9:
            return None
        return self.times[np.argmax(shares >= 0.9)] - self.times[np.argmax(shares >= 0.1)]

    @property
    def overshoot(self) -> float:
        return max(0.0, *(value / self.step - 1 for value in self.values))

    @property
    def settling_time(self) -> float | None:
        """When it enters a band of 2 % for good."""
        outside = [
            n for n, value in enumerate(self.values) if abs(value / self.step - 1) > _SETTLED
        ]
        entered = outside[-1] + 1 if outside else 0
        return self.times[entered] if entered < len(self.times) else None


class StepTest:
    """Advance a script once after each tick of its controller. It fills `response`."""

    def __init__(self, step: float) -> None:
        self.response = Response(step, [], [], [])

    def wheels(self, chassis: Chassis) -> Iterator[None]:
        speeds: deque[float] = deque(maxlen=_AVERAGED)

        def drive(speed: float) -> float:
            odometry = chassis.odometry()
            chassis.drive(DriveCommand(odometry.stamp, Driver.CMD_VEL, Twist(speed)))
            speeds.append(odometry.twist.vx)
            return statistics.fmean(speeds)

        chassis.safety.enable(True)
        yield from self.record(
            lambda: drive(self.response.step), chassis.motors.motors[0], chassis.safety
        )
        for _ in range(round(_REST * LOOP_RATE)):
            drive(0.0)
            yield

    def joint(self, arm: Arm, name: str) -> Iterator[None]:
        """From the homed position: the lift down, the jaws inward, or the chain up."""
        arm.safety.enable(True)
        arm.request(ArmRequest(1, ArmAction.HOME))
        while arm.state().progress.outcome is Outcome.RUNNING:
            yield
        for _ in range(round(_REST * LOOP_RATE)):
            yield
        parts = arm.mechanism
        axis, motor, sign = {
            "lift": (parts.lift.axis, arm.motors.motors[0], -1),
            "jaws": (parts.gripper.axis, arm.motors.motors[2], -1),
            "chain": (parts.store.axis, arm.motors.motors[3], 1),
        }[name]
        start, parts.store.wanted_shelf = axis.target, None
        if not arm.safety.problem:
            axis.move_to(start + sign * self.response.step)
        yield from self.record(lambda: sign * (axis.position - start), motor, arm.safety)

    def record(self, measure: Callable[[], float], motor: Motor, safety: Safety) -> Iterator[None]:
        began = motor.stamp
        for _ in range(round(_DURATION * LOOP_RATE)):
            if safety.problem:
                raise InputError(safety.problem)
            self.response.times.append(motor.stamp - began)
            self.response.values.append(measure())
            self.response.currents.append(motor.current)
            yield
