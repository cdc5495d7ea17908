"""The remote and the gamepad of a fighting robot."""

from hardware import remote_frame

from rm_console.gunner import Gunner, Pilot, from_gamepad, from_remote
from rm_console.settings import GAMEPAD_BUTTONS, GunnerSettings, PilotSettings
from rm_drivers.dbus import Switch, decode

UP, CENTRE, FULL = Switch.UP, 1024, 1684


class Hands:
    def __init__(self, device):
        self.device, self.now = device, 0.0

    def give(self, controls, seconds=0.02):
        orders = []
        for _ in range(round(seconds / 0.02)):
            self.now += 0.02
            if controls is not None:
                self.device.hear(controls, self.now)
            orders.append(self.device.step(self.now))
        return orders


def remote(**frame):
    return from_remote(decode(remote_frame(**frame)), 0.04)


def pad(*names, axes=(0.0,) * 6):
    return from_gamepad(axes, [name in names for name in GAMEPAD_BUTTONS])


def arming(orders):
    return [each.launcher for each in orders if each.launcher is not None]


def test_only_moving_the_switch_arms_and_moving_it_back_disarms():
    hands = Hands(Gunner(GunnerSettings(), 0.12, toggles=False))
    assert arming(hands.give(remote(left=UP), 2.0)) == []
    assert arming(hands.give(remote(), 0.1) + hands.give(remote(left=UP), 0.1)) == [False, True]
    assert hands.give(remote(left=UP, buttons=(1, 0)))[0].gimbal.trigger
    assert not hands.give(remote(buttons=(1, 0)))[0].gimbal.trigger


def test_a_switch_at_safe_keeps_disarming_though_its_move_was_missed():
    hands = Hands(Gunner(GunnerSettings(), 0.12, toggles=False))
    hands.give(remote(left=UP))
    hands.give(None, 0.2)
    assert arming(hands.give(remote(), 0.6)) == [False] * 3


def test_powering_up_does_not_arm():
    hands = Hands(Gunner(GunnerSettings(), 0.12, toggles=False))
    hands.give(remote(left=UP))
    orders = hands.give(remote(channels=(364, 364, FULL, 364), left=UP), 1.2) + hands.give(
        remote(left=UP), 0.5
    )
    assert sum(each.power_up for each in orders) == 1
    assert arming(orders) == []


def test_a_lost_link_silences_it_and_a_trigger_held_since_then_does_not_count():
    hands = Hands(Gunner(GunnerSettings(), 0.12, toggles=False))
    hands.give(remote(left=UP))
    assert hands.give(None, 0.2)[-1].gimbal is None
    assert hands.give(remote(left=UP, buttons=(1, 0)), 0.2)[-1].gimbal is None


def test_the_mouse_and_the_right_stick_aim_and_the_left_one_drives():
    hands = Hands(Gunner(GunnerSettings(), 0.12, toggles=False))
    hands.give(remote())
    (orders,) = hands.give(
        remote(channels=(CENTRE, CENTRE, CENTRE, FULL), mouse=(10, 5), buttons=(0, 1))
    )
    assert (orders.gimbal.yaw_rate, orders.gimbal.pitch_rate, orders.gimbal.assist) == (
        -0.4,
        -0.2,
        True,
    )
    assert (orders.twist.vx, orders.mode.follow, orders.mode.by_gimbal) == (2.0, True, True)
    (orders,) = hands.give(remote(channels=(FULL, FULL, CENTRE, CENTRE), right=UP, dial=FULL))
    assert (orders.gimbal.yaw_rate, orders.gimbal.pitch_rate) == (-3.5, 1.5)
    assert (orders.mode.follow, orders.mode.spin) == (False, True)


def test_a_gamepad_arms_by_a_long_press_and_fires_only_with_the_dead_man():
    hands, pulled = Hands(Gunner(GunnerSettings(), 0.25, toggles=True)), (0, 0, 0, 0, 0, -1.0)
    assert (
        arming(hands.give(pad()) + hands.give(pad("button_y"), 0.5) + hands.give(pad(), 1.0)) == []
    )
    assert arming(hands.give(pad("button_y"), 1.2)) == [True]
    assert not hands.give(pad(axes=pulled))[0].gimbal.trigger
    assert hands.give(pad("left_bumper", axes=pulled))[0].gimbal.trigger
    assert hands.give(pad("button_b"))[0].stop


def test_a_pilot_climbs_with_the_left_stick_and_moves_with_the_right():
    hands = Hands(Pilot(PilotSettings(), 0.12, toggles=False))
    assert hands.give(remote())[0].flight is None
    flight = hands.give(remote(channels=(FULL, FULL, CENTRE, FULL)))[0].flight
    assert (flight.forward, flight.left, flight.up, flight.yaw_rate) == (1.0, -1.0, 1.0, 0.0)
    assert hands.give(None, 0.2)[-1].flight is None
