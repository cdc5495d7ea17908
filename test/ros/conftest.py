"""Node tests. `make test-ros` runs them, and says in RM_ROS which kind of ROS 2 it found."""

import os
import subprocess
import uuid
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
if "RM_ROS" not in os.environ:
    collect_ignore_glob = ["*"]


def pytest_configure(config):
    config.addinivalue_line("markers", "full_ros: needs launch, tf2, rosbag2 or the ros2 command")


def pytest_collection_modifyitems(items):
    for item in items:
        if "full_ros" in item.keywords and os.environ["RM_ROS"] != "installed":
            item.add_marker(pytest.mark.skip(reason="needs a full ROS 2; this is PyPI's rclpy"))


@pytest.fixture(scope="session")
def ros():
    import rclpy

    rclpy.init()
    yield
    rclpy.shutdown()


@pytest.fixture
def graph(ros, tmp_path):
    """The test's own node, in a namespace of its own, and the processes that it starts."""
    from ros_graph import Graph

    graph = Graph(f"t{uuid.uuid4().hex[:8]}", tmp_path)
    yield graph
    graph.close()


@pytest.fixture
def workspace():
    """The environment of the workspace that `make test-ros` has built, with --symlink-install."""
    return dict(os.environ)


@pytest.fixture
def plain_workspace(tmp_path):
    """A plain `colcon build` of a copy of the checkout."""
    source = tmp_path / "src/rm_robot"
    source.mkdir(parents=True)
    copy = (
        f"git ls-files -z --cached --others --exclude-standard | xargs -0 cp --parents -t {source}"
    )
    subprocess.run(copy, shell=True, cwd=ROOT, check=True)
    subprocess.run(["colcon", "build"], cwd=tmp_path, check=True)
    dump = subprocess.check_output(["bash", "-c", ". install/setup.bash; env -0"], cwd=tmp_path)
    return dict(entry.split("=", 1) for entry in dump.decode().split("\0") if entry)
