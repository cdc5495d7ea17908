"""The camera on a gimbal. It is exposed for the light bars, so all else is nearly black."""

from collections import deque
from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np

from rm_common import topics
from rm_common.armour import EMBLEM
from rm_common.camera import Image
from rm_common.combat import Plate, Plates
from rm_common.messages import Intrinsics
from rm_sim.combat.settings import CombatSettings
from rm_sim.combat.sight import Scenery, Sight
from rm_sim.physics.scene import TIME_STEP

_SIZE, _FOCAL, _BARREL = (1440, 1080), 1790.0, -0.08
_COARSE = 6  # pixels to one of the dark background's
_DIMMING, _BLACK_LEVEL, _NOISE = 0.1, 6.0, 2.0
_TRUE_NOISE = 0.15  # pixels
_EARLY = 1e-9


def binned(binning: int) -> Intrinsics:
    (width, height), focal = (side // binning for side in _SIZE), _FOCAL / binning
    return Intrinsics(width, height, focal, focal, (width - 1) / 2, (height - 1) / 2, (_BARREL,))


class GunCamera:
    def __init__(
        self, scenery: Scenery, prefix: str, settings: CombatSettings, random: np.random.Generator
    ) -> None:
        self._scenery, self._settings, self._random = scenery, settings, random
        self._site, self.lens = (
            scenery.world.model.site(f"{prefix}lens").id,
            binned(settings.binning),
        )
        self._stamp_delay = settings.stamp_delay + random.uniform(-1, 1) * settings.timing_error
        self._exposures, self._in_transit = 0, deque[tuple[float, Any]]()
        self._background = scenery.rasteriser(binned(_COARSE), _DIMMING)
        # Fresh noise would cost more than the picture, so each takes a random window of a pool.
        pool = random.normal(_BLACK_LEVEL, _NOISE, 1 << 16).clip(0).astype(np.uint8)
        self._noise = np.resize(pool, len(pool) + 3 * self.lens.width * self.lens.height)

    def poll(self) -> Iterator[tuple[topics.Topic[Any], Any]]:
        """Call every tick."""
        now, settings = self._scenery.world.time, self._settings
        if (now + _EARLY) * settings.camera_rate >= self._exposures:
            self._exposures = int((now + _EARLY) * settings.camera_rate) + 1
            seen = self._true_plates() if settings.true_plates else self.expose()
            self._in_transit.append((now, seen))
        if self._in_transit and now + _EARLY >= self._in_transit[0][0] + settings.camera_delay:
            exposed, seen = self._in_transit.popleft()
            exposed -= TIME_STEP  # the geoms are those of the last step
            if settings.true_plates:
                yield topics.PLATES, Plates(exposed, seen, self.lens.focal_x)
                return
            stamp = exposed + self._stamp_delay
            yield topics.CAMERA_INFO, (stamp, self.lens)
            yield from ((topic, (stamp, seen)) for topic in (topics.IMAGE, topics.COMPRESSED_IMAGE))

    def expose(self) -> Image:
        sight, size = self._sight(), (self.lens.width, self.lens.height)
        dark = self._scenery.draw_boxes(self._background, sight.eye, sight.axes)
        start = int(self._random.integers(len(self._noise) - 3 * size[0] * size[1]))
        # Each row is widened once, and then serves several.
        rows = cv2.resize(dark, (size[0], len(dark)), interpolation=cv2.INTER_NEAREST)
        image = np.repeat(np.asarray(rows, np.uint8), size[1] // len(dark), axis=0)
        sight.add_lights(image)
        cv2.add(image, self._noise[start : start + image.size].reshape(image.shape), image)
        return image

    def _sight(self) -> Sight:
        return Sight(self._scenery, self._site, self.lens, self._settings.exposure)

    def _true_plates(self) -> tuple[Plate, ...]:
        sight, plates = self._sight(), []
        for armour, plate, _ in sight.plates():
            ends, judge = armour.bar_ends(plate), armour.judge
            if (
                sight.is_lit(armour, plate)
                and sight.frames(ends).all()
                and sight.is_clear(ends.mean(axis=0))
            ):
                noisy = self._random.normal(sight.rays(ends), _TRUE_NOISE / self.lens.focal_x)
                corners, rays = (
                    tuple(each.ravel().tolist()) for each in (sight.pixels(noisy), noisy)
                )
                sticker = EMBLEM if armour.large else str(judge.number)
                plates.append(Plate(judge.team, corners, armour.large, sticker, rays=rays))
        return tuple(plates)
