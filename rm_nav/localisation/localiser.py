"""Tracks the robot while its sightings agree with the map, and searches for it when they do not."""

import math
from collections import deque
from collections.abc import Mapping
from dataclasses import replace

from rm_common.base import CameraMount
from rm_common.field import FIELD_SIZE, Colour
from rm_common.geometry import Point, Pose, Twist
from rm_common.messages import (
    ELSEWHERE,
    NO_DETECTIONS,
    Calibration,
    Localisation,
    Observation,
    Odometry,
)
from rm_common.pose_history import PoseHistory
from rm_nav.localisation.landmarks import Landmark, Landmarks
from rm_nav.localisation.matching import Matcher, Verdict, View
from rm_nav.localisation.pose_filter import PoseFilter
from rm_nav.localisation.search import Belief, Clue, Guess, Search
from rm_nav.paths import start_corner
from rm_nav.settings import LocaliserSettings

NO_LANDMARK = "the camera sees no grid line, castle or supply brick"
NOT_PLACED = "what the camera sees fits no one place on the field"
_SLID = "the robot has slipped or been pushed"
_CONTRADICTED = "what the camera sees contradicts the map"
_GYRO_DROPPED = "the gyro and the wheels disagree; check the IMU and the direction of each wheel"
_RESTARTED = "the odometry was interrupted"

_LOST_SIGMA, _LOST_YAW_SIGMA = 0.12, 0.15  # m and rad
_FOUND_SIGMA, _FOUND_YAW_SIGMA = 0.05, 0.09  # after a search
_RECALLED_SIGMA = 0.1  # m
_LEAST_SIGMA, _LEAST_YAW_SIGMA = 0.005, 0.003  # for what the filter does not model
_YAW_DRIFT_OF_WHEELS = 0.04  # rad/√m
_SLIP_TIME = 0.6  # s for which a slip keeps its direction
_SLIDING, _SEARCHING_SPEED = 0.15, 0.6  # m/s, above which sightings cannot be pieced together
_JITTER = 0.004  # s, on any image's stamp
_LONGEST_DELAY = 0.4  # s; the filter waits no longer for an image
_SILENCE = 0.5  # s
_SEARCH_PERIOD = 0.2  # s
# Images from one spot share their errors, so they would make the filter too sure of itself.
_SPOT, _SPOT_PERIOD, _FRESH_IMAGES = 0.02, 0.25, 12  # m or rad, s, and images
_UNEASY, _CONTRADICTION = 6, 24  # sightings that missed, beyond those that fitted
_MOST_STRANGERS, _RECENT = 2, 3.0  # pieces out of place, that may be found in so many seconds
_UNEASE = 0.015  # m of sigma that each image then adds
# The chances that a search begins with: for where the robot seemed to be, and each other corner.
_AS_TOLD, _OTHER_CORNER, _AS_TRACKED = 0.8, 0.06, 0.98
_QUARTER_TURN = Pose(FIELD_SIZE, 0.0, math.pi / 2)  # of the field, about its middle


class Localiser:
    """The filter's state is the pose at the latest image; odometry carries it on from there."""

    def __init__(self, mount: CameraMount, settings: LocaliserSettings) -> None:
        self.given = Calibration(
            mount, settings.forward_scale, settings.sideways_scale, settings.turn_scale
        )
        self.filter = PoseFilter(self.given)
        self.landmarks = Landmarks(settings.supply_sigma, settings.castle_offset_sigma)
        self.matcher = Matcher(self.filter, self.landmarks, settings)
        self.planned: Mapping[int, Colour] = {}
        self.stamp_sigma = 0.0  # s; how well the time of an exposure is known
        self._has_gyro = False
        self.arm_in_view = -math.inf, -math.inf  # from when to when, most lately
        self._history = PoseHistory()
        self._odom: tuple[float, Pose] | None = None  # at the filter's time
        self._slips: deque[tuple[float, float]] = deque()  # stamp and variance, after that time
        self._image_stamp = self._heard = self._used = self._searched = -math.inf
        self._confirmed_at = -math.inf
        self._spot, self._images_at_spot = Pose(), 0
        self._unease = 0
        self._search: Search | None = None
        self._guess: tuple[Guess, Pose] | None = None  # and the `odom` pose that it is of
        self._lost_at = settings.start.point
        self._newcomers: list[tuple[float, Landmark]] = []
        self.set_pose(settings.start)

    @property
    def settings(self) -> LocaliserSettings:
        return self.matcher.settings

    @property
    def found(self) -> bool:
        return self._search is None

    def set_out(self, castles: Mapping[int, Colour]) -> None:
        self.landmarks.set_out(castles)
        self.matcher.unseat()
        self._newcomers, self._images_at_spot = [], 0

    def note_gyro(self, counts: bool) -> None:
        if self._has_gyro and not counts:
            self._distrust(_GYRO_DROPPED, 0.05, 0.3)
        self._has_gyro = counts

    def recall(self, pose: Pose) -> None:
        """Start again from a pose that was right a moment ago."""
        self.set_pose(pose)
        self.filter.place(pose, _RECALLED_SIGMA, _FOUND_YAW_SIGMA)
        self._blind_distance = 0.0

    def set_pose(self, pose: Pose) -> None:
        """Start again from where a person says the robot stands now."""
        latest, settings = self._history.latest, self.settings
        self._odom = (latest.stamp, latest.pose) if latest else None
        self._slips.clear()
        self.filter.place(pose, settings.start_sigma, settings.start_yaw_sigma)
        self._blind_distance = math.inf
        self._lose("")

    def add_odometry(self, odometry: Odometry) -> None:
        previous = self._history.latest
        if previous is None or self._odom is None:
            self._odom = odometry.stamp, odometry.pose
        elif (gap := odometry.stamp - previous.stamp) > _SILENCE:
            self._bridge(previous, odometry, gap)
        else:
            self._blind_distance += math.dist(previous.pose.point, odometry.pose.point)
            self._slips.append((odometry.stamp, odometry.slip**2 * gap * _SLIP_TIME))
        self._history.add(odometry)
        if odometry.stamp - self._odom[0] > _LONGEST_DELAY + _SPOT_PERIOD:
            self._advance(odometry.stamp - _LONGEST_DELAY)
        if self._search and (odometry.slip > _SLIDING or odometry.twist.speed > _SEARCHING_SPEED):
            self._search, self._guess = Search(), None

    def add_observation(self, observation: Observation) -> None:
        stamp, latest = observation.stamp, self._history.latest
        if latest is None or (odom_pose := self._history.at(stamp)) is None:
            return
        self._heard = latest.stamp
        if self.found and not self._is_news(stamp, odom_pose):
            return
        self._advance(stamp)
        elapsed, self._image_stamp = abs(stamp - self._image_stamp), stamp
        # While the delay is still a guess, its error is the same in every image.
        memory = 0.05 * max(self.stamp_sigma / _JITTER, 1.0) ** 2
        self.filter.begin_image(elapsed, math.hypot(self.stamp_sigma, _JITTER), memory)
        if partly_hidden := self.arm_in_view[0] <= stamp <= self.arm_in_view[1]:
            observation = _beside_the_arm(observation, self.given.mount)
        view = self.matcher.view(observation, self.given.mount, self._twist_at(stamp))
        partial = partly_hidden or not observation.complete
        if self._search is None:
            self._judge(self.matcher.match(view, partial, self._images_at_spot))
        else:
            self._gather(self._search, view, odom_pose, partial)

    def localisation(self, now: float) -> Localisation:
        """Call only once there is odometry."""
        latest = self._history.latest
        assert latest is not None
        assert self._odom is not None
        motion = latest.pose.relative_to(self._odom[1])
        pose, sigma, yaw_sigma = self.filter.foresee(motion, self._noise(motion, math.inf))
        if self.found and (sigma > _LOST_SIGMA or yaw_sigma > _LOST_YAW_SIGMA):
            self._lose(_SLID if latest.slip > _SLIDING else f"{NO_LANDMARK} any more")
        if self._guess is not None:
            guess, then = self._guess
            sigma, yaw_sigma = max(guess.sigma, _FOUND_SIGMA), max(yaw_sigma, _FOUND_YAW_SIGMA)
            if guess.on_grid or guess.refutes or guess.sigma < 1.0:
                pose = guess.pose.compose(latest.pose.relative_to(then))
        return Localisation(
            now,
            pose.compose(latest.pose.inverse()),
            math.hypot(sigma, _LEAST_SIGMA),
            math.hypot(yaw_sigma, _LEAST_YAW_SIGMA),
            self._blind_distance,
            self._why_lost(latest.stamp),
            self.found or (self._guess is not None and self._guess[0].on_grid),
        )

    def _why_lost(self, now: float) -> str:
        if now - self._heard > _SILENCE:
            return NO_DETECTIONS
        if self.found:
            return ""
        if self._guess is not None and self._guess[0].baseless:
            return self._cause or ELSEWHERE
        return self._cause or (NOT_PLACED if self._guess else NO_LANDMARK)

    def _lose(self, cause: str) -> None:
        if self.found:
            self._lost_at = self.filter.pose.point
        self._search, self._guess, self._cause, self._unease = Search(), None, cause, 0
        self.matcher.unseat()

    def _bridge(self, previous: Odometry, odometry: Odometry, gap: float) -> None:
        """A restarted chassis counts from zero again, and has rolled on in the meantime."""
        self._advance(previous.stamp)
        twist, rolling = previous.twist, min(gap, 2.0) / 2
        self.filter.predict(Pose(twist.vx * rolling, twist.vy * rolling), (0.0, 0.0))
        self.filter.doubt(0.05 + twist.speed * rolling, 0.1 + abs(twist.yaw_rate) * rolling)
        self._history, self._odom = PoseHistory(), (odometry.stamp, odometry.pose)
        self._lose(_RESTARTED)

    def _is_news(self, stamp: float, odom_pose: Pose) -> bool:
        moved = odom_pose.relative_to(self._spot)
        shaken = self._unease or any(variance > 1e-6 for _, variance in self._slips)
        arm_has_left = self._used <= self.arm_in_view[1] < stamp
        if shaken or arm_has_left or max(math.hypot(moved.x, moved.y), abs(moved.yaw)) > _SPOT:
            self._spot, self._images_at_spot = odom_pose, 0
        if self._images_at_spot >= _FRESH_IMAGES and abs(stamp - self._used) < _SPOT_PERIOD:
            return False
        self._images_at_spot, self._used = self._images_at_spot + 1, stamp
        return True

    def _advance(self, stamp: float) -> None:
        if self._odom is not None and (odom_pose := self._history.at(stamp)) is not None:
            motion = odom_pose.relative_to(self._odom[1])
            self.filter.predict(motion, self._noise(motion, stamp))
            self._odom = stamp, odom_pose
            while self._slips and self._slips[0][0] <= stamp:
                self._slips.popleft()

    def _noise(self, motion: Pose, until: float) -> tuple[float, float]:
        settings, travel = self.settings, math.hypot(motion.x, motion.y) + abs(motion.yaw)
        slipped = sum(variance for stamp, variance in self._slips if stamp <= until)
        yaw_drift = max(settings.yaw_drift, 0.0 if self._has_gyro else _YAW_DRIFT_OF_WHEELS)
        return math.sqrt(settings.drift**2 * travel + slipped), yaw_drift * math.sqrt(travel)

    def _twist_at(self, stamp: float) -> Twist:
        then, before = self._history.at(stamp), self._history.at(stamp - 0.02)
        step = then.relative_to(before) if then and before else Pose()
        return Twist(step.x / 0.02, step.y / 0.02, step.yaw / 0.02)

    def _judge(self, verdict: Verdict) -> None:
        if verdict.fits:
            self._blind_distance = 0.0
        self._unease = max(self._unease + verdict.misfits - verdict.fits, 0)
        if verdict.misfits and self._unease > _UNEASY:
            self.filter.doubt(_UNEASE, _UNEASE / 2)
        now = self._image_stamp
        self._newcomers = [(then, each) for then, each in self._newcomers if now - then < _RECENT]
        if now > self._confirmed_at + _RECENT:  # what a search has just weighed is really there
            self._newcomers += [(now, each) for each in verdict.newcomers]
        strangers = sum(each.out_of_place for _, each in self._newcomers)
        if self._unease > _CONTRADICTION or strangers > _MOST_STRANGERS:
            self._distrust(_CONTRADICTED, 0.3, 0.1)

    def _distrust(self, cause: str, sigma: float, yaw_sigma: float) -> None:
        """The pose has been wrong for a while, and so is what was mapped from it."""
        self.landmarks.forget(each for _, each in self._newcomers)
        self._newcomers = []
        self.filter.doubt(sigma, yaw_sigma)
        self._lose(cause)

    def _gather(self, search: Search, view: View, odom_pose: Pose, partial: bool) -> None:
        to_odom, stamp = odom_pose.compose(self.filter.pose.inverse()), self._image_stamp
        points = [to_odom.apply(point) for point in view.sights.points.tolist()]
        sigmas = (0.04 + 0.08 * view.sights.ranges**2).tolist()
        for first in range(0, 2 * len(view.lines), 2):
            (x, y), (u, v) = points[first : first + 2]
            pose = Pose((x + u) / 2, (y + v) / 2, math.atan2(v - y, u - x))
            search.add(Clue(None, None, pose, min(sigmas[first : first + 2]), stamp))
        for row, found in enumerate(view.detections, 2 * len(view.lines)):
            pose = Pose(*points[row], odom_pose.yaw + found.pose.yaw)
            search.add(Clue(found.kind, found.colour, pose, sigmas[row], stamp))
        if abs(stamp - self._searched) < _SEARCH_PERIOD:
            return
        planned = self.planned if self.settings.use_castles else None
        # A piece that is not seen counts against a place only if it would be, and the map is true.
        telling = self.settings.use_castles and not partial
        in_view = self.matcher.in_plain_view if telling else None
        guess = search.guess(odom_pose, self._beliefs(), self.landmarks, planned, in_view)
        if guess is None:
            return
        self._searched, self._guess = stamp, (guess, odom_pose)
        if guess.sure:
            if self._cause in (_SLID, _RESTARTED):
                self.landmarks.note_slide(self._lost_at, guess.pose.point)
            elif self._cause == _CONTRADICTED:
                self._confirmed_at = stamp
            self.filter.place(guess.pose, _FOUND_SIGMA, _FOUND_YAW_SIGMA)
            self._search, self._guess, self._blind_distance = None, None, 0.0
            self._images_at_spot = 0

    def _beliefs(self) -> list[Belief]:
        pose, sigma, yaw_sigma = self.filter.foresee(Pose(), (0.03, 0.1))
        if math.isfinite(self._blind_distance) or start_corner(pose) is None:
            return [Belief(_AS_TRACKED, pose, sigma, yaw_sigma)]
        beliefs = [Belief(_AS_TOLD, pose, sigma, yaw_sigma)]
        for _ in range(3):
            pose = _QUARTER_TURN.compose(pose)
            beliefs.append(Belief(_OTHER_CORNER, pose, sigma, yaw_sigma))
        return beliefs


def _beside_the_arm(observation: Observation, mount: CameraMount) -> Observation:
    """Gaps between the links look like grid lines, and a carried brick like one on the floor."""

    def is_clear(point: Point) -> bool:
        return (point[1] - mount.y) * mount.y > 0.0

    return replace(
        observation,
        detections=tuple(each for each in observation.detections if is_clear(each.pose.point)),
        line_points=tuple(filter(is_clear, observation.line_points)),
    )
