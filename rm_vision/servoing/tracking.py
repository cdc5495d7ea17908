"""Follows bricks and castles from image to image, to smooth their poses and bridge gaps."""

import itertools
import math
from dataclasses import dataclass

from rm_common.field import BRICK_WIDTH, Colour
from rm_common.geometry import Pose, wrap
from rm_common.messages import Detection, Kind, Observation

SAME_PIECE = 0.48 * BRICK_WIDTH  # m between sightings: too little to hop to a touching neighbour
_SIGHTING_SIGMA = 0.005  # m at a range of 1 m; it grows with the square of the range
_ODOMETRY_ERROR = 0.05  # share of the robot's motion
_WANDER = 0.003  # m/√s, so that a brick that has been nudged is followed


@dataclass(frozen=True, slots=True)
class Track:
    number: int
    kind: Kind
    colour: Colour
    pose: Pose  # in `odom`
    variance: float  # of the position at `last_seen`
    sightings: int
    last_seen: float


class Tracker:
    """A Kalman filter for each piece. Pieces stand still in `odom`, so one variance is enough."""

    def __init__(self, memory: float) -> None:
        """A track ends after `memory` seconds without a sighting."""
        self.tracks: dict[int, Track] = {}
        self.memory = memory
        self._numbers = itertools.count(1)
        self._stamp, self._robot = -math.inf, Pose()

    def update(self, observation: Observation, robot: Pose) -> None:
        """`robot` is the pose in `odom` at the time of exposure."""
        stamp = observation.stamp
        if stamp == self._stamp:
            return
        # An image from before a track's last one cannot continue it.
        unmatched = [t for t in self.tracks.values() if 0 < stamp - t.last_seen <= self.memory]
        motion = math.dist(robot.point, self._robot.point) + abs(wrap(robot.yaw - self._robot.yaw))
        speed = motion / abs(stamp - self._stamp)
        self._stamp, self._robot = stamp, robot
        updated = []
        for detection in observation.detections:
            pose, variance = robot.compose(detection.pose), sighting_variance(detection)
            track = _nearest(unmatched, detection, pose)
            if track is None:
                kind, colour = detection.kind, detection.colour
                updated.append(Track(next(self._numbers), kind, colour, pose, variance, 1, stamp))
            else:
                unmatched.remove(track)
                updated.append(_corrected(track, pose, variance, stamp, speed))
        self.tracks = {track.number: track for track in (*updated, *unmatched)}


def _nearest(tracks: list[Track], detection: Detection, pose: Pose) -> Track | None:
    nearest, least = None, SAME_PIECE
    for track in tracks:
        if track.colour is detection.colour and track.kind is detection.kind:
            distance = math.hypot(track.pose.x - pose.x, track.pose.y - pose.y)
            if distance < least:
                nearest, least = track, distance
    return nearest


def sighting_variance(detection: Detection) -> float:
    sigma = _SIGHTING_SIGMA * (detection.pose.x**2 + detection.pose.y**2)
    return (sigma / max(detection.confidence, 0.1) ** 2) ** 2


def _corrected(track: Track, seen: Pose, variance: float, stamp: float, speed: float) -> Track:
    gap, known = stamp - track.last_seen, track.pose
    prior = track.variance + _WANDER**2 * gap + (_ODOMETRY_ERROR * speed * gap) ** 2
    gain = prior / (prior + variance)
    symmetry = math.pi if track.kind is Kind.BRICK else math.pi / 2
    pose = Pose(
        known.x + gain * (seen.x - known.x),
        known.y + gain * (seen.y - known.y),
        known.yaw + gain * wrap(seen.yaw - known.yaw, symmetry),
    )
    sightings = track.sightings + 1
    return Track(track.number, track.kind, track.colour, pose, (1 - gain) * prior, sightings, stamp)
