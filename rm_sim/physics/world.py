"""The physics of the field and of every robot on it."""

from collections.abc import Callable
from typing import Protocol

import mujoco
import numpy as np

from rm_common.base import WHEEL_JOINTS
from rm_sim.physics.chassis import RobotModel, name_prefix
from rm_sim.physics.scene import TIME_STEP, Scene, model_xml
from rm_sim.settings import WorldSettings

Builder = Callable[[Scene, RobotModel, WorldSettings, list[list[float]]], str]


class Actor(Protocol):
    """Something that acts on the physics at every tick."""

    def before_step(self) -> None: ...

    def after_step(self) -> None: ...


class World:
    """`model` and `data` are the truth, for the referee and the simulated sensors alone."""

    def __init__(
        self,
        scene: Scene,
        robot: RobotModel,
        settings: WorldSettings,
        random: np.random.Generator,
        build: Builder = model_xml,
    ) -> None:
        self.scene, self.robot, self.settings = scene, robot, settings
        self.ticks = 0
        errors = random.uniform(-1, 1, (len(scene.starts), len(WHEEL_JOINTS)))
        radii = robot.base.wheel_radius * (1 + errors * settings.wheel_radius_error)
        model = mujoco.MjModel.from_xml_string(build(scene, robot, settings, radii.tolist()))
        self.model, self.data = model, mujoco.MjData(model)
        self.robot_bodies: list[int] = [
            model.body(f"{name_prefix(number)}robot").id for number in range(len(scene.starts))
        ]
        self.brick_geoms = np.array(
            [model.geom(f"brick_{number}").id for number in range(len(scene.bricks))], int
        )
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
