"""A launch that fails must say how to cure it, and leave no process behind."""

import os
import re
import signal
from pathlib import Path

import pytest

pytestmark = pytest.mark.full_ros
PACKAGE_INDEX = "share/ament_index/resource_index/packages"


@pytest.fixture
def launch(graph, workspace):
    """Starts a launch file, with buses that do not exist and a console on loopback."""
    (graph.folder / "robot.yaml").write_text(
        "/**/chassis:\n  ros__parameters: {can.channel: absent0}\n"
        "/**/arm:\n  ros__parameters: {can.channel: absent1}\n"
        "/**/console:\n  ros__parameters: {host: 127.0.0.1}\n"
    )
    (graph.folder / "empty").mkdir()
    (graph.folder / "empty/metadata.yaml").write_text(
        "rosbag2_bagfile_information: {topics_with_message_count: []}"
    )
    usual = {
        "robot": {"camera": False, "console": False, "gamepad": False},
        "sim": {},
        "replay": {"bag": "empty"},
    }

    def start(name, environment=workspace, **arguments):
        arguments = {"config": "robot.yaml", **usual[name], **arguments}
        return graph.launch(environment, f"{name}.launch.py", **arguments)

    return start


def without(environment, path, folder):
    """The environment of a computer on which no ROS prefix has this file."""

    def mirror(source, target, parts):
        target.mkdir()
        for entry in source.iterdir():
            if entry.name != parts[0]:
                (target / entry.name).symlink_to(entry)
            elif parts[1:]:
                mirror(entry, target / entry.name, parts[1:])

    prefixes = environment["AMENT_PREFIX_PATH"].split(os.pathsep)
    for number, prefix in enumerate(prefixes):
        if Path(prefix, path).exists():
            prefixes[number] = str(folder / f"prefix{number}")
            mirror(Path(prefix), Path(prefixes[number]), Path(path).parts)
    return {**environment, "AMENT_PREFIX_PATH": os.pathsep.join(prefixes)}


def assert_failed(process, words):
    assert process.wait() != 0
    assert process.survivors() == []
    assert re.search(words, process.output)


@pytest.mark.parametrize(
    ("name", "arguments", "package", "cure"),
    [
        ("robot", {"camera": True}, "v4l2_camera", "v4l2-camera`, or launch with camera:=false"),
        ("robot", {"camera": True, "compressed": True}, "compressed_image_transport", "transport"),
        ("robot", {"gamepad": True}, "joy", "joy`, or launch with gamepad:=false"),
        ("sim", {"rviz": True}, "rviz2", "rviz2`, or launch with rviz:=false"),
        ("sim", {"record": True}, "rosbag2_storage_mcap", "rosbag2-storage-mcap"),
        ("replay", {}, "ros2bag", "ros2bag"),
        ("replay", {}, "robot_state_publisher", "robot-state-publisher"),
    ],
)
def test_a_missing_package_starts_nothing(
    launch, workspace, tmp_path, name, arguments, package, cure
):
    process = launch(name, without(workspace, f"{PACKAGE_INDEX}/{package}", tmp_path), **arguments)
    assert_failed(process, f"{package} is not installed. Run `sudo apt install ros-.*{cure}")
    assert "process started" not in process.output


def test_a_missing_executable_starts_nothing(launch, workspace, tmp_path):
    process = launch("robot", without(workspace, "lib/rm_robot/remote", tmp_path))
    assert_failed(process, "remote is missing .* colcon build")
    assert "process started" not in process.output


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("robot", {"camera": True, "camera_config": "absent.yaml"}, "absent.yaml is not a file"),
        ("sim", {"namespace": "robot-1"}, "'robot-1', which is no ROS name"),
        ("replay", {"rate": "0"}, "rate must be a number from"),
        ("replay", {"wait": "soon"}, "wait must be a number from"),
        ("replay", {"remap": "/a:=b-c"}, "'b-c', which is no ROS name"),
    ],
)
def test_a_bad_argument_starts_nothing(launch, name, arguments, words):
    process = launch(name, **arguments)
    assert_failed(process, words)
    assert "process started" not in process.output


@pytest.mark.parametrize(
    ("name", "arguments", "culprit"),
    [
        ("robot", {"console": True, "map": "absent.yaml"}, "console"),
        ("robot", {"record": True, "bag": "robot.yaml/bag"}, "ros2"),
        ("sim", {"map": "absent.yaml"}, "sim"),
        ("replay", {"wait": 0}, "ros2"),  # the bag's index names no file
    ],
)
def test_a_process_that_fails_at_its_start_ends_the_launch(launch, name, arguments, culprit):
    slow = dict.fromkeys(("vision", "planner", "mission", "guard"), False)
    assert_failed(launch(name, **slow, **arguments), rf"{culprit}-\d+ failed to start")


def test_a_failure_in_a_launch_file_that_includes_ours_leaves_nothing(graph, workspace):
    (graph.folder / "team.launch.yaml").write_text(
        "launch:\n"
        "- include: {file: $(find-pkg-share rm_robot)/launch/sim.launch.py}\n"
        "- node: {pkg: absent_package, exec: absent_node}\n"
    )
    command = ["ros2", "launch", "team.launch.yaml", f"namespace:={graph.namespace}"]
    assert_failed(graph.run(command, env=workspace), "absent_package")


def test_without_respawn_a_killed_node_is_stale_and_the_motor_nodes_run_on(graph, launch):
    process = launch("robot", vision=False, planner=False, mission=False, respawn=False)
    graph.health("monitor", "no node is silent")
    graph.health("localiser")
    graph.stale.clear()
    os.kill(process.pid_of("localiser"), signal.SIGKILL)
    graph.health("monitor", "silent: localiser")
    name = f"/{graph.namespace}/localiser"
    assert graph.until(lambda: graph.stale.get(name)).message == "has gone silent"
    graph.diagnostics.clear()
    graph.health("chassis")
    assert process.interrupt() == 0
