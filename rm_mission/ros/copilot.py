"""The `copilot` node, which takes the place of `mission` in stage two."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from rm_common import topics
from rm_common.camera import Image
from rm_common.dimensions import Dimensions
from rm_common.errors import InputError
from rm_common.field import FIELD_SIZE, Colour
from rm_common.geometry import Pose
from rm_common.messages import (
    Driver,
    Intrinsics,
    Laid,
    MissionState,
    Odometry,
    Progress,
    Scan,
    Stage,
)
from rm_common.ros import convert, images
from rm_common.ros.node import ERROR, OK, Health, RobotNode
from rm_common.topics import Qos, Topic
from rm_mission.settings import CopilotSettings, MissionSettings
from rm_mission.skills.context import Inputs, Outputs
from rm_mission.stage_two.blackouts import blacked_out
from rm_mission.stage_two.copilot import Copilot
from rm_nav.field_state import FieldState
from rm_planner.adviser.times import MOST_LAYERS
from rm_planner.rules import Side
from rm_planner.rules.stage_two import ALL_BRICKS
from rm_vision.calibration.stamp_delay import FIRST_GUESS
from rm_vision.servoing.pile_pose import PileLocator
from rm_vision.settings import ColourSettings

_SOURCES = {
    "chassis": topics.CHASSIS_STATE,
    "localiser": topics.LOCALISATION,
    "arm": topics.ARM_STATE,
}
_SILENCE = 1.0  # s


@dataclass(frozen=True, slots=True)
class FieldBricks:
    """Every brick on the field, the supplies included, with its pose on the map."""

    colours: tuple[Colour, ...]
    layers: tuple[int, ...]
    x: tuple[float, ...]
    y: tuple[float, ...]
    yaw: tuple[float, ...]

    def __post_init__(self) -> None:
        counts = set(map(len, (self.colours, self.layers, self.x, self.y, self.yaw)))
        if len(counts) > 1 or max(counts) > ALL_BRICKS:
            raise InputError(f"each list has one entry a brick, for at most {ALL_BRICKS} bricks")
        if not all(0 <= layer < MOST_LAYERS for layer in self.layers):
            raise InputError(f"layers are from 0 to {MOST_LAYERS - 1}")
        if not (
            all(0 < at < FIELD_SIZE for at in self.x + self.y) and math.isfinite(sum(self.yaw))
        ):
            raise InputError("a brick is not on the field")


def _read_scan(message: convert.Message) -> Scan:
    if (frame := message.header.frame_id).rpartition("/")[2] != "base_link":
        raise InputError(f"the scan is in {frame!r}; merge the scanners into one in base_link")
    ranges = np.array(message.ranges, float)
    angles = message.angle_min + message.angle_increment * np.arange(len(ranges))
    hit = (ranges > message.range_min) & (ranges < message.range_max)
    points = ranges[hit, None] * np.column_stack([np.cos(angles[hit]), np.sin(angles[hit])])
    return Scan(convert.read_stamp(message), tuple(map(tuple, points.tolist())))


SCAN = Topic("scan", "sensor_msgs/msg/LaserScan", read=_read_scan, qos=Qos.SENSOR)
FIELD = Topic(
    "copilot/field", topics.ARM_STATE.type, convert.write_record, convert.record_reader(FieldBricks)
)


class CopilotNode(RobotNode[CopilotSettings]):
    """It runs on the odometry's beat, and knows of a blackout by the clock alone."""

    NAME = "copilot"

    def __init__(self, **options: Any) -> None:
        super().__init__(CopilotSettings(), live=False, **options)
        self._robot = self.declare_group(Dimensions(), "robot.")
        self._colours = self.declare_group(ColourSettings(), "vision.colours.")
        mission = self.declare_group(MissionSettings(), "mission.")
        self._side = Side(self.settings.side)
        self._copilot = Copilot(self._robot, mission, self._side)
        self._gauge: PileLocator | None = None
        self._heard: dict[str, Any] = {}
        self._scan: Scan | None = None
        self._stamp_delay = FIRST_GUESS
        self._now = -math.inf
        self._kick_off: float | None = None
        self._told: MissionState | None = None
        self._drive = self.outlet(topics.DRIVE[Driver.MISSION])
        self._arm, self._state = self.outlet(topics.ARM_REQUEST), self.outlet(topics.MISSION_STATE)
        for node, topic in _SOURCES.items():
            self.listen(topic, partial(self._heard.__setitem__, node), depth=1)
        self.listen(SCAN, partial(setattr, self, "_scan"), depth=1)
        self.listen(topics.STAMP_DELAY, partial(setattr, self, "_stamp_delay"), depth=1)
        self.listen(FIELD, self._describe)
        self.listen(topics.CAMERA_INFO, self._set_intrinsics, depth=1)
        self.listen(images.IMAGE, self._see, depth=1)
        self.listen(topics.ODOM, self._step, depth=1)
        self.serve("copilot/start_clock", self._start_clock, "the building time has begun")
        self.serve("copilot/carry_on", self._carry_on, "carrying on")
        self.serve("copilot/abort", partial(self._abort, "aborted"), "aborted")
        self.every(_SILENCE, self._check_odometry)
        self._send(Outputs())

    def health(self) -> Health:
        copilot = self._copilot
        level = ERROR if copilot.stage is Stage.FAILED else OK
        return level, self._obstacle() or copilot.activity, {"moves": len(copilot.deeds)}

    def destroy_node(self) -> None:
        self._abort("the copilot node was shut down")
        super().destroy_node()

    def _describe(self, field: FieldBricks) -> None:
        bricks = map(Laid, field.colours, field.layers, map(Pose, field.x, field.y, field.yaw))
        self._copilot.describe_field(FieldState.of(self.now(), bricks))

    def _set_intrinsics(self, lens: Intrinsics) -> None:
        self._gauge = self._gauge or PileLocator(self._robot.camera, lens, self._colours)

    def _see(self, picture: tuple[float, Image]) -> None:
        if self._gauge is not None:
            self._gauge.add_image(picture[0] - self._stamp_delay.delay, picture[1])

    def _step(self, odometry: Odometry) -> None:
        heard, gauge, now = self._heard, self._gauge, odometry.stamp
        if now < self._now:
            self._abort("time went back")
        self._now = now
        if self._kick_off is None or gauge is None:
            return
        gauge.add_odometry(odometry)
        states = heard["chassis"], heard["localiser"], heard["arm"], Progress()
        inputs = Inputs(now, odometry, *states, sighting=gauge.sighting, scan=self._scan)
        clock = now - self._kick_off
        self._send(self._copilot.step(inputs, clock, blacked_out(clock) is not self._side))

    def _obstacle(self) -> str:
        if missing := [node for node in _SOURCES if node not in self._heard]:
            return f"nothing is heard from the {missing[0]} node"
        if self._gauge is None:
            return "there is no calibrated camera_info yet"
        if abs(self.now() - self._now) > _SILENCE:
            return "no odometry arrives from the chassis"
        return ""

    def _start_clock(self) -> str:
        if self._kick_off is not None:
            return "the clock is running; restart the node for another match"
        if not (obstacle := self._obstacle()):
            self._kick_off = self._now
        return obstacle

    def _carry_on(self) -> str:
        if self._kick_off is None:
            return "call copilot/start_clock first"
        self._copilot.carry_on()
        return ""

    def _abort(self, reason: str) -> str:
        self._send(self._copilot.abort(reason))
        return ""

    def _check_odometry(self) -> None:
        if self._kick_off is not None and self.now() - self._now > _SILENCE:
            self._abort("the chassis has gone silent")

    def _send(self, outputs: Outputs) -> None:
        if outputs.drive is not None:
            self._drive((outputs.drive.stamp, outputs.drive.twist))
        if outputs.arm is not None:
            self._arm(outputs.arm)
        if outputs.look is not None and self._gauge is not None:
            self._gauge.request(outputs.look)
        if (
            state := MissionState(self._copilot.stage, self._copilot.activity, (), 0)
        ) != self._told:
            self._told = state
            self._state(state)
