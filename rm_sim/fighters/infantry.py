"""The simulated infantry."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element

from rm_chassis.settings import ChassisSettings
from rm_common import topics
from rm_common.base import WHEEL_JOINTS, Base
from rm_common.camera import Floats
from rm_common.settings import value_of
from rm_sim.combat.plates import add_four_plates
from rm_sim.devices.imu import Imu
from rm_sim.devices.motors import MotorBank, Wheels
from rm_sim.devices.power_meter import PowerMeter
from rm_sim.devices.speed_controller import SpeedController
from rm_sim.fighters.body import GIMBAL_MASS, Body, corner_of
from rm_sim.physics.chassis import add_robot
from rm_sim.physics.world import Physics, true_radii

_GEAR_FRICTION = 0.1  # N m


class Infantry(Body):
    parts_mass = GIMBAL_MASS

    def build(self, root: Element, world: Element) -> None:
        sim = self.settings.sim
        self.base: Base = value_of(sim, "truth.base")
        radii = true_radii(self.base, sim, self.random)
        add_robot(root, world, self, sim, self.start.pose, radii, self.number)

    def add_parts(self, root: Element, body: Element, prefix: str) -> None:
        add_four_plates(body, self.base.height)
        self.add_gimbal(body)

    def fit(self, world: Physics) -> MotorBank:
        chassis: ChassisSettings = value_of(self.settings, "chassis")
        self._wheels = MotorBank(
            world, Wheels(world, self.number), chassis.can.wiring(), self.random
        )
        for name in WHEEL_JOINTS:  # it is what brings a dead robot to rest
            world.model.joint(self.prefix + name).frictionloss = _GEAR_FRICTION
        rules = self.settings.sim.rules
        power = replace(chassis.power, limit=rules.power_limit, buffer=rules.buffer)
        self.meter = PowerMeter(world, self._wheels, power)
        self._imu = Imu(world, self.number, self.random)
        return self._wheels

    def readings(self) -> Iterator[tuple[topics.Topic[Any], Any]]:
        if (reading := self._imu.poll()) is not None:
            yield topics.IMU, reading

    def motor_near(self, point: Floats) -> SpeedController:
        return self._wheels.speed_controllers[corner_of(point)]
