import pytest

from rm_cli.ros.replay_names import ReplayNames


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
