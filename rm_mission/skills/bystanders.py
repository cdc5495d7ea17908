"""People, and whatever else the scanners see, as a robot of stage one must avoid them."""

import numpy as np

from rm_common.camera import Floats
from rm_common.limits import SCAN_REACTION
from rm_common.messages import Scan
from rm_mission.skills.context import Context, MissionError
from rm_mission.team.teammate import Teammate
from rm_nav.free_space import NO_BOXES
from rm_nav.trajectory import Trajectory

NO_SCANS = "no scans arrive from the laser scanners"
_BERTH = 0.25  # m round each hit, for the feet and the side that was not seen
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

    def update(self, scan: Scan | None) -> None:
        """Call every step."""
        context, tracker = self._context, self._tracker
        tracker.update(context.odometry, context.localisation.odom_in_map, scan, self._known)
        if tracker.points is not self._points:
            self._points = tracker.points
            self.boxes = np.hstack(
                [self._points, np.tile((0, _BERTH, _BERTH), (len(self._points), 1))]
            )

    def require_scans(self) -> None:
        if self.blind:
            raise MissionError(NO_SCANS)

    def outruns_sight(self, way: Trajectory, elapsed: float) -> bool:
        """Whether the robot could no longer stop on floor that it has seen."""
        return self._tracker.hidden(way.stopping_stretch(elapsed, SCAN_REACTION)[0][1:-1])

    def _known(self) -> Floats:
        """A teammate that is heard keeps clear by its claims."""
        teammate, fixed = self._teammate, self._context.world.low_obstacles()
        if teammate.report is None or not teammate.linked:
            return fixed
        near = teammate.claim[: teammate.report.stops_within]
        return np.vstack([fixed, near + np.array([0, 0, 0, _ALLY_DOUBT, _ALLY_DOUBT])])
