"""The map: where the castles and bricks should be, and what the camera has found there."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from rm_common.boxes import Box, gap
from rm_common.field import (
    BRICK_LENGTH,
    BRICK_WIDTH,
    CASTLE_WIDTH,
    CELL_SIZE,
    FIELD_SIZE,
    Colour,
    cell_centre,
)
from rm_common.geometry import Point, Pose, wrap
from rm_common.messages import Kind, Piece, Presence
from rm_common.supply import BRICK_SPACING, supply_slots

SYMMETRY = {Kind.BRICK: math.pi, Kind.CASTLE: math.pi / 2}
_CONFIRMED = 3  # sightings
_MISSED = {Presence.EXPECTED: 5, Presence.SEEN: 10}  # images in a row, before a piece is gone
_YAW_MEMORY = 20  # sightings
_NOTICEABLE = 0.006  # m that any corner must move, for the map to be told again
_SWEEP = 0.65  # m from the middle of the robot to that of a piece which it may have hit
_SUPPLY_DEPTH = 0.6  # m
_MOST_LOOSE = 300
_OVERLAP = 0.02  # m by which two pieces that touch may seem to overlap
# How far from a landmark a sighting may be, and still be of it.
_REACH = {Kind.BRICK: 0.42 * BRICK_SPACING, Kind.CASTLE: 0.4 * CELL_SIZE}


@dataclass(eq=False)
class Landmark:
    kind: Kind
    colour: Colour
    point: Point
    yaw: float
    sigma: float
    home: int | None = None
    presence: Presence = Presence.EXPECTED
    sightings: int = 0
    misses: int = 0  # images in a row that should have shown it
    misfits: int = 0  # sightings in a row that were too far from it
    told: Piece | None = None

    @property
    def tentative(self) -> bool:
        """Something unexpected, that may yet prove to be a trick of the light."""
        return self.home is None and self.told is None

    @property
    def out_of_place(self) -> bool:
        """Bricks come to lie in the cells, but nothing adds a castle or moves a supply."""
        from_wall = FIELD_SIZE / 2 - max(abs(at - FIELD_SIZE / 2) for at in self.point)
        return self.home is None and (self.kind is Kind.CASTLE or from_wall < _SUPPLY_DEPTH)


class Landmarks:
    def __init__(self, supply_sigma: float, castle_sigma: float) -> None:
        self.changed = True
        self._supply_sigma, self._castle_sigma = supply_sigma, castle_sigma
        self._all: list[Landmark] = []
        self.set_out({})

    def __iter__(self) -> Iterator[Landmark]:
        return iter(self._all)

    @property
    def castles(self) -> dict[int, Colour]:
        """Those of the plan, by cell."""
        return {c.home: c.colour for c in self._all if c.kind is Kind.CASTLE and c.home is not None}

    def set_out(self, castles: Mapping[int, Colour]) -> None:
        """A fresh field, as the rules describe it."""
        self._all = [
            Landmark(Kind.BRICK, slot.colour, slot.pose.point, slot.pose.yaw, self._supply_sigma, n)
            for n, slot in enumerate(supply_slots())
        ] + [
            Landmark(Kind.CASTLE, colour, cell_centre(cell), 0.0, self._castle_sigma, cell)
            for cell, colour in castles.items()
        ]
        for landmark in self._all:
            self._tell(landmark)

    def restore(self, pieces: Iterable[Piece]) -> None:
        self._all = [
            Landmark(
                p.kind, p.colour, p.pose.point, p.pose.yaw, p.sigma, p.home, p.presence, told=p
            )
            for p in pieces
        ]
        self.changed = True

    def pieces(self) -> tuple[Piece, ...]:
        self.changed = False
        return tuple(landmark.told for landmark in self._all if landmark.told)

    def near(self, point: Point, radius: float) -> list[Landmark]:
        return [each for each in self._all if math.dist(each.point, point) < radius]

    def is_part_of_a_castle(self, colour: Colour, brick: Pose) -> bool:
        """A castle is built of bricks, so a detector may read a piece of it as one."""
        castles = (
            Box(Pose(*each.point, each.yaw), CASTLE_WIDTH, CASTLE_WIDTH)
            for each in self.near(brick.point, 2 * CASTLE_WIDTH)
            if each.kind is Kind.CASTLE and each.colour is colour and each.home is not None
        )
        return gap(Box(brick, BRICK_LENGTH, BRICK_WIDTH), castles) < -_OVERLAP

    def add(self, kind: Kind, colour: Colour, pose: Pose, sigma: float) -> Landmark | None:
        if len(self._all) >= len(supply_slots()) + _MOST_LOOSE:
            return None
        self._all.append(landmark := Landmark(kind, colour, pose.point, pose.yaw, sigma))
        return landmark

    def note_sighting(self, landmark: Landmark, yaw: float) -> None:
        landmark.sightings, landmark.misses = landmark.sightings + 1, 0
        turn = wrap(yaw - landmark.yaw, SYMMETRY[landmark.kind])
        landmark.yaw += turn / min(landmark.sightings, _YAW_MEMORY)
        if landmark.sightings >= _CONFIRMED:
            landmark.presence = Presence.SEEN
            self._tell(landmark)

    def note_miss(self, landmark: Landmark) -> None:
        """A castle of the plan is never given up, since hitting one costs too much."""
        landmark.misses += 1
        of_plan = landmark.kind is Kind.CASTLE and landmark.home is not None
        if of_plan or landmark.misses < _MISSED.get(landmark.presence, math.inf):
            return
        if landmark.tentative:
            self._all.remove(landmark)
        else:
            self._give_up(landmark)

    def note_taken(self, slots: Collection[int]) -> None:
        for landmark in self._all if slots else ():
            if landmark.kind is Kind.BRICK and landmark.home in slots:
                self._give_up(landmark)

    def note_slide(self, start: Point, end: Point) -> None:
        """The robot went this way out of control, so what it passed must be seen again."""
        for share in np.linspace(0.0, 1.0, 10).tolist():
            x, y = (a + share * (b - a) for a, b in zip(start, end, strict=True))
            for landmark in self.near((x, y), _SWEEP):
                if landmark.presence is Presence.SEEN:
                    landmark.presence, landmark.sightings = Presence.EXPECTED, 0
                    landmark.sigma = max(landmark.sigma, self._supply_sigma)
                    self._tell(landmark)

    def forget(self, landmarks: Iterable[Landmark]) -> None:
        gone = set(landmarks)
        self._all, self.changed = [each for each in self._all if each not in gone], True

    def _give_up(self, landmark: Landmark) -> None:
        landmark.presence, landmark.sightings = Presence.GONE, 0
        self._tell(landmark)

    def _tell(self, mark: Landmark) -> None:
        if (told := mark.told) is not None and told.presence is mark.presence:
            moved = math.dist(told.pose.point, mark.point) + abs(told.pose.yaw - mark.yaw) / 6
            if moved + abs(told.sigma - mark.sigma) < _NOTICEABLE:
                return
        pose, self.changed = Pose(*mark.point, mark.yaw), True
        mark.told = Piece(mark.kind, mark.colour, pose, mark.sigma, mark.presence, mark.home)


def nearest(
    landmarks: Iterable[Landmark], kind: Kind, colour: Colour, point: Point
) -> Landmark | None:
    """The one that a sighting could be of."""
    alike = (each for each in landmarks if each.kind is kind and each.colour is colour)
    best = min(alike, key=lambda each: math.dist(each.point, point), default=None)
    return best if best and math.dist(best.point, point) < _REACH[kind] else None
