"""A simulated fighter as its software meets it: motors on CAN buses, and sensors on topics."""

import math
from collections.abc import Iterator
from typing import Any

from rm_common import topics
from rm_drivers.dji import COUNTS_PER_TURN
from rm_sim.combat.balls import Ball, Balls
from rm_sim.combat.camera import GunCamera
from rm_sim.combat.judge import Judge
from rm_sim.combat.sight import Scenery
from rm_sim.combat.turret import TurretTrain
from rm_sim.devices.imu import FullImu
from rm_sim.devices.motors import MotorBank
from rm_sim.fighters.body import Body


class Hardware:
    def __init__(
        self, body: Body, carrier: str, judge: Judge, scenery: Scenery, balls: Balls
    ) -> None:
        self.body, self.judge, self.world, self._balls = body, judge, scenery.world, balls
        world, sim, random = scenery.world, body.settings.sim, body.random
        self.turret = TurretTrain(world, body.prefix, sim, random, self._fire)
        self._gimbal = MotorBank(world, self.turret, body.settings.gimbal.can.wiring(), random)
        self._carrier = body.fit(world)
        self.motors = {carrier: self._carrier, "gimbal": self._gimbal}
        zeros = sim.truth.gimbal.yaw_zero, sim.truth.gimbal.pitch_zero
        for motor, zero in zip(self._gimbal.speed_controllers, zeros, strict=False):
            motor.rotor_offset = round(zero / math.tau * COUNTS_PER_TURN)
        self._imu = FullImu(world, f"{body.prefix}pitch", "pitch_link", random)
        self.camera = GunCamera(scenery, body.prefix, sim, *random.spawn(1))
        self.filming = True  # a host that needs no images saves their cost

    def readings(self) -> Iterator[tuple[topics.Topic[Any], Any]]:
        """Call every tick."""
        judge, meter = self.judge, self.body.meter
        yield from self.body.readings()
        if (reading := self._imu.poll()) is not None:
            yield topics.GIMBAL_IMU, reading
        if meter is not None:
            meter.poll()
        power = (meter.latest, meter.account.buffer) if meter else (0.0, judge.rules.buffer)
        if sent := judge.step(self.world.ticks, *power):
            yield topics.REFEREE_BYTES, sent
            for bank, on in ((self._gimbal, True), (self._carrier, not judge.chassis_cut)):
                for motor in bank.speed_controllers:
                    motor.powered = on and judge.alive
        if self.filming and judge.alive:
            yield from self.camera.poll()

    def _fire(self, ball: Ball, speed: float) -> None:
        ball.owner = self.judge
        self._balls.flying.append(ball)
        self.judge.note_shot(speed)
