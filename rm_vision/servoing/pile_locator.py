"""Answers the requests to look at a pile, image by image. It costs nothing until it is asked."""

import math

from rm_common.base import CameraMount
from rm_common.camera import Image
from rm_common.geometry import Pose
from rm_common.messages import Intrinsics, LookRequest, Odometry, Sighting
from rm_common.pose_history import PoseHistory
from rm_vision.servoing.pile_count import count_pile
from rm_vision.servoing.pile_pose import fit_pile
from rm_vision.servoing.pile_view import PileView
from rm_vision.settings import ColourSettings

_MOST_SHIFT = 0.07  # m from the expected place; further off, it is something else
_COUNTING_PERIOD = 0.09  # s; a count takes longer than an image lasts


class PileLocator:
    def __init__(self, mount: CameraMount, lens: Intrinsics, colours: ColourSettings) -> None:
        self.view = PileView(mount, lens, colours)
        self._history = PoseHistory()
        self.request(LookRequest(0))

    def request(self, request: LookRequest) -> None:
        self._request, self._counted = request, -math.inf
        self._latest: Pose | None = None

    def add_odometry(self, odometry: Odometry) -> None:
        self._history.add(odometry)

    def add_image(self, stamp: float, image: Image) -> Sighting | None:
        request = self._request
        if not (request.bricks or request.count) or (robot := self._history.at(stamp)) is None:
            return None
        return (self._count if request.count else self._follow)(stamp, image, robot)

    def _count(self, stamp: float, image: Image, robot: Pose) -> Sighting | None:
        if stamp < self._counted + _COUNTING_PERIOD:
            return None
        self._counted, request = stamp, self._request
        if (count := count_pile(self.view, image, request.near.relative_to(robot))) is None:
            return None
        frame = robot.compose(count.frame)
        return Sighting(stamp, request.number, frame, count.bricks, count.guessed)

    def _follow(self, stamp: float, image: Image, robot: Pose) -> Sighting | None:
        request, labels = self._request, self.view.labels(image)
        guess = (self._latest or request.near).relative_to(robot)
        found = fit_pile(self.view, labels, request.bricks, guess, self._latest is not None)
        self._latest = found and robot.compose(found)
        if self._latest and math.dist(self._latest.point, request.near.point) > _MOST_SHIFT:
            self._latest = None
        return Sighting(stamp, request.number, self._latest) if self._latest else None
