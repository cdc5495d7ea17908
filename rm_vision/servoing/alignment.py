"""Lines the robot up on a brick. It only emits twists; the chassis does the rest."""

import math
from dataclasses import replace

from rm_common.geometry import Pose, Twist, wrap
from rm_common.messages import (
    AlignRequest,
    DriveCommand,
    Driver,
    Kind,
    Observation,
    Odometry,
    Outcome,
    Progress,
)
from rm_common.pose_history import PoseHistory
from rm_vision.servoing.tracking import Track, Tracker
from rm_vision.settings import AlignSettings

_MIN_SIGHTINGS = 3
_RESTING_SPEED = 0.06  # m/s, of the gripper
# Images from before a request may show the gripper over the brick, which misplaces it.
_CONFIRMATION = 0.06  # s after the request, when the brick must still be seen
_MOST_LEAD = 0.5  # s
_GLIMPSE = 0.1  # s; a brick seen this shortly before the latest image is still in sight


class Aligner:
    """Follows one track in the `odom` frame, so that the camera's delay is outside the loop."""

    def __init__(self, reach: float, settings: AlignSettings) -> None:
        self.settings = settings
        self.progress = Progress()
        self.tracker = Tracker(settings.lost_timeout)
        self._reach = reach
        self._history = PoseHistory()
        self._request = AlignRequest(0, None)
        self._target: int | None = None  # the number of a track
        self._started = self._image_stamp = self._image_arrived = -math.inf
        self._new_image = False
        self._finishing: tuple[Pose, float] | None = None  # a brick in `odom`, and until when

    def request(self, request: AlignRequest, now: float) -> None:
        self._finishing = None
        if request.cancel:
            if self.progress.outcome is Outcome.RUNNING:
                self._finish(now, Outcome.CANCELLED, "cancelled")
            return
        self._request, self._target = request, None
        self._started = self._image_arrived = now
        self.progress = Progress(request.number, Outcome.RUNNING)

    def add_odometry(self, odometry: Odometry) -> None:
        self._history.add(odometry)

    def add_observation(self, observation: Observation) -> None:
        """Call for every image, so that the bricks are already known when a request comes."""
        # A camera that has frozen may send the same image again and again.
        self._new_image |= observation.stamp != self._image_stamp
        self._image_stamp = observation.stamp
        if (robot := self._history.at(observation.stamp)) is not None:
            self.tracker.memory = self.settings.lost_timeout
            self.tracker.update(observation, robot)

    def step(self, now: float) -> DriveCommand | None:
        """Call at about 50 Hz. Gives a command while aligning, the last of them a stop."""
        if self.progress.outcome is not Outcome.RUNNING:
            return None if self._finishing is None else self._steer_on(now, *self._finishing)
        if self._new_image:
            self._new_image, self._image_arrived = False, now
        odometry = self._history.latest
        if odometry is not None and self._target is None:
            self._target = self._choose(now, odometry.pose)
        track = None if self._target is None else self.tracker.tracks.get(self._target)
        if reason := self._why_stop(now, track):
            return self._finish(now, Outcome.FAILED, reason)
        if track is None or odometry is None:
            return DriveCommand(now, Driver.ALIGNMENT, Twist())
        brick, approach = _offset(track.pose, odometry), self._approach
        lined_up = approach.arrived(brick, self._reach, odometry.twist, _RESTING_SPEED)
        if lined_up and self._in_sight(track):
            return self._finish(now, Outcome.SUCCEEDED, "")
        lead = min(self._request.lead, _MOST_LEAD)
        if self._in_sight(track) and approach.seconds_to_go(brick, self._reach) < lead:
            self.progress = Progress(self._request.number, Outcome.SUCCEEDED)
            self._finishing = track.pose, now + 2 * lead
        return DriveCommand(now, Driver.ALIGNMENT, approach.twist(brick, self._reach))

    @property
    def _approach(self) -> AlignSettings:
        most = self._request.speed or 0.0
        return (
            replace(self.settings, speed=most)
            if 0.0 < most < self.settings.speed
            else self.settings
        )

    def _steer_on(self, now: float, seen: Pose, until: float) -> DriveCommand:
        """By odometry alone, because the gripper is coming down before the brick."""
        odometry, approach = self._history.latest, self._approach
        if odometry is not None and now < until:
            brick = _offset(seen, odometry)
            if not approach.arrived(brick, self._reach, odometry.twist, _RESTING_SPEED):
                return DriveCommand(now, Driver.ALIGNMENT, approach.twist(brick, self._reach))
        self._finishing = None
        return DriveCommand(now, Driver.ALIGNMENT, Twist())

    def _choose(self, now: float, robot: Pose) -> int | None:
        request = self._request
        if request.near is None:
            expected, radius = robot.apply((self._reach, 0.0)), math.inf
        else:
            expected, radius = request.near, self.settings.search_radius
        bricks = [
            track
            for track in self.tracker.tracks.values()
            if track.kind is Kind.BRICK
            and request.colour in (None, track.colour)
            and self._in_sight(track)
            and track.last_seen >= self._started + _CONFIRMATION
            and now - track.last_seen <= self.settings.lost_timeout
            and math.dist(track.pose.point, expected) <= radius
        ]
        nearest = min(bricks, key=lambda track: math.dist(track.pose.point, expected), default=None)
        return nearest.number if nearest and nearest.sightings >= _MIN_SIGHTINGS else None

    def _in_sight(self, track: Track) -> bool:
        return self._image_stamp - track.last_seen <= _GLIMPSE

    def _why_stop(self, now: float, track: Track | None) -> str:
        settings, odometry = self.settings, self._history.latest
        if now - self._image_arrived > settings.image_timeout:
            return "no images arrive from the camera"
        if self._target is None and now - self._started <= settings.lost_timeout:
            return ""
        if odometry is None or now - odometry.stamp > settings.image_timeout:
            return "no odometry arrives from the chassis"
        if abs(now - self._image_stamp) > settings.lost_timeout:
            return f"the camera's images are stamped {now - self._image_stamp:.2f} s ago"
        if self._target is None:
            if (colour := self._request.colour) is None:
                return "the camera sees no brick there"
            return f"the camera sees no {colour.value} brick there"
        if track is None or now - track.last_seen > settings.lost_timeout:
            return "the camera lost the brick"
        slowed = settings.speed / most if (most := self._request.speed or 0.0) > 0.0 else 1.0
        if now - self._started > settings.timeout * max(slowed, 1.0):
            return "the robot did not settle in front of the brick"
        return ""

    def _finish(self, now: float, outcome: Outcome, reason: str) -> DriveCommand:
        self.progress = Progress(self._request.number, outcome, reason)
        return DriveCommand(now, Driver.ALIGNMENT, Twist())


def _offset(brick: Pose, odometry: Odometry) -> Pose:
    seen = brick.relative_to(odometry.pose)
    return Pose(seen.x, seen.y, wrap(seen.yaw, math.pi))  # either end of it will do
