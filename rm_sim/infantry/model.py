"""The infantry's armour and gimbal as MuJoCo bodies, with their true dimensions."""

from dataclasses import replace
from xml.etree.ElementTree import Element

import numpy as np

from rm_sim.combat.plates import add_plates
from rm_sim.infantry.settings import SimSettings
from rm_sim.physics.chassis import DARK, METAL, add_lens
from rm_sim.physics.mjcf import RIGID, RIGID_IMPEDANCE, add, add_box

# Mass in kg, its centre ahead of the pivot in m, and the inertia about that in kg m².
_YOKE, _HEAD = (1.5, 0.0, (0.01, 0.01, 0.011)), (1.2, 0.02, (0.003, 0.0075, 0.0085))
_FRICTION = {"yaw": 0.05, "pitch": 0.025}  # N m, with the slip ring and the cables
_DAMPING = 0.002  # N m s


class InfantryModel:
    def __init__(self, settings: SimSettings, random: np.random.Generator) -> None:
        self._settings, self.base = settings, settings.truth.base
        self.parts_mass = _YOKE[0] + _HEAD[0]
        self._errors = (1 + random.uniform(-1, 1, 3) * settings.build_error).tolist()
        camera, (tilt, yaw, roll) = (
            settings.truth.camera,
            random.uniform(-1, 1, 3) * settings.mount_error,
        )
        self._camera = replace(
            camera, tilt=camera.tilt + tilt, yaw=camera.yaw + yaw, roll=camera.roll + roll
        )

    def add_parts(self, root: Element, body: Element, prefix: str) -> None:
        gimbal, (inertia, balance, friction) = self._settings.truth.gimbal, self._errors
        add_plates(body, self.base.height)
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
            moments = tuple(inertia * moment for moment in moments)
            add(body, "inertial", pos=(balance * ahead, 0, 0), mass=mass, diaginertia=moments)
            if name == "yaw":
                add_box(body, 0, DARK, (0, 0, -0.09), (0.08, 0.12, 0.08))
        add_box(body, 0, METAL, (-0.01, 0, 0), (0.16, 0.1, 0.07))
        add_box(body, 0, DARK, (gimbal.muzzle - 0.07, 0, 0), (0.1, 0.03, 0.03))
        add(body, "site", name="muzzle", pos=(gimbal.muzzle, 0, 0))
        add_lens(body, self._camera)
