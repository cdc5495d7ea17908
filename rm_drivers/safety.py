"""The latch between a controller and its motors: enabling, the emergency stop and faults."""

from collections.abc import Iterable

from rm_common.control import clamp
from rm_common.messages import CanFrame, Mode
from rm_drivers.motors import Motor, MotorGroup
from rm_drivers.settings import BusSettings

EMERGENCY_STOP = "emergency stop"
_OVERLOAD_TIME = 0.8  # s above its rated current that an M2006 is allowed
_OVERLOAD_MARGIN = 1.05  # its current reading is noisy


class Safety:
    """Motors start off. A stop or a fault lasts until `reset`, and the first cause is kept."""

    def __init__(self, group: MotorGroup) -> None:
        self.problem = ""
        self.coasting: set[Motor] = set()
        self._group = group
        self._enabled = False
        self._overloaded_for = dict.fromkeys(group.motors, 0.0)

    @property
    def mode(self) -> Mode:
        if len(self.coasting) == len(self._group.motors):
            return Mode.COASTING
        if not self._enabled:
            return Mode.OFF
        return Mode.HOLDING if self.problem else Mode.RUNNING

    def enable(self, on: bool) -> str:
        """Switch the motors on or off. Returns the reason if that is refused."""
        if on and self.problem:
            return f"reset first: {self.problem}"
        self._enabled = on
        return ""

    def stop(self) -> None:
        self.hold(EMERGENCY_STOP)

    def hold(self, problem: str) -> None:
        self.problem = self.problem or problem

    def coast(self, problem: str, motors: Iterable[Motor] | None = None) -> None:
        """Cut the current of some motors, by default all, and hold with the others."""
        if not self.coasting and self.problem:
            self.problem = f"{self.problem}; then {problem}"
        self.hold(problem)
        self.coasting.update(self._group.motors if motors is None else motors)

    def reset(self) -> None:
        """Clear the latch. After coasting, the motors must also be enabled again."""
        if self.coasting:
            self._enabled = False
        self.problem = ""
        self.coasting = set()

    def inspect(self, now: float, dt: float, max_temperature: float) -> None:
        """Call every tick, after the group has read its feedback."""
        if not self._enabled:
            return
        if silent := self._group.silent(now):
            self.coast(silence_message(silent), silent)
        for motor in self._group.motors:
            model = motor.wiring.model
            if model.reports_temperature:
                if motor.temperature >= max_temperature:
                    self.hold(
                        f"{motor.wiring} is at {motor.temperature} °C; let it cool, and check "
                        "that it turns freely"
                    )
                continue
            # An M2006 reports no temperature, so time above its rating stands in for heat.
            over = abs(motor.current) > model.rated_current * _OVERLOAD_MARGIN
            heat = max(self._overloaded_for[motor] + (dt if over else -dt), 0.0)
            self._overloaded_for[motor] = heat
            if over and heat > _OVERLOAD_TIME:
                self.hold(
                    f"{motor.wiring} ran above {model.rated_current:g} A for too long; "
                    "check for a jam, or lower its current limit"
                )

    def command(self, now: float, currents: Iterable[float]) -> list[CanFrame]:
        """The frames for the currents that a controller wants, less what the latch forbids."""
        if not self._enabled:
            return self._group.coast(now)
        if self.problem:
            currents = [
                0.0 if motor in self.coasting else clamp(amps, motor.wiring.model.rated_current)
                for motor, amps in zip(self._group.motors, currents, strict=True)
            ]
        return self._group.command(now, currents)


def silence_message(motors: Iterable[Motor]) -> str:
    names = ", ".join(str(motor.wiring) for motor in motors)
    return f"no feedback from {names}; check power, id and CAN cable"


def rival_commands(frames: list[CanFrame], settings: BusSettings) -> str:
    """What to say if another sender asks our motors for current. Zeros do not count."""
    identifiers = settings.command_identifiers
    if any(frame.identifier in identifiers and any(frame.data) for frame in frames):
        return f"another program commands these motors on {settings.channel}"
    return ""
