"""Judges knocks, wears the robots that take them, and stands up those that have tipped over."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import mujoco
import numpy as np

from rm_common.combat import Harm
from rm_sim.combat.hardware import Hardware
from rm_sim.physics.mjcf import WHEEL
from rm_sim.physics.world import Physics

_ON_A_PLATE, _KNOCK = 60.0, 200.0  # N; its wheels cannot push as hard as the second
_HARD, _IMPACT = 1.0, 0.05  # m/s by which a hard knock changes its velocity, within so many seconds
_ONE_KNOCK = 0.5  # s within which contacts are one collision
_LOOKS = 2  # ticks between two looks; an impact lasts longer
_TIPPED = 0.6  # cosine of the tilt
_DROP = 0.1  # m


@dataclass
class _Collision:
    latest: float = -math.inf
    on_a_plate: bool = False
    hard: bool = False
    began: float = -math.inf
    velocity: Sequence[float] = (0.0, 0.0, 0.0)  # before it


class Marshal:
    def __init__(self, world: Physics, robots: Sequence[Hardware]) -> None:
        self._world, self._robots, model = world, robots, world.model
        roots = model.body_rootid[model.geom_bodyid]
        self._owners = {root: number for number, root in enumerate(world.robot_bodies)}
        self._roots, self._solid = roots.tolist(), model.geom_contype != WHEEL
        self._knocks = [_Collision() for _ in robots]
        self._bodies = np.array(world.robot_bodies)
        self._velocities = self._present_velocities()
        self._tipped_at = [math.inf] * len(robots)
        self.righted: list[int] = []  # robots whose software has yet to be told
        world.attach(self)

    def before_step(self) -> None:
        pass

    def after_step(self) -> None:
        world = self._world
        if world.ticks % _LOOKS:
            return
        pairs = world.data.contact.geom
        for contact in np.flatnonzero(self._solid.take(pairs).all(axis=1)).tolist():
            mujoco.mj_contactForce(world.model, world.data, contact, force := np.empty(6))
            for geom in pairs[contact].tolist() if force[0] > _ON_A_PLATE else ():
                if (number := self._owners.get(self._roots[geom])) is not None:
                    self._knock(number, geom, contact, force[0])
        self._velocities = self._present_velocities()
        for number, body in enumerate(world.robot_bodies):
            if world.data.xmat[body, 8] > _TIPPED or not self._robots[number].judge.alive:
                self._tipped_at[number] = math.inf
            else:
                self._attend(number, body)

    def _present_velocities(self) -> list[list[float]]:
        return list(self._world.data.cvel[self._bodies, 3:].tolist())

    def _knock(self, number: int, geom: int, contact: int, force: float) -> None:
        world, robot = self._world, self._robots[number]
        name, judge = world.model.geom(geom).name, robot.judge
        plate = int(name[-1]) if "plate_" in name else None
        if world.time > self._knocks[number].latest + _ONE_KNOCK:
            if force < _KNOCK and plate is None:
                return
            self._knocks[number] = _Collision(began=world.time, velocity=self._velocities[number])
            judge.collisions += 1
        knock = self._knocks[number]
        knock.latest = world.time
        if plate is not None and not knock.on_a_plate:
            knock.on_a_plate = True
            judge.harm(Harm.COLLISION, judge.rules.knock_damage, plate)
        change = math.dist(knock.velocity, self._present_velocities()[number])
        if change > _HARD and world.time < knock.began + _IMPACT and not knock.hard:
            knock.hard, body = True, world.data.body(world.robot_bodies[number])
            judge.harm(Harm.COLLISION, judge.rules.hard_knock_damage, plate or 0)
            point = (world.data.contact.pos[contact] - body.xpos) @ body.xmat.reshape(3, 3)
            on_the_head = world.model.geom_bodyid[geom] != body.id
            motor = (
                robot.motors["gimbal"].speed_controllers[1]
                if on_the_head
                else robot.body.motor_near(point)
            )
            if motor is not None:
                motor.strength *= 1 - robot.body.settings.sim.wear

    def _attend(self, number: int, body: int) -> None:
        world, robot = self._world, self._robots[number]
        self._tipped_at[number] = min(self._tipped_at[number], world.time)
        if world.time < self._tipped_at[number] + robot.judge.rules.tipping_time:
            return
        joint, axes = world.data.joint(f"{robot.body.prefix}robot"), world.data.xmat[body]
        # Its side tells its heading when it lies on its nose.
        ahead = (axes[0], axes[3]) if abs(axes[6]) < 0.7 else (axes[4], -axes[1])
        half = math.atan2(ahead[1], ahead[0]) / 2
        joint.qpos[2] += world.model.body_pos[body, 2] + _DROP
        joint.qpos[3:], joint.qvel[:] = (math.cos(half), 0.0, 0.0, math.sin(half)), 0.0
        robot.judge.harm(Harm.COLLISION, robot.judge.rules.tipping_damage)
        robot.judge.tips += 1
        self._tipped_at[number], self._knocks[number] = math.inf, _Collision(world.time, True, True)
        self.righted.append(number)
