"""Matches one image's sightings with the grid and the map, to correct the filter and the map."""

import math
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from rm_common.base import CameraMount
from rm_common.camera import Floats, optical_axes
from rm_common.field import BRICK_HEIGHT, CASTLE_HEIGHT, CELL_SIZE, FIELD_SIZE, SIDE
from rm_common.geometry import Point, Pose, Twist, wrap
from rm_common.messages import Detection, Intrinsics, Kind, Observation, Presence
from rm_nav.localisation.landmarks import SYMMETRY, Landmark, Landmarks, nearest
from rm_nav.localisation.lines import Line, straight_lines
from rm_nav.localisation.pose_filter import SEATS, PoseFilter, Sights
from rm_nav.settings import LocaliserSettings

_HEIGHTS = {Kind.BRICK: 0.7 * BRICK_HEIGHT, Kind.CASTLE: 0.6 * CASTLE_HEIGHT}  # of a fit's edges
_MOST_REPEATS = 8
_CLEAR = 0.06  # m of sigma, within which something unexpected is put on the map
_LEAST_SIGMA = 0.005  # m
_MOUNT_MISFIT = 0.5  # share of a wrong mount's shift by which a fitted box strays from its ray
_SQUARE = 0.25  # rad; a line that is further from both axes is tape or a cable
_AMBIGUOUS = {None: CELL_SIZE / 6, Kind.BRICK: 0.09, Kind.CASTLE: 0.2}  # m of sigma
_CONFIDENT = 0.8
_MISREAD = 1.0  # rad between a sighting and its landmark
_MOVED = 3  # sightings in a row beside a landmark, before it is taken to have been moved
_OWN_ROOM = 0.16  # m from a piece's middle, in which no other can stand
_SIGHT = 2.4  # m from the robot
_PLAIN_RANGE, _PLAIN_SHARE = 0.95, 0.72  # of the frame: a piece within these cannot be missed
_HIDING = 0.3  # m from a line of sight, within which a castle may be in the way


@dataclass
class Verdict:
    """How one image agreed with the map."""

    fits: int = 0
    misfits: int = 0
    newcomers: list[Landmark] = field(default_factory=list)  # that it has put on the map


@dataclass
class View:
    """One image, with the ends of its lines and then its pieces as the filter sees them."""

    lines: list[Line]
    detections: tuple[Detection, ...]
    sights: Sights


class Matcher:
    def __init__(self, filter_: PoseFilter, landmarks: Landmarks, settings: LocaliserSettings):
        self.settings = settings
        self.lens: Intrinsics | None = None
        self._filter, self._landmarks = filter_, landmarks
        self._weight = 1.0
        self._seats: dict[Landmark, int] = {}  # the longest unseen first

    def view(self, observation: Observation, mount: CameraMount, moving: Twist) -> View:
        lines, found = straight_lines(observation.line_points), observation.detections
        points = [(*end, 0.0) for line in lines for end in (line.start, line.end)]
        points += [(*each.pose.point, _HEIGHTS[each.kind]) for each in found]
        rows = np.array(points).reshape(-1, 3)
        return View(lines, found, self._filter.look(rows, observation.mount or mount, moving))

    def unseat(self) -> None:
        self._seats.clear()

    def match(self, view: View, partial: bool, repeats: int) -> Verdict:
        """Lines come first, and then the nearest pieces, so that each sharpens the next match.

        `repeats` counts the images from this spot. They share their errors, so each counts less.
        A `partial` view says nothing of what it does not show.
        """
        verdict, sights, self._weight = Verdict(), view.sights, 1 / min(repeats, _MOST_REPEATS) ** 2
        for number, line in enumerate(view.lines):
            self._match_line(line, sights, slice(2 * number, 2 * number + 2), verdict)
        nearby = self._landmarks.near(self._filter.pose.point, _SIGHT)
        first, unseen = 2 * len(view.lines), set(nearby)
        for number in sights.ranges[first:].argsort()[:SEATS].tolist():
            self._match_piece(view.detections[number], sights, first + number, unseen, verdict)
        for landmark, seat in self._seats.items():
            landmark.point, sigma = self._filter.seated(seat)
            landmark.sigma = max(sigma, _LEAST_SIGMA)
        if verdict.fits and not (verdict.misfits or partial):
            self._note_misses([each for each in nearby if each in unseen], sights.points[first:])
        return verdict

    def _match_line(self, line: Line, sights: Sights, ends: slice, verdict: Verdict) -> None:
        points = sights.points[ends] + self._filter.since_look(sights.slopes[ends])
        dx, dy = (points[1] - points[0]).tolist()
        axis = int(abs(dx) > abs(dy))  # the coordinate that it measures
        slopes = sights.slopes[ends, axis]
        askew = abs(wrap(math.atan2(dy, dx), math.pi / 2))
        if askew > _SQUARE or self._filter.spread(slopes).max() > _AMBIGUOUS[None] ** 2:
            return
        if abs(points - FIELD_SIZE / 2).max() > (SIDE + 0.5) * CELL_SIZE / 2:
            return  # shadows among the supply bricks, or the foot of the wall
        nearest_line = CELL_SIZE * round(float(points[:, axis].mean()) / CELL_SIZE)
        scatter = self.settings.line_sigma / math.sqrt(line.points / 2)
        sigmas = np.hypot(scatter, _LEAST_SIGMA * (0.5 + sights.ranges[ends] ** 2))
        fits = self._filter.correct(nearest_line - points[:, axis], slopes, sigmas, self._weight)
        verdict.fits, verdict.misfits = verdict.fits + fits, verdict.misfits + (not fits)

    def _match_piece(
        self, found: Detection, sights: Sights, row: int, unseen: set[Landmark], verdict: Verdict
    ) -> None:
        filter_, slopes = self._filter, sights.slopes[row]
        x, y = (sights.points[row] + filter_.since_look(slopes)).tolist()
        sigma = self.settings.castle_sigma * (0.4 + 0.6 * sights.ranges[row] ** 2)
        sigma = sigma * (1 + found.partial) / max(found.confidence, 0.3) ** 2
        wrong_mount = math.hypot(sights.shifts[row], filter_.mount_sigma(slopes))
        sigma = math.hypot(sigma, _MOUNT_MISFIT * wrong_mount)
        doubt = math.sqrt(filter_.spread(slopes).max() + sigma**2)
        if doubt > _AMBIGUOUS[found.kind]:
            return
        seen = Pose(x, y, filter_.pose.yaw + found.pose.yaw)
        landmark = nearest(unseen, found.kind, found.colour, seen.point)
        if (landmark := landmark or self._newcomer(found, seen, doubt)) is None:
            return
        unseen.discard(landmark)
        if abs(wrap(seen.yaw - landmark.yaw, SYMMETRY[found.kind])) > _MISREAD:
            if found.partial or found.confidence < _CONFIDENT or sights.ranges[row] > _PLAIN_RANGE:
                return  # two bricks of a row, read as one that lies across
            if landmark.misfits < _MOVED:
                landmark.misfits += 1
                return
        if landmark.misfits >= _MOVED or landmark.presence is Presence.GONE:
            self._seats.pop(landmark, None)
            landmark.point, landmark.sigma, landmark.misfits = seen.point, 2 * doubt, 0
            landmark.yaw = seen.yaw
        seat = self._seat(landmark)
        misses = np.subtract(filter_.seated(seat)[0], seen.point)
        known = not landmark.tentative
        if filter_.correct(misses, slopes, np.array([sigma, sigma]), self._weight, seat):
            landmark.point, landmark.sigma = filter_.seated(seat)
            landmark.misfits, verdict.fits = 0, verdict.fits + known
            self._landmarks.note_sighting(landmark, seen.yaw)
            if not known and not landmark.tentative:
                verdict.newcomers.append(landmark)
        else:
            landmark.misfits += 1

    def _newcomer(self, found: Detection, seen: Pose, doubt: float) -> Landmark | None:
        """None for what is more likely a misreading of something known."""
        inside = all(0.0 < at < FIELD_SIZE for at in seen.point)
        near = self._landmarks.near(seen.point, _OWN_ROOM)
        taken = any(each.presence is Presence.SEEN for each in near)
        if taken or doubt > _CLEAR or not inside or not self.settings.use_castles:
            return None
        if found.kind is Kind.BRICK and self._landmarks.is_part_of_a_castle(found.colour, seen):
            return None
        return self._landmarks.add(found.kind, found.colour, seen, 3 * doubt)

    def _seat(self, landmark: Landmark) -> int:
        if (seat := self._seats.pop(landmark, None)) is None:
            if len(self._seats) == SEATS:
                del self._seats[next(iter(self._seats))]
            seat = min(set(range(SEATS)).difference(self._seats.values()))
            self._filter.seat(seat, landmark.point, landmark.sigma)
        self._seats[landmark] = seat
        return seat

    def in_plain_view(self, pose: Pose, among: list[Landmark] | None = None) -> list[Landmark]:
        """The pieces that the camera could not miss from there."""
        mount, to_robot = self._filter.calibration.mount, pose.inverse()
        eye = pose.apply((mount.x, mount.y))
        near = [
            each
            for each in (self._landmarks if among is None else among)
            if math.dist(each.point, eye) < _PLAIN_RANGE and each.presence is not Presence.GONE
        ]
        if (lens := self.lens) is None or not near:
            return []
        local = np.array([(*to_robot.apply(each.point), BRICK_HEIGHT / 2) for each in near])
        right, down, depth = optical_axes(mount) @ (local - (mount.x, mount.y, mount.z)).T
        inside = abs(right) < _PLAIN_SHARE * depth * lens.width / 2 / lens.focal_x
        inside &= abs(down) < _PLAIN_SHARE * depth * lens.height / 2 / lens.focal_y
        return [each for each in compress(near, inside) if not self._is_hidden(each.point, eye)]

    def _note_misses(self, unseen: list[Landmark], seen: Floats) -> None:
        for landmark in self.in_plain_view(self._filter.pose, unseen):
            if np.linalg.norm(seen - landmark.point, axis=1).min(initial=math.inf) > _OWN_ROOM:
                self._landmarks.note_miss(landmark)

    def _is_hidden(self, point: Point, eye: Point) -> bool:
        before = (3 * point[0] + eye[0]) / 4, (3 * point[1] + eye[1]) / 4
        castles = (c for c in self._landmarks.near(before, _HIDING) if c.kind is Kind.CASTLE)
        return any(c.point != point and c.presence is not Presence.GONE for c in castles)
