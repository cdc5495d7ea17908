"""A simulated motor with its speed controller: CAN bytes on one side, a shaft on the other."""

import math
from collections import deque

from rm_common.control import clamp
from rm_common.messages import CanFrame
from rm_drivers import dji

_BURST = 1.0  # s for which an M2006 may exceed its rated current
_AMBIENT = 30  # degrees Celsius


class SpeedController:
    """Shaft angles, speeds and torques are in the joint's direction."""

    def __init__(self, wiring: dji.Wiring, rotor_offset: int, lag: float = 0.0) -> None:
        """A command takes effect `lag` seconds after it is received."""
        self.wiring = wiring
        self.command_identifier, self._place = wiring.command_slot
        model = wiring.model
        self.rotor_offset = rotor_offset  # the encoder knows nothing of the joint's zero
        self._counts_per_rad = wiring.sign * model.gear_ratio * dji.COUNTS_PER_TURN / math.tau
        self._rpm_per_speed = wiring.sign * model.gear_ratio / dji.RAD_PER_S_PER_RPM
        self._raw_per_amp = wiring.sign * model.raw_per_amp
        self._amps_per_speed = model.back_emf / model.resistance
        self._bursts = model.name == dji.M2006.name
        self._identifier = wiring.feedback_identifier
        self.current = 0.0
        self.commanded = 0.0
        self._lag, self._clock, self._in_effect = lag, 0.0, 0.0
        self._waiting: deque[tuple[float, float]] = deque()  # when each is due, and its current
        # Ways to misbehave.
        self.silent, self.powered = False, True
        self.strength = 1.0  # of its torque, after damage
        self.temperature = _AMBIENT
        self.command_timeout = math.inf  # s; the manuals promise none
        self._since_command = 0.0
        self.overloaded_for = 0.0

    def receive(self, data: bytes) -> None:
        if len(data) != dji.FRAME_LENGTH:
            return
        model, raw = self.wiring.model, dji.COMMAND.unpack(data)[self._place]
        amps = raw / self._raw_per_amp
        if model.raw_per_volt:  # what would flow at rest
            volts = clamp(self.wiring.sign * raw / model.raw_per_volt, dji.SUPPLY_VOLTAGE)
            amps = volts / model.resistance
        self.commanded, self._since_command = clamp(amps, model.max_current), 0.0
        self._waiting.append((self._clock + self._lag, self.commanded))

    def torque(self, speed: float, dt: float) -> float:
        model = self.wiring.model
        self._since_command += dt
        current = self._mean_command(dt)
        if model.raw_per_volt:
            current -= speed * self._amps_per_speed
        if self._since_command >= self.command_timeout or not self.powered:
            current = 0.0
        if self._bursts:
            if abs(current) <= model.rated_current:
                self.overloaded_for = max(self.overloaded_for - dt, 0.0)
            elif self.overloaded_for < _BURST:
                self.overloaded_for += dt
            else:
                current = clamp(current, model.rated_current)
        # Back EMF leaves less and less voltage to drive current, and none at the no-load speed.
        headroom = model.no_load_speed - (speed if current > 0.0 else -speed)
        self.current = clamp(current, max(headroom, 0.0) * self._amps_per_speed)
        return self.current * model.torque_constant * self.strength

    def feedback(self, now: float, angle: float, speed: float) -> CanFrame:
        data = dji.FEEDBACK.pack(
            (round(angle * self._counts_per_rad) + self.rotor_offset) % dji.COUNTS_PER_TURN,
            round(clamp(speed * self._rpm_per_speed, 32767)),
            round(self.current * self._raw_per_amp),
            self.temperature if self.wiring.model.reports_temperature else 0,
        )
        return CanFrame(now, self._identifier, data)

    def _mean_command(self, dt: float) -> float:
        """Over the coming step, so that the lag need not be a whole number of steps."""
        self._clock += dt
        mean = self._in_effect
        while self._waiting and self._waiting[0][0] < self._clock:
            due, amps = self._waiting.popleft()
            mean += (amps - self._in_effect) * (self._clock - due) / dt
            self._in_effect = amps
        return mean
