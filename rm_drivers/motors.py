"""A group of motors as a controller sees it: feedback frames in, command frames out."""

import math
from collections.abc import Iterable, Sequence

from rm_common.control import clamp
from rm_common.messages import CanFrame
from rm_drivers import dji

FEEDBACK_TIMEOUT = 0.05  # s of silence after which a motor's state is unknown
_LONGEST_STEP = 0.005  # s between decoded frames, where there is a choice


class Motor:
    """The output shaft in SI units and in its joint's direction. The angle starts at zero."""

    def __init__(self, wiring: dji.Wiring) -> None:
        self.wiring = wiring
        self.angle = 0.0
        self.speed = 0.0
        self.current = 0.0
        self.temperature = 0
        self.stamp = -math.inf
        self.interrupted = False  # by a gap in the latest feedback, across which turns are unknown
        self._counts: int | None = None
        self._rpm = 0
        self._rad_per_count = wiring.sign * math.tau / dji.COUNTS_PER_TURN / wiring.model.gear_ratio
        self._speed_per_rpm = wiring.sign * dji.RAD_PER_S_PER_RPM / wiring.model.gear_ratio
        self._amps_per_raw = wiring.sign / wiring.model.raw_per_amp

    @property
    def torque(self) -> float:
        return self.current * self.wiring.model.torque_constant

    @property
    def encoder_angle(self) -> float:
        """Of the rotor, within a turn and in the motor's own direction."""
        return (self._counts or 0) * math.tau / dji.COUNTS_PER_TURN

    def is_silent(self, now: float) -> bool:
        """Whether its feedback is stale, or has only just come back."""
        return self.stamp < now - FEEDBACK_TIMEOUT or self.interrupted

    def read(self, frame: CanFrame) -> None:
        counts, rpm, raw_current, self.temperature = dji.FEEDBACK.unpack(frame.data)
        elapsed = max(frame.stamp - self.stamp, 0.0)
        if self._counts is not None and elapsed > FEEDBACK_TIMEOUT:
            self.interrupted = True
        elif self._counts is not None:
            # A rotor can pass half a turn between frames, so its speed picks the number of turns.
            expected = (rpm + self._rpm) / 2 / 60 * elapsed * dji.COUNTS_PER_TURN
            step = counts - self._counts
            step += dji.COUNTS_PER_TURN * round((expected - step) / dji.COUNTS_PER_TURN)
            self.angle += step * self._rad_per_count
        self._counts, self._rpm, self.stamp = counts, rpm, frame.stamp
        self.speed = rpm * self._speed_per_rpm
        self.current = raw_current * self._amps_per_raw

    def raw_command(self, amps: float) -> int:
        if not math.isfinite(amps):
            return 0
        model = self.wiring.model
        amps = clamp(amps, model.max_current)
        if not model.raw_per_volt:
            return round(amps / self._amps_per_raw)
        if not amps:
            return 0  # and not the voltage that would keep it turning
        volts = clamp(model.resistance * amps + model.back_emf * self.speed, dji.SUPPLY_VOLTAGE)
        return round(self.wiring.sign * volts * model.raw_per_volt)


class MotorGroup:
    """One controller's motors. It owns their command frames, and sends zero in spare places."""

    def __init__(self, wiring: Sequence[dji.Wiring]) -> None:
        self.motors = tuple(Motor(motor) for motor in wiring)
        self.ignored_frames = 0
        self._identifiers = dji.command_identifiers(wiring)
        self._slots = [motor.command_slot for motor in wiring]
        self._senders = {motor.wiring.feedback_identifier: motor for motor in self.motors}

    def read(self, frames: Iterable[CanFrame]) -> None:
        """Take in feedback, passing over other devices' frames and short ones."""
        for motor in self.motors:
            motor.interrupted = False
        newest: dict[Motor, CanFrame] = {}
        for frame in frames:
            sender = self._senders.get(frame.identifier)
            if sender is None or len(frame.data) != dji.FRAME_LENGTH:
                self.ignored_frames += 1
                continue
            # Of a tick's frames the newest will do, but a backlog is followed step by step.
            if sender in newest and frame.stamp - sender.stamp > _LONGEST_STEP:
                sender.read(newest[sender])
            newest[sender] = frame
        for motor, frame in newest.items():
            motor.read(frame)

    def silent(self, now: float) -> list[Motor]:
        """Of the motors that it cannot do without."""
        return [each for each in self.motors if each.is_silent(now) and not each.wiring.optional]

    def command(self, now: float, currents: Iterable[float]) -> list[CanFrame]:
        raw = {identifier: [0] * dji.MOTORS_PER_COMMAND for identifier in self._identifiers}
        for (identifier, place), motor, amps in zip(
            self._slots, self.motors, currents, strict=True
        ):
            raw[identifier][place] = motor.raw_command(amps)
        return [CanFrame(now, identifier, dji.COMMAND.pack(*raw[identifier])) for identifier in raw]

    def coast(self, now: float) -> list[CanFrame]:
        return dji.zero_currents(now, self._identifiers)
