"""The infantry, the sentry and the drone as ROS nodes."""

import json
import math
import os
import pty
import signal
import sys
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from hardware import RaisedMotors, remote_frame
from std_srvs.srv import SetBool

from rm_common import topics
from rm_common.armour import Team
from rm_common.combat import FlightCommand, GimbalCommand
from rm_common.messages import ImuReading, Mode
from rm_drivers.dbus import Switch
from rm_gimbal.settings import GIMBAL_MOTORS
from rm_sim.combat.judge import Judge
from rm_sim.combat.settings import Rules

ROOT = Path(__file__).parents[2]
PROGRAM = """
import sys
from rm_api import Infantry

with Infantry.ros(sys.argv[1]) as robot:
    robot.arm()
    robot.assist()
    while robot.target is None:
        robot.sleep(0.1)
    robot.fire(5, timeout=30.0)
"""


@contextmanager
def repeating(action, period):
    ending = threading.Event()

    def repeat():
        while not ending.wait(period):
            action()

    (thread := threading.Thread(target=repeat)).start()
    try:
        yield
    finally:
        ending.set()
        thread.join()


@contextmanager
def serial_line(read, period):
    """Gives the port, on which what `read` gives is sent."""
    ours, theirs = pty.openpty()
    os.set_blocking(ours, False)

    def send():
        with suppress(BlockingIOError):
            os.write(ours, read())

    with repeating(send, period):
        yield os.ttyname(theirs)
    os.close(ours), os.close(theirs)


def report(graph):
    return json.loads(graph.call("sim/report").message)


def test_the_referee_node_reads_its_serial_port(graph):
    judge = Judge(Rules(), Team.BLUE, 5)
    with serial_line(lambda: judge.step(0, 10.0, 60.0), 0.02) as port:
        graph.start("referee", port=port)
        assert graph.latest(topics.REFEREE_STATE).robot_id == 105
        graph.health("referee", "250 health")


@pytest.mark.skipif(bool(os.getenv("RM_ROS_EMULATED")), reason="qemu has no custom baud rates")
def test_the_gunners_remote_steers_fires_and_stops(graph):
    pulled = remote_frame(channels=(364, 1024, 1024, 1024), left=Switch.UP, buttons=(1, 0))
    # Hands off every other second, since on a slow computer the link may lapse.
    frames, commands = [remote_frame(), pulled], graph.heard(topics.GUNNER)
    with serial_line(lambda: frames[int(time.monotonic()) % len(frames)], 0.014) as port:
        graph.start("gunner", port=port)
        firing = graph.until(lambda: [each for each in commands if each.trigger and each.yaw_rate])
        assert firing[0].yaw_rate == 3.5
        graph.heard(topics.ESTOP)
        frames[:] = [remote_frame(right=Switch.DOWN)] * 2
        assert graph.latest(topics.ESTOP)


@pytest.mark.full_ros
def test_a_killed_gimbal_node_leaves_no_current_in_the_launcher(graph):
    level = ImuReading(0.0, "pitch_link", (0.0, 0.0, 0.0), (0.0, 0.0, 9.8))

    def speak():
        graph.publish(topics.GIMBAL_IMU, level)
        graph.publish(topics.GUNNER, GimbalCommand())

    def armed():
        graph.publish(topics.RESET)
        graph.enable("gimbal")
        graph.call("launcher/arm", SetBool.Request(data=True), SetBool)
        time.sleep(0.1)
        return motors.currents[3] > 0.0

    with RaisedMotors(GIMBAL_MOTORS) as motors:
        node = graph.start(
            "gimbal",
            can__interface="rm_local",
            can__channel=motors.channel,
            pitch__gravity_current=0.0,
        )
        with repeating(speak, 0.005):
            graph.until(armed)
            os.kill(node.popen.pid, signal.SIGKILL)
            graph.until(lambda: not any(motors.currents))


@pytest.mark.full_ros
def test_the_launched_infantry_is_disarmed_until_a_program_arms_it(graph, workspace):
    from tf2_ros import Buffer, TransformListener

    bag, frames = graph.folder / "bag", Buffer()
    TransformListener(frames, graph.node)
    launch = graph.launch(
        workspace,
        "sim.launch.py",
        robot="infantry",
        distance=3,
        record=True,
        bag=bag,
        compressed=True,
    )
    graph.latest(topics.TARGET, lambda target: target.confirmed and abs(target.spin - 6.0) < 0.3)
    assert not graph.latest(topics.LAUNCHER_STATE).armed
    assert report(graph)["shots"] == 0
    view = yaml.safe_load((ROOT / "config/fighter.rviz").read_text())["Visualization Manager"]
    for topic in filter(
        None, (d.get("Topic") or d.get("Description Topic") for d in view["Displays"])
    ):
        assert graph.node.count_publishers(f"/{graph.namespace}/{topic['Value']}") == 1
    links = {f"{graph.namespace}/{link}" for link in ("aim", "pitch_link", "camera_optical")}
    graph.until(lambda: links <= set(yaml.safe_load(frames.all_frames_as_yaml()) or {}))

    program = graph.run([sys.executable, "-c", PROGRAM, graph.namespace], env=workspace)
    assert program.wait() == 0, program.output
    graph.latest(topics.LAUNCHER_STATE, lambda state: not state.armed)
    assert report(graph)["shots"] == 5
    graph.until(lambda: report(graph)["hits"] >= 3)
    assert launch.interrupt() == 0

    graph.launch(workspace, "replay.launch.py", robot="infantry", bag=bag, rate=0.5)
    replayed = replace(topics.TARGET, name="replay/aim/target")
    graph.latest(replayed, lambda target: target.confirmed and abs(target.spin - 6.0) < 0.3)


@pytest.mark.full_ros
def test_the_launched_sentry_patrols_and_fires_by_itself_once_armed(graph, workspace):
    launch = graph.launch(workspace, "sim.launch.py", robot="sentry", target="still", drill=True)
    graph.latest(topics.RAIL_STATE, lambda ends: ends.rear is not None)
    graph.until(lambda: time.sleep(0.5) or report(graph)["hits"] >= 10)
    assert report(graph)["penalties"] == 0
    assert launch.interrupt() == 0


@pytest.mark.full_ros
def test_the_launched_drone_takes_off_and_flies_to_a_place(graph, workspace):
    launch = graph.launch(workspace, "sim.launch.py", robot="drone")
    graph.latest(topics.FLIGHT_STATE, lambda state: state.place[2] > 1.1)
    command = FlightCommand(place=(1.0, 0.5, 1.0))
    with repeating(lambda: graph.publish(topics.FLIGHT_COMMAND, command), 0.2):
        graph.latest(topics.FLIGHT_STATE, lambda state: math.dist(state.place, command.place) < 0.1)
    assert graph.latest(topics.GIMBAL_STATE).mode is Mode.RUNNING
    assert launch.interrupt() == 0


@pytest.mark.full_ros
def test_the_infantry_launches_without_its_hardware_and_says_what_is_missing(graph, workspace):
    (config := graph.folder / "robot.yaml").write_text(
        "/**/chassis:\n  ros__parameters: {can.channel: absent0}\n"
        "/**/gimbal:\n  ros__parameters: {can.channel: absent1}\n"
    )
    off = {"camera": False, "gamepad": False}
    launch = graph.launch(workspace, "robot.launch.py", robot="infantry", config=config, **off)
    graph.health("gimbal", "CAN bus absent1")
    graph.health("referee", "nothing is heard")
    graph.health("armour", "no images")
    graph.health("aim", "enemy's colour")
    assert launch.interrupt() == 0


@pytest.mark.full_ros
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"robot": "drone"}, "simulated only"),
        ({"robot": "sentry", "board": 2}, "board:=2 is not for the sentry"),
    ],
)
def test_a_launch_that_makes_no_sense_is_refused(graph, workspace, arguments, cause):
    launch = graph.launch(workspace, "robot.launch.py", **arguments)
    assert launch.wait() != 0
    assert cause in launch.output
