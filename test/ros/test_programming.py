"""Actions, `rm_api` and the examples, against the launched simulator."""

import math
import os
import re
import signal
import sys

import pytest
from rcl_interfaces.srv import GetParameters
from ros.test_launch import MANUAL, ROOT, assert_clean

from rm_api import Failed, Refused, Robot
from rm_common import topics
from rm_common.geometry import Pose
from rm_common.messages import Mode, Stage

pytestmark = pytest.mark.full_ros
IN_A_LANE = "1.866 3.732 0"


def waiting_robot(graph, workspace, **arguments):
    launch = graph.launch(workspace, "sim.launch.py", autostart=False, speed=2, **arguments)
    graph.health("mission", "waiting for a start")
    return launch


def program(graph, workspace, text):
    """`Robot.ros` and rclpy's own nodes both end up in the test's namespace."""
    (file := graph.folder / f"program{len(graph.processes)}.py").write_text(
        text.replace(
            "Robot.ros", f"__import__('functools').partial(Robot.ros, {graph.namespace!r})"
        )
    )
    namespace = "--ros-args", "-r", f"__ns:=/{graph.namespace}"
    return graph.run([sys.executable, file, "--ros", *namespace], env=workspace)


def example(graph, workspace, name):
    process = program(graph, workspace, (ROOT / f"examples/{name}.py").read_text())
    assert process.wait() == 0, process.output
    return process.output


def moving(graph):
    return graph.latest(topics.ODOM, lambda odometry: odometry.twist.speed > 0.5)


def test_the_manuals_goals_lay_a_brick_and_a_goal_is_cancelled_or_refused(graph, workspace):
    launch = waiting_robot(graph, workspace)
    script = MANUAL.split("\n## Actions\n")[1].split("```sh\n")[1].split("```")[0]
    lines = re.sub(r" /(?=[a-z])", f" /{graph.namespace}/", script).splitlines()

    def send(line):
        return graph.run(["bash", "-c", f"exec {line}"], env=workspace)

    for line in lines:
        command = send(line)
        assert command.wait() == 0
        assert "outcome: succeeded" in command.output
    assert "activity: laying a brick in cell 42" in command.output
    assert graph.latest(topics.MISSION_STATE).laid == (42,)

    for line, reason in (
        (lines[-1].replace("42", "24"), "cell 24 holds a castle"),
        (lines[-2].replace("blue", "pink"), "'pink'' is not one of blue"),
    ):
        (command := send(line)).wait()
        assert re.search(f"outcome: refused\nreason: .*{reason}.*ABORTED", command.output, re.S)

    command = send(lines[0].replace("4.665", "7.464"))
    moving(graph)
    graph.processes.remove(command)  # some versions end with an error, having sent the cancel
    command.interrupt()
    graph.latest(topics.MISSION_STATE, lambda state: state.stage is Stage.PAUSED)
    assert math.dist(graph.latest(topics.POSE).pose.point, (7.464, 7.464)) > 1.0

    graph.publish(topics.GOAL_POSE, goal := Pose(3.732, 3.732))
    graph.latest(topics.POSE, lambda estimate: math.dist(estimate.pose.point, goal.point) < 0.02)
    assert_clean(launch)


def test_the_examples_run_over_ros(graph, workspace):
    launch = graph.launch(workspace, "sim.launch.py", autostart=False, speed=2)
    assert re.search(
        r"At 4.6[67], 4.6[67] with 43 points", example(graph, workspace, "lay_a_brick")
    )
    assert example(graph, workspace, "action_client").endswith("succeeded \n")
    assert_clean(launch)


def test_a_teams_detector_takes_the_place_of_ours(graph, workspace):
    launch = graph.launch(workspace, "sim.launch.py", autostart=False, detector=False)
    graph.health("vision", "nothing arrives on detector/detections")
    assert example(graph, workspace, "detector").endswith("Aboard: ['blue']\n")
    assert_clean(launch)


def test_a_program_that_is_ended_stops_the_robot(graph, workspace):
    launch = waiting_robot(graph, workspace, pose=IN_A_LANE)
    for number, call in ((signal.SIGINT, "go_to(7.464, 7.464)"), (signal.SIGTERM, "play()")):
        process = program(graph, workspace, f"from rm_api import Robot\nRobot.ros().{call}")
        moving(graph)
        process.popen.send_signal(number)
        assert process.wait() != 0
        assert graph.latest(topics.MISSION_STATE).stage is Stage.PAUSED
        assert graph.latest(topics.ODOM).twist.speed < 0.05
    assert_clean(launch)


def test_a_robot_without_an_arm_drives_and_sees(graph, workspace):
    (config := graph.folder / "robot.yaml").write_text(
        "/**: {ros__parameters: {robot.has_arm: false}}"
    )
    launch = graph.launch(workspace, "sim.launch.py", config=config, pose=IN_A_LANE)
    with Robot.ros(graph.namespace) as robot:
        robot.go_to(3.732, 3.732)
        robot.drive(-0.4, seconds=1.0)
        robot.stop()
        assert robot.pose.x == pytest.approx(3.33, abs=0.08)
        assert robot.camera().image.shape == (480, 640, 3)
        with pytest.raises(Refused, match="has no arm"):
            robot.pick("red")
    assert "[arm-" not in launch.output
    assert_clean(launch)


def test_dead_nodes_come_back_with_their_changes_and_with_the_motors_off(graph, workspace):
    launch = graph.launch(workspace, "sim.launch.py", speed=2)
    graph.latest(topics.MISSION_STATE, lambda state: state.stage is Stage.PLAYING)
    assert graph.set_parameter("mission", "speed", 1.2).successful

    def kill(node):
        os.kill(before := launch.pid_of(node), signal.SIGKILL)
        graph.until(lambda: launch.pid_of(node) != before)

    for node in ("vision", "localiser", "mission"):
        aboard = graph.latest(topics.ARM_STATE).bricks
        kill(node)
        graph.latest(topics.ARM_STATE, lambda state, aboard=aboard: state.bricks != aboard)
    speed = graph.call(
        "mission/get_parameters", GetParameters.Request(names=["speed"]), GetParameters
    )
    assert speed.values[0].double_value == 1.2

    graph.latest(topics.ODOM, lambda odometry: odometry.twist.speed < 0.02)
    kill("chassis")
    back = graph.latest(topics.CHASSIS_STATE, lambda state: state.mode is Mode.OFF).stamp
    assert graph.latest(topics.CHASSIS_STATE, lambda state: state.stamp > back + 1).mode is Mode.OFF
    assert graph.enable("chassis").success
    moving(graph)
    assert launch.interrupt() == 0
    assert launch.survivors() == []


def test_a_call_fails_when_its_node_dies(graph, workspace):
    launch = waiting_robot(graph, workspace, pose=IN_A_LANE)
    pid = [launch.pid_of("mission")]

    def kill(odometry):
        if odometry.twist.speed > 0.5 and pid:
            os.kill(pid.pop(), signal.SIGKILL)

    graph.node.listen(topics.ODOM, kill)
    with Robot.ros(graph.namespace) as robot:
        with pytest.raises(Failed, match="the node of go_to has gone silent"):
            robot.go_to(7.464, 3.732)
        assert robot.velocity.speed < 0.05
