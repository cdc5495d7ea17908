"""Turns a driver's rates and angles, or the aim assist's plan, into a path for each axis."""

import math

from rm_common.combat import AimPlan, GimbalCommand
from rm_common.control import clamp
from rm_common.geometry import wrap
from rm_drivers.delay import USUAL_DELAY
from rm_gimbal.axis import Setpoint
from rm_gimbal.settings import YawSettings

_PLAN_TIMEOUT = 0.1  # s
_LAUNCH_PLAY = 0.004  # s to either side of a ball's leaving, that must be clear too


class HandSteering:
    """One axis. It brakes in time for its limits, which move with the chassis."""

    def __init__(self) -> None:
        self.path = Setpoint(0.0)

    def restart(self, path: Setpoint) -> None:
        self.path = Setpoint(path.angle, path.rate)

    def advance(
        self,
        rate: float,
        angle: float | None,
        limits: tuple[float, float],
        settings: YawSettings,
        damping: float,
        dt: float,
    ) -> Setpoint:
        (lowest, highest), (here, speed, _) = limits, self.path
        if angle is not None:
            self.path = Setpoint(min(max(here + wrap(angle - here), lowest), highest))
        elif dt:
            change = (clamp(rate, settings.speed) - speed) * min(dt / damping, 1.0)
            new = speed + clamp(change, settings.acceleration * dt)
            down, up = (
                math.sqrt(settings.acceleration * max(room, 0.0))
                for room in (here - lowest, highest - here)
            )
            new = min(max(new, -down), up)
            acceleration = clamp((new - speed) / dt, settings.acceleration)
            self.path = Setpoint(min(max(here + new * dt, lowest), highest), new, acceleration)
        return self.path


def is_current(plan: AimPlan, now: float) -> bool:
    return len(plan.yaw) > 3 and -_PLAN_TIMEOUT < now - plan.stamp < _PLAN_TIMEOUT


def along(plan: AimPlan, samples: tuple[float, ...], now: float) -> Setpoint:
    """The acceleration is that of a moment later, when a current sent now will act."""
    angle, rate, _ = _parabola(plan, samples, now)
    return Setpoint(angle, rate, _parabola(plan, samples, now + USUAL_DELAY)[2])


def is_clear(plan: AimPlan, leaving: float) -> bool:
    places = (round((leaving + side * _LAUNCH_PLAY - plan.stamp) / plan.step) for side in (-1, 1))
    return all(0 <= place < len(plan.clear) and plan.clear[place] for place in places)


def is_sound(message: AimPlan | GimbalCommand) -> bool:
    if isinstance(message, GimbalCommand):
        rates = message.yaw_rate + message.pitch_rate
        return math.isfinite(rates + (message.yaw or 0.0) + (message.pitch or 0.0))
    even = len(message.yaw) == len(message.pitch) == len(message.clear)
    return even and 1e-3 <= message.step <= 1 and math.isfinite(sum(message.yaw + message.pitch))


def _parabola(plan: AimPlan, samples: tuple[float, ...], time: float) -> Setpoint:
    """Through the three nearest samples."""
    place = (time - plan.stamp) / plan.step
    middle = min(max(round(place), 1), len(samples) - 2)
    before, at, after = samples[middle - 1 : middle + 2]
    slope, bend, off = (after - before) / 2, after - 2 * at + before, place - middle
    angle = at + off * (slope + off * bend / 2)
    return Setpoint(angle, (slope + off * bend) / plan.step, bend / plan.step**2)
