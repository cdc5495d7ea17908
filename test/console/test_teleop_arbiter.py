"""Who drives and for how long. The simulator's clock stands for wall time, so times are exact."""

import math

import pytest
from rig import Rig

from rm_common.base import Base
from rm_common.geometry import Twist
from rm_common.messages import Attitude, Driver
from rm_console.phone import teleop_arbiter as refusals
from rm_console.phone.handheld import Handheld
from rm_console.phone.settings import ConsoleSettings, TiltSettings
from rm_console.phone.teleop_arbiter import Sticks, TeleopArbiter
from rm_console.phone.tilt import Lean, lean_to_axis

AHEAD = Twist(0.5)


@pytest.fixture
def arbiter():
    arbiter = TeleopArbiter(ConsoleSettings(), Base().lever)
    for name in ("ann", "bo"):
        arbiter.hear(name, Sticks(0.9), 0.9)
    return arbiter


def push(arbiter, name, now, **sticks):
    arbiter.hear(name, Sticks(**{"sent": now, "forward": 1.0, **sticks}), now)
    return arbiter.twist(now)


@pytest.mark.parametrize("axes", [(1, 0, 0), (0.7, -0.7, 0), (0, 0, 1), (-1, 0, 1)])
@pytest.mark.parametrize("lifted", [True, False], ids=["finger lifted", "link lost"])
def test_the_robot_is_at_rest_within_300_ms(arbiter, axes, lifted):
    rig = Rig()
    rig.driver = Driver.PHONE

    def run(seconds, send):
        for _ in range(round(seconds / 0.02)):
            if send:
                arbiter.hear("ann", Sticks(rig.world.time, *axes), rig.world.time)
            rig.tick(arbiter.twist(rig.world.time))
            rig.run(0.018)
        vx, vy, _, _, _, yaw_rate = rig.world.data.joint("robot").qvel
        return math.hypot(vx, vy) + abs(yaw_rate) * Base().lever

    assert run(0.6, send=True) > 0.33
    arbiter.hear("ann", Sticks(rig.world.time, *((0, 0, 0) if lifted else axes)), rig.world.time)
    assert run(0.3, send=False) < 0.03


def test_a_delayed_command_is_dropped_and_the_next_fresh_one_drives(arbiter):
    assert push(arbiter, "ann", 1.0) == AHEAD
    assert push(arbiter, "ann", 1.05, sent=0.9) == Twist()
    assert arbiter.notice("ann", 1.05) == refusals.LATE
    assert push(arbiter, "ann", 1.1) == AHEAD


def test_a_command_lapses_by_when_it_was_sent_and_cannot_be_dated_ahead(arbiter):
    assert push(arbiter, "ann", 1.1, sent=1.0) == AHEAD
    assert arbiter.twist(1.14) == Twist()
    assert push(arbiter, "ann", 1.2, sent=9.0) == Twist()
    assert arbiter.twist(2.0) is None


def test_a_stick_held_through_a_long_silence_moves_nothing(arbiter):
    push(arbiter, "ann", 1.0)
    assert push(arbiter, "ann", 2.5) is None
    assert arbiter.notice("ann", 2.5) == refusals.NOT_CENTRED


def test_one_phone_drives_and_the_next_must_wait_and_let_go(arbiter):
    push(arbiter, "ann", 1.0)
    assert push(arbiter, "bo", 1.01, forward=-1.0) == AHEAD
    assert arbiter.notice("bo", 1.01) == refusals.OTHER_DRIVER
    assert push(arbiter, "bo", 4.0) is None
    push(arbiter, "bo", 4.1, forward=0.0)
    assert push(arbiter, "bo", 4.2) == AHEAD
    assert arbiter.driver(4.2) == "bo"


def test_a_phone_that_leaves_stops_at_once_and_frees_the_seat(arbiter):
    push(arbiter, "ann", 1.0)
    arbiter.leave("ann")
    assert (arbiter.twist(1.0), arbiter.driver(1.0)) == (Twist(), None)


def test_a_stick_that_was_never_seen_at_rest_moves_nothing(arbiter):
    assert push(arbiter, "new", 1.0) is None
    arbiter.halt()
    assert push(arbiter, "ann", 1.0) is None


@pytest.mark.parametrize(
    ("angle", "axis"), [(0.0, 0), (0.08, 0), (0.27, 0.5), (-0.27, -0.5), (0.9, 1), (2.0, 0)]
)
def test_lean_has_a_dead_zone_a_ramp_and_a_limit_for_a_dropped_phone(angle, axis):
    assert lean_to_axis(angle, TiltSettings()) == pytest.approx(axis)


def test_a_frozen_sensor_stops_the_robot_until_it_is_back_at_rest(arbiter):
    def lean(now, pitch, reading):
        return push(arbiter, "ann", now, lean=Lean(pitch, 0.6, reading))

    lean(1.0, 0.6, 1)
    assert [lean(now, 0.1, 2) for now in (1.02, 1.26, 1.28)] == [AHEAD, AHEAD, Twist()]
    assert arbiter.notice("ann", 1.28) == refusals.FROZEN
    assert lean(1.3, 0.1, 3) == Twist()
    lean(1.4, 0.6, 4)
    assert lean(1.5, 1.1, 5) == Twist(-0.5)


def test_a_hand_held_sensor_drives_nose_down_and_turns_to_its_lower_side(arbiter):
    sensor = Handheld(TiltSettings())

    def hold(now, up, button=True):
        if button is not None:
            sensor.hear_button(button, now)
        sticks = sensor.sticks(now, Attitude(now, up, (now,)), now)
        arbiter.hear("imu", sticks, now)
        return arbiter.twist(now)

    assert hold(0.98, (-5, 0, 8), button=False) is None
    assert hold(1.0, (0, 0, 9.8)) == Twist()
    assert hold(1.02, (-5, 0, 8)) == AHEAD
    assert hold(1.04, (0, -5, 8)) == Twist(0.0, 0.0, 0.5 / Base().lever)
    assert hold(1.06, (0, -5, -8)) == Twist()  # upside down
    assert hold(1.08, (-5, 0, 8)) == AHEAD
    assert hold(1.10, (-5, 0, 8), button=False) == Twist()
    assert hold(1.12, (-5, 0, 8)) == AHEAD
    assert hold(1.40, (-5, 0, 8), button=None) == Twist()  # the button's sender has died
