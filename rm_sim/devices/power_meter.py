"""The referee system's power accounting, and the supercapacitor."""

from rm_chassis.power import BENCH_FIT, EnergyAccount, PowerModel
from rm_chassis.settings import PowerSettings
from rm_common import topics
from rm_common.messages import EnergyReading
from rm_sim.devices.motors import MotorBank
from rm_sim.physics.scene import TIME_STEP
from rm_sim.physics.world import Physics

_TICKS_PER_READING = round(topics.ENERGY.period / TIME_STEP)
_ROBOWALKER_FIT = PowerModel(shaft=0.2962, copper=0.1519, iron=0.0, idle=1.35)


class PowerMeter:
    def __init__(self, world: Physics, wheels: MotorBank, settings: PowerSettings) -> None:
        self.account = EnergyAccount(settings)
        self.lowest_buffer, self.latest = settings.buffer, 0.0
        self._world, self._wheels, self._settings = world, wheels, settings

    def watts(self) -> float:
        """For each wheel, the larger of two teams' measured fits."""
        wheels = zip(self._wheels.speed_controllers, self._wheels.speeds, strict=True)
        return sum(
            max(fit.watts(controller.current, speed) for fit in (BENCH_FIT, _ROBOWALKER_FIT))
            for controller, speed in wheels
        )

    def poll(self) -> EnergyReading | None:
        """Call every tick. Gives a reading when one is due."""
        if not self._settings.limit:
            return None
        self.latest = self.watts()
        self.account.draw(self.latest, TIME_STEP, self._settings)
        self.lowest_buffer = min(self.lowest_buffer, self.account.buffer)
        return None if self._world.ticks % _TICKS_PER_READING else self.account.reading
