"""The simulated drone: rotors, gusts, the tether, and a positioning system."""

import math
from collections import deque
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from rm_chassis.flight.settings import ROTOR_INERTIA
from rm_common import topics
from rm_common.base import WHEEL_SIDES
from rm_common.camera import Floats
from rm_common.combat import Fix
from rm_common.field import GRAVITY
from rm_common.geometry import Pose, rotate
from rm_common.settings import value_of
from rm_common.turret import Airframe
from rm_sim.devices.imu import FullImu
from rm_sim.devices.motors import MotorBank, Shafts
from rm_sim.devices.speed_controller import SpeedController
from rm_sim.fighters.body import GIMBAL_MASS, Body, corner_of
from rm_sim.physics.chassis import DARK, METAL, rename
from rm_sim.physics.mjcf import HULL, add, add_box, meet_other_robots
from rm_sim.physics.scene import TIME_STEP
from rm_sim.physics.world import Physics

LEGS = 0.42  # m
_LEG = 0.02  # m thick
_DRAG, _ROTOR_DRAG = 0.25, 2.5  # N s²/m² of the frame, and N s/m of hovering rotors
_PRESSURE_HEIGHT = 0.05  # m above its middle, where the wind pushes
_GUST_TIME, _VERTICAL = 1.5, 0.5  # s that a gust lasts, and the share of it up and down
_ROPE, _ROPE_DAMPING = 2000.0, 60.0  # N/m and N s/m
_FIX_DELAY, _HEADING_NOISE = 0.04, 0.02  # s and rad
_TICKS_PER_FIX = round(topics.FIX.period / TIME_STEP)


class Drone(Body):
    LAYOUT = None
    WARM_UP = 6.0  # it takes off

    def build(self, root: Element, world: Element) -> None:
        self._frame: Airframe = value_of(self.settings, "sim.truth.airframe")
        frame, arm = self._frame, self._frame.arm
        body = add(
            world,
            "body",
            name="robot",
            pos=(*self.start.pose.point, LEGS),
            euler=(0, 0, self.start.heading),
            sleep="never",
        )
        add(body, "freejoint", name="robot")
        moments = frame.inertia, frame.inertia, 1.8 * frame.inertia
        add(body, "inertial", pos=(0, 0, 0.06), mass=frame.mass - GIMBAL_MASS, diaginertia=moments)
        add_box(body, HULL, DARK, (0, 0, -0.03), (0.36, 0.3, 0.14))
        for x, y in WHEEL_SIDES:
            add_box(body, HULL, METAL, (x * arm, y * arm, 0.06), (1.3 * arm, 1.3 * arm, 0.01))
            leg = x * arm / 2, y * 1.5 * arm, -LEGS / 2  # wide apart, and so out of the gun's way
            add_box(body, HULL, DARK, leg, (_LEG, _LEG, LEGS))
        self.add_gimbal(body)
        rename(body, self.prefix)
        meet_other_robots(body, self.number)

    def fit(self, world: Physics) -> MotorBank:
        self._world, self._body = world, world.data.body(f"{self.prefix}robot")
        self._motion = world.data.joint(f"{self.prefix}robot").qvel
        errors = (
            1 + self.random.uniform(-1, 1, len(WHEEL_SIDES)) * self.settings.sim.build_error / 3
        )
        self._thrusts = (self._frame.thrust * errors).tolist()
        self._angles, self._speeds = [0.0] * len(errors), [0.0] * len(errors)
        self._wind, self._fixes = np.zeros(3), deque[Fix]()
        self._imu = FullImu(world, f"{self.prefix}robot", "base_link", self.random)
        self._rotors = MotorBank(world, self, self.settings.buses["flight"].wiring(), self.random)
        return self._rotors

    def readings(self) -> Iterator[tuple[topics.Topic[Any], Any]]:
        now, random = self._world.time, self.random
        if (reading := self._imu.poll()) is not None:
            yield topics.FLIGHT_IMU, reading
        if self._world.ticks % _TICKS_PER_FIX == 0:
            place, yaw = self.from_pad()
            noisy = tuple(random.normal(place, self.settings.sim.fix_noise).tolist())
            self._fixes.append(Fix(now, noisy, random.normal(yaw, _HEADING_NOISE)))
        if self._fixes and now >= self._fixes[0].stamp + _FIX_DELAY:
            yield topics.FIX, self._fixes.popleft()

    def motor_near(self, point: Floats) -> SpeedController:
        return self._rotors.speed_controllers[corner_of(point)]

    def from_pad(self) -> tuple[tuple[float, float, float], float]:
        """Its true place and heading, in the frame that it takes off in."""
        (x, y, z), axes = self._body.xpos.tolist(), self._body.xmat
        pose = Pose(x, y, math.atan2(axes[3], axes[0])).relative_to(self.start.pose)
        return (pose.x, pose.y, z - LEGS), pose.yaw

    def drive(self, torques: list[float]) -> None:
        frame, (lift, roll, pitch, yaw) = self._frame, (0.0, 0.0, 0.0, 0.0)
        for n, (x, y) in enumerate(WHEEL_SIDES):
            speed = self._speeds[n]
            thrust = self._thrusts[n] * speed * abs(speed)
            lift, yaw = lift + thrust, yaw + x * y * torques[n]
            roll, pitch = roll + y * frame.arm * thrust, pitch - x * frame.arm * thrust
            speed += (torques[n] - frame.torque * speed * abs(speed)) / ROTOR_INERTIA * TIME_STEP
            self._speeds[n], self._angles[n] = speed, self._angles[n] + speed * TIME_STEP
        axes = self._body.xmat.reshape(3, 3)
        drag = self._drag(math.sqrt(abs(lift) / (GRAVITY * frame.mass)))
        ahead, left, _ = (_PRESSURE_HEIGHT * drag @ axes).tolist()
        self._body.xfrc_applied[:3] = lift * axes[:, 2] + drag + self._pull()
        self._body.xfrc_applied[3:] = axes @ (roll - left, pitch + ahead, yaw)

    def shafts(self) -> Shafts:
        return self._angles.copy(), self._speeds.copy()

    def _drag(self, throttle: float) -> Floats:
        kick = self.settings.sim.gusts * math.sqrt(2 * TIME_STEP / _GUST_TIME)
        self._wind += (
            self.random.standard_normal(3) * (kick, kick, _VERTICAL * kick)
            - self._wind * TIME_STEP / _GUST_TIME
        )
        airflow = self._wind - self._motion[:3]
        return np.asarray((_DRAG * math.hypot(*airflow) + _ROTOR_DRAG * throttle) * airflow)

    def _pull(self) -> tuple[float, float, float]:
        """The ring slides freely, so the tether pulls only across the guide rope."""
        (x, y, z), start = self._body.xpos.tolist(), self.start
        _, aside = rotate(x - start.x, y - start.y, -start.heading)
        below = self._frame.guide + LEGS - z
        if (length := math.hypot(aside, below)) <= self._frame.tether:
            return 0.0, 0.0, 0.0
        inward = *rotate(0.0, -aside / length, start.heading), below / length
        closing = float(self._motion[:3] @ inward)
        force = max(_ROPE * (length - self._frame.tether) - _ROPE_DAMPING * closing, 0.0)
        return force * inward[0], force * inward[1], force * inward[2]
