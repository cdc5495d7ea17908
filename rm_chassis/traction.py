"""Holds the accelerometer against the wheels, to tell slip and to measure the floor's grip.

Vectors along the deck are complex numbers, forward + i left, so that turning is multiplying.
"""

import cmath
import math

from rm_common.geometry import Twist
from rm_common.messages import Traction

_SMOOTHING = 0.12  # s; a lower value lets the accelerometer's noise through
_BIAS_TIME = 1.0  # s at rest over which the bias, and any tilt of the mounting, is averaged
_LARGEST_BIAS_STEP = 0.5  # m/s², so that a shove teaches little
_EVIDENCE = 0.3  # (m/s²)² s of accelerating, before the IMU's axes are known
_PLAUSIBLE = (0.15, 1.5)  # the accelerometer's reading as a share of the wheels'
_NOISE = 0.3  # m/s²
_WHEEL_ERROR = 0.13  # share of an acceleration that rollers and wrong radii may lose
_OFF_CENTRE = 0.15  # m that the IMU may sit from the middle, where a turn accelerates it
_SLIP_MEMORY = 0.25  # s
_GOING_STRAIGHT = 0.25  # m/s² that turning may feign, for the grip to be judged
_SPINNING_TIME = 0.12  # s; play in the gears passes sooner
_BLOCKED = 0.15  # share of the wheels' acceleration; less is no slippery floor but an obstacle
_STRAINING = 1.8  # A in a wheel that is not gathering speed
_STRAINING_TIME = 0.3  # s
_STEADY = 1.0  # m/s²
_SLIPPING = 0.02  # m/s
_SLIDING = 0.25  # m/s; no floor alone makes the wheels miss by more
_TRUST_RATE = 4.0  # m/s³, so that the jolt of a collision proves little
_REFUTED = 1.6  # times a limit
_PUSHING_SPEED = 0.03  # m/s


class TractionMonitor:
    """Without an accelerometer it learns nothing, and sees no slip."""

    def __init__(self, known_grip: float) -> None:
        """`known_grip` is a rim's acceleration that the floor is known to bear."""
        self._slip = self._creep = 0.0  # m/s: what is certain, and what may be the wheels' size
        self._held, self._limit = known_grip, math.inf
        self._spins = 0  # samples that the limit rests on
        self._bias: complex | None = None
        self._measured = self._lagging = self._correlation = self._slide = 0j
        self._lagging_rate = self._energy = self._current = 0.0
        self._gripping_for = math.inf
        self._rest = self._spinning_for = self._straining_for = 0.0

    @property
    def slip(self) -> float:
        """By how many m/s the robot's speed may differ from its wheels'."""
        return self._slip + self._creep

    @property
    def slide(self) -> complex:
        """The robot's velocity less its wheels', where that is large enough to be sure of."""
        return self._slide if abs(self._slide) > _SLIDING and self._slip > _SLIPPING else 0j

    @property
    def traction(self) -> Traction:
        return Traction(self._held, self._limit, self._straining_for > _STRAINING_TIME)

    def update(
        self, push: complex | None, wheels: Twist, current: float, standing: bool, dt: float
    ) -> None:
        """Call at about 100 Hz. `current` is the largest in any wheel."""
        self._slip, self._creep = self._slip * math.exp(-dt / _SLIP_MEMORY), 0.0
        weight, turned = min(dt / _SMOOTHING, 1.0), cmath.exp(-1j * wheels.yaw_rate * dt)
        # Both accelerations pass the same filter. The wheels' is the lag of their filtered speed.
        velocity = complex(wheels.vx, wheels.vy)
        demanded = (velocity - self._lagging * turned) / _SMOOTHING
        self._lagging = self._lagging * turned + demanded * weight * _SMOOTHING
        turning = (wheels.yaw_rate - self._lagging_rate) / _SMOOTHING
        self._lagging_rate += turning * weight * _SMOOTHING
        self._current += weight * (current - self._current)
        if push is not None and standing:
            self._learn_bias(push, dt)
        if push is None or self._bias is None:
            self._straining_for, self._slide = 0.0, 0j
            return
        self._measured *= turned
        self._measured += weight * (push - self._bias - self._measured)
        feigned = _OFF_CENTRE * (wheels.yaw_rate**2 + abs(turning))
        if feigned < _GOING_STRAIGHT and abs(demanded) > _NOISE:
            self._correlation += demanded * self._measured.conjugate() * dt
            self._energy += abs(demanded) ** 2 * dt
        oriented = self._energy >= _EVIDENCE
        if (measured := self._in_base_link() if oriented else self._along(demanded)) is None:
            return
        excess, doubtful = abs(measured - demanded) - feigned, _WHEEL_ERROR * abs(demanded)
        self._slip += max(excess - _NOISE - doubtful, 0.0) * dt
        self._creep = _SLIP_MEMORY * min(max(excess - _NOISE / 2, 0.0), doubtful)
        self._watch_strain(abs(velocity), abs(demanded) + feigned, dt)
        if not oriented:
            return
        self._follow_slide(measured - demanded, excess > _NOISE + doubtful, turned, dt)
        if feigned < _GOING_STRAIGHT and not self._straining_for and self._slip < _SLIDING:
            self._judge_grip(measured, demanded, dt)

    def _learn_bias(self, push: complex, dt: float) -> None:
        self._rest = min(self._rest + dt, _BIAS_TIME)
        if self._bias is None:
            self._bias = push
        elif change := push - self._bias:
            self._bias += change * min(_LARGEST_BIAS_STEP / abs(change), 1.0) * dt / self._rest

    def _in_base_link(self) -> complex | None:
        """The IMU's axes are found from the first drive, so that no one need state them."""
        if not _PLAUSIBLE[0] < abs(self._correlation) / self._energy < _PLAUSIBLE[1]:
            return None
        return self._measured * self._correlation / abs(self._correlation)

    def _along(self, demanded: complex) -> complex:
        """Until then, only the size of an acceleration can be compared."""
        return cmath.rect(abs(self._measured), cmath.phase(demanded))

    def _follow_slide(self, surplus: complex, sliding: bool, turned: complex, dt: float) -> None:
        """The accelerometer is summed only for the length of a slide, since its error adds up."""
        self._gripping_for = 0.0 if sliding or self._straining_for else self._gripping_for + dt
        self._slide = self._slide * turned + surplus * dt
        if self._gripping_for > _SLIP_MEMORY:
            self._slide *= math.exp(-dt / _SMOOTHING)

    def _watch_strain(self, speed: float, acceleration: float, dt: float) -> None:
        """An accelerometer feels the impact, but not the steady pushing that follows it."""
        straining = self._current > _STRAINING and speed > _PUSHING_SPEED
        begins = self._slip > _SLIPPING and acceleration < _STEADY
        self._straining_for = (
            self._straining_for + dt if straining and (self._straining_for or begins) else 0.0
        )
        if acceleration > _STEADY and self._straining_for < _STRAINING_TIME:
            self._straining_for = 0.0
        if self._straining_for > _STRAINING_TIME:
            self._slip = max(self._slip, speed)

    def _judge_grip(self, measured: complex, demanded: complex, dt: float) -> None:
        if (asked := abs(demanded.real) + abs(demanded.imag)) < _STEADY:  # at the busiest rim
            self._spinning_for = 0.0
            return
        share = (measured / demanded).real
        borne = asked * min(share, 1.0)
        spinning = _BLOCKED < share < 1 - _WHEEL_ERROR - _NOISE / 3 / asked
        self._spinning_for = self._spinning_for + dt if spinning else 0.0
        if self._spinning_for > _SPINNING_TIME:
            self._spins += 1
            known = self._limit if self._spins > 1 else borne
            self._limit = known + (borne - known) / self._spins
        if self._slip < _SLIPPING:  # or it may be a shove that speeds the robot up
            if not spinning and borne > _REFUTED * self._limit:  # a collision had feigned it
                self._limit, self._spins = math.inf, 0
            self._held = max(self._held, min(borne, self._held + _TRUST_RATE * dt))
