"""What is seen from a gimbal: the boxes of the world, and the lights and stickers among them."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import mujoco
import numpy as np

from rm_common.armour import BAR_WIDTH, Team
from rm_common.camera import Floats, Image
from rm_common.messages import Intrinsics
from rm_sim.combat.balls import cast
from rm_sim.combat.lights import Patch, paint_light, paint_sticker
from rm_sim.combat.plates import Armour
from rm_sim.combat.settings import CombatSettings
from rm_sim.datasets.stickers import sticker_of
from rm_sim.devices.camera import OPTICAL_AXES
from rm_sim.physics.scene import Paint
from rm_sim.physics.world import Physics, velocity_of
from rm_sim.rendering.rasteriser import Rasteriser

# In grey levels of blue, green and red. The filters leak, so a bar's middle burns out to white.
GLOWS = {Team.RED: np.array([170.0, 330.0, 900.0]), Team.BLUE: np.array([950.0, 420.0, 140.0])}
_STICKER = np.array([(0.0, y * 0.032, z * 0.05) for y, z in ((-1, 1), (-1, -1), (1, -1), (1, 1))])
_PALE = np.array([62.0, 58.0, 50.0])
_GRAZING = 0.26  # cosine of the angle from which a bar is hidden by its own plate
_NEAREST = 0.1  # m


class Strip(NamedTuple):
    """A round light, which looks equally wide from every side."""

    ends: Floats
    width: float
    bgr: Floats


class Scenery(NamedTuple):
    world: Physics
    settings: CombatSettings
    floor: Sequence[Paint]
    armours: Sequence[Armour]
    strips: Sequence[Strip]  # that are no part of any plate

    def rasteriser(self, lens: Intrinsics, dimming: float = 1.0) -> Rasteriser:
        return Rasteriser(lens, self.floor, dimming)

    def draw_boxes(self, rasteriser: Rasteriser, eye: Floats, axes: Floats) -> Image:
        model, data = self.world.model, self.world.data
        boxes = np.flatnonzero(model.geom_type == mujoco.mjtGeom.mjGEOM_BOX)
        poses = data.geom_xpos[boxes], data.geom_xmat[boxes].reshape(-1, 3, 3)
        looks = model.geom_size[boxes], model.geom_rgba[boxes, :3].astype(float)
        return rasteriser.paint(eye, axes, *poses, *looks)


class Sight:
    """Through one lens, at one moment."""

    def __init__(
        self, scenery: Scenery, site: int, lens: Intrinsics, exposure: float = 0.0
    ) -> None:
        self._scenery, self._lens, self._exposure, world = scenery, lens, exposure, scenery.world
        self.eye = world.data.site_xpos[site]
        self.axes = OPTICAL_AXES @ world.data.site_xmat[site].reshape(3, 3).T
        self._own = world.model.site_bodyid[site]
        self._turning, self._travel = velocity_of(world, mujoco.mjtObj.mjOBJ_SITE, site)
        self._half_view = np.array([lens.centre_x, lens.centre_y]) / lens.focal_x

    def plates(self) -> Iterator[tuple[Armour, int, float]]:
        """Those in the frame, each with the cosine of the angle that it is seen from."""
        data = self._scenery.world.data
        for armour in self._scenery.armours:
            places = data.geom_xpos[armour.geoms]
            away, normals = self.eye - places, data.geom_xmat[armour.geoms, ::3]
            facing = (away * normals).sum(axis=1) / np.linalg.norm(away, axis=1)
            for plate in np.flatnonzero((facing > _GRAZING) & self.frames(places, 0.15)).tolist():
                yield armour, plate, float(facing[plate])

    def frames(self, points: Floats, room: float = 0.0) -> np.ndarray:
        """Whether each is in the frame, or within so many metres of it."""
        local = (points - self.eye) @ self.axes.T
        inside = (abs(local[:, :2]) < local[:, 2:] * self._half_view + room).all(axis=1)
        return np.asarray(inside & (local[:, 2] > _NEAREST + room))

    def is_lit(self, armour: Armour, plate: int) -> bool:
        dark_until = armour.judge.hit_at[plate] + self._scenery.settings.blink
        return armour.judge.alive and self._scenery.world.time > dark_until

    def is_clear(self, point: Floats) -> bool:
        """Whether nothing stands before it."""
        way, distance = point - self.eye, math.dist(self.eye, point)
        return cast(self._scenery.world, self.eye, way / distance, self._own)[0] > distance - 0.03

    def rays(self, points: Floats) -> Floats:
        local = (points - self.eye) @ self.axes.T
        return np.asarray(local[:, :2] / local[:, 2:].clip(_NEAREST))

    def pixels(self, rays: Floats) -> Floats:
        lens = self._lens
        bent = rays * (1 + sum(lens.distortion[:1]) * (rays**2).sum(axis=1, keepdims=True))
        return np.asarray(bent * lens.focal_x + (lens.centre_x, lens.centre_y))

    def add_lights(self, image: Image, sticker_gain: float = 1.0) -> None:
        for armour, plate, facing in self.plates():
            (middle, axes), velocity = armour.frame(plate), armour.velocity(plate)
            if self.is_clear(middle):
                patch = self._patch(middle + _STICKER @ axes.T, velocity, sticker_gain * _PALE)
                paint_sticker(image, patch, sticker_of(armour.judge.number))
            if self.is_lit(armour, plate):
                glow = GLOWS[armour.judge.team] * min(1.6 * (facing - _GRAZING) + 0.2, 1.0)
                for ends in armour.bar_ends(plate).reshape(2, 2, 3):
                    self._paint(image, Strip(ends, BAR_WIDTH, glow), velocity)
        if strips := self._scenery.strips:
            middles = np.array([strip.ends for strip in strips]).mean(axis=1)
            for number in np.flatnonzero(self.frames(middles, 0.3)).tolist():
                self._paint(image, strips[number], np.zeros(3))

    def _paint(self, image: Image, strip: Strip, velocity: Floats) -> None:
        top, bottom = strip.ends
        if self.is_clear((top + bottom) / 2):
            mujoco.mju_cross(aside := np.empty(3), bottom - top, top - self.eye)
            aside *= strip.width / 2 / math.hypot(*aside)
            corners = np.array([top - aside, bottom - aside, bottom + aside, top + aside])
            paint_light(image, self._patch(corners, velocity, strip.bgr))

    def _patch(self, corners: Floats, velocity: Floats, bgr: Floats) -> Patch:
        mujoco.mju_cross(swept := np.empty(3), self._turning, corners[0] - self.eye)
        later = corners[0] + (velocity - self._travel - swept) * self._exposure
        pixels = self.pixels(self.rays(np.vstack([corners, later])))
        return Patch(pixels[:-1], pixels[-1] - pixels[0], bgr)
