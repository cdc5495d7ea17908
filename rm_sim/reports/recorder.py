"""Records a lockstep match's first robot as the nodes' topics would have carried it."""

from rm_common import topics
from rm_common.can_records import tick_frame
from rm_common.messages import CanFrame
from rm_common.ros import images, markers
from rm_common.ros.bags import BagWriter
from rm_sim.bricklayer.beam import BeamReports
from rm_sim.matches.stage_one import Match
from rm_sim.player import TICKS_PER_DECISION

_TICKS_PER_ARM_STATE = 50


class Recorder:
    """Call `note` after the controllers of each tick have run."""

    def __init__(self, match: Match, bag: BagWriter) -> None:
        self._match, self._bag = match, bag
        self._frames: dict[topics.Topic, list[CanFrame]] = {
            topics.CHASSIS_CAN: [],
            topics.ARM_CAN: [],
        }
        self._sight = match.player.last_sight
        self._beam = BeamReports()
        self._mission = match.player.mission.state
        bag.write(topics.PLAN, 0.0, match.plan)
        bag.write(topics.PLAN_MARKERS, 0.0, markers.plan_boxes(match.plan))
        bag.write(topics.INITIAL_POSE, 0.0, (0.0, match.starts[0], 0.0, 0.0))

    def note(self) -> None:
        match, bag = self._match, self._bag
        bench, now, ticks = match.player.bench, match.world.time, match.world.ticks
        if bench.imu is not None:
            bag.write(topics.IMU, now, bench.imu)
        if self._beam.due(ticks, bench.beam_broken):
            bag.write(topics.BEAM, now, bench.beam_broken)
        if match.player.last_sight is not None and match.player.last_sight is not self._sight:
            self._sight = image, observation = match.player.last_sight
            stamp = match.player.last_stamp
            bag.write(topics.CAMERA_INFO, now, (stamp, match.player.camera.intrinsics))
            bag.write(images.COMPRESSED_IMAGE, now, (stamp, image))
            bag.write(topics.STAMP_DELAY, now, match.player.stamp_delay.estimate)
            bag.write(topics.DETECTIONS, now, observation)
        self._frames[topics.CHASSIS_CAN] += (*bench.wheel_feedback, tick_frame(now))
        self._frames[topics.ARM_CAN] += (*bench.arm_feedback, tick_frame(now))
        if ticks % TICKS_PER_DECISION == 0:
            self._note_decision(now)

    def _note_decision(self, now: float) -> None:
        match, bag = self._match, self._bag
        for topic, frames in self._frames.items():
            bag.write(topic, now, frames)
            frames.clear()
        bag.write(topics.ODOM, now, match.player.chassis.odometry())
        if match.world.ticks % _TICKS_PER_ARM_STATE == 0:
            bag.write(topics.ARM_STATE, now, match.player.arm.state())
        if (mission := match.player.mission.state) != self._mission:
            self._mission = mission
            bag.write(topics.MISSION_STATE, now, mission)
