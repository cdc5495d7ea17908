"""The launched robot is the one that `rmbot sim` plays."""

import time

import pytest
import yaml
from rcl_interfaces.srv import GetParameters, ListParameters
from rclpy.parameter import parameter_value_to_python
from ros.test_console import connect
from ros.test_launch import ROOT, assert_clean
from unusual_settings import UNUSUAL

from rm_common import topics
from rm_common.parameter_file import parameter_text, read_parameters
from rm_common.ros.bags import open_bag
from rm_common.settings import declarations
from rm_robots.bricklayer.components import OPERATORS, bricklayer
from rm_sim.bricklayer.settings import AllSettings

pytestmark = pytest.mark.full_ros
RELEASED = yaml.safe_load((ROOT / "test/released/0.1.0/names.yaml").read_text())


def config(graph, values):
    """No bus of this machine is opened."""
    own = {"console.port": 0, "console.folder": str(graph.folder), "console.host": "127.0.0.1"}
    own |= {"chassis.can.channel": "absent0", "arm.can.channel": "absent1"}
    (file := graph.folder / "robot.yaml").write_text(parameter_text(values | own))
    return file


def test_with_its_console_on_the_launched_robot_has_the_plan_of_rmbot_sim(graph, workspace):
    file = config(graph, {"mission.field_clear": True})
    sim = ["ros2", "run", "rm_robot", "rmbot", "sim", "--board", "2", "--bag", "--out", "."]
    playing = graph.run(sim, env=workspace)
    graph.until(lambda: "points" in playing.output.partition("Planned")[2].partition("\n")[2])
    playing.interrupt()
    with open_bag(graph.folder / "bag") as bag:
        ((_, played),) = bag.read({"/plan": topics.PLAN})

    off = {"camera": False, "gamepad": False}
    launch = graph.launch(workspace, "robot.launch.py", board=2, config=file, **off)
    client = connect(graph, launch)
    graph.until(lambda: time.sleep(0.1) or client.state()["plan"])
    cell = min(played.bricks)
    client.do("mark", cell=cell)
    plan = graph.latest(topics.PLAN, lambda plan: plan.laid == {cell})
    assert (plan.bricks, sorted(plan.roads)) == (played.bricks, sorted(played.roads))
    shown = {
        cell: road["colour"] for road in client.state()["plan"]["roads"] for cell in road["cells"]
    }
    assert shown == {cell: colour.value for cell, colour in (plan.castles | plan.bricks).items()}
    assert_clean(launch)


@pytest.mark.parametrize("stage", [1, 2])
def test_every_setting_reaches_every_node_that_has_it(graph, workspace, stage):
    values, nodes = dict(UNUSUAL), [spec.name for spec in bricklayer(stage)] + [*OPERATORS]
    if stage == 1:
        values["sim.truth.camera.tilt"] = 0.8
        file, nodes = "sim.launch.py", [*nodes, "sim"]
        arguments = {"console": True, "remote": True, "autostart": False}
    else:
        values |= {
            "robot.gripper.open_stop": 0.32,
            "robot.lift.crank": 0.61,
            "robot.camera.y": 0.23,
        }
        file, arguments = "robot.launch.py", {"side": "attackers", "camera": False}
    launch = graph.launch(workspace, file, config=config(graph, values), gamepad=False, **arguments)
    reached = set()
    for node in nodes:
        graph.health(node)
        names = graph.call(f"{node}/list_parameters", kind=ListParameters).result.names
        answer = graph.call(
            f"{node}/get_parameters", GetParameters.Request(names=names), GetParameters
        )
        for name, value in zip(names, answer.values, strict=True):
            for full in {name, f"{node}.{name}"} & values.keys():
                assert parameter_value_to_python(value) == values[full], f"{name} of {node}"
                reached.add(full)
    assert {name.partition(".")[0] for name in values.keys() - reached} == {
        1: {"copilot"},
        2: {"sim"},
    }[stage]
    if stage == 1:
        nodes.append("robot_state_publisher")
        dump = ["ros2", "param", "dump", "--no-daemon", "--spin-time", "2"]
        dumps = [graph.run([*dump, f"/{graph.namespace}/{node}"], env=workspace) for node in nodes]
        assert [each.wait() for each in dumps] == [0] * len(nodes)
        (dumped := graph.folder / "dump.yaml").write_text("".join(each.output for each in dumps))
        again = read_parameters(dumped, declarations(AllSettings()))
        assert {name: again[name] for name in reached} == {name: values[name] for name in reached}
    assert_clean(launch)


@pytest.mark.parametrize("file", RELEASED["launch"])
def test_a_launch_file_has_its_released_arguments(graph, workspace, file):
    shown = graph.run(["ros2", "launch", "rm_robot", f"{file}.launch.py", "-s"], env=workspace)
    assert shown.wait() == 0
    assert [
        name for name in RELEASED["launch"][file].split() if f"'{name}':" not in shown.output
    ] == []


def test_with_scanners_the_launched_robot_drives_fast_on_a_field_that_is_not_clear(
    graph, workspace
):
    file = config(graph, {"robot.scanners": True, "mission.field_clear": False})
    launch = graph.launch(workspace, "sim.launch.py", config=file)
    assert graph.latest(topics.SCAN).points
    graph.latest(topics.ODOM, lambda odometry: odometry.twist.speed > 1.5)
    graph.latest(topics.ARM_STATE, lambda state: state.bricks)
    assert_clean(launch)
