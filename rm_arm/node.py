"""The `arm` node, which can also read the beam on a GPIO line."""

from typing import Any

from rm_common import topics
from rm_common.messages import CanFrame
from rm_common.runtime.component import Spec, Throttle
from rm_drivers.beam import GpioBeam
from rm_drivers.node import MotorNode


class ArmNode(MotorNode):
    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self._gpio: GpioBeam | None = None
        if (beam := self.settings.beam).source == "gpio":
            self._gpio = GpioBeam(beam.chip, beam.line, beam.active_low, beam.bias)
            self._beam, self._throttle = self.outlet(topics.BEAM), Throttle(topics.BEAM)

    def tick(self, now: float, feedback: list[CanFrame], problem: str) -> list[CanFrame]:
        if self._gpio is not None:
            arm: Any = self.runner.component
            arm.hear_beam(broken := self._gpio.broken())
            if broken is not None and self._throttle.due(now, broken):
                self._beam(broken)  # so that bags have it
        return super().tick(now, feedback, problem)

    def destroy_node(self) -> None:
        super().destroy_node()
        if self._gpio is not None:
            self._gpio.close()
