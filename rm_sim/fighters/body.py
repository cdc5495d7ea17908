"""What every simulated fighter has: a gimbal on some body, and that body's motors and sensors."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from rm_common.armour import Layout, Team
from rm_common.base import WHEEL_SIDES
from rm_common.camera import Floats
from rm_common.topics import Topic
from rm_sim.arena.layout import Start
from rm_sim.combat.settings import AllSettings
from rm_sim.devices.motors import MotorBank
from rm_sim.devices.power_meter import PowerMeter
from rm_sim.devices.speed_controller import SpeedController
from rm_sim.physics.chassis import DARK, METAL, add_lens, name_prefix
from rm_sim.physics.mjcf import HULL, RIGID, RIGID_IMPEDANCE, add, add_box
from rm_sim.physics.world import Physics

PAINTS = {Team.RED: (0.9, 0.15, 0.12), Team.BLUE: (0.15, 0.4, 1.0)}
# Mass in kg, its centre ahead of the pivot in m, and the inertia about that in kg m².
_YOKE, _HEAD = (1.5, 0.0, (0.01, 0.01, 0.011)), (1.2, 0.02, (0.003, 0.0075, 0.0085))
GIMBAL_MASS = _YOKE[0] + _HEAD[0]
_FRICTION = {"yaw": 0.05, "pitch": 0.025}  # N m, with the slip ring and the cables
_DAMPING = 0.002  # N m s


class Body:
    """`build` writes it into the model, with its main body named `robot`. `fit` comes after."""

    LAYOUT: Layout | None = Layout()  # of its armour, if it has any
    WARM_UP = 2.0  # s that its software needs before a drill

    def __init__(
        self,
        settings: AllSettings,
        team: Team,
        start: Start,
        number: int,
        random: np.random.Generator,
    ) -> None:
        self.settings, self.team, self.start, self.random = settings, team, start, random
        self.number, self.prefix = number, name_prefix(number)
        self.meter: PowerMeter | None = None

    def build(self, root: Element, world: Element) -> None:
        raise NotImplementedError

    def fit(self, world: Physics) -> MotorBank:
        """Gives the motors that move it."""
        raise NotImplementedError

    def readings(self) -> Iterator[tuple[Topic[Any], Any]]:
        """Of its own sensors. It is called every tick."""
        return iter(())

    def motor_near(self, point: Floats) -> SpeedController | None:
        """The one that a knock there weakens. The point is in the body's frame."""
        return None

    def add_gimbal(self, body: Element) -> None:
        sim, random = self.settings.sim, self.random
        gimbal, camera = sim.truth.gimbal, sim.truth.camera
        inertia, balance, friction = (1 + random.uniform(-1, 1, 3) * sim.build_error).tolist()
        travel = {"range": (-gimbal.yaw_travel, gimbal.yaw_travel)} if gimbal.yaw_travel else {}
        stops = {"yaw": travel, "pitch": {"range": (gimbal.lowest, gimbal.highest)}}
        for name, axis, height, (mass, ahead, moments) in (
            ("yaw", (0, 0, 1), gimbal.height, _YOKE),
            ("pitch", (0, -1, 0), 0.0, _HEAD),
        ):
            body = add(body, "body", name=name, pos=(0, 0, height))
            add(
                body, "joint", name=name, axis=axis, damping=_DAMPING, solreflimit=RIGID,
                frictionloss=friction * _FRICTION[name], solimplimit=RIGID_IMPEDANCE, **stops[name],
            )  # fmt: skip
            true = [inertia * moment for moment in moments]
            add(body, "inertial", pos=(balance * ahead, 0, 0), mass=mass, diaginertia=true)
            if name == "yaw":
                neck = 0, 0, -0.09 if gimbal.height > 0.0 else 0.09
                add_box(body, 0, PAINTS[self.team], neck, (0.1, 0.16, 0.09))
        add_box(body, HULL, METAL, (-0.01, 0, 0), (0.16, 0.1, 0.07))
        add_box(body, 0, DARK, (gimbal.muzzle - 0.07, 0, 0), (0.1, 0.03, 0.03))
        add(body, "site", name="muzzle", pos=(gimbal.muzzle, 0, 0))
        tilt, yaw, roll = random.uniform(-1, 1, 3) * sim.mount_error
        add_lens(
            body,
            replace(camera, tilt=camera.tilt + tilt, yaw=camera.yaw + yaw, roll=camera.roll + roll),
        )


def corner_of(point: Floats) -> int:
    """The number of the wheel or rotor that is nearest to it."""
    return int((np.array(WHEEL_SIDES) @ point[:2]).argmax())
