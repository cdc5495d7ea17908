"""The `localiser` component."""

import math
from dataclasses import replace
from functools import partial

from rm_common import topics
from rm_common.dimensions import Dimensions
from rm_common.messages import (
    ArmState,
    BrickMoves,
    ChassisState,
    FieldPlan,
    Intrinsics,
    Localisation,
    MissionMemory,
    Observation,
    Odometry,
    Piece,
    PoseEstimate,
    Presence,
    StampDelay,
)
from rm_common.ros import markers
from rm_common.runtime.component import OK, WARN, Component, Health, Host, Reply, Throttle, reply
from rm_nav.brick_log import BrickLog
from rm_nav.localisation.learned import Learned
from rm_nav.localisation.localiser import Localiser
from rm_nav.settings import LocaliserSettings

_TF_LEAD = 0.1  # s; map -> odom changes slowly, so it may be dated ahead of the newest data
_MAP_PERIOD = 0.07  # s, at the least
_LONG_BLIND = 1.0  # m
_RECALL = 600.0  # s for which a kept place is worth a try
_OUT_OF_VIEW = 0.15  # rad below the parked angle, from where a carried brick is not seen
_EMPTY = 0.8  # share of that angle for empty jaws, which are shorter


class LocaliserComponent(Component[LocaliserSettings]):
    _odometry: Odometry

    def __init__(self, host: Host, settings: LocaliserSettings, robot: Dimensions) -> None:
        super().__init__(host, settings)
        self.localiser = localiser = Localiser(robot.camera, settings)
        self.learned = Learned(localiser)
        loaded = robot.angle_outside_store(holding=True, clearance=0.03) - _OUT_OF_VIEW
        self._parked = _EMPTY * loaded, loaded  # angles from which the camera does not see the arm
        self._plan = FieldPlan({}, {}, ())
        self._told: Localisation | None = None
        self._state = host.outlet(topics.LOCALISATION)
        self._throttle, self._mapped = Throttle(topics.LOCALISATION), -math.inf
        self._pose, self._map = host.outlet(topics.POSE), host.outlet(topics.MAP)
        self._markers, self._drawing = host.outlet(topics.MAP_MARKERS), Throttle(topics.MAP_MARKERS)
        self._undrawn: tuple[Piece, ...] = ()
        self._calibration = host.outlet(topics.CALIBRATION)
        self._log = BrickLog(robot.lift, localiser.landmarks)
        self._tell_moves = host.outlet(topics.BRICK_MOVES)
        self._tell_moves(BrickMoves())
        self._keep = host.outlet(topics.KEPT_MEMORY)
        self._mission: MissionMemory | None = None
        self._kept_place: Localisation | None = None
        self._recalled: Localisation | None = None
        self._kept_map: tuple[Piece, ...] = ()
        self._fresh = True  # it has not been found yet, so what others have kept is not its own
        self._tf = host.outlet(topics.TF) if settings.publish_tf else None
        host.listen(topics.ODOM, self._add_odometry)
        host.listen(topics.DETECTIONS, self._add_observation)
        host.listen(topics.STAMP_DELAY, self._set_stamp_delay, depth=1)
        host.listen(topics.CAMERA_INFO, self._set_lens, depth=1)
        host.listen(topics.CHASSIS_STATE, self._hear_chassis, depth=1)
        host.listen(topics.ARM_STATE, self._hear_arm)
        host.listen(topics.INITIAL_POSE, lambda estimate: localiser.set_pose(estimate.pose))
        if settings.use_castles:
            host.listen(topics.PLAN, self._set_plan)
        host.listen(topics.MISSION_MEMORY, self._hear_mission, depth=1)
        host.listen(topics.KEPT_LOCALISATION, partial(setattr, self, "_kept_place"), depth=1)
        host.listen(topics.KEPT_MAP, partial(setattr, self, "_kept_map"), depth=1)
        host.serve("localiser/save", self._save)

    def step(self) -> None:
        if not self._throttle.due(now := self.now):
            return
        if self._fresh:
            self._recall(now)
        self._told = estimate = self.localiser.localisation(now)
        self._fresh &= bool(estimate.lost)
        self._state(estimate)
        if self._tf is not None:
            self._tf((now + _TF_LEAD, "map", "odom", estimate.odom_in_map))
        if self._pose.wanted:
            pose = estimate.odom_in_map.compose(self._odometry.pose)
            self._pose(PoseEstimate(now, pose, estimate.position_sigma, estimate.yaw_sigma))
        if not estimate.lost and now >= self._mapped + _MAP_PERIOD:
            self._mapped = now
            if self.localiser.landmarks.changed:
                self._tell_map(self.localiser.landmarks.pieces())
            if (calibration := self.learned.news()) is not None:
                self._calibration(calibration)
        if self._undrawn and self._drawing.due(now) and self._markers.wanted:
            self._markers(markers.piece_boxes(self._undrawn))
            self._undrawn = ()

    def configure(self, settings: LocaliserSettings) -> None:
        self.localiser.matcher.settings = settings
        if settings.start != self.settings.start:
            self.localiser.set_pose(settings.start)
        super().configure(settings)

    def health(self) -> Health:
        if self._told is None:
            return WARN, "no odometry arrives from the chassis", {}
        figures: dict[str, object] = {"position sigma [m]": self._told.position_sigma}
        figures |= self.learned.values()
        if self._told.lost:
            return WARN, f"lost: {self._told.lost}", figures
        if self._told.blind_distance > _LONG_BLIND:
            return WARN, "the camera sees no landmark", figures
        return OK, "localised", figures

    def _tell_map(self, pieces: tuple[Piece, ...]) -> None:
        if not self.settings.use_castles:  # both sides move bricks, so a sighting soon goes stale
            stale = {Presence.SEEN: Presence.EXPECTED}
            pieces = tuple(replace(p, presence=stale.get(p.presence, p.presence)) for p in pieces)
        self._map(pieces)
        self._undrawn = pieces

    def _save(self) -> Reply:
        if self._told is None or self._told.lost:
            return reply("the robot is lost, so it has learned nothing that can be trusted")
        try:
            return reply(accepted=f"wrote {self.learned.save(self.settings.learned_file)}")
        except OSError as error:
            return reply(f"cannot write {self.settings.learned_file}: {error.strerror}")

    def _set_plan(self, plan: FieldPlan) -> None:
        if plan.first and self._plan.castles and self._mission and self._mission.playing:
            return  # a restarted planner is about to be told of the match
        self._plan, self.localiser.planned = plan, plan.bricks
        if plan.castles != self.localiser.landmarks.castles:
            self.localiser.set_out(plan.castles)

    def _hear_mission(self, memory: MissionMemory) -> None:
        if memory.stamp > self.host.now() + topics.MISSION_MEMORY.period:
            return  # of a match from before time went back
        before, self._mission = self._mission, memory
        self._keep(memory)
        if before is not None and before.field != memory.field:
            self.localiser.set_out(self._plan.castles)
        self.localiser.landmarks.note_taken(
            set(memory.empty).difference(before.empty if before else ())
        )

    def _recall(self, now: float) -> None:
        """After a restart `odom` has run on, so its old place on the map is still a good guess."""
        if (place := self._kept_place) is None or not 0.0 <= now - place.stamp < _RECALL:
            if place is not None:  # its map is no better
                self._kept_place, self._kept_map = None, ()
            return
        if self._kept_map:
            self.localiser.landmarks.restore(self._kept_map)
        if self._recalled is not place:
            self.localiser.recall(place.odom_in_map.compose(self._odometry.pose))
        self._recalled, self._kept_map = place, ()

    def _set_stamp_delay(self, estimate: StampDelay) -> None:
        self.localiser.stamp_sigma, self.learned.stamp_delay = estimate.sigma, estimate

    def _set_lens(self, info: tuple[float, Intrinsics]) -> None:
        self.localiser.matcher.lens = info[1]

    def _hear_chassis(self, state: ChassisState) -> None:
        self.localiser.note_gyro(state.has_gyro)
        self.learned.traction = state.traction

    def _hear_arm(self, arm: ArmState) -> None:
        if (told := self._told) is not None:
            pose = told.odom_in_map.compose(self._odometry.pose)
            if (moves := self._log.news(arm, pose, not told.lost)) is not None:
                self._tell_moves(moves)
        since, until = self.localiser.arm_in_view
        in_view = not arm.raised or arm.lift_angle < self._parked[arm.holding]
        if in_view:
            period = topics.ARM_STATE.period
            began = since if arm.stamp < until + period else arm.stamp - period
            self.localiser.arm_in_view = began, arm.stamp + period

    def _add_observation(self, observation: Observation) -> None:
        if self._fresh and observation.mount is not None:  # the detector has kept what was learned
            self.learned.adopt(observation.mount)
        self.localiser.add_observation(observation)

    def _add_odometry(self, odometry: Odometry) -> None:
        self._odometry = odometry
        self.localiser.add_odometry(odometry)
