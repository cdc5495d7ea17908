"""Gyros as they come: biased, upside down, dead, or in the wrong unit."""

import math
from dataclasses import replace

import pytest
from rig import Rig

from rm_chassis.imu_mount import ImuMount
from rm_common.geometry import Twist
from rm_common.messages import Driver, ImuReading, Mode, StaticTransform

HALF = math.sqrt(0.5)


def with_gyro(change, seed=0):
    """A robot that has stood for half a second. `change` spoils each reading of the rate."""
    rig = Rig(seed=seed)
    rig.driver, rig.change, true = Driver.REMOTE, change, rig.hardware.imu.poll
    rig.hardware.imu.poll = lambda: (
        (got := true())
        and replace(got, angular_velocity=(0, 0, rig.change(got.angular_velocity[2])))
    )
    rig.run(0.5)
    return rig


def heading_error(rig):
    return abs(math.remainder(rig.chassis.odometry().pose.yaw - rig.pose.yaw, math.tau))


@pytest.mark.parametrize("degrees", [0.5, 1.5, -7.0, 20.0, -20.0])
def test_a_bias_is_learned_at_rest(degrees):
    rig = with_gyro(lambda rate: rate + math.radians(degrees))
    rig.run(1.5)
    assert rig.chassis.gyro_bias == pytest.approx(math.radians(degrees), abs=0.003)
    rig.run(1.0, Twist(0, 0, 2))
    rig.run(3.0, Twist(0.5))
    assert rig.chassis.has_gyro
    assert heading_error(rig) < 0.005


def test_a_bias_that_changes_is_learned_again():
    rig = with_gyro(lambda rate: rate)
    rig.change = lambda rate: rate + 0.1
    rig.run(5.0)
    assert rig.chassis.gyro_bias == pytest.approx(0.1, abs=0.003)


def test_being_turned_by_hand_is_a_turn_and_no_bias():
    rig = with_gyro(lambda rate: rate)
    bias, began = rig.chassis.gyro_bias, rig.world.time
    rig.change = lambda rate: rate + 0.3 * math.sin(math.pi * (rig.world.time - began) / 3)
    rig.run(3.0)
    assert rig.chassis.gyro_bias == pytest.approx(bias, abs=0.002)
    assert rig.chassis.odometry().pose.yaw == pytest.approx(0.3 * 6 / math.pi, abs=0.02)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda rate: -rate, "turns against the wheels"),
        (lambda rate: 0.0, "sees no turn"),
        (lambda rate: 5 * rate, "5 times as far"),
    ],
)
def test_a_gyro_that_contradicts_the_wheels_is_dropped_and_spins_nothing(change, words, seed):
    rig = with_gyro(change, seed)
    rig.run(2.0, Twist(0.5))
    assert abs(rig.pose.yaw) < 0.25
    rig.run(0.5, Twist(0, 0, 1))
    rig.run(0.5, Twist(0.5))
    heading = rig.pose.yaw
    rig.run(1.5, Twist(0.5))
    assert rig.pose.yaw == pytest.approx(heading, abs=0.05)
    assert heading_error(rig) < 0.1
    assert words in rig.chassis.state().problem
    assert rig.chassis.state().mode is Mode.RUNNING
    assert not rig.chassis.has_gyro


def test_a_gyro_that_sticks_later_is_dropped_and_counts_again_when_it_recovers():
    rig = with_gyro(lambda rate: rate)
    rig.run(1.0, Twist(0, 0, 1))
    rig.change = lambda rate: 0.0
    rig.run(1.0, Twist(0, 0, 1))
    assert not rig.chassis.has_gyro
    assert heading_error(rig) < 0.08
    rig.change = lambda rate: rate
    rig.run(1.0, Twist(0, 0, 1))
    assert rig.chassis.has_gyro
    assert rig.chassis.state().problem == ""


@pytest.mark.parametrize("lost", [0.0, 0.5, 1.0])
@pytest.mark.parametrize("stall", [0.05, 0.15, 0.3, 0.6, 1.3])
def test_samples_that_stall_and_come_in_a_burst_count_once(stall, lost):
    rig = with_gyro(lambda rate: rate)
    rig.run(0.5, Twist(0, 0, 1.5))
    held = []
    rig.chassis.add_imu = held.append
    rig.run(stall, Twist(0, 0, 1.5))
    del rig.chassis.add_imu
    for sample in held[round(lost * len(held)) :]:
        rig.chassis.add_imu(sample)
    rig.run(0.3, Twist(0, 0, 1.5))
    assert rig.chassis.has_gyro
    # Where samples are lost or too late, the wheels' slip remains.
    assert heading_error(rig) < (0.01 + 0.1 * stall if lost or stall > 1 else 0.005)


def test_late_samples_of_a_turn_are_not_taken_for_the_bias():
    rig, held = Rig(), []
    rig.driver, rig.chassis.add_imu = Driver.REMOTE, held.append
    rig.run(1.0, Twist(0, 0, 0.3))
    turn = held[len(held) // 2 :]
    rig.run(0.6)
    del rig.chassis.add_imu
    for sample in turn:
        rig.chassis.add_imu(sample)
    rig.run(0.5)
    assert rig.chassis.gyro_bias == pytest.approx(0.0, abs=0.005)


def test_a_good_gyro_outlasts_hard_driving_and_a_knock():
    rig = with_gyro(lambda rate: rate)
    rig.watchers.append(lambda: pytest.fail("dropped") if not rig.chassis.has_gyro else None)
    for leg in range(12):
        rig.run(0.4, Twist((-1) ** leg * 3.0, leg % 3 - 1.0, (leg % 4 - 1.5) * 3))
    rig.run(0.5, Twist(0.5))
    rig.world.data.qvel[5] = 3.0
    rig.run(1.0, Twist(0.5))
    assert heading_error(rig) < 0.03


def test_a_gyro_that_reads_far_too_much_at_rest_is_never_used():
    rig = with_gyro(lambda rate: rate + 3.0)
    assert "gives rad/s" in rig.chassis.state().problem
    rig.run(1.0, Twist(0.5))
    assert abs(rig.pose.yaw) < 0.03


def turning(up, frame="imu_link", stamp=0.0):
    """A level robot turns left at 2 rad/s, as an IMU with this axis up reads it."""
    return ImuReading(stamp, frame, tuple(2.0 * v for v in up), tuple(9.8 * v for v in up))


@pytest.mark.parametrize(("axis", "up"), [("z", (0, 0, 1)), ("-z", (0, 0, -1)), ("-x", (-1, 0, 0))])
def test_a_setting_gives_the_mounting(axis, up):
    sample = ImuMount(axis).sample("imu/data", turning(up))
    assert (sample.yaw_rate, sample.tilt) == pytest.approx((2.0, 0.0))


def test_tf_gives_the_mounting_through_a_chain_and_beside_another_robot():
    mount = ImuMount("tf")
    assert mount.sample("imu/data", turning((1, 0, 0))) is None
    mount.add_transforms(
        [
            StaticTransform("other/base_link", "other/imu_link", (1, 0, 0, 0)),
            StaticTransform("footprint", "ours/base_link", (0, 0, 0, 1)),
            StaticTransform("ours/base_link", "board", (HALF, 0, 0, HALF)),  # its y points up
            StaticTransform("board", "imu_link", (0, 0, HALF, HALF)),  # and so this one's x
        ]
    )
    sample = mount.sample("imu/data", turning((1, 0, 0)))
    assert (sample.yaw_rate, sample.tilt) == pytest.approx((2.0, 0.0))
    assert mount.sample("imu/data", turning((0, 1, 0))).tilt == pytest.approx(math.pi / 2)


def test_a_frame_that_tf_does_not_know_has_z_up_after_a_wait():
    mount = ImuMount("tf")
    mount.add_transforms([StaticTransform(a, b, (0, 0, 0, 1)) for a, b in ("ab", "ba")])
    assert mount.sample("imu/data", turning((0, 0, 1), "a")) is None
    assert mount.sample("imu/data", turning((0, 0, 1), "a", stamp=2.1)).yaw_rate == 2.0
    assert "TF does not join a to base_link" in mount.description


def test_of_two_topics_one_counts_until_it_falls_silent():
    mount = ImuMount("z")
    arrivals = [("raw", 0.0), ("data", 0.0), ("raw", 0.01), ("data", 0.01), ("data", 0.6)]
    taken = [bool(mount.sample(topic, turning((0, 0, 1), stamp=at))) for topic, at in arrivals]
    assert taken == [True, False, True, False, True]


def test_a_gyro_without_an_accelerometer_is_level():
    assert ImuMount("-z").sample("raw", ImuReading(0.0, "", (0, 0, 1), (0, 0, 0))).tilt == 0.0
