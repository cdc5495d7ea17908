"""Chooses the vehicle to follow, and keeps to it through blinks."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rm_common.armour import EMBLEM, SENTRY_LAYOUT, Layout
from rm_common.camera import Floats
from rm_common.combat import Plate
from rm_gimbal.aiming import vehicle as v
from rm_gimbal.aiming.track import Track
from rm_gimbal.aiming.vehicle import Eye
from rm_gimbal.settings import AimSettings

_CONFIRMING = 5  # images
_COASTING, _COASTING_UNCONFIRMED = 0.5, 0.08  # s without a sighting
_MOST_STRANGERS = 4.0  # images whose plates miss the track, though they are on it
_ONE_OF_TWO = 0.2  # counts so much, since the track may be mirrored about the other
_BEYOND = 1.05  # of its range, where a track ends
_WITHIN = 0.5  # m from the middle of a vehicle


class _Seen(NamedTuple):
    features: Floats
    layout: Layout
    sure: bool
    read: bool  # its sticker

    @classmethod
    def of(cls, plate: Plate, eye: Eye, settings: AimSettings) -> "_Seen":
        features, sure = v.features_of(np.array(plate.rays), eye), plate.confidence >= settings.sure
        return cls(features, _layout_of(plate), sure, bool(plate.sticker))

    @property
    def off_crosshair(self) -> float:
        return math.hypot(*self.features[: v.WIDTH])


class Tracker:
    """Only plates that the detector is sure of begin a track, or count toward confirming it."""

    def __init__(self) -> None:
        self.track: Track | None = None
        self._strangers, self._sure_sightings = 0.0, 0

    @property
    def confirmed(self) -> bool:
        return self.track is not None and self._sure_sightings >= _CONFIRMING

    def update(
        self, stamp: float, plates: Sequence[Plate], eye: Eye, locked: bool, settings: AimSettings
    ) -> None:
        """Of the enemy's `plates` it takes the nearest to the crosshair, unless it is `locked`."""
        seen = [_Seen.of(plate, eye, settings) for plate in plates]
        sure = sorted((each for each in seen if each.sure), key=lambda each: each.off_crosshair)
        if self.track is not None:
            self.track.predict(stamp)
            rival = math.inf if locked or not sure else sure[0].off_crosshair
            self.track = self._follow(self.track, seen, rival, eye, settings)
        for features, layout, *_ in sure:
            if self.track is None:
                track = Track(stamp, features, layout, eye, settings.pixel_sigma)
                if math.dist(track.state[: v.VX], eye.place[:2]) < settings.max_range:
                    self.track, self._strangers, self._sure_sightings = track, 0.0, 0

    def _follow(
        self, track: Track, seen: Sequence[_Seen], rival: float, eye: Eye, settings: AimSettings
    ) -> Track | None:
        """None ends it. `rival` is how near to the crosshair, in pixels, another may be taken."""
        right, down, depth = eye.axes @ (track.state[[v.X, v.Y, v.Z]] - eye.place)
        middle, reach = eye.focal * np.array([right, down]) / depth, eye.focal * _WITHIN / depth
        near = [each for each in seen if math.dist(each.features[: v.WIDTH], middle) < reach]
        # A track that began far off may be of the wrong kind, until a sticker says so.
        alike = (
            each for each in near if not each.read or each.layout.plates == track.layout.plates
        )
        fitting = [each for each in alike if track.update(each.features, eye, settings.pixel_sigma)]
        self._sure_sightings += any(each.sure for each in fitting)
        if near:
            step = 1.0 if not fitting else _ONE_OF_TWO if len(fitting) < len(near) else -1.0
            self._strangers = max(self._strangers + step, 0.0)
        patience = _COASTING if self.confirmed else _COASTING_UNCONFIRMED
        lost = track.stamp - track.seen > patience or self._strangers >= _MOST_STRANGERS
        outdone = rival < math.hypot(*middle) - 2 * reach
        within = 0.0 < depth < _BEYOND * settings.max_range
        return track if within and track.is_plausible and not (lost or outdone) else None


def _layout_of(plate: Plate) -> Layout:
    """From aside, a sentry's plate looks small, but its emblem still tells."""
    sentry = plate.sticker == EMBLEM or (plate.large and not plate.sticker)
    return SENTRY_LAYOUT if sentry else Layout(plate.large)
