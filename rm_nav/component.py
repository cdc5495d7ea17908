"""The `localiser` component."""

from rm_common import topics
from rm_common.messages import Localisation, Odometry, PoseEstimate, StampDelay
from rm_common.runtime.component import OK, WARN, Component, Health, Host, Throttle
from rm_nav.localiser import Localiser
from rm_nav.settings import LocaliserSettings

_TF_LEAD = 0.1  # s; map -> odom changes slowly, so it may be dated ahead of the newest data
_LONG_BLIND = 1.0  # m


class LocaliserComponent(Component[LocaliserSettings]):
    _odometry: Odometry

    def __init__(self, host: Host, settings: LocaliserSettings) -> None:
        super().__init__(host, settings)
        self._filter = localiser = Localiser({}, settings.start, settings)
        self._told: Localisation | None = None
        self._state = host.outlet(topics.LOCALISATION)
        self._throttle = Throttle(topics.LOCALISATION)
        self._pose = host.outlet(topics.POSE)
        self._tf = host.outlet(topics.TF) if settings.publish_tf else None
        host.listen(topics.ODOM, self._add_odometry)
        host.listen(topics.DETECTIONS, localiser.add_observation)
        host.listen(topics.STAMP_DELAY, self._set_stamp_delay, depth=1)
        host.listen(topics.INITIAL_POSE, lambda estimate: localiser.set_pose(estimate.pose))
        if settings.use_castles:
            host.listen(topics.PLAN, lambda plan: localiser.set_castles(plan.castles))

    def step(self) -> None:
        if not self._throttle.due(now := self.now):
            return
        self._told = estimate = self._filter.localisation(now)
        self._state(estimate)
        if self._tf is not None:
            self._tf((now + _TF_LEAD, "map", "odom", estimate.odom_in_map))
        if self._pose.wanted:
            pose = estimate.odom_in_map.compose(self._odometry.pose)
            self._pose(PoseEstimate(now, pose, estimate.position_sigma, estimate.yaw_sigma))

    def configure(self, settings: LocaliserSettings) -> None:
        self._filter.settings = settings
        if settings.start != self.settings.start:
            self._filter.set_pose(settings.start)
        super().configure(settings)

    def health(self) -> Health:
        if self._told is None:
            return WARN, "no odometry arrives from the chassis", {}
        figures: dict[str, object] = {"position sigma [m]": self._told.position_sigma}
        if self._told.blind_distance > _LONG_BLIND:
            return WARN, "the camera sees no landmark", figures
        return OK, "localised", figures

    def _set_stamp_delay(self, estimate: StampDelay) -> None:
        self._filter.stamp_sigma = estimate.sigma

    def _add_odometry(self, odometry: Odometry) -> None:
        self._odometry = odometry
        self._filter.add_odometry(odometry)
