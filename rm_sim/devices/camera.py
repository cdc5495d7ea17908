"""The robot's simulated camera: noisy images that arrive late."""

import dataclasses
import math
from collections import deque

import cv2
import mujoco
import numpy as np

from rm_common.camera import Floats, Image
from rm_common.messages import Intrinsics
from rm_sim.physics.chassis import name_prefix
from rm_sim.physics.scene import floor_patches
from rm_sim.physics.world import World
from rm_sim.rendering.gl_renderer import GlRenderer, Lighting
from rm_sim.rendering.optics import Optics
from rm_sim.rendering.painter import Painter, Solids
from rm_sim.rendering.tint import auto_balanced, lamplit

# 640 x 480, 90 degrees wide.
INTRINSICS = Intrinsics(640, 480, focal_x=320.0, focal_y=320.0, centre_x=319.5, centre_y=239.5)
VIEW_RANGE = 6.0  # m; at its tilt the camera sees less than this
OPTICAL_AXES = np.array([[0, -1, 0], [0, 0, -1], [1, 0, 0]])  # of a lens that looks along x
_SEAM = 0.003  # m between the rounded edges of two bricks that touch
_EARLY = 1e-9  # s, so that rounding never costs a whole tick


class Viewpoint:
    """Renders the world's boxes from anywhere: under `lighting` with GL, or else flat."""

    def __init__(
        self,
        world: World,
        intrinsics: Intrinsics,
        view_range: float,
        lighting: Lighting | None = None,
    ) -> None:
        model, self._data = world.model, world.data
        floor = floor_patches(world.settings)
        self._renderer: Painter | GlRenderer
        if lighting is None:
            self._renderer = Painter(intrinsics, floor, view_range)
        else:
            self._renderer = GlRenderer(intrinsics, floor, view_range)
            self._renderer.lighting = lighting
        self._boxes = np.flatnonzero(model.geom_type == mujoco.mjtGeom.mjGEOM_BOX)
        names = [model.geom(box).name for box in self._boxes]
        seams = np.array([name.startswith("brick_") for name in names]) * bool(world.scene.layers)
        self._looks = (
            model.geom_size[self._boxes] - np.outer(seams, (_SEAM / 2, _SEAM / 2, 0.0)),
            model.geom_rgba[self._boxes, :3].astype(float),
            np.array([name.startswith(("brick_", "castle_")) for name in names]),
            np.zeros(len(names), bool),
        )

    def render(self, eye: Floats, axes: Floats) -> Image:
        centres = self._data.geom_xpos[self._boxes]
        rotations = self._data.geom_xmat[self._boxes].reshape(-1, 3, 3)
        return self._renderer.paint(eye, axes, Solids(centres, rotations, *self._looks))


class Camera:
    """`intrinsics` is what a calibration of this seed's lens would give."""

    def __init__(self, world: World, random: np.random.Generator, number: int = 0) -> None:
        self._world, self._random = world, random
        self._lens = world.model.site(f"{name_prefix(number)}lens").id
        variety = world.settings.camera_variety
        self._optics = Optics(INTRINSICS, variety, random) if variety else None
        self.intrinsics = self._optics.intrinsics if self._optics else INTRINSICS
        with_gl = world.settings.camera_renderer == "mujoco"
        pinhole, scale = (
            self._optics.pinhole if self._optics else INTRINSICS,
            world.settings.focal_scale,
        )
        self._viewpoint = Viewpoint(
            world,
            dataclasses.replace(
                pinhole, focal_x=scale * pinhole.focal_x, focal_y=scale * pinhole.focal_y
            ),
            VIEW_RANGE,
            Lighting.drawn(variety, random) if with_gl else None,
        )
        (self._timing,) = random.spawn(1)
        self._exposures = math.ceil(world.time * world.settings.camera_rate)
        self._in_transit: deque[tuple[float, Image]] = deque()
        # Fresh noise would cost more than the picture, so each takes a random window of a pool.
        pool = random.normal(
            0.0, world.settings.camera_noise, 6 * INTRINSICS.width * INTRINSICS.height
        )
        self._brighter = np.clip(np.rint(pool), 0, 255).astype(np.uint8)
        self._darker = np.clip(np.rint(-pool), 0, 255).astype(np.uint8)

    def poll(self) -> tuple[float, Image] | None:
        """Call every tick. Gives an image when one arrives, with the stamp that a driver would."""
        now, settings = self._world.time + _EARLY, self._world.settings
        if now * settings.camera_rate >= self._exposures:
            self._exposures += 1
            jitter = self._timing.uniform(-settings.camera_jitter, settings.camera_jitter)
            if self._timing.uniform() >= settings.camera_drops:
                self._in_transit.append((self._world.time + jitter, self.expose()))
        if self._in_transit and now >= self._in_transit[0][0] + settings.image_delay:
            exposed, image = self._in_transit.popleft()
            return exposed + settings.stamp_delay, image
        return None

    def expose(self) -> Image:
        data = self._world.data
        rotation = data.site_xmat[self._lens].reshape(3, 3)
        image = self._viewpoint.render(data.site_xpos[self._lens], OPTICAL_AXES @ rotation.T)
        image = lamplit(image, self._world.settings.lamplight)
        if self._optics is not None:
            image = self._optics.apply(image)
        image = auto_balanced(image, self._world.settings.camera_auto_white)
        if (brightness := self._world.settings.camera_brightness) != 1.0:
            cv2.convertScaleAbs(image, image, alpha=brightness)
        start = int(self._random.integers(len(self._brighter) - image.size))
        window = slice(start, start + image.size)
        cv2.add(image, self._brighter[window].reshape(image.shape), image)
        cv2.subtract(image, self._darker[window].reshape(image.shape), image)
        return image
