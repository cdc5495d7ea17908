"""A simulated infantry as its software meets it: motors on CAN buses, and sensors on topics."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rm_common import topics
from rm_common.messages import ImuReading
from rm_drivers.dji import COUNTS_PER_TURN
from rm_sim.combat.balls import Ball, Balls
from rm_sim.combat.camera import GunCamera, Strip
from rm_sim.combat.plates import Armour
from rm_sim.devices.imu import Imu
from rm_sim.devices.motors import MotorBank, Wheels
from rm_sim.devices.power_meter import PowerMeter
from rm_sim.infantry.settings import AllSettings
from rm_sim.infantry.turret import TurretTrain
from rm_sim.physics.chassis import name_prefix
from rm_sim.physics.scene import TIME_STEP
from rm_sim.physics.world import World

SENSORS: tuple[topics.Topic[Any], ...] = (
    *(topics.IMU, topics.GIMBAL_IMU, topics.REFEREE_BYTES),
    *(topics.CAMERA_INFO, topics.IMAGE, topics.COMPRESSED_IMAGE),
)
_TICKS_PER_SAMPLE = round(topics.GIMBAL_IMU.period / TIME_STEP)


class GimbalImu:
    """At the pivot, with errors on all three axes."""

    def __init__(self, world: World, prefix: str, random: np.random.Generator) -> None:
        self._world, self._random, settings = world, random, world.settings
        self._head, self._before = world.data.body(f"{prefix}pitch"), np.zeros(3)
        self._base = world.data.joint(f"{prefix}robot").qvel
        self._bias = random.uniform(-1, 1, (2, 3)) * [
            [settings.gyro_bias],
            [settings.accelerometer_bias],
        ]
        self._noise = np.array([[settings.gyro_noise], [settings.accelerometer_noise]])

    def poll(self) -> ImuReading | None:
        world = self._world
        if world.ticks % _TICKS_PER_SAMPLE or not world.ticks:
            return None
        before, self._before = self._before, self._base[:3].copy()
        push = (self._before - before) / topics.GIMBAL_IMU.period - world.model.opt.gravity
        true = np.array(
            [self._head.cvel[:3] * world.settings.gyro_scale, push]
        ) @ self._head.xmat.reshape(3, 3)
        rates, up = map(
            tuple, (true + self._bias + self._random.standard_normal((2, 3)) * self._noise).tolist()
        )
        return ImuReading(world.time - TIME_STEP, "pitch_link", rates, up, up)  # of the last step


class Hardware:
    """Of the world's robot `number`, counted from 0."""

    def __init__(
        self,
        world: World,
        number: int,
        settings: AllSettings,
        armours: Sequence[Armour],
        balls: Balls,
        strips: Sequence[Strip],
        random: np.random.Generator,
    ) -> None:
        self.world, self.judge, self._balls = world, armours[number].judge, balls
        prefix, sim, others = (
            name_prefix(number),
            settings.sim,
            [*armours[:number], *armours[number + 1 :]],
        )
        self.turret = TurretTrain(world, prefix, sim, random, self._fire)
        self.motors = {
            "chassis": MotorBank(
                world, Wheels(world, number), settings.chassis.can.wiring(), random
            ),
            "gimbal": MotorBank(world, self.turret, settings.gimbal.can.wiring(), random),
        }
        zeros = sim.truth.gimbal.yaw_zero, sim.truth.gimbal.pitch_zero
        for motor, zero in zip(self.motors["gimbal"].speed_controllers, zeros, strict=False):
            motor.rotor_offset = round(zero / (2 * np.pi) * COUNTS_PER_TURN)
        power = replace(settings.chassis.power, limit=sim.rules.power_limit)
        self.meter = PowerMeter(world, self.motors["chassis"], power)
        self._imus = (
            (topics.IMU, Imu(world, number, random)),
            (topics.GIMBAL_IMU, GimbalImu(world, prefix, random)),
        )
        self.camera = GunCamera(world, prefix, others, strips, sim, *random.spawn(1))

    def readings(self) -> Iterator[tuple[topics.Topic[Any], Any]]:
        """Call every tick."""
        for topic, imu in self._imus:
            if (reading := imu.poll()) is not None:
                yield topic, reading
        self.meter.poll()
        if sent := self.judge.step(self.world.ticks, self.meter.latest, self.meter.account.buffer):
            yield topics.REFEREE_BYTES, sent
            for bank in self.motors.values():
                for motor in bank.speed_controllers:
                    motor.powered = self.judge.alive
        yield from self.camera.poll()

    def _fire(self, ball: Ball, speed: float) -> None:
        self._balls.flying.append(ball)
        self.judge.note_shot(speed)
