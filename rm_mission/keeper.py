"""Keeps what the localiser would lose in a restart, as copies on latched topics."""

import math

from rm_common import topics
from rm_common.messages import Localisation, Piece
from rm_common.runtime.component import Host

_PLACE_PERIOD, _MAP_PERIOD = 0.2, 1.0  # s


class Keeper:
    def __init__(self, host: Host) -> None:
        self.map: tuple[Piece, ...] = ()  # one that has not been kept yet
        self._keep_place = host.outlet(topics.KEPT_LOCALISATION)
        self._keep_map = host.outlet(topics.KEPT_MAP)
        self._place_due = self._map_due = -math.inf

    def step(self, place: Localisation) -> None:
        if place.lost:
            return
        if place.stamp >= self._place_due:
            self._place_due = place.stamp + _PLACE_PERIOD
            self._keep_place(place)
        if self.map and place.stamp >= self._map_due:
            self._map_due = place.stamp + _MAP_PERIOD
            self._keep_map(self.map)
            self.map = ()
