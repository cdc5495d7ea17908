"""The nodes with the IMUs, cameras, adapters and clocks that real robots have."""

import math
import os
import sys
import time
from dataclasses import replace

import pytest
from geometry_msgs.msg import TransformStamped
from hardware import RaisedMotors
from rclpy.qos import DurabilityPolicy, QoSProfile
from ros_graph import ROOT
from sensor_msgs.msg import Imu

from rm_common import topics
from rm_common.geometry import Pose, Twist
from rm_common.messages import Odometry
from rm_common.ros import convert

# Runs a node on a wall clock that is ahead by the seconds in a file.
STEPPABLE = """
import pathlib, runpy, sys, time
true_time, lead = time.time, pathlib.Path(sys.argv.pop(1))
time.time = lambda: true_time() + float(lead.read_text())
runpy.run_path(sys.argv.pop(1), run_name="__main__")
"""


def figures(graph, node):
    return {pair.key: pair.value for pair in graph.health(node).values}


def test_a_serial_adapter_is_refused_at_start_with_its_cure(graph):
    process = graph.start("arm", can__interface="slcan", can__channel="/dev/absent")
    assert process.wait() == 2
    assert "slcand" in process.output


def test_a_gain_of_the_first_release_is_obeyed_with_a_warning(graph):
    with RaisedMotors() as motors:
        graph.start("chassis", can__interface="rm_local", can__channel=motors.channel, kp=4.0)
        graph.health("chassis", "chassis.kp is 4")


@pytest.mark.skipif(bool(os.getenv("RM_ROS_EMULATED")), reason="too slow under emulation")
@pytest.mark.parametrize("imu_up", ["-z", pytest.param("tf", marks=pytest.mark.full_ros)])
def test_a_raw_imu_that_hangs_upside_down_is_read_and_its_bias_learned(graph, imu_up):
    if imu_up == "tf":
        from tf2_msgs.msg import TFMessage

        link = TransformStamped(child_frame_id="imu_link")
        link.header.frame_id = "base_link"
        link.transform.rotation.x, link.transform.rotation.w = 1.0, 0.0
        latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        static = graph.node.create_publisher(TFMessage, "/tf_static", latched)
        static.publish(TFMessage(transforms=[link]))
    raw, reading = graph.node.create_publisher(Imu, "imu/data_raw", 10), Imu()
    reading.header.frame_id = "imu_link"
    reading.angular_velocity.z, reading.linear_acceleration.z = 0.25, -9.8

    def learned():
        convert.write_time(reading.header.stamp, time.time())
        raw.publish(reading)
        return figures(graph, "chassis")["gyro bias [rad/s]"] == "-0.25"

    with RaisedMotors() as motors:
        graph.start(
            "chassis", can__interface="rm_local", can__channel=motors.channel, imu_up=imu_up
        )
        graph.until(learned)
        assert "tipped" not in graph.health("chassis").message


def test_the_mission_says_that_it_keeps_to_a_walk_until_the_field_is_clear(graph):
    graph.start("mission")
    assert float(figures(graph, "mission")["top speed [m/s]"]) < 1.0
    assert graph.set_parameter("mission", "field_clear", True).successful
    graph.until(lambda: figures(graph, "mission")["top speed [m/s]"] == "2.9")


@pytest.mark.full_ros
def test_the_simulated_cameras_delay_is_found_and_shown(graph, workspace):
    (config := graph.folder / "robot.yaml").write_text(
        "/**/sim:\n  ros__parameters: {stamp_delay: 0.12}\n"
    )
    graph.launch(workspace, "sim.launch.py", config=config)
    graph.latest(topics.ARM_STATE, lambda state: state.bricks)
    assert float(figures(graph, "vision")["stamp delay [s]"]) == pytest.approx(0.12, abs=0.01)
    assert figures(graph, "mission")["field clear"] == "True"


@pytest.mark.parametrize("step", [-0.1, -100.0, 100.0])
def test_a_step_of_the_wall_clock_does_not_move_the_robot_on_its_map(graph, monkeypatch, step):
    (lead := graph.folder / "lead").write_text("0")
    true_time = time.time
    monkeypatch.setattr(time, "time", lambda: true_time() + float(lead.read_text()))
    arguments = "--ros-args", "-r", f"__ns:=/{graph.namespace}", "-p", "publish_tf:=false"
    graph.run([sys.executable, "-c", STEPPABLE, lead, ROOT / "nodes/localiser", *arguments])
    stamps = graph.heard(replace(topics.POSE, read=convert.read_stamp))
    stamped = replace(topics.POSE, read=lambda m: (convert.read_stamp(m), m.pose.pose.position))

    def drive_to(x):
        """Returns how far the localiser then takes the robot to be from its corner."""
        poses, began = graph.heard(stamped), graph.node.now()

        def answered():
            graph.publish(topics.ODOM, Odometry(graph.node.now(), Pose(x), Twist()))
            time.sleep(0.02)
            return poses and poses[-1][0] > began + 0.2 and poses[-1][1]

        position = graph.until(answered)
        return math.hypot(position.x - 0.4665, position.y - 0.4665)

    assert drive_to(0.0) < 0.001
    # A leap after a stall of this computer is rightly taken for a restarted chassis, so leap again.
    x = next(x for x in (1.0, 2.0, 3.0, 4.0) if drive_to(x) > 0.001)
    assert drive_to(x) == pytest.approx(1.0, abs=0.001)
    (draft := graph.folder / "draft").write_text(str(step))
    draft.replace(lead)
    assert drive_to(x) == pytest.approx(1.0, abs=0.001)
    assert stamps[-1] == pytest.approx(graph.node.now(), abs=30.0, rel=0)
