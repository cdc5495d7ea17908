"""Each node as a process of its own, on any real rclpy."""

import os
import signal
import time
import tty
from pathlib import Path

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from hardware import RaisedMotors, remote_frame
from rcl_interfaces.srv import DescribeParameters, ListParameters
from rclpy.action import ActionClient
from rm_robot.action import MoveArm
from sensor_msgs.msg import Image, Joy
from std_msgs.msg import Int32MultiArray

from rm_common import topics
from rm_common.field import Colour
from rm_common.geometry import Pose, Twist
from rm_common.messages import Driver, Jog, Mode, Outcome, PoseEstimate, Stage
from rm_common.runtime.component import ERROR
from rm_sim.devices.camera import INTRINSICS

BOARD_2 = [24, 25, 19, 4, 49, 56, 28, 30, 50, 43, 36, 7, 11, 22, 57, 58]
REMOTE = topics.DRIVE[Driver.REMOTE]
ON_DEFAULTS = {
    "chassis": "CAN bus can0: cannot open it",
    "arm": "CAN bus can1: cannot open it",
    "vision": "no images arrive",
    "planner": "no layout yet",
    "localiser": "no odometry arrives",
    "mission": "there is no plan",
    "monitor": "silent: chassis, arm",
    "remote": "no device",
    "sim": "simulating",
}


@pytest.mark.parametrize("name", ON_DEFAULTS)
def test_a_node_starts_on_its_defaults_describes_itself_and_ends_cleanly(graph, name):
    if name in ("chassis", "arm") and any(Path("/sys/class/net").glob("can[01]")):
        pytest.skip("this machine has a real CAN bus")
    process = graph.start(name)
    graph.health(name, ON_DEFAULTS[name])
    names = graph.call(f"{name}/list_parameters", kind=ListParameters).result.names
    ours = [n for n in names if n not in ("use_sim_time", "start_type_description_service")]
    request = DescribeParameters.Request(names=ours)
    for about in graph.call(f"{name}/describe_parameters", request, DescribeParameters).descriptors:
        assert about.description
        assert about.type not in (2, 3) or about.integer_range or about.floating_point_range
    assert process.interrupt() == 0
    assert "Traceback" not in process.output


@pytest.mark.parametrize(
    ("parameters", "words"), [({"kp": 99.0}, "kp"), ({"can__ids": "2-6"}, "2-6")]
)
def test_a_bad_parameter_ends_the_node_with_one_line(graph, parameters, words):
    process = graph.start("chassis", **parameters)
    assert process.wait() == 2
    assert words in process.output
    assert "Traceback" not in process.output


def test_the_planner_takes_layouts_and_latches_its_plan(graph):
    graph.start("planner", board=3)
    assert "11,240 full tilings" in graph.call("planner/plan").message
    assert len(graph.latest(topics.PLAN).bricks) == 48
    layout = graph.node.create_publisher(Int32MultiArray, "layout", 1)
    graph.until(layout.get_subscription_count)
    layout.publish(Int32MultiArray(data=BOARD_2))
    plan = graph.latest(topics.PLAN, lambda plan: plan.castles.get(24) is Colour.BLUE)
    assert len(plan.roads) == 8
    layout.publish(Int32MultiArray(data=[*BOARD_2[:15], -4]))
    graph.latest(topics.PLAN, lambda plan: not plan.castles)
    answer = graph.call("planner/plan")
    assert (answer.success, "-4" in answer.message) == (False, True)
    assert "16" in graph.set_parameter("planner", "castles", "1 2 3").reason


def simulated(graph, *names, **parameters):
    """The simulator, with some of the nodes against it."""
    channels = {node: f"{graph.namespace}/{node}" for node in ("chassis", "arm")}
    graph.start("sim", chassis__can__channel=channels["chassis"], arm__can__channel=channels["arm"])
    for name in names:
        bus = (
            {"can__interface": "rm_local", "can__channel": channels[name]}
            if name in channels
            else {}
        )
        graph.start(name, use_sim_time=True, **bus, **parameters.get(name, {}))


def drive_until(graph, twist, condition):
    def driving():
        graph.publish(REMOTE, (0.0, twist))
        return condition(graph.latest(topics.ODOM))

    graph.until(driving)


def test_the_chassis_drives_only_when_enabled_and_a_stop_latches(graph):
    simulated(graph, "chassis")
    start = graph.latest(topics.ODOM)
    drive_until(graph, Twist(0.3), lambda odometry: odometry.stamp > start.stamp + 0.4)
    assert abs(graph.latest(topics.ODOM).pose.x) < 0.002
    assert graph.enable("chassis").success
    drive_until(graph, Twist(0.3), lambda odometry: odometry.twist.vx > 0.28)
    graph.publish(topics.ESTOP, True)
    drive_until(graph, Twist(0.3), lambda odometry: abs(odometry.twist.vx) < 0.005)
    graph.publish(topics.ESTOP, False)
    assert graph.health("chassis", "emergency stop").level == bytes([ERROR])
    assert "reset first" in graph.enable("chassis").message
    assert graph.call("estop/reset").success
    assert graph.set_parameter("chassis", "max_rim_speed", 0.1).successful
    drive_until(graph, Twist(-0.3), lambda odometry: odometry.twist.vx < -0.095)
    then = graph.latest(topics.ODOM).stamp
    drive_until(graph, Twist(-0.3), lambda odometry: odometry.stamp > then + 0.3)
    assert graph.latest(topics.ODOM).twist.vx == pytest.approx(-0.1, abs=0.03)
    for name, value in (("kp", -1.0), ("kp", float("nan")), ("can.channel", "can9")):
        assert not graph.set_parameter("chassis", name, value).successful
    figures = {pair.key: pair.value for pair in graph.health("chassis").values}
    assert float(figures["rate [Hz]"]) > 0
    assert float(figures["worst gap [s]"]) > 0


def test_the_arm_answers_its_services_and_jogs(graph):
    simulated(graph, "arm", arm={"enable_at_start": True})
    graph.latest(topics.ARM_STATE, lambda state: state.mode is Mode.RUNNING)
    assert graph.call("arm/pick").message == "the arm is not homed"
    assert graph.call("arm/home").success
    parked = graph.latest(topics.ARM_STATE, lambda state: state.homed).lift_angle
    assert graph.call("arm/fetch").message == "the store is empty"

    def lowered():
        graph.publish(topics.JOG, Jog(lift=-1.0))
        return graph.latest(topics.ARM_STATE).lift_angle < parked - 0.2

    graph.until(lowered)
    assert graph.call("arm/pick").success
    state = graph.latest(topics.ARM_STATE, lambda state: state.progress.outcome is Outcome.FAILED)
    assert state.progress.reason == "the jaws closed on nothing"

    client = ActionClient(graph.node, MoveArm, "arm/move")
    graph.until(client.server_is_ready)

    def move(action, cancel=False):
        phases = []
        sent = client.send_goal_async(MoveArm.Goal(action=action), phases.append)
        graph.until(sent.done)
        if cancel:
            graph.until(lambda: phases)
            sent.result().cancel_goal_async()
        graph.until((ended := sent.result().get_result_async()).done)
        return ended.result().status, ended.result().result.reason

    assert move("park") == (GoalStatus.STATUS_SUCCEEDED, "")
    assert move("stow") == (GoalStatus.STATUS_ABORTED, "the gripper is empty")
    assert move("home", cancel=True) == (GoalStatus.STATUS_CANCELED, "cancelled")
    client.destroy()


@pytest.mark.skipif(bool(os.getenv("RM_ROS_EMULATED")), reason="too slow under emulation")
def test_the_nodes_play_together_pause_and_abort(graph):
    on = {"enable_at_start": True}
    names = ("chassis", "arm", "vision", "localiser", "mission")
    simulated(graph, *names, chassis=on, arm=on, vision={"reliable_images": True})
    assert "there is no plan" in graph.call("mission/start").message
    graph.start("planner", board=2)
    graph.until(lambda: graph.call("mission/start").success)
    graph.latest(topics.MISSION_STATE, lambda state: "picking" in state.activity)
    assert graph.call("mission/pause").success
    graph.latest(topics.MISSION_STATE, lambda state: state.stage is Stage.PAUSED)
    assert graph.call("mission/start").success
    (colour,) = graph.latest(topics.ARM_STATE, lambda state: state.bricks).bricks
    assert any(f"picking {colour.value}" in s.activity for s in graph.heard(topics.MISSION_STATE))
    assert graph.latest(topics.DEBUG_IMAGE)[1].shape == (480, 640, 3)
    graph.call("mission/abort")
    assert (
        graph.latest(topics.MISSION_STATE, lambda s: s.stage is Stage.FAILED).activity == "aborted"
    )


def test_the_localiser_follows_initialpose(graph):
    simulated(graph, "chassis", "localiser")
    assert graph.latest(topics.POSE).pose.x == pytest.approx(0.4665, abs=0.01)
    graph.publish(topics.INITIAL_POSE, PoseEstimate(0.0, Pose(3.0, 4.0, 1.0)))
    pose = graph.latest(topics.POSE, lambda estimate: estimate.pose.x > 1).pose
    assert (pose.x, pose.y, pose.yaw) == pytest.approx((3, 4, 1), abs=0.01)


def test_vision_reports_a_bad_image_and_lives_on(graph):
    graph.start("vision", reliable_images=True)
    raw = graph.node.create_publisher(Image, topics.IMAGE.name, 1)

    def reported():
        raw.publish(Image(encoding="16UC1"))
        time.sleep(0.1)
        return "16UC1" in graph.health("vision").message

    graph.until(reported)
    detections = graph.heard(topics.DETECTIONS)

    def seen():
        graph.publish(topics.CAMERA_INFO, (1.0, INTRINSICS))
        graph.publish(topics.IMAGE, (1.0, np.full((480, 640, 3), (90, 100, 110), np.uint8)))
        time.sleep(0.1)
        return detections

    assert graph.until(seen)[0].detections == ()


def test_zero_current_follows_a_killed_chassis_node(graph):
    with RaisedMotors() as motors:
        process = graph.start("chassis", can__interface="rm_local", can__channel=motors.channel)

        def turning():
            # A loaded test machine may stall long enough to raise a fault.
            if graph.latest(topics.CHASSIS_STATE).mode is not Mode.RUNNING:
                graph.publish(topics.RESET)
                graph.enable("chassis")
            graph.publish(REMOTE, (0.0, Twist(1.0)))
            return all(motors.currents)

        graph.until(turning)
        os.killpg(process.popen.pid, signal.SIGKILL)
        process.wait()
        graph.until(lambda: not any(motors.currents))


@pytest.mark.skipif(bool(os.getenv("RM_ROS_EMULATED")), reason="qemu has no custom baud rates")
def test_the_remote_drives_and_stops_over_a_serial_port(graph):
    ours, theirs = os.openpty()
    tty.setraw(theirs)
    os.set_blocking(ours, False)
    graph.start("remote", port=os.ttyname(theirs))
    graph.health("remote", "no frames")
    commands, stops = graph.heard(REMOTE), graph.heard(topics.ESTOP)

    def play(frames, heard):
        for frame in frames:
            for _ in range(10):
                os.write(ours, frame)
                time.sleep(0.014)
        return heard

    graph.until(lambda: play([remote_frame(), remote_frame((1024, 1024, 1024, 1684))], commands))
    assert Twist(2.0, 0.0, 0.0) in [twist for _, twist in commands]
    assert not stops
    graph.until(lambda: play([remote_frame(left=2)], stops))
    os.close(ours)
    os.close(theirs)
    graph.health("remote", "cannot read the remote")


def test_a_gamepad_drives_through_joy(graph):
    graph.start("remote")
    joy, commands = graph.node.create_publisher(Joy, "joy", 10), graph.heard(REMOTE)

    def pushed():
        for sideways in (0.0, 1.0, 1.0):
            left_bumper = [int(number == 9) for number in range(21)]
            joy.publish(Joy(axes=[sideways] + [0.0] * 5, buttons=left_bumper))
            time.sleep(0.04)
        return Twist(0.0, 2.0, 0.0) in [twist for _, twist in commands]

    assert graph.until(pushed)


def test_a_gamepad_in_another_layout_commands_nothing_and_the_diagnostics_say_why(graph):
    graph.start("remote")
    joy = graph.node.create_publisher(Joy, "joy", 10)
    commands, stops = graph.heard(REMOTE), graph.heard(topics.ESTOP)

    def reported():
        for number in range(15):  # a Bluetooth Xbox pad, as joy_node reports it
            joy.publish(Joy(axes=[1.0] * 8, buttons=[int(n == number) for n in range(15)]))
            time.sleep(0.02)
        return "game_controller_node" in graph.health("remote").message

    graph.until(reported)
    assert commands + stops == []


def test_a_gamepad_axis_of_another_layout_shows_in_the_diagnostics(graph):
    graph.start("remote", turn_axis=3)
    graph.health("remote", "set remote.turn_axis to 0 (left stick) or 2 (right stick), not 3")
    assert graph.set_parameter("remote", "turn_axis", 2).successful
    graph.health("remote", "no device")


def test_cmd_vel_may_be_stamped_and_an_old_stamp_does_not_drive(graph):
    simulated(graph, "chassis", chassis={"stamped": True, "enable_at_start": True})
    graph.latest(topics.ODOM, lambda odometry: odometry.stamp > 1.0)

    def after_sending(age):
        graph.publish(topics.CMD_VEL_STAMPED, (graph.latest(topics.ODOM).stamp - age, Twist(0.3)))
        return graph.latest(topics.CHASSIS_STATE)

    graph.until(lambda: "went stale" in after_sending(0.9).problem)
    assert abs(graph.latest(topics.ODOM).pose.x) < 0.002
    graph.until(lambda: after_sending(0.0).driver is Driver.CMD_VEL)
