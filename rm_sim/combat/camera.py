"""The camera on a gimbal. It is exposed for the light bars, so all else is nearly black."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import cv2
import mujoco
import numpy as np

from rm_common import topics
from rm_common.armour import BAR_WIDTH, PLATES, Team
from rm_common.camera import Floats, Image
from rm_common.combat import Plate, Plates
from rm_common.messages import Intrinsics
from rm_sim.combat.balls import cast
from rm_sim.combat.lights import Patch, paint_light, paint_sticker
from rm_sim.combat.plates import Armour
from rm_sim.combat.settings import CombatSettings
from rm_sim.datasets.stickers import glyph
from rm_sim.devices.camera import OPTICAL_AXES, Viewpoint
from rm_sim.physics.scene import TIME_STEP
from rm_sim.physics.world import World

LENS = Intrinsics(1440, 1080, 1790.0, 1790.0, 719.5, 539.5, (-0.08,))
# In grey levels of blue, green and red. The filters leak, so a bar's middle burns out to white.
GLOWS = {Team.RED: np.array([170.0, 330.0, 900.0]), Team.BLUE: np.array([950.0, 420.0, 140.0])}
_STICKER = np.array([(0.0, y * 0.032, z * 0.05) for y, z in ((-1, 1), (-1, -1), (1, -1), (1, 1))])
_PALE = np.array([62.0, 58.0, 50.0])
_DIMMING, _BLACK_LEVEL, _NOISE = 0.1, 6.0, 2.0
_GRAZING = 0.26  # cosine of the angle from which a bar is hidden by its own plate
_RANGE = 30.0  # m
_TRUE_NOISE = 0.15  # pixels
_EARLY = 1e-9


class Strip(NamedTuple):
    """A light that is no part of any plate."""

    ends: Floats
    width: float
    bgr: Floats


class GunCamera:
    def __init__(
        self,
        world: World,
        prefix: str,
        armours: Sequence[Armour],
        strips: Sequence[Strip],
        settings: CombatSettings,
        random: np.random.Generator,
    ) -> None:
        self._world, self._armours, self._strips = world, armours, strips
        self._settings, self._random = settings, random
        self._site = world.model.site(f"{prefix}lens").id
        self._stamp_delay = settings.stamp_delay + random.uniform(-1, 1) * settings.timing_error
        self._exposures, self._in_transit = 0, deque[tuple[float, Any]]()
        if not settings.true_plates:
            self._viewpoint = Viewpoint(world, LENS, _RANGE, floor=(), dimming=_DIMMING)
            pool = random.normal(_BLACK_LEVEL, _NOISE, 1 << 16).clip(0).astype(np.uint8)
            self._noise = np.resize(pool, len(pool) + 3 * LENS.width * LENS.height)

    def poll(self) -> Iterator[tuple[topics.Topic[Any], Any]]:
        """Call every tick."""
        now, settings = self._world.time, self._settings
        if (now + _EARLY) * settings.camera_rate >= self._exposures:
            self._exposures += 1
            self._in_transit.append(
                (now, self._true_plates() if settings.true_plates else self.expose())
            )
        if self._in_transit and now + _EARLY >= self._in_transit[0][0] + settings.camera_delay:
            exposed, seen = self._in_transit.popleft()
            if settings.true_plates:
                yield topics.PLATES, Plates(exposed - TIME_STEP, seen, LENS.focal_x)
                return
            stamp = exposed - TIME_STEP + self._stamp_delay  # the geoms are those of the last step
            yield topics.CAMERA_INFO, (stamp, LENS)
            yield from ((topic, (stamp, seen)) for topic in (topics.IMAGE, topics.COMPRESSED_IMAGE))

    def expose(self) -> Image:
        eye, axes = self._pose()
        image, still = self._viewpoint.render(eye, axes), np.zeros(3)
        for armour, plate, facing in self._in_view():
            (middle, turn), velocity = armour.frame(plate), armour.velocity(plate)
            if self._is_seen(middle) and (
                patch := self._patch(middle + _STICKER @ turn.T, velocity, _PALE)
            ):
                paint_sticker(image, patch, glyph(str(armour.judge.number)))
            glow = GLOWS[armour.judge.team] * min(1.6 * (facing - _GRAZING) + 0.2, 1.0)
            for ends in (
                armour.bar_ends(plate).reshape(2, 2, 3) if self._is_lit(armour, plate) else ()
            ):
                self._paint(image, Strip(ends, BAR_WIDTH, glow), velocity)
        for strip in self._strips:
            self._paint(image, strip, still)
        start = int(self._random.integers(len(self._noise) - image.size))
        return np.asarray(
            cv2.add(image, self._noise[start : start + image.size].reshape(image.shape), image)
        )

    def _true_plates(self) -> tuple[Plate, ...]:
        plates = []
        for armour, plate, _ in self._in_view():
            rays = self._rays(ends := armour.bar_ends(plate))
            inside = (
                rays is not None
                and (abs(rays) * LENS.focal_x < (LENS.centre_x, LENS.centre_y)).all()
            )
            if (
                rays is not None
                and inside
                and self._is_lit(armour, plate)
                and self._is_seen(ends.mean(axis=0))
            ):
                rays = rays + self._random.normal(0.0, _TRUE_NOISE / LENS.focal_x, rays.shape)
                corners, own = self._pixels(rays).ravel().tolist(), armour.judge
                plates.append(
                    Plate(
                        own.team,
                        tuple(corners),
                        armour.large,
                        str(own.number),
                        1.0,
                        tuple(rays.ravel().tolist()),
                    )
                )
        return tuple(plates)

    def _in_view(self) -> Iterator[tuple[Armour, int, float]]:
        """With the cosine of the angle from which each plate is seen."""
        eye, _ = self._pose()
        for armour in self._armours:
            for plate in range(PLATES):
                middle, axes = armour.frame(plate)
                facing = float((eye - middle) @ axes[:, 0]) / math.dist(eye, middle)
                if facing > _GRAZING:
                    yield armour, plate, facing

    def _is_lit(self, armour: Armour, plate: int) -> bool:
        return (
            armour.judge.alive
            and self._world.time > armour.judge.hit_at[plate] + self._settings.blink
        )

    def _is_seen(self, point: Floats) -> bool:
        eye, _ = self._pose()
        distance, own = math.dist(eye, point), self._world.model.site_bodyid[self._site]
        return cast(self._world, eye, (point - eye) / distance, own)[0] > distance - 0.03

    def _paint(self, image: Image, strip: Strip, velocity: Floats) -> None:
        """It is round, so it looks equally wide from every side."""
        (top, bottom), (eye, _) = strip.ends, self._pose()
        aside = np.empty(3)
        mujoco.mju_cross(aside, bottom - top, top - eye)
        aside *= strip.width / 2 / math.hypot(*aside)
        corners = np.array([top - aside, bottom - aside, bottom + aside, top + aside])
        if (patch := self._patch(corners, velocity, strip.bgr)) and self._is_seen(
            (top + bottom) / 2
        ):
            paint_light(image, patch)

    def _patch(self, corners: Floats, velocity: Floats, bgr: Floats) -> Patch | None:
        world, own = self._world, np.empty(6)
        mujoco.mj_objectVelocity(
            world.model, world.data, mujoco.mjtObj.mjOBJ_SITE, self._site, own, 0
        )
        swept = np.empty(3)
        mujoco.mju_cross(swept, own[:3], corners[0] - self._pose()[0])
        later = corners[0] + (velocity - own[3:] - swept) * self._settings.exposure
        if (rays := self._rays(np.vstack([corners, later]))) is None or abs(rays).min(
            axis=0
        ).max() > 0.45:
            return None
        pixels = self._pixels(rays)
        return Patch(pixels[:-1], pixels[-1] - pixels[0], bgr)

    def _rays(self, points: Floats) -> Floats | None:
        eye, axes = self._pose()
        local = (points - eye) @ axes.T
        return (
            local[:, :2] / local[:, 2:] if (abs(local[:, :2]) < 1.2 * local[:, 2:]).all() else None
        )

    def _pixels(self, rays: Floats) -> Floats:
        bent = rays * (1 + LENS.distortion[0] * (rays**2).sum(axis=1, keepdims=True))
        pixels: Floats = bent * LENS.focal_x + (LENS.centre_x, LENS.centre_y)
        return pixels

    def _pose(self) -> tuple[Floats, Floats]:
        data = self._world.data
        return data.site_xpos[self._site], OPTICAL_AXES @ data.site_xmat[self._site].reshape(3, 3).T
