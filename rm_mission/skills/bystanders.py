"""People, and whatever else the scanners see, as a robot of stage one must avoid them."""

import math

import numpy as np

from rm_common.boxes import gaps_to
from rm_common.camera import Floats
from rm_common.limits import CAUTIOUS_SPEED, SCAN_REACTION
from rm_mission.skills.context import Context, MissionError
from rm_mission.team.teammate import Teammate
from rm_nav.free_space import NO_BOXES
from rm_nav.trajectory import Trajectory

NO_SCANS = "no scans arrive from the laser scanners"
_BERTH = 0.25  # m round each hit, for the feet and the side that was not seen
_ROBOT_BERTH, _KEEP_AWAY = 0.85, 0.95  # m that a path leaves to an unheard teammate, and the least
_HEADWAY, _CREEPING = 2.2, 0.4  # s and m/s
_WRECK_RANGE = 2.0  # m, within which one that seems dead is passed slowly
_ALLY_DOUBT = 0.2  # m by which a scan of the teammate may lie outside what it has reported


class Bystanders:
    """A robot without scanners has them too, and never sees any."""

    def __init__(self, context: Context, teammate: Teammate) -> None:
        self.boxes = NO_BOXES  # a new array after each scan
        self._context, self._teammate = context, teammate
        self._tracker = context.world.strangers
        self._points = self._tracker.points

    @property
    def blind(self) -> bool:
        return self._context.robot.scanners and self._tracker.blind

    def update(self) -> None:
        """Call every step."""
        context, tracker = self._context, self._tracker
        tracker.update(
            context.odometry, context.localisation.odom_in_map, context.scan, self._known
        )
        if tracker.points is not self._points:
            self._points = tracker.points
            self._teammate.watch(tracker.strange)
            tracker.familiar = self._teammate.wreck.boxes
            berth = _ROBOT_BERTH if self._teammate.at_large else _BERTH
            self.boxes = np.hstack(
                [self._points, np.tile((0, berth, berth), (len(self._points), 1))]
            )

    def require_scans(self) -> None:
        if self.blind:
            raise MissionError(NO_SCANS)

    def outruns_sight(self, way: Trajectory, elapsed: float) -> bool:
        """Whether the robot could no longer stop on floor that it has seen."""
        return self._tracker.hidden(way.stopping_stretch(elapsed, SCAN_REACTION)[0][1:-1])

    def top_speeds(self, points: Floats) -> Floats | float:
        """Near a teammate that may move unheard, the robot slows so that both can stop."""
        if not self._teammate.at_large:
            return math.inf
        from_wreck = gaps_to(self._teammate.wreck.boxes, points)
        passing = np.where(from_wreck < _WRECK_RANGE, CAUTIOUS_SPEED, math.inf)
        spare = self._tracker.distances(points) - _KEEP_AWAY
        return np.asarray(np.minimum(passing, np.maximum(spare / _HEADWAY, _CREEPING)))

    def is_too_near(self, way: Trajectory, elapsed: float) -> bool:
        """The stopping distance counts twice, since such a teammate needs as much."""
        if not self._teammate.at_large:
            return False
        path, stretch = way.stopping_stretch(elapsed, SCAN_REACTION)
        return self._tracker.closes_in(path, _KEEP_AWAY + stretch)

    def _known(self) -> Floats:
        """A teammate that is heard keeps clear by its claims."""
        teammate, fixed = self._teammate, self._context.world.low_obstacles()
        if teammate.report is None or not teammate.linked:
            return fixed
        near = teammate.claim[: teammate.report.stops_within]
        return np.vstack([fixed, near + np.array([0, 0, 0, _ALLY_DOUBT, _ALLY_DOUBT])])
