"""What every component that drives motors does: enabling, stopping, and watching its bus."""

import math
from typing import Any, Generic, Protocol, TypeVar

from rm_common import topics
from rm_common.can_records import tick_frame
from rm_common.messages import CanFrame, Mode
from rm_common.runtime.component import ERROR, OK, WARN, Component, Health, Host, Reply, reply
from rm_drivers.motors import MotorGroup
from rm_drivers.safety import Safety, rival_commands, silence_message
from rm_drivers.settings import HANG_TIMEOUT, REPLAY, MotorSettings

_EARLY = 1e-6  # s, so that rounding never costs a whole tick


class Controller(Protocol):
    motors: MotorGroup
    safety: Safety

    def configure(self, settings: Any) -> None: ...


Settings = TypeVar("Settings", bound=MotorSettings)
Controlled = TypeVar("Controlled", bound=Controller)


class MotorComponent(Component[Settings], Generic[Settings, Controlled]):
    def __init__(
        self,
        host: Host,
        settings: Settings,
        controller: Controlled,
        can_topic: topics.Topic[list[CanFrame]],
    ) -> None:
        super().__init__(host, settings)
        self.controller = controller
        self._may_self_enable = settings.enable_at_start
        self._bus_problem, self._last_tick, self._last_slot = "", math.inf, math.inf
        self._can = None if settings.can.interface == REPLAY else host.outlet(can_topic)
        self._recorded: list[CanFrame] | None = [] if self._can else None
        host.listen(topics.ESTOP, lambda pressed: controller.safety.stop() if pressed else None)
        host.listen(topics.RESET, lambda _: controller.safety.reset())

    def control(self, feedback: list[CanFrame]) -> list[CanFrame]:
        raise NotImplementedError

    def report(self) -> None:
        """Publish what is due. It is called at the odometry's rate."""
        raise NotImplementedError

    def gain_warnings(self) -> list[str]:
        raise NotImplementedError

    def tick(self, feedback: list[CanFrame], problem: str) -> list[CanFrame]:
        self._bus_problem = problem
        self._check_bus(feedback)
        self._last_tick = self.now
        command = self.control(feedback)
        if self._may_self_enable and not self._unreachable():
            self.enable(True)
        if self._recorded is not None:
            self._recorded += (*feedback, tick_frame(self.now))
        # On whole multiples of the period, so that a replay reports the same ticks.
        if (slot := (self.now + _EARLY) // topics.ODOM.period) != self._last_slot:
            self._last_slot = slot
            self.report()
            if self._can is not None:
                if self._recorded:
                    self._can(self._recorded)
                self._recorded = [] if self._can.wanted else None
        return command

    def enable(self, on: bool) -> Reply:
        self._may_self_enable = False
        refusal = (self._unreachable() if on else "") or self.controller.safety.enable(on)
        return reply(refusal, "enabled" if on else "disabled")

    def configure(self, settings: Settings) -> None:
        super().configure(settings)
        self.controller.configure(settings)

    def inherit(self, previous: Any) -> None:
        if self._can is not None:  # with motors at stake, only a reset may clear a stop
            self.controller.safety.hold(previous.controller.safety.problem)

    def health(self) -> Health:
        safety, ignored = self.controller.safety, self.controller.motors.ignored_frames
        figures: dict[str, object] = {"mode": safety.mode.value, "ignored frames": ignored}
        if problem := safety.problem or self._unreachable():
            return ERROR, problem, figures
        level = OK if safety.mode is Mode.RUNNING and not self.gain_warnings() else WARN
        return level, "; ".join([safety.mode.value, *self.gain_warnings()]), figures

    def _check_bus(self, feedback: list[CanFrame]) -> None:
        safety = self.controller.safety
        if safety.mode in (Mode.OFF, Mode.COASTING):
            return
        if self._bus_problem:
            safety.coast(self._bus_problem)
        elif (gap := self.now - self._last_tick) > HANG_TIMEOUT:
            safety.coast(f"the motor loop stalled for {gap:.2f} s; check the load")
        elif rival := rival_commands(feedback, self.settings.can):
            safety.coast(rival)

    def _unreachable(self) -> str:
        motors = self.controller.motors
        silent = motors.silent(self.now) if math.isfinite(self.now) else motors.motors
        return self._bus_problem or (silence_message(silent) if silent else "")
