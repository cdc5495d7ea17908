"""The physics of the field and of every robot on it."""

from typing import Protocol

import mujoco
import numpy as np

from rm_common.base import WHEEL_JOINTS, Base
from rm_common.camera import Floats
from rm_sim.physics.chassis import RobotModel, name_prefix
from rm_sim.physics.scene import TIME_STEP, Scene, model_xml
from rm_sim.settings import MachineSettings, WorldSettings


class Actor(Protocol):
    """Something that acts on the physics at every tick."""

    def before_step(self) -> None: ...

    def after_step(self) -> None: ...


class Physics:
    """`model` and `data` are the truth, for the referee and the simulated sensors alone."""

    def __init__(self, xml: str, robots: int, settings: MachineSettings) -> None:
        self.settings, self.ticks = settings, 0
        self.model = model = mujoco.MjModel.from_xml_string(xml)
        self.data = mujoco.MjData(model)
        self.robot_bodies: list[int] = [
            model.body(f"{name_prefix(number)}robot").id for number in range(robots)
        ]
        self._actors: list[Actor] = []

    @property
    def time(self) -> float:
        return self.ticks * TIME_STEP

    def attach(self, actor: Actor) -> None:
        self._actors.append(actor)

    def step(self) -> None:
        """Advance by one tick."""
        for actor in self._actors:
            actor.before_step()
        mujoco.mj_step(self.model, self.data)
        self.ticks += 1
        for actor in self._actors:
            actor.after_step()


class World(Physics):
    """The field with its bricks and castles."""

    settings: WorldSettings

    def __init__(
        self, scene: Scene, robot: RobotModel, settings: WorldSettings, random: np.random.Generator
    ) -> None:
        self.scene, self.robot = scene, robot
        radii = [true_radii(robot.base, settings, random) for _ in scene.starts]
        super().__init__(model_xml(scene, robot, settings, radii), len(scene.starts), settings)
        self.brick_geoms = np.array(
            [self.model.geom(f"brick_{number}").id for number in range(len(scene.bricks))], int
        )


def true_radii(base: Base, settings: MachineSettings, random: np.random.Generator) -> list[float]:
    errors = random.uniform(-1, 1, len(WHEEL_JOINTS)) * settings.wheel_radius_error
    return list(map(float, base.wheel_radius * (1 + errors)))


def velocity_of(world: Physics, kind: int, number: int) -> Floats:
    """Of a body, geom or site: rows for its turning and its travel, in the world's axes."""
    mujoco.mj_objectVelocity(world.model, world.data, kind, number, velocity := np.empty(6), 0)
    return velocity.reshape(2, 3)
