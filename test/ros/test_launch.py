"""The package as colcon builds it, with the launch files and the stock ROS 2 tools."""

import functools
import json
import math
import os
import re
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from rcl_interfaces.srv import GetParameters
from rclpy.action import get_action_server_names_and_types_by_node
from rclpy.serialization import serialize_message
from rosbags.rosbag2 import StoragePlugin, Writer

from rm_common import topics
from rm_common.messages import Driver, Outcome
from rm_common.ros.bags import open_bag
from rm_common.ros.typestore import TYPES

pytestmark = pytest.mark.full_ros
ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/ros.md").read_text(encoding="utf-8")
NODES = sorted(path.name for path in (ROOT / "nodes").iterdir())
ROS_OWN = re.compile(
    r"/(rosout|parameter_events|clock|diagnostics)$|_parameter|get_type_description|/_action/"
)
CHASSIS_ALONE = dict.fromkeys(("arm", "vision", "planner", "localiser", "mission"), False)


@functools.cache
def replayed(topic):
    return replace(topic, name=f"replay/{topic.name}")


def assert_clean(launch):
    assert launch.interrupt() == 0
    # Without a terminal, launch sends a second SIGINT, which can catch this stock node exiting.
    output = re.sub(r"robot_state_publisher-\d+\]: process has died.*code -2,", "", launch.output)
    assert not re.search("Traceback|process has died", output)


@pytest.mark.parametrize("build", ["workspace", "plain_workspace"])
def test_either_kind_of_build_gives_every_executable(build, request, tmp_path):
    environment = request.getfixturevalue(build)

    def ros2(*words):
        return subprocess.check_output(["ros2", *words], env=environment, text=True, cwd=tmp_path)

    assert sorted(ros2("pkg", "executables", "rm_robot").split()[1::2]) == sorted([*NODES, "rmbot"])
    assert (
        json.loads(ros2("run", "rm_robot", "rmbot", "plan", "--board", "1", "--json"))["count"]
        == 24
    )


def test_the_robot_launches_without_its_hardware_and_says_what_is_missing(graph, workspace):
    (config := graph.folder / "robot.yaml").write_text(
        "/**/chassis:\n  ros__parameters: {can.channel: absent0, can.reversed: 1, kp: 5}\n"
        "/**/arm:\n  ros__parameters: {can.channel: absent1}\n"
    )
    off = dict.fromkeys(("camera", "console", "gamepad"), False)
    launch = graph.launch(workspace, "robot.launch.py", board=4, config=config, **off)
    graph.health("chassis", "CAN bus absent0")
    graph.health("planner", "420 full tilings")
    graph.health("mission", "the chassis is not enabled")
    assert_clean(launch)


def test_naming_a_side_launches_the_copilot_in_the_missions_place(graph, workspace):
    (config := graph.folder / "robot.yaml").write_text(
        "/**/mission:\n  ros__parameters: {speed: 1.0}\n"
    )
    off = dict.fromkeys(
        ("camera", "console", "remote", "chassis", "arm", "vision", "planner"), False
    )
    launch = graph.launch(
        workspace, "robot.launch.py", side="attackers", config=config, field_clear=True, **off
    )
    graph.health("copilot", "nothing is heard from the chassis")
    request = GetParameters.Request(names=["side", "mission.speed", "mission.field_clear"])
    side, speed, clear = graph.call("copilot/get_parameters", request, GetParameters).values
    assert (side.string_value, speed.double_value) == ("attackers", 1.0)
    assert clear.bool_value
    assert "[mission-" not in launch.output
    assert_clean(launch)


def test_an_overloaded_bus_is_refused_at_launch(graph, workspace):
    (config := graph.folder / "robot.yaml").write_text(
        "/**:\n  ros__parameters: {can.channel: absent0}\n"
    )
    launch = graph.launch(workspace, "robot.launch.py", config=config)
    assert launch.wait() != 0
    assert "122% loaded" in launch.output
    assert "process started" not in launch.output


def test_the_gamepads_node_starts_with_the_remote_and_on_the_wall_clock(graph, workspace):
    from ament_index_python import get_packages_with_prefixes

    if "joy" not in get_packages_with_prefixes():
        pytest.skip("the joy package is not installed")
    alone = {**CHASSIS_ALONE, "chassis": False, "sim": False}
    launch = graph.launch(workspace, "sim.launch.py", remote=True, **alone)
    request = GetParameters.Request(names=["use_sim_time", "deadzone"])
    clock, zone = graph.call("game_controller_node/get_parameters", request, GetParameters).values
    assert not clock.bool_value
    assert zone.double_value == 0.0
    graph.until(lambda: graph.node.count_publishers("joy") and graph.node.count_subscribers("joy"))
    assert_clean(launch)


def documented(heading):
    """The rows of a table in docs/ros.md, each cell as the set of the names in it."""
    table = MANUAL.split(f"\n## {heading}\n")[1].split("\n#")[0]
    rows = [line.split("|")[1:] for line in table.splitlines() if line.startswith("| `")]
    return [[set(re.findall("`([^`]+)`", cell)) for cell in row] for row in rows]


def running(graph, node, *kinds):
    found = set()
    for kind in kinds:
        ask = getattr(graph.node, f"get_{kind}_names_and_types_by_node")
        for name, (type_name,) in ask(node, f"/{graph.namespace}"):
            if not ROS_OWN.search(name):
                short = name.removeprefix(f"/{graph.namespace}/")
                found.add((kind, short, re.sub("/(msg|srv)/", "/", type_name)))
    return found


def test_a_namespaced_stack_matches_its_manual_and_its_rviz_view(graph, workspace):
    from rcl_interfaces.srv import ListParameters
    from tf2_ros import Buffer, TransformListener

    launch = graph.launch(workspace, "sim.launch.py", remote=True, gamepad=False, autostart=False)
    frames = Buffer()
    TransformListener(frames, graph.node)
    apart = ("console", "copilot", "monitor", "packing_coordinator", "packing_worker")
    apart += ("aim", "armour", "flight", "gimbal", "gunner", "patrol", "pilot", "rail", "range")
    apart += ("referee", "sentry_gimbal")
    nodes = [node for node in NODES if node not in apart]
    for node in nodes:
        graph.health(node)

    manual = {node: set() for node in NODES}
    for names, (kind,), senders, receivers, *_ in documented("Topics"):
        for role, owners in (("publisher", senders), ("subscriber", receivers)):
            for owner in owners & set(NODES):
                manual[owner] |= {(role, name, kind) for name in names if not ROS_OWN.search(name)}
    for names, (kind,), (owner,), *_ in documented("Services"):
        manual[owner] |= {("service", name, kind) for name in names}
    for node in ("mission", "arm"):
        offered = get_action_server_names_and_types_by_node(graph.node, node, f"/{graph.namespace}")
        assert {(name, kind.replace("/action", "")) for name, (kind,) in offered} == {
            (f"/{graph.namespace}/{name}", kind)
            for (name,), (kind,), owners, *_ in documented("Actions")
            if node in owners
        }
    kinds = graph.node.get_topic_names_and_types()
    assert [name for name, (kind, *_) in kinds if "DiagnosticArray" in kind] == ["/diagnostics"]
    reference = (ROOT / "docs/settings.md").read_text(encoding="utf-8")
    for node in nodes:
        assert running(graph, node, "publisher", "subscriber", "service") == manual[node]
        names = set(graph.call(f"{node}/list_parameters", kind=ListParameters).result.names)
        own = set(re.findall(rf"^\| `{node}\.([\w.]+)`", reference, re.MULTILINE))
        assert own <= names
        others = names - own - {"use_sim_time", "start_type_description_service", "frame_prefix"}
        assert all(f"| `{name}`" in reference for name in others if not name.startswith("truth."))

    view = yaml.safe_load((ROOT / "config/robot.rviz").read_text())["Visualization Manager"]
    for display in view["Displays"]:
        topic = (display.get("Topic") or display["Description Topic"])["Value"]
        assert graph.node.count_publishers(f"/{graph.namespace}/{topic}") == 1

    def tree():
        return yaml.safe_load(frames.all_frames_as_yaml()) or {}

    links = (
        "odom",
        "base_link",
        "camera_optical",
        "front_left_link",
        "left_jaw_link",
        "chain_link",
    )
    graph.until(lambda: {f"{graph.namespace}/{link}" for link in links} <= set(tree()))
    assert all(frame.startswith(f"{graph.namespace}/") for frame in tree())
    assert tree()[f"{graph.namespace}/odom"]["parent"] == view["Global Options"]["Fixed Frame"]
    # The topics of a node that an earlier test killed stay listed for a while, in its namespace.
    every = (name for name, _ in graph.node.get_topic_names_and_types())
    outside = {name for name in every if not re.match("/t[0-9a-f]{8}/", name)}
    assert outside == {
        "/clock",
        "/diagnostics",
        "/parameter_events",
        "/rosout",
        "/tf",
        "/tf_static",
    }
    assert_clean(launch)


def test_the_manuals_stock_commands_drive_pick_and_change_a_gain(graph, workspace):
    script = MANUAL.split("\n## By hand\n")[1].split("```sh\n")[2].split("```")[0]
    script = re.sub(r" /(?=[a-z])", f" /{graph.namespace}/", script)
    launch = graph.launch(workspace, "sim.launch.py", mission=False, pose="4.8 1.2 -1.57")
    graph.health("arm", "running")
    graph.health("chassis", "running")
    graph.heard(topics.ALIGN_STATE)
    for line in script.splitlines():
        # A person waits for each action to end before typing the next.
        graph.latest(topics.ARM_STATE, lambda state: state.progress.outcome is not Outcome.RUNNING)
        graph.latest(topics.ALIGN_STATE, lambda progress: progress.outcome is not Outcome.RUNNING)
        command = graph.run(["bash", "-c", line], env=workspace)
        assert command.wait() == 0
        assert not re.search("success=False|failed", command.output)
    assert len(graph.latest(topics.ARM_STATE, lambda state: state.holding).bricks) == 1
    assert_clean(launch)


def test_stage_two_plays_by_itself_on_the_usual_parameter_file(graph, workspace):
    launch = graph.launch(workspace, "sim.launch.py", side="defenders")
    graph.latest(topics.ARM_STATE, lambda state: state.holding)
    assert_clean(launch)


def test_a_recording_replays_to_the_same_results_twice_over(graph, workspace):
    bag = graph.folder / "bag"
    match = graph.launch(
        workspace,
        "sim.launch.py",
        corner="green-red",
        record=True,
        bag=bag,
        compressed=True,
        time_limit=7,
        exit_when_over=True,
    )
    assert match.wait() == 0
    with open_bag(bag) as recording:
        assert {"/tf", "/tf_static", f"/{graph.namespace}/robot_description"} <= set(
            recording.types
        )
        wanted = {recording.find(topic, {}): topic for topic in (topics.ODOM, topics.DETECTIONS)}
        live = {(topic, round(value.stamp, 3)): value for topic, value in recording.read(wanted)}
    last = max(stamp for _, stamp in live)

    odometry, detections = (graph.heard(replayed(t)) for t in (topics.ODOM, topics.DETECTIONS))
    commands, poses = graph.heard(topics.DRIVE[Driver.MISSION]), graph.heard(replayed(topics.POSE))
    diverted = graph.heard(replayed(topics.DRIVE[Driver.MISSION]))
    replay = graph.launch(workspace, "replay.launch.py", bag=bag, loop=True)
    for stamps in [
        lambda value: value.stamp > last - 0.5,
        lambda value: value.stamp < last - 2,
    ] * 2:
        graph.latest(replayed(topics.ODOM), stamps)
    assert_clean(replay)
    assert not commands
    assert min(estimate.pose.x for estimate in poses) > 6.0
    assert diverted
    travelled = [value.pose.point for (topic, _), value in live.items() if topic is topics.ODOM]
    assert math.hypot(*travelled[-1]) > 0.5

    pairs = [(again, live.get((topics.ODOM, round(again.stamp, 3)))) for again in odometry]
    moving = [(a, b) for a, b in pairs if b and b.twist.speed > 0.2]
    assert len(moving) > 100
    assert max(math.dist(a.pose.point, b.pose.point) for a, b in moving) < 0.01
    # The camera's delay is found afresh, so a replay's stamps are only nearly the same.
    sightings = [value for (topic, _), value in live.items() if topic is topics.DETECTIONS]
    originals = {(each.detections, each.line_points): each.stamp for each in sightings}
    again = [each for each in detections if each.detections and 1.0 < each.stamp < last - 0.5]
    found = [originals[each.detections, each.line_points] for each in again]
    assert len(found) > len(set(found)) > 30
    assert [each.stamp for each in again] == pytest.approx(found, abs=0.03)


def test_a_bag_from_rmbot_sim_plays_pauses_and_seeks(graph, workspace):
    record = ["ros2", "run", "rm_robot", "rmbot", "sim", "--time-limit", "8", "--bag", "--out", "."]
    assert graph.run(record, env=workspace).wait() == 0
    with open_bag(graph.folder / "bag") as bag:
        names = [name[1:] for name in bag.types if name != "/tf"]
    remap = " ".join(f"/{name}:={name}" for name in names)
    replay = graph.launch(workspace, "replay.launch.py", bag="bag", remap=remap, paused=True)

    def player(service, kind, request=""):
        call = [
            "ros2",
            "service",
            "call",
            f"/rosbag2_player/{service}",
            f"rosbag2_interfaces/srv/{kind}",
        ]
        assert graph.run([*call, *filter(None, [request])], env=workspace).wait() == 0

    odometry, poses = graph.heard(replayed(topics.ODOM)), graph.heard(replayed(topics.POSE))
    graph.until(lambda: graph.node.count_publishers("replay/detections"))
    player("seek", "Seek", "{time: {sec: 5}}")
    assert not odometry
    player("resume", "Resume")
    graph.latest(replayed(topics.DETECTIONS), lambda seen: seen.detections)
    assert replay.wait() == 0
    assert 4.9 < odometry[0].stamp < odometry[-1].stamp
    assert max(each.twist.speed for each in odometry) > 0.3
    with open_bag(graph.folder / "bag") as bag:
        recorded = dict(bag.read({"/odom": topics.ODOM, "/pose": topics.POSE}))
    assert math.dist(odometry[-1].pose.point, recorded[topics.ODOM].pose.point) < 0.03
    assert math.dist(poses[-1].pose.point, recorded[topics.POSE].pose.point) < 0.05


def test_a_bag_of_the_first_release_replays_through_the_nodes(graph, workspace):
    names = "plan", "arm/state", "mission/state", "chassis/can"
    remap = " ".join(f"/{name}:={name}" for name in names)
    plans, arm = (graph.heard(replayed(topic)) for topic in (topics.PLAN, topics.ARM_STATE))
    odometry, bag = graph.heard(replayed(topics.ODOM)), ROOT / "test/released/0.1.0/bag"
    assert (
        graph.launch(workspace, "replay.launch.py", bag=bag, remap=remap, vision=False).wait() == 0
    )
    assert len(plans[-1].bricks) == 48
    assert arm[-1].homed
    assert math.hypot(*odometry[-1].pose.point) > 0.5


def write_bag(folder, names):
    """One blank message on each topic."""
    from rosidl_runtime_py.utilities import get_message

    types = {
        "data": topics.IMU.type,
        "camera_info": topics.CAMERA_INFO.type,
        "beam": topics.BEAM.type,
        "initialpose": topics.INITIAL_POSE.type,
        "reset": topics.RESET.type,
        "tf": topics.TF.type,
        "tf_static": topics.TF.type,
        "clock": topics.CLOCK.type,
        "plan": topics.PLAN.type,
    }
    with Writer(folder, version=8, storage_plugin=StoragePlugin.MCAP) as bag:
        for name in names:
            kind = types[name.rpartition("/")[2]]
            channel = bag.add_connection(name, kind, typestore=TYPES)
            bag.write(channel, 10**9, serialize_message(get_message(kind)()))


def test_a_replay_shares_no_name_with_a_running_robot_and_feeds_its_own_rviz(graph, workspace):
    robot = f"/{graph.namespace}"
    sensors = ("imu/data", "camera/camera_info", "arm/beam", "initialpose", "estop/reset")
    names = [*(f"{robot}/{name}" for name in sensors), "/tf", "/tf_static", "/clock", "/ally/plan"]
    write_bag(graph.folder / "bag", names)
    every = dict.fromkeys(("arm", "planner", "mission", "guard", "paused"), True)
    replay = graph.launch(workspace, "replay.launch.py", bag="bag", wait=0, **every)
    nodes = (
        "chassis",
        "arm",
        "vision",
        "planner",
        "localiser",
        "mission",
        "guard",
        "monitor",
        "robot_state_publisher",
    )

    def others():
        found = graph.node.get_node_names_and_namespaces()
        # A node that an earlier test killed stays listed for a while.
        near = {(name, space) for name, space in found if space == "/" or space.startswith(robot)}
        return {(name, space) for name, space in near if not name.startswith(("probe", "_ros2cli"))}

    graph.until(lambda: {name for name, _ in others()} >= {*nodes, "rosbag2_player"})
    assert others() == {("rosbag2_player", "/"), *((node, f"{robot}/replay") for node in nodes)}
    view = yaml.safe_load((ROOT / "config/robot.rviz").read_text())["Visualization Manager"]
    shown = [(each.get("Topic") or each["Description Topic"])["Value"] for each in view["Displays"]]
    awaited = (*shown, *sensors, "tf", "tf_static", "clock", "outside/ally/plan")
    graph.until(lambda: all(graph.node.count_publishers(f"replay/{name}") for name in awaited))
    used = {
        name
        for node in others()
        for kind in ("publisher", "subscriber", "service", "client")
        for name, _ in getattr(graph.node, f"get_{kind}_names_and_types_by_node")(*node)
    }
    assert f"{robot}/replay/chassis/enable" in used
    outside = {n for n in used if not n.startswith((f"{robot}/replay/", "/rosbag2_player/"))}
    assert outside == {"/parameter_events", "/rosout"}
    assert_clean(replay)


@pytest.mark.skipif("RM_DATA" not in os.environ, reason="RM_DATA does not name the outside bag")
def test_another_robots_bag_drives_the_simulated_chassis(graph, workspace):
    launch = graph.launch(workspace, "sim.launch.py", **CHASSIS_ALONE)
    graph.health("chassis", "running")
    bag = Path(os.environ["RM_DATA"], "bags/drive_square")
    play = ["ros2", "bag", "play", str(bag), "--topics", "/cmd_vel"]
    graph.run([*play, "--remap", f"/cmd_vel:=/{graph.namespace}/cmd_vel"], env=workspace)
    assert graph.latest(topics.ODOM, lambda odometry: odometry.pose.x > 0.1).twist.vx > 0.05
    assert graph.latest(topics.CHASSIS_STATE, lambda state: state.driver).driver is Driver.CMD_VEL
    assert_clean(launch)


def test_two_robots_in_two_namespaces_share_one_plan_and_its_cells(graph, workspace):
    reports = graph.heard(topics.ALLIANCE)
    launch = graph.launch(workspace, "sim.launch.py", robots=2)

    def latest():
        return {report.number: report for report in list(reports)}

    graph.until(lambda: len(latest()) == 2 and all(each.taken for each in latest().values()))
    first, second = latest()[1], latest()[2]
    assert (first.playing, second.playing) == (True, True)
    assert len({*first.trip, *second.trip}) == len(first.trip) + len(second.trip) > 2
    assert math.dist(first.claim[:2], second.claim[:2]) > 2.0
    assert graph.node.count_publishers(f"/{graph.namespace}/plan") == 1
    assert_clean(launch)
