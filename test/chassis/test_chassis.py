import math

import numpy as np
import pytest
from rig import Rig

from rm_chassis.arbiter import Arbiter
from rm_chassis.kinematics import Mecanum
from rm_common.base import Base
from rm_common.geometry import Pose, Twist
from rm_common.messages import DriveCommand, Driver

MECANUM = Mecanum(Base(wheel_radius=0.1, wheelbase=0.3, track=0.5))


@pytest.mark.parametrize(
    ("twist", "wheels"),
    [
        (Twist(1, 0, 0), [10, 10, 10, 10]),
        (Twist(0, 1, 0), [10, -10, 10, -10]),
        (Twist(0, 0, 1), [4, -4, -4, 4]),
    ],
)
def test_kinematics_match_values_worked_by_hand(twist, wheels):
    assert MECANUM.wheel_speeds(twist) == pytest.approx(wheels)
    back = MECANUM.twist(wheels)
    assert (back.vx, back.vy, back.yaw_rate) == pytest.approx((twist.vx, twist.vy, twist.yaw_rate))


@pytest.mark.parametrize("twist", [Twist(1, 0, 0), Twist(0, 1, 0), Twist(0, 0, 2), Twist(-1, 1, 0)])
def test_the_robot_moves_as_told_and_odometry_follows(twist):
    rig = Rig()
    rig.run(0.5)  # to learn the gyro's bias
    rig.run(1.0, twist)
    velocity = rig.world.data.qvel
    wanted = (twist.vx, twist.vy, twist.yaw_rate)
    assert (velocity[0], velocity[1], velocity[5]) == pytest.approx(wanted, abs=0.04)
    error = rig.chassis.odometry().pose.relative_to(rig.pose)
    assert math.hypot(error.x, error.y) < 0.025
    assert abs(error.yaw) < 0.01


def test_a_command_beyond_the_wheels_keeps_its_direction_and_the_acceleration_limit():
    rig = Rig()
    rig.run(0.5, Twist(20, 10, 0))
    assert sum(rig.world.data.qvel[:2]) == pytest.approx(4.0 * 0.5, abs=0.1)
    rig.run(0.7, Twist(20, 10, 0))
    assert rig.world.data.qvel[:2] == pytest.approx((2.2, 1.1), abs=0.08)


def test_the_robot_brakes_when_commands_stop_and_obeys_the_next_one():
    rig = Rig()
    rig.run(0.6, Twist(1, 0, 0))
    rig.run(0.2)
    assert rig.world.data.qvel[0] == pytest.approx(1, abs=0.03)
    rig.run(0.7)
    assert abs(rig.world.data.qvel[0]) < 0.01  # the speeds' noise makes it tremble
    rig.run(0.5, Twist(0.5, 0, 0))
    assert rig.world.data.qvel[0] == pytest.approx(0.5, abs=0.03)


def test_wheels_get_no_current_while_disabled_or_without_feedback():
    rig = Rig()
    rig.run(0.2, Twist(1, 0, 0))
    now = rig.world.time
    assert rig.chassis.step(now, [])[0].data != bytes(8)
    assert rig.chassis.step(now + 0.06, [])[0].data == bytes(8)
    rig = Rig()
    rig.chassis.safety.enable(False)
    rig.run(0.2, Twist(1, 0, 0))
    assert abs(rig.pose.x) < 1e-3


def test_the_gyros_bias_is_learnt_at_rest():
    rig = Rig(seed=3, settings={"sim.gyro_bias": 0.015})
    rig.run(2.0)
    before = rig.chassis.odometry().pose.yaw - rig.pose.yaw
    rig.run(4.0, Twist(0.2, 0, 0))
    # Three sigma of the gyro's noise. The bias itself would give up to 0.06.
    assert rig.chassis.odometry().pose.yaw - before == pytest.approx(rig.pose.yaw, abs=0.002)


def test_alignment_outranks_the_mission_until_it_lapses():
    arbiter = Arbiter()
    arbiter.offer(DriveCommand(0.0, Driver.ALIGNMENT, Twist(1, 0, 0)))
    arbiter.offer(DriveCommand(0.2, Driver.MISSION, Twist(2, 0, 0)))
    assert [arbiter.choose(now, 0.25).twist.vx for now in (0.2, 0.3)] == [1, 2]
    assert arbiter.choose(0.5, 0.25) is None


@pytest.mark.parametrize(
    ("stamp", "twist", "chosen"),
    [
        (0.0, Twist(math.nan), DriveCommand(0.0, Driver.MISSION, Twist())),
        (0.0, Twist(0, math.inf), DriveCommand(0.0, Driver.MISSION, Twist())),
        (99.0, Twist(1), None),
    ],
)
def test_a_command_that_is_not_finite_or_from_the_future_is_a_stop(stamp, twist, chosen):
    arbiter = Arbiter()
    arbiter.offer(DriveCommand(stamp, Driver.MISSION, twist))
    assert arbiter.choose(0.0, 0.25) == chosen
    assert arbiter.notice(0.0).startswith("the mission command")


def largest_mean_current(rig, twist):
    """Over 0.2 s, since the speeds' noise is in every single reading."""
    currents = []
    for _ in range(100):
        rig.tick(twist)
        currents.append([motor.current for motor in rig.chassis.motors.motors])
    return abs(np.mean(currents, axis=0)).max()


def test_wheels_of_unequal_size_do_not_come_to_fight_each_other():
    rig = Rig(start=Pose(1.0, 4.0))
    rig.run(5.0, Twist(1, 0, 0))
    assert largest_mean_current(rig, Twist(1, 0, 0)) < 1.0
    rig.run(2.0, Twist())
    assert largest_mean_current(rig, Twist()) < 0.1
