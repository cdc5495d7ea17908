"""The gimbal and the chassis under it."""

import math

import numpy as np
import pytest
from combat_rig import Rig

from rm_cli.benchmarks.hits import steadiness
from rm_common import topics
from rm_common.combat import GimbalCommand
from rm_common.errors import InputError
from rm_common.messages import DriveMode, Mode
from rm_drivers.dji import COMMAND
from rm_drivers.motors import MotorGroup
from rm_gimbal.aiming.ballistics import drop, flight_time
from rm_gimbal.settings import GimbalBusSettings, GimbalSettings


def test_the_gm6020s_share_their_frame_with_the_feeder():
    frames = MotorGroup(GimbalBusSettings().wiring()).command(0.0, [1.0, -1.0, 2.0, 0.0, 0.0])
    sent = {frame.identifier: COMMAND.unpack(frame.data) for frame in frames}
    assert sent == {0x1FF: (9062, -9062, 2000, 0), 0x200: (0, 0, 0, 0)}  # 8.7 V of 24
    frames = MotorGroup(GimbalBusSettings(by_current=True).wiring()).command(0.0, [3.0, 0, 0, 0, 0])
    assert [COMMAND.unpack(f.data) for f in frames if f.identifier == 0x1FE] == [(16384, 0, 0, 0)]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: GimbalBusSettings(ids="1 2 5 3 4"), "would answer as one"),
        (lambda: GimbalSettings(imu_axes="y x z"), "mirror image"),
        (lambda: GimbalSettings(imu_axes="x x z"), "once each"),
    ],
)
def test_wiring_that_cannot_work_is_refused(make, cause):
    with pytest.raises(InputError, match=cause):
        make()


def test_the_formulas_agree_with_a_flight_step_by_step():
    place, velocity, seconds = np.zeros(2), np.array([28.0, 0.0]), 0.0
    while place[0] < 7.0:
        velocity += 1e-4 * ((0.0, -9.81) - 0.0195 * np.hypot(*velocity) * velocity)
        place, seconds = place + 1e-4 * velocity, seconds + 1e-4
    assert flight_time(7.0, 28.0, 0.0195) == pytest.approx(seconds, abs=3e-4)
    assert drop(7.0, 28.0, 0.0195) == pytest.approx(-place[1], abs=1e-3)


def test_the_barrel_holds_over_a_spinning_chassis_despite_a_poor_gyro():
    assert steadiness(9000, {"sim.gyro_bias": 0.02}, seconds=1.0) < 0.003


def test_it_goes_to_an_angle_and_stays_off_its_stops():
    rig = Rig(sim__truth__gimbal__yaw_zero=1.0, robot__gimbal__yaw_zero=1.0).run(0.8)
    assert rig.hold(yaw=-2.0, pitch=0.2).run(0.7).barrel == pytest.approx((-2.0, 0.2), abs=0.02)
    pitches = []
    rig.hold(yaw=None, pitch=None, pitch_rate=-5.0).run(0.5, lambda: pitches.append(rig.barrel[1]))
    assert -0.43 < min(pitches) < -0.39


def test_without_a_slip_ring_it_neither_winds_up_nor_spins():
    rig = Rig(robot__gimbal__yaw_travel=1.5).run(0.3).hold(yaw_rate=4.0).run(1.0)
    assert 1.4 < rig.barrel[0] < 1.495
    assert rig.host["chassis"].settings.spin_rate == 0.0


def test_more_damping_makes_a_softer_start():
    rigs = (
        Rig(gimbal__damping=damping).run(0.3).hold(yaw_rate=1.0).run(0.1) for damping in (0.01, 0.3)
    )
    crisp, soft = (rig.gimbal.yaw_rate for rig in rigs)
    assert crisp > 0.9
    assert soft < 0.4


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"gimbal__imu_axes": "-x y -z"}, "imu_axes|IMU's mounting"),
        ({"sim__gyro_scale": -1.0}, "does not follow|tipped"),
        ({"sim__truth__gimbal__pitch_zero": 2.0}, "pitch_zero"),
    ],
)
def test_a_wrong_set_up_ends_in_zero_current_and_not_in_a_runaway(settings, cause):
    rig = Rig(**settings).run(0.2).hold(yaw_rate=0.5).run(1.0)
    assert rig.gimbal.mode is Mode.COASTING
    assert any(words in rig.gimbal.problem for words in cause.split("|"))
    assert not any(motor.commanded for motor in rig.hardware.motors["gimbal"].speed_controllers)


def test_a_command_that_is_not_finite_is_refused():
    rig = Rig().run(0.2)
    rig.hands = GimbalCommand(yaw_rate=math.nan)
    assert rig.run(0.2).barrel[0] == pytest.approx(0.0, abs=0.005)
    assert "must be finite" in next(iter(rig.host.complaints))


@pytest.mark.parametrize(
    ("mode", "heading"), [({"follow": True}, 1.0), ({}, 0.0), ({"spin": True}, None)]
)
def test_the_chassis_travels_where_the_barrel_looks_within_its_power(mode, heading):
    rig = Rig(sim__rules__power_limit=60, sim__distance=9.0).run(0.8).hold(yaw=1.0).run(0.4)
    rig.host.publish(topics.DRIVE_MODE, DriveMode(by_gimbal=True, **mode))
    x, y, _ = rig.drive(1.0).run(2.0).place
    assert math.atan2(y, x) == pytest.approx(1.0, abs=0.15)
    assert math.hypot(x, y) > 0.7
    assert rig.judge.penalties == 0
    odometry = rig.host.latest[topics.ODOM]
    if heading is None:
        assert odometry.twist.yaw_rate > 3.0
    else:
        assert odometry.pose.yaw == pytest.approx(heading, abs=0.05)
