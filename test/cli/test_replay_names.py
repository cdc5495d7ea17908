import pytest

from rm_cli.recorded_parameters import recorded_parameters
from rm_cli.ros.replay_names import ReplayNames, computed_topics
from rm_common.parameter_file import parameter_text
from rm_common.settings import declarations
from rm_robots.bricklayer.components import CHASSIS, LOCALISER, bricklayer
from rm_sim.bricklayer.settings import AllSettings


@pytest.mark.parametrize(
    ("namespace", "topic", "played"),
    [
        ("", "/imu/data", "/replay/imu/data"),
        ("", "/odom", "/replay/recorded/odom"),
        ("", "/tf", "/replay/tf"),
        ("", "/robot2/odom", "/replay/robot2/odom"),
        ("", "/replay/odom", "/replay/replay/odom"),
        ("robot1", "/robot1/cmd_vel", "/robot1/replay/cmd_vel"),
        ("robot1", "/robot1/odom", "/robot1/replay/recorded/odom"),
        ("robot1", "/tf_static", "/robot1/replay/tf_static"),
        ("robot1", "/diagnostics", "/robot1/replay/recorded/diagnostics"),
        ("robot1", "/odom", "/robot1/replay/outside/odom"),
        ("robot1", "/robot10/estop", "/robot1/replay/outside/robot10/estop"),
    ],
)
def test_every_topic_is_played_under_replay(namespace, topic, played):
    assert ReplayNames(namespace).played(topic, computed=("odom", "diagnostics")) == played


def test_the_bag_gives_the_transforms_unless_the_replay_makes_both():
    specs = bricklayer()
    assert {"tf", "robot_description"} <= computed_topics(specs, [CHASSIS, LOCALISER])
    assert "tf" not in computed_topics(specs, [LOCALISER])


def test_a_bag_gives_its_first_parameters_but_names_no_device_to_open():
    first = {"vision.max_range": 2.0, "vision.link.port": "/dev/ttyUSB0"}
    texts = map(parameter_text, (first, {"vision.max_range": 3.0, "chassis.can.channel": "can0"}))
    assert recorded_parameters(texts, "bag", declarations(AllSettings())) == {
        "vision.max_range": 2.0
    }
