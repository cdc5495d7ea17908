"""The `console` node, on loopback, among the other nodes."""

import json
import math
import re
import time

import pytest
from phone_rig import BOARD_2, Client
from ros.test_launch import assert_clean, documented, running
from sensor_msgs.msg import Imu
from std_msgs.msg import Bool

from rm_common import topics
from rm_common.field import Colour
from rm_common.geometry import Twist
from rm_common.messages import ChassisState, Driver, EnergyReading, Mode, Stage

PHONE = topics.DRIVE[Driver.PHONE]


def connect(graph, process):
    link = graph.until(
        lambda: re.search(r"https://127\.0\.0\.1:\d+/#token=[\w-]{24}", process.output)
    )
    return Client(link[0], graph.folder)


def start_console(graph, **parameters):
    process = graph.start("console", port=0, folder=str(graph.folder), **parameters)
    return process, connect(graph, process)


def test_the_planners_layout_is_shown_and_the_phones_marks_reach_the_plan(graph):
    graph.start("planner", board=3)
    process, client = start_console(graph)
    graph.until(lambda: (client.state()["plan"] or {}).get("count") == 11240)
    client.do("layout", layout=BOARD_2)
    client.do("mark", cell=0, colour="red")
    plan = graph.latest(topics.PLAN, lambda plan: plan.laid == {0})
    assert (sorted(plan.castles), plan.bricks[0]) == (sorted(BOARD_2), Colour.RED)
    status, answer = client.request("/api/pause", {})
    assert (status, answer["error"]) == (409, "the mission/pause service does not answer")

    stops = graph.heard(topics.ESTOP)
    graph.until(lambda: client.do("stop") and stops)
    assert process.interrupt() == 0
    assert "Traceback" not in process.output
    _, client = start_console(graph)
    graph.until(lambda: client.state()["plan"])
    assert client.state()["laid"] == [{"cell": 0, "colour": "red"}]


def test_a_hand_held_sensor_drives_only_unguarded_without_a_pose_and_stops_when_it_freezes(graph):
    _, client = start_console(graph, tilt__imu=True, link_timeout=1.0, tilt__freeze_time=1.0)
    sensor, twists = graph.node.create_publisher(Imu, "handheld/imu", 1), graph.heard(PHONE)
    button = graph.node.create_publisher(Bool, "handheld/held", 1)
    chassis = ChassisState(0.0, Mode.RUNNING, "", None, 0.0, EnergyReading(0.0, 0.0))

    def hold(pitch, until, tremor=1e-4, held=True):
        def reached():
            graph.publish(topics.CHASSIS_STATE, chassis)
            nose_up, message = pitch + tremor * math.sin(time.monotonic()), Imu()
            message.orientation.y, message.orientation.w = (
                -math.sin(nose_up / 2),
                math.cos(nose_up / 2),
            )
            sensor.publish(message)
            button.publish(Bool(data=held))
            time.sleep(0.03)
            return until()

        graph.until(reached)

    def rock(until):
        """It must be seen at rest before it may drive, and nothing tells when it has been."""

        def for_a_while():
            end = time.monotonic() + 0.5
            return lambda: time.monotonic() > end

        def once():
            hold(0.0, for_a_while())
            hold(-0.6, for_a_while())
            return until()

        graph.until(once)

    def commanded(twist):
        return lambda: twists and twists[-1][1] == twist

    rock(lambda: twists)
    assert {twist for _, twist in twists} == {Twist()}
    graph.until(lambda: client.request("/api/guard", {"on": False})[0] == 200)
    rock(commanded(Twist(0.5)))
    hold(-0.6, commanded(Twist()), held=False)
    rock(commanded(Twist(0.5)))
    hold(-0.6, commanded(Twist()), tremor=0.0)


def test_the_node_matches_its_manual(graph):
    start_console(graph, tilt__imu=True)
    graph.health("console", "serving")
    manual = {
        (role, name, kind)
        for names, (kind,), senders, receivers, *_ in documented("Topics")
        for role, owners in (("publisher", senders), ("subscriber", receivers))
        for name in names
        if "console" in owners
    }
    graph.until(lambda: running(graph, "console", "publisher", "subscriber", "service") == manual)


@pytest.mark.full_ros
def test_the_launched_console_plays_marks_stops_and_resets(graph, workspace):
    (config := graph.folder / "robot.yaml").write_text(
        f"/**/console:\n  ros__parameters: {{port: 0, folder: {graph.folder}}}\n"
    )
    launch = graph.launch(workspace, "sim.launch.py", console=True, autostart=False, config=config)
    client = connect(graph, launch)

    def insist(command, **fields):
        graph.until(lambda: time.sleep(0.1) or client.request(f"/api/{command}", fields)[0] == 200)

    def until(condition):
        graph.until(lambda: time.sleep(0.1) or condition(client.state()))

    until(lambda state: state["plan"] and state["robot"]["running"] and state["robot"]["pose"])
    insist("corner", corner="yellow-blue")
    for cell in set(range(64)) - {*BOARD_2, 32, 40, 41}:
        insist("mark", cell=cell)
    insist("play")
    activities = graph.heard(topics.MISSION_STATE)
    until(lambda state: state["robot"]["bricks"])
    until(lambda state: len(state["laid"]) == 46)
    until(lambda state: len(state["laid"]) == 47)
    # The robot's own marks come back to it, and must not make it stop and start again.
    first_lay = next(n for n, state in enumerate(activities) if state.laid)
    assert "getting ready" not in [state.activity for state in activities[first_lay:]]
    status, picture = client.request("/api/camera.jpg")
    assert (status, picture[:2]) == (200, b"\xff\xd8")
    client.do("stop")
    graph.latest(topics.MISSION_STATE, lambda state: state.stage is Stage.FAILED)
    insist("reset")
    graph.latest(topics.CHASSIS_STATE, lambda state: state.mode is Mode.RUNNING)
    assert_clean(launch)


@pytest.mark.full_ros
def test_a_castle_is_built_and_dismantled_by_orders_from_the_console(graph, workspace):
    (config := graph.folder / "robot.yaml").write_text(
        f"/**/console:\n  ros__parameters: {{port: 0, folder: {graph.folder}}}\n"
    )
    options = {"side": "defenders", "console": True, "config": config, "speed": 3}
    launch = graph.launch(workspace, "sim.launch.py", **options)
    client, cell = connect(graph, launch), 48
    (colour,) = graph.until(lambda: client.state()["raid"]["piles"].get(str(cell)))

    def order(action, count, **fields):
        move = {"action": action, "bricks": [colour] * count, **fields}
        graph.until(lambda: client.request("/api/order", move)[0] == 200)  # once the nodes are up
        deadline = time.monotonic() + 300
        while (copilot := client.state()["copilot"] or {}).get("order", "running") == "running":
            assert time.monotonic() < deadline
            time.sleep(0.5)
        assert (copilot["order"], copilot["reason"]) == ("succeeded", None)
        time.sleep(2.0)  # for the bricks to settle
        piles = json.loads(graph.call("sim/report").message)["position"]["piles"]
        true = next((pile["bricks"] for pile in piles if pile["cell"] == cell), [])
        assert client.state()["raid"]["piles"].get(str(cell), []) == true
        return true

    assert order("build", 3, cell=cell, layers=2) == [colour] * 4
    assert order("take", 4, cell=cell) == []
    order("unload", 4, strip=colour)
    assert client.state()["raid"]["home"] == 4
    assert_clean(launch)
