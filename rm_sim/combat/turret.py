"""What the gimbal's five motors turn: two joints, the feeder and the friction wheels."""

import math
from collections import deque
from collections.abc import Callable

import mujoco
import numpy as np

from rm_common.armour import BALL_MASS
from rm_common.control import clamp
from rm_drivers.dji import BARE_M3508, M2006
from rm_sim.combat.balls import Ball
from rm_sim.combat.settings import CombatSettings
from rm_sim.devices.motors import Shafts
from rm_sim.physics.scene import TIME_STEP
from rm_sim.physics.world import Physics, velocity_of

_POCKET = math.tau / 8
_FEEDER_INERTIA, _FEEDER_FRICTION = M2006.inertia + 0.0003, 0.05  # kg m² and N m, with the balls
_WHEEL_INERTIA, _WHEEL_DRAG = BARE_M3508.inertia + 6e-5, 1.5e-5  # kg m² and N m s
_WHEEL_RATIO = 26.9  # rad/s of the wheels for each m/s of the ball
_EFFICIENCY = 0.5  # share of what the wheels lose that the ball gains
_TRANSIT = (0.009, 0.014)  # s from the feeder to the wheels
_SLOWEST = 3.0  # m/s; slower wheels do not take a ball in
_FREED = 0.25  # rad back, by which a jam is cleared


class TurretTrain:
    def __init__(
        self,
        world: Physics,
        prefix: str,
        settings: CombatSettings,
        random: np.random.Generator,
        fire: Callable[[Ball, float], None],
    ) -> None:
        """`fire` is given each ball, and its speed at the muzzle."""
        self._world, self._settings, self._random, self._fire = world, settings, random, fire
        self._joints = [world.data.joint(prefix + name) for name in ("yaw", "pitch")]
        self._muzzle, self._head = (
            world.data.site(f"{prefix}muzzle"),
            world.data.body(f"{prefix}pitch"),
        )
        self._ratio = _WHEEL_RATIO * (1 + random.uniform(-1, 1) * settings.muzzle_error)
        self._angles, self._speeds = [0.0] * 3, [0.0] * 3  # of the feeder and the wheels
        self._release, self._jam = random.uniform(0.05, 1.0) * _POCKET, math.inf
        self._in_transit: deque[float] = deque()
        self._recoiling = self._wedged = False
        self.rounds = math.inf  # in the hopper

    def drive(self, torques: list[float]) -> None:
        for joint, torque in zip(self._joints, torques, strict=False):
            joint.qfrc_applied[0] = torque
        speeds = self._speeds
        free = speeds[0] + torques[2] / _FEEDER_INERTIA * TIME_STEP
        speeds[0] = free - clamp(free, _FEEDER_FRICTION / _FEEDER_INERTIA * TIME_STEP)
        for wheel in (1, 2):
            speeds[wheel] += (
                (torques[2 + wheel] - _WHEEL_DRAG * speeds[wheel]) / _WHEEL_INERTIA * TIME_STEP
            )
        self._angles = [
            a + speed * TIME_STEP for a, speed in zip(self._angles, speeds, strict=True)
        ]
        self._feed()
        if self._recoiling:
            self._head.xfrc_applied, self._recoiling = 0.0, False
        if self._in_transit and self._in_transit[0] <= self._world.time:
            self._launch()

    def shafts(self) -> Shafts:
        yaw, pitch = self._joints
        angles = [float(yaw.qpos[0]), float(pitch.qpos[0]), *self._angles]
        return angles, [float(yaw.qvel[0]), float(pitch.qvel[0]), *self._speeds]

    def _feed(self) -> None:
        angle, random = self._angles[0], self._random
        if angle > self._jam:
            self._angles[0], self._speeds[0], self._wedged = self._jam, 0.0, True
        elif self._wedged and angle < self._jam - _FREED:
            self._jam, self._wedged = math.inf, False
        elif angle >= self._release:
            self._release += _POCKET
            if self.rounds > 0:
                self.rounds -= 1
                self._in_transit.append(self._world.time + random.uniform(*_TRANSIT))
            if random.uniform() < self._settings.jam_rate:
                self._jam = self._release - 0.1 * _POCKET

    def _launch(self) -> None:
        settings, random, speeds = self._settings, self._random, self._speeds
        speed = min(speeds[1:]) / self._ratio + random.normal(0.0, settings.speed_spread)
        if speed < _SLOWEST:
            return
        self._in_transit.popleft()
        for wheel in (1, 2):
            speeds[wheel] -= (
                BALL_MASS * speed**2 / 4 / _EFFICIENCY / (_WHEEL_INERTIA * speeds[wheel])
            )
        direction = self._muzzle.xmat.reshape(3, 3) @ (1.0, *random.normal(0.0, settings.spread, 2))
        velocity = (
            speed * direction
            + velocity_of(self._world, mujoco.mjtObj.mjOBJ_SITE, self._muzzle.id)[1]
        )
        self._fire(Ball(self._muzzle.xpos.copy(), velocity, self._world.time), speed)
        self._head.xfrc_applied[:3], self._recoiling = (
            -BALL_MASS * speed * direction / TIME_STEP,
            True,
        )
