"""Chooses the vehicle to follow, and keeps to it through blinks."""

import math
from collections.abc import Sequence

import numpy as np

from rm_common.combat import Plate
from rm_gimbal.aiming import vehicle as v
from rm_gimbal.aiming.track import Track
from rm_gimbal.aiming.vehicle import Eye
from rm_gimbal.settings import AimSettings

_CONFIRMING = 6  # images
_COASTING, _COASTING_UNCONFIRMED = 0.5, 0.08  # s without a sighting
_MOST_STRANGERS = 4  # images in a row whose plates all miss the track, though they are on it
_WITHIN = 0.5  # m from the middle of a vehicle


class Tracker:
    def __init__(self) -> None:
        self.track: Track | None = None
        self._strangers = 0

    @property
    def confirmed(self) -> bool:
        return self.track is not None and self.track.sightings >= _CONFIRMING

    def update(
        self, stamp: float, plates: Sequence[Plate], eye: Eye, settings: AimSettings
    ) -> None:
        """`plates` are the enemy's. A new track begins at the one nearest to the crosshair."""
        seen = [(v.features_of(np.array(plate.rays), eye), plate.large) for plate in plates]
        if self.track is not None:
            self._follow(self.track, stamp, [features for features, _ in seen], eye, settings)
        if self.track is None:
            for features, large in sorted(seen, key=lambda each: math.hypot(*each[0][: v.WIDTH])):
                track = Track(stamp, features, large, eye, settings.pixel_sigma)
                if math.dist(track.state[: v.VX], eye.place[:2]) < settings.max_range:
                    self.track, self._strangers = track, 0
                    break

    def _follow(
        self,
        track: Track,
        stamp: float,
        seen: Sequence[np.ndarray],
        eye: Eye,
        settings: AimSettings,
    ) -> None:
        track.predict(stamp)
        state = track.state
        right, down, depth = eye.axes @ (state[[v.X, v.Y, v.Z]] - eye.place)
        middle, reach = eye.focal * np.array([right, down]) / depth, eye.focal * _WITHIN / depth
        near = [features for features in seen if math.dist(features[: v.WIDTH], middle) < reach]
        fitting = [track.update(features, eye, settings.pixel_sigma) for features in near]
        if near:
            self._strangers = 0 if any(fitting) else self._strangers + 1
        patience = _COASTING if self.confirmed else _COASTING_UNCONFIRMED
        lost = stamp - track.seen > patience or self._strangers >= _MOST_STRANGERS
        if lost or not track.is_plausible:
            self.track = None
