"""The `localiser` node."""

import math
from typing import Any

from rm_common import topics
from rm_common.geometry import Pose
from rm_common.messages import FieldPlan, Localisation, Odometry, StampDelay
from rm_common.ros.node import OK, WARN, Health, RobotNode
from rm_mission.settings import LocaliserSettings
from rm_nav.localiser import Localiser

_INTERVAL = 0.035  # s between estimates: every second odometry message
_TF_LEAD = 0.1  # s; map -> odom changes slowly, so it may be dated ahead of the newest data
_LONG_BLIND = 1.0  # m


class LocaliserNode(RobotNode[LocaliserSettings]):
    NAME = "localiser"

    def __init__(self, **options: Any) -> None:
        super().__init__(LocaliserSettings(), **options)
        self._plan = FieldPlan({}, {}, ())
        self._start = self.settings.start
        self._localiser = Localiser({}, self._start, self.settings)
        self._odometry_stamp = -math.inf
        self._told: Localisation | None = None
        self._state, self._pose = self.outlet(topics.LOCALISATION), self.outlet(topics.POSE)
        self._tf = self.outlet(topics.TF) if self.settings.publish_tf else None
        self.listen(topics.ODOM, self._add_odometry)
        self.listen(topics.DETECTIONS, lambda seen: self._localiser.add_observation(seen))
        self.listen(topics.STAMP_DELAY, self._set_stamp_delay, depth=1)
        self.listen(topics.PLAN, self._set_plan)
        self.listen(topics.INITIAL_POSE, self._set_pose)

    def configure(self, settings: LocaliserSettings) -> None:
        self._localiser.settings = settings
        if settings.start != self.settings.start:
            self._set_pose(settings.start)

    def health(self) -> Health:
        if self._told is None:
            return WARN, "no odometry arrives from the chassis", {}
        figures: dict[str, object] = {"position sigma [m]": self._told.position_sigma}
        if self._told.blind_distance > _LONG_BLIND:
            return WARN, "the camera sees no landmark", figures
        return OK, "localised", figures

    def _set_stamp_delay(self, estimate: StampDelay) -> None:
        self._localiser.stamp_sigma = estimate.sigma

    def _set_plan(self, plan: FieldPlan) -> None:
        self._plan = plan
        self._localiser.set_castles(plan.castles)

    def _set_pose(self, pose: Pose) -> None:
        self._start = pose
        self._localiser.set_pose(pose)

    def _add_odometry(self, odometry: Odometry) -> None:
        stamp = odometry.stamp
        if stamp < self._odometry_stamp:  # a bag has looped
            self._localiser = Localiser(self._plan.castles, self._start, self.settings)
        self._odometry_stamp = stamp
        self._localiser.add_odometry(odometry)
        if self._told is not None and abs(stamp - self._told.stamp) < _INTERVAL:
            return
        self._told = estimate = self._localiser.localisation(stamp)
        self._state(estimate)
        if self._tf is not None:
            self._tf((stamp + _TF_LEAD, "map", "odom", estimate.odom_in_map))
        if self._pose.wanted:
            pose = estimate.odom_in_map.compose(odometry.pose)
            self._pose((stamp, pose, estimate.position_sigma, estimate.yaw_sigma))
