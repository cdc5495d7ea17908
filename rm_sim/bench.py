"""The chassis and arm controllers, wired to the simulated hardware in one process."""

import numpy as np

from rm_arm.arm import Arm
from rm_chassis.chassis import Chassis
from rm_common.messages import CanFrame, ImuSample
from rm_sim.bricklayer.slips import Slips
from rm_sim.devices.hardware import ARM_BUS, CHASSIS_BUS, Hardware
from rm_sim.devices.power_meter import PowerMeter
from rm_sim.physics.world import World
from rm_sim.settings import MatchSettings


def fit_hardware(
    world: World, number: int, settings: MatchSettings, random: np.random.Generator
) -> Hardware:
    """Give a robot motors with the ids and directions that the settings describe."""
    wiring = (*settings.chassis.can.wiring(), *settings.arm.can.wiring())
    if world.settings.pick_failures:
        Slips(world, number, random)
    return Hardware(world, number, random, wiring)


class Bench:
    """A tick is `control`, then `world.step`. The sensors' values are kept for recording."""

    def __init__(
        self, world: World, settings: MatchSettings, random: np.random.Generator, number: int = 0
    ) -> None:
        self.world = world
        self.hardware = fit_hardware(world, number, settings, random)
        self.meter = PowerMeter(world, self.hardware, settings.chassis.power)
        self.chassis = Chassis(settings.robot.base, settings.chassis)
        self.arm = Arm(settings.robot, settings.arm)
        self.chassis.safety.enable(True)
        self.arm.safety.enable(True)
        self.imu: ImuSample | None = None
        self.beam_broken = False
        self.wheel_feedback: list[CanFrame] = []
        self.arm_feedback: list[CanFrame] = []

    def control(self) -> None:
        hardware, now = self.hardware, self.world.time
        self.imu, self.beam_broken = hardware.imu(), hardware.beam_broken()
        self.wheel_feedback = hardware.feedback(CHASSIS_BUS)
        self.arm_feedback = hardware.feedback(ARM_BUS)
        if self.imu is not None:
            self.chassis.add_imu(self.imu)
        if (reading := self.meter.poll()) is not None:
            self.chassis.add_energy(reading)
        hardware.deliver(self.chassis.step(now, self.wheel_feedback), CHASSIS_BUS)
        hardware.deliver(self.arm.step(now, self.arm_feedback, self.beam_broken), ARM_BUS)
