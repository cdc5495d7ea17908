"""The copilot node, with the test in the place of the other nodes."""

import math
from dataclasses import replace

from rm_common import topics
from rm_common.dimensions import STAGE_TWO_REFIT
from rm_common.field import Colour, cell_centre
from rm_common.geometry import Pose, Twist
from rm_common.messages import (
    ArmState,
    ChassisState,
    Driver,
    EnergyReading,
    FieldBricks,
    Localisation,
    Mode,
    Odometry,
    Progress,
    Stage,
)
from rm_common.supply import supply_slots


def write_scan(message, value, context):
    context.stamp(message, *value)
    message.angle_increment, message.range_max = math.tau / 360, 6.0
    message.ranges = [math.inf] * 360


SCAN_OUT = replace(topics.SCAN, write=write_scan)
BRICKS = [(Colour.RED, Pose(*cell_centre(27))), *((s.colour, s.pose) for s in supply_slots())]


def test_the_copilot_sets_out_on_advice_and_stops_when_told(graph):
    graph.start("copilot", **STAGE_TWO_REFIT)
    assert "nothing is heard" in graph.call("copilot/start_clock").message
    assert not graph.call("copilot/carry_on").success
    requests, drive = graph.heard(topics.ARM_REQUEST), graph.heard(topics.DRIVE[Driver.MISSION])
    states = graph.heard(topics.MISSION_STATE)
    graph.heard(topics.ALIGN_REQUEST)

    def tick():
        now, done = graph.node.now(), Progress(requests[-1].number if requests else 0)
        running = now, Mode.RUNNING, ""
        graph.publish(topics.ALIGN_STATE, Progress())
        graph.publish(topics.CHASSIS_STATE, ChassisState(*running, None, 0, EnergyReading(0, 0)))
        graph.publish(topics.LOCALISATION, Localisation(now, Pose(3.732, 3.732), 0, 0, 0))
        graph.publish(
            topics.ARM_STATE, ArmState(*running, True, "", done, True, False, (), 0, 0, 0)
        )
        graph.publish(topics.ODOM, Odometry(now, Pose(), Twist()))
        graph.publish(SCAN_OUT, (now, "base_link"))

    graph.until(lambda: tick() or graph.call("copilot/start_clock").success)
    columns = zip(*((colour, 0, pose.x, pose.y, pose.yaw) for colour, pose in BRICKS), strict=True)
    graph.publish(topics.FIELD, FieldBricks(*columns))

    def sets_out():
        tick()
        if states[-1].stage is not Stage.PLAYING:  # a busy machine can make a state stale
            graph.call("copilot/carry_on")
        return any(twist.speed > 0.0 for _, twist in drive)

    graph.until(sets_out)
    assert any(state.activity.startswith("build cell") for state in states)

    assert graph.call("copilot/abort").success
    assert graph.latest(topics.MISSION_STATE, lambda state: state.activity == "aborted")
    graph.until(lambda: drive[-1][1] == Twist())
