"""One robot's components in lockstep with its hardware, and whoever switches it on."""

import math
from collections.abc import Sequence
from typing import Any

from rm_common import topics
from rm_common.runtime.component import Spec
from rm_common.runtime.lockstep import Lockstep
from rm_sim.combat.hardware import Hardware

_SETTLING = 1.0  # s after it was set upright, before its motors are switched on


class Crew:
    def __init__(self, hardware: Hardware, specs: Sequence[Spec]) -> None:
        self.hardware, settings = hardware, hardware.body.settings
        delays: dict[topics.Topic[Any], float] = {topics.PLATES: settings.sim.detection_time}
        self.host = Lockstep(specs, settings, delays)
        hardware.filming = any(topics.PLATES in spec.inputs for spec in specs)
        self._restart_at = math.inf

    def control(self) -> None:
        hardware, host = self.hardware, self.host
        host.advance(now := hardware.world.time)
        for topic, value in hardware.readings():
            host.publish(topic, value)
        host.step(hardware.motors)
        if now > self._restart_at:
            self._restart_at = math.inf
            self.power_up()

    def note_righted(self) -> None:
        self._restart_at = self.hardware.world.time + _SETTLING

    def power_up(self) -> str:
        """Clear a stop and enable the motors. Gives the reason if that is refused."""
        self.host.publish(topics.RESET, None)
        self.host.step()
        answers = [self.host.call(f"{node}/enable", True) for node in self.hardware.motors]
        return next((answer.message for answer in answers if not answer.success), "")

    def keep_armed(self) -> None:
        """In the place of the person who would. It is refused until the robot is fit to fire."""
        if (state := self.host.latest.get(topics.LAUNCHER_STATE)) and not state.armed:
            self.host.call("launcher/arm", True)
