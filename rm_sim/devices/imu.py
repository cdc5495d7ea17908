"""Simulated IMUs."""

import mujoco
import numpy as np

from rm_common import topics
from rm_common.messages import ImuReading
from rm_sim.physics.scene import TIME_STEP
from rm_sim.physics.world import Physics, velocity_of

_TICKS_PER_SAMPLE = round(topics.IMU.period / TIME_STEP)
_TICKS_PER_FULL_SAMPLE = round(topics.GIMBAL_IMU.period / TIME_STEP)


class Imu:
    """In the middle of the chassis: a yaw gyro and an accelerometer."""

    def __init__(self, world: Physics, number: int, random: np.random.Generator) -> None:
        self._world, self._random, settings = world, random, world.settings
        self._body = world.robot_bodies[number]
        self._before = np.zeros(3)
        self._gyro_bias = random.uniform(-settings.gyro_bias, settings.gyro_bias)
        (self._shaking,) = random.spawn(1)
        self._bias = self._shaking.uniform(-1.0, 1.0, 3) * settings.accelerometer_bias

    def poll(self) -> ImuReading | None:
        """Call every tick. Gives a reading on those that have one."""
        world, settings = self._world, self._world.settings
        if world.ticks % _TICKS_PER_SAMPLE:
            return None
        velocity = world.data.qvel[world.model.body_dofadr[self._body] :]
        yaw_rate = settings.gyro_scale * velocity[5]
        yaw_rate += self._random.normal(self._gyro_bias, settings.gyro_noise)
        before, self._before = self._before, velocity[:3].copy()
        push = (self._before - before) / topics.IMU.period - world.model.opt.gravity
        error = self._bias + self._shaking.standard_normal(3) * settings.accelerometer_noise
        x, y, z = (push @ world.data.xmat[self._body].reshape(3, 3) + error).tolist()
        return ImuReading(
            world.time, "base_link", (0.0, 0.0, float(yaw_rate)), (x, y, z), (x, y, z)
        )


class FullImu:
    """At the origin of any body, with errors on all three axes."""

    def __init__(self, world: Physics, body: str, frame: str, random: np.random.Generator) -> None:
        self._world, self._frame, self._random, own = world, frame, random, world.settings
        self._body, self._before = world.data.body(body), np.zeros(3)
        self._bias = random.uniform(-1, 1, (2, 3)) * [[own.gyro_bias], [own.accelerometer_bias]]
        self._noise = np.array([[own.gyro_noise], [own.accelerometer_noise]])

    def poll(self) -> ImuReading | None:
        """Call every tick. MuJoCo's velocities are those of the last step, and so is the stamp."""
        world = self._world
        if world.ticks % _TICKS_PER_FULL_SAMPLE or not world.ticks:
            return None
        true = velocity_of(world, mujoco.mjtObj.mjOBJ_XBODY, self._body.id)
        before, self._before = self._before, true[1].copy()
        true[0] *= world.settings.gyro_scale
        true[1] = (true[1] - before) / topics.GIMBAL_IMU.period - world.model.opt.gravity
        errors = self._bias + self._random.standard_normal((2, 3)) * self._noise
        rates, up = map(tuple, (true @ self._body.xmat.reshape(3, 3) + errors).tolist())
        return ImuReading(world.time - TIME_STEP, self._frame, rates, up, up)
