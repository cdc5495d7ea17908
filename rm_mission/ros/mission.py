"""The `mission` node."""

import math
from collections import deque
from functools import partial
from typing import Any

from rm_common import topics
from rm_common.alliance import TeamReport
from rm_common.dimensions import Dimensions
from rm_common.geometry import Pose
from rm_common.messages import Driver, FieldPlan, MissionState, Odometry, Stage
from rm_common.ros import markers
from rm_common.ros.node import ERROR, OK, Health, RobotNode
from rm_mission.settings import MissionSettings
from rm_mission.skills.context import Inputs, Outputs
from rm_mission.stage_one.mission import Mission, unreadiness
from rm_nav.trajectory_tracker import TrajectoryTracker

_SOURCES = {
    "chassis": topics.CHASSIS_STATE,
    "localiser": topics.LOCALISATION,
    "arm": topics.ARM_STATE,
    "vision": topics.ALIGN_STATE,
}
_SILENCE = 1.0  # s
_ECHOES = 50  # more of our own reports than a subscription can hold
_SAME_STAMP = 1e-5  # s
_PATH_STEP = 3  # samples of the trajectory to a pose of the published path


class MissionNode(RobotNode[MissionSettings]):
    """The mission runs on the odometry's beat."""

    NAME = "mission"

    def __init__(self, **options: Any) -> None:
        super().__init__(MissionSettings(), **options)
        self._mission = Mission(self.declare_group(Dimensions(), "robot."), self.settings)
        self._plan = FieldPlan({}, {}, ())
        self._heard: dict[str, Any] = {}
        self._inputs: Inputs | None = None
        self._told: MissionState | None = None
        self._told_motion: TrajectoryTracker | None = None
        self._ally: TeamReport | None = None
        self._told_stamps: deque[float] = deque(maxlen=_ECHOES)
        self._drive = self.outlet(topics.DRIVE[Driver.MISSION])
        self._arm, self._align = self.outlet(topics.ARM_REQUEST), self.outlet(topics.ALIGN_REQUEST)
        self._state, self._path = self.outlet(topics.MISSION_STATE), self.outlet(topics.PATH)
        self._markers = self.outlet(topics.MISSION_MARKERS)
        for node, topic in _SOURCES.items():
            self.listen(topic, partial(self._heard.__setitem__, node), depth=1)
        self._reports = self.outlet(topics.ALLIANCE)
        self.listen(topics.ALLIANCE, self._hear_ally)
        self.listen(topics.PLAN, self._set_plan)
        self.listen(topics.ODOM, self._step, depth=1)
        self.serve("mission/start", self._start, "started")
        self.serve("mission/pause", self._pause, "pausing")
        self.serve("mission/abort", lambda: self._abort("aborted"), "aborted")
        self.every(_SILENCE, self._check_odometry)
        self._send(Outputs())

    def configure(self, settings: MissionSettings) -> None:
        self._mission.configure(settings)

    def health(self) -> Health:
        state = self._mission.state
        figures: dict[str, object] = {"laid": len(state.laid), "failed picks": state.failed_picks}
        figures["field clear"] = self.settings.field_clear
        figures["top speed [m/s]"] = self.settings.path_speed
        summary = (self._obstacle() if state.stage is Stage.WAITING else "") or state.activity
        return ERROR if state.stage is Stage.FAILED else OK, summary, figures

    def destroy_node(self) -> None:
        self._abort("the mission node was shut down")
        super().destroy_node()

    def _set_plan(self, plan: FieldPlan) -> None:
        if plan.castles != self._plan.castles:
            self._abort("the plan has changed")
        self._mission.revise(plan)
        self._plan = plan

    def _step(self, odometry: Odometry) -> None:
        heard, now = self._heard, odometry.stamp
        if len(heard) < len(_SOURCES):
            return
        if self._inputs is not None and now < self._inputs.now:
            self._abort("time went back")
        states = heard["chassis"], heard["localiser"], heard["arm"], heard["vision"]
        self._inputs = Inputs(now, odometry, *states, self._ally)
        self._send(self._mission.step(self._inputs))
        if self.settings.number and (report := self._mission.report()) is not None:
            self._told_stamps.append(report.stamp)
            self._reports(report)
        located = math.isfinite(self._inputs.localisation.blind_distance)
        if self.settings.start_when_ready and self._mission.stage is Stage.WAITING and located:
            self._start()

    def _hear_ally(self, report: TeamReport) -> None:
        if report.number != self.settings.number:
            self._ally = report
        elif all(abs(report.stamp - stamp) > _SAME_STAMP for stamp in self._told_stamps):
            self._abort(f"another robot is number {report.number} too")

    def _obstacle(self) -> str:
        """Why the mission cannot start now, if it cannot."""
        if not self._plan.castles:
            return "there is no plan; give the planner a layout"
        listening = {"chassis": self._drive, "arm": self._arm, "vision": self._align}
        for node in _SOURCES:
            if node not in self._heard or (node in listening and not listening[node].wanted):
                return f"nothing is heard from the {node} node"
        if self._inputs is None or abs(self.now() - self._inputs.now) > _SILENCE:
            return "no odometry arrives from the chassis"
        return unreadiness(self._inputs)

    def _start(self) -> str:
        return self._obstacle() or self._mission.start(self._plan)

    def _pause(self) -> str:
        self._mission.pause()
        return "" if self._mission.stage is Stage.PLAYING else "the mission is not playing"

    def _abort(self, reason: str) -> str:
        self._send(self._mission.abort(reason))
        return ""

    def _check_odometry(self) -> None:
        if self._inputs is not None and self.now() - self._inputs.now > _SILENCE:
            self._abort("the chassis has gone silent")

    def _send(self, outputs: Outputs) -> None:
        if outputs.drive is not None:
            self._drive((outputs.drive.stamp, outputs.drive.twist))
        for outlet, request in ((self._arm, outputs.arm), (self._align, outputs.align)):
            if request is not None:
                outlet(request)
        state, motion = self._mission.state, self._mission.pilot.motion
        if state != self._told:
            if self._told is None or state.laid != self._told.laid:
                self._markers(markers.brick_boxes(self._mission.laid_bricks))
            news = self._told is None or state.activity != self._told.activity
            if news and state.stage is not Stage.FAILED:  # the diagnostics log a failure
                self.get_logger().info(state.activity or state.stage.value)
            self._told = state
            self._state(state)
        if motion is not self._told_motion:
            self._told_motion = motion
            poses = motion.trajectory.poses[::-_PATH_STEP][::-1].tolist() if motion else []
            self._path((self.now(), [Pose(*pose) for pose in poses]))
