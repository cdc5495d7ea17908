"""Chooses the vehicle to follow, and keeps to it through blinks."""

import math
from collections.abc import Sequence

import numpy as np

from rm_common.armour import EMBLEM, SENTRY_LAYOUT, Layout
from rm_common.combat import Plate
from rm_gimbal.aiming import vehicle as v
from rm_gimbal.aiming.track import Track
from rm_gimbal.aiming.vehicle import Eye
from rm_gimbal.settings import AimSettings

_CONFIRMING = 6  # images
_COASTING, _COASTING_UNCONFIRMED = 0.5, 0.08  # s without a sighting
_MOST_STRANGERS = 4.0  # images whose plates miss the track, though they are on it
_ONE_OF_TWO = 0.2  # counts so much, since the track may be mirrored about the other
_BEYOND = 1.05  # of its range, where a track ends
_WITHIN = 0.5  # m from the middle of a vehicle


class Tracker:
    def __init__(self) -> None:
        self.track: Track | None = None
        self._strangers = 0.0

    @property
    def confirmed(self) -> bool:
        return self.track is not None and self.track.sightings >= _CONFIRMING

    def update(
        self, stamp: float, plates: Sequence[Plate], eye: Eye, locked: bool, settings: AimSettings
    ) -> None:
        """Of the enemy's `plates` it takes the nearest to the crosshair, unless it is `locked`."""
        seen = [(v.features_of(np.array(plate.rays), eye), _layout_of(plate)) for plate in plates]
        if self.track is not None:
            self._follow(self.track, stamp, [each for each, _ in seen], eye, locked, settings)
        if self.track is None:
            for features, layout in sorted(seen, key=lambda each: math.hypot(*each[0][: v.WIDTH])):
                track = Track(stamp, features, layout, eye, settings.pixel_sigma)
                if math.dist(track.state[: v.VX], eye.place[:2]) < settings.max_range:
                    self.track, self._strangers = track, 0.0
                    break

    def _follow(
        self,
        track: Track,
        stamp: float,
        seen: Sequence[np.ndarray],
        eye: Eye,
        locked: bool,
        settings: AimSettings,
    ) -> None:
        track.predict(stamp)
        state = track.state
        right, down, depth = eye.axes @ (state[[v.X, v.Y, v.Z]] - eye.place)
        middle, reach = eye.focal * np.array([right, down]) / depth, eye.focal * _WITHIN / depth
        near = [features for features in seen if math.dist(features[: v.WIDTH], middle) < reach]
        fitting = [track.update(features, eye, settings.pixel_sigma) for features in near]
        if near:
            step = 1.0 if not any(fitting) else _ONE_OF_TWO if not all(fitting) else -1.0
            self._strangers = max(self._strangers + step, 0.0)
        patience = _COASTING if self.confirmed else _COASTING_UNCONFIRMED
        lost = stamp - track.seen > patience or self._strangers >= _MOST_STRANGERS
        nearest = min((math.hypot(*features[: v.WIDTH]) for features in seen), default=math.inf)
        outdone = not locked and nearest < math.hypot(*middle) - 2 * reach
        if lost or outdone or depth > _BEYOND * settings.max_range or not track.is_plausible:
            self.track = None


def _layout_of(plate: Plate) -> Layout:
    """From aside, a sentry's plate looks small, but its emblem still tells."""
    sentry = plate.sticker == EMBLEM or (plate.large and not plate.sticker)
    return SENTRY_LAYOUT if sentry else Layout(plate.large)
