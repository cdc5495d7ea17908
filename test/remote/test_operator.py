import math

import pytest
from hardware import remote_frame

from rm_common.geometry import Twist
from rm_common.messages import ArmAction, DriveMode, Jog
from rm_console.controls import from_remote
from rm_console.device import Orders
from rm_console.operator import Operator
from rm_console.settings import RemoteSettings
from rm_drivers.dbus import Key, decode

SETTINGS = RemoteSettings()
LOW, MID, HIGH = 364, 1024, 1684
FORWARD = {"channels": (MID, MID, MID, HIGH)}
POWER_UP = {"channels": (LOW, LOW, HIGH, LOW)}


class Hands:
    def __init__(self):
        self.operator, self.now = Operator(SETTINGS, 0.1, toggles=False), 0.0

    def hold(self, seconds=0.02, **frame):
        orders = []
        for _ in range(round(seconds / 0.02)):
            self.now += 0.02
            self.operator.hear(from_remote(decode(remote_frame(**frame)), SETTINGS), self.now)
            orders.append(self.operator.step(self.now))
        return orders


@pytest.fixture
def hands():
    hands = Hands()
    hands.hold()
    return hands


@pytest.mark.parametrize(
    ("frame", "twist"),
    [
        (FORWARD, (2, 0, 0)),
        ({"channels": (MID, MID, HIGH, MID)}, (0, -2, 0)),
        ({"channels": (HIGH, MID, MID, MID)}, (0, 0, -3)),
        ({"keys": Key.W | Key.A}, (math.sqrt(2), math.sqrt(2), 0)),
        ({"keys": Key.Q | Key.CTRL}, (0, 0, 0.75)),
        ({"mouse": (100, 0)}, (0, 0, -3)),
    ],
)
def test_sticks_keys_and_mouse_drive_with_ros_signs(hands, frame, twist):
    (orders,) = hands.hold(**frame)
    assert (orders.twist.vx, orders.twist.vy, orders.twist.yaw_rate) == pytest.approx(twist)
    assert orders.took_over


def test_centred_sticks_leave_the_chassis_to_others(hands):
    assert hands.hold(channels=(1029, MID, 1019, MID)) == [Orders()]
    hands.hold(**FORWARD)
    twists = [orders.twist for orders in hands.hold(1.0)]
    assert (twists[0], twists[-1]) == (Twist(), None)


def test_a_lost_link_stops_at_once_and_returns_only_through_the_centre(hands):
    hands.hold(dial=HIGH, **FORWARD)
    hands.now += 0.11
    assert hands.operator.step(hands.now) == Orders(twist=Twist(), mode=DriveMode())
    assert hands.hold(1.0, **FORWARD)[-1].twist is None
    hands.hold()
    assert hands.hold(**FORWARD)[0].twist.vx == 2


@pytest.mark.parametrize("frame", [{"left": 2}, {"right": 2}, {"keys": Key.B}])
def test_either_switch_down_stops_and_blocks_powering_up(hands, frame):
    orders = hands.hold(2.0, **POWER_UP, **frame)
    assert all(each.stop and not each.power_up and each.twist is None for each in orders)


def test_powering_up_takes_a_second_and_does_not_drive(hands):
    assert not any(orders.power_up for orders in hands.hold(0.9, **POWER_UP))
    hands.hold()
    orders = hands.hold(3.0, **POWER_UP) + hands.hold(0.2, channels=(700, 700, 1400, 700))
    assert sum(each.power_up for each in orders) == 1
    assert {each.twist for each in orders} == {None}


def test_nothing_that_is_held_when_the_link_comes_up_counts():
    assert not any(orders.power_up for orders in Hands().hold(3.0, **POWER_UP))
    assert not any(orders.arm for orders in Hands().hold(1.0, buttons=(1, 0)))


def test_buttons_act_once_for_each_press(hands):
    assert [orders.arm for orders in hands.hold(0.06, buttons=(1, 0))] == [
        ArmAction.PICK,
        None,
        None,
    ]
    (orders,) = hands.hold(channels=(1100, HIGH, MID, MID))
    assert (orders.align, orders.twist) == (True, None)


def test_arm_mode_jogs_with_the_right_stick(hands):
    assert hands.hold(left=1, channels=(LOW, HIGH, MID, MID))[0].jog == Jog(lift=1.2, jaws=-1.0)
