"""The referee system's power accounting, and the supercapacitor."""

from rm_chassis.power import EnergyAccount
from rm_chassis.settings import PowerSettings
from rm_common.messages import EnergyReading
from rm_sim.devices.hardware import Hardware
from rm_sim.physics.scene import TIME_STEP
from rm_sim.physics.world import World

_TICKS_PER_READING = 50  # a referee system reports at 10 Hz


class PowerMeter:
    def __init__(self, world: World, hardware: Hardware, settings: PowerSettings) -> None:
        self.account = EnergyAccount(settings)
        self.lowest_buffer = settings.buffer
        self._world, self._hardware, self._settings = world, hardware, settings

    def poll(self) -> EnergyReading | None:
        """Call every tick. Gives a reading when one is due."""
        if not self._settings.limit:
            return None
        self.account.draw(self._hardware.chassis_watts(), TIME_STEP, self._settings)
        self.lowest_buffer = min(self.lowest_buffer, self.account.buffer)
        return None if self._world.ticks % _TICKS_PER_READING else self.account.reading
