"""Faults injected into a moving chassis."""

import math

import pytest
from rig import Rig

from rm_common.geometry import Twist
from rm_common.messages import DriveCommand, Driver, ImuReading, Mode

FAST = Twist(1.5, 0.5, 0.5)


def moving(**arguments):
    rig = Rig(**arguments)
    rig.run(0.8, FAST)
    return rig


def speed(rig):
    return math.hypot(*rig.world.data.qvel[:2]) + abs(rig.world.data.qvel[5])


def commands(rig):
    return [controller.commanded for controller in rig.speed_controllers[:4]]


def overheat(rig):
    rig.speed_controllers[2].temperature = 91


def silence_one(rig):
    rig.speed_controllers[0].silent = True


@pytest.mark.parametrize(
    ("inject", "message"),
    [
        (lambda rig: rig.chassis.safety.stop(), "emergency stop"),
        (overheat, "motor 3 (rear left wheel) is at 91 °C"),
        (silence_one, "no feedback from motor 1 (front right wheel); check power"),
    ],
)
def test_a_fault_brakes_and_beats_every_driver(inject, message):
    rig = moving()
    inject(rig)
    rig.driver = Driver.REMOTE
    rig.run(4.0 if inject is silence_one else 0.9, FAST)
    state = rig.chassis.state()
    assert (state.mode, state.driver) == (Mode.HOLDING, None)
    assert message in state.problem
    assert speed(rig) < 0.02
    assert (commands(rig)[0] == 0.0) == (inject is silence_one)
    assert "reset first" in rig.chassis.safety.enable(True)


def test_a_reset_forgets_the_commands_from_during_the_stop():
    rig = moving()
    rig.chassis.safety.stop()
    rig.run(1.0, FAST)
    rig.chassis.safety.reset()
    rig.run(0.2)
    assert speed(rig) < 0.01
    rig.run(0.5, FAST)
    assert speed(rig) > 1.0


@pytest.mark.parametrize(
    "command_timeout", [math.inf, 0.1], ids=["motors hold on", "motors time out"]
)
def test_silence_coasts_and_takes_a_reset_and_an_enable(command_timeout):
    rig = moving()
    for silent in (True, False):
        for controller in rig.speed_controllers[:4]:
            controller.silent, controller.command_timeout = silent, command_timeout
        rig.run(0.06, FAST)
        assert (commands(rig), rig.chassis.state().mode) == ([0.0] * 4, Mode.COASTING)
    rig.chassis.safety.reset()
    rig.run(0.1, FAST)
    assert (commands(rig), rig.chassis.state().mode) == ([0.0] * 4, Mode.OFF)
    assert rig.chassis.safety.enable(True) == ""
    rig.run(1.0)
    assert speed(rig) < 0.02


@pytest.mark.parametrize(
    "twist", [None, Twist(math.nan), Twist(0, 0, -math.inf), Twist(1e308, 1e308)]
)
def test_a_stale_or_senseless_command_brakes_and_is_reported(twist):
    rig = moving()
    rig.run(1.1, twist)
    assert speed(rig) < 0.02
    assert ("went stale" if twist is None else "not a finite speed") in rig.chassis.state().problem


def test_tipping_over_cuts_the_motors_but_a_bump_does_not():
    rig = moving()
    level = rig.hardware.imu.poll
    for seconds, mode in ((0.1, Mode.RUNNING), (0.2, Mode.COASTING)):
        rig.hardware.imu.poll = lambda: ImuReading(rig.world.time, "", (0, 0, 0), (9.1, 0, 3.6))
        rig.run(seconds, FAST)
        rig.hardware.imu.poll = level
        rig.run(0.05, FAST)
        assert rig.chassis.state().mode is mode
    assert commands(rig) == [0.0] * 4
    assert "tipped over" in rig.chassis.state().problem


def test_a_robot_laid_on_its_side_knows_it():
    rig = Rig()
    rig.world.data.qpos[2:7] = 0.26, math.sqrt(0.5), math.sqrt(0.5), 0.0, 0.0
    rig.run(0.7, FAST)  # it bounces first, and an accelerometer in the air reads nothing
    assert rig.chassis.state().mode is Mode.COASTING


def test_drivers_rank_remote_phone_alignment_mission_cmd_vel():
    rig = Rig()
    for driver in (Driver.CMD_VEL, Driver.MISSION, Driver.ALIGNMENT, Driver.PHONE, Driver.REMOTE):
        rig.chassis.drive(DriveCommand(rig.world.time, driver, Twist(0.1)))
        rig.tick()
        assert rig.chassis.state().driver is driver


def test_without_a_gyro_the_encoders_give_the_heading():
    rig = Rig()
    rig.run(0.5, Twist(0, 0, 1.5))
    rig.hardware.imu.poll = lambda: None
    rig.run(1.0, Twist(0, 0, 1.5))
    assert not rig.chassis.has_gyro
    assert rig.chassis.odometry().pose.yaw == pytest.approx(rig.pose.yaw, abs=0.05)
