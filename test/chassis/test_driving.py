import math
import os
from pathlib import Path

import numpy as np
import pytest
from rig import START, Rig

from rm_chassis.power import BENCH_FIT, CAUTIOUS_FIT, affordable_share
from rm_common.geometry import Pose, Twist
from rm_common.messages import DriveMode, Driver
from rm_drivers import dji


def by_hand(mode=None, **arguments):
    rig = Rig(**arguments)
    rig.driver = Driver.REMOTE
    rig.run(0.5)
    rig.chassis.set_mode(mode or DriveMode())
    return rig


def test_field_centric_forward_stays_put_while_the_robot_turns():
    rig = by_hand(DriveMode(field_centric=True))
    rig.run(1.0, Twist(0, 0, 2))
    rig.run(1.5, Twist(1, 0, 0))
    assert rig.pose.yaw > 1.5
    assert rig.pose.x > 1.2
    assert abs(rig.pose.y) < 0.05


@pytest.mark.parametrize("driver", [Driver.CMD_VEL, Driver.PHONE])
def test_other_drivers_stay_in_the_robots_frame_whatever_the_remotes_mode(driver):
    rig = by_hand(DriveMode(spin=True))
    rig.driver = driver
    rig.run(1.0, Twist(1, 0, 0))
    assert abs(rig.pose.yaw) < 0.03


@pytest.mark.parametrize(("gain", "holds"), [(6.0, True), (0.0, False)])
def test_heading_hold_cancels_uneven_wheels(gain, holds):
    rig = by_hand(seed=1, settings={"sim.wheel_radius_error": 0.05, "chassis.heading_gain": gain})
    rig.run(3.0, Twist(1, 0, 0))
    assert (abs(rig.pose.yaw) < 0.015) is holds


@pytest.mark.parametrize("seed", range(3))
def test_a_spinning_robot_travels_straight(seed):
    rig = by_hand(DriveMode(spin=True), seed=seed, start=Pose(2.0, START.y))
    strayed = 0.0
    while rig.pose.x < 3.0:
        rig.run(0.02, Twist(1, 0, 0))
        strayed = max(strayed, abs(rig.pose.y))
    assert rig.world.data.qvel[5] == pytest.approx(3.0, abs=0.15)
    assert strayed < 0.1


@pytest.mark.parametrize("heading", [0.0, math.pi / 2, 0.8])
def test_the_robot_holds_on_a_15_degree_ramp_and_rolls_when_disabled(heading):
    rig = Rig(start=Pose(6.0, 4.0, heading), settings={"sim.slope": math.radians(15)})
    rig.run(1.0)
    before = rig.pose.point
    rig.chassis.safety.stop()
    rig.run(4.0)
    assert math.dist(rig.pose.point, before) < 0.03
    assert rig.chassis.state().problem == "emergency stop"
    rig.chassis.safety.enable(False)
    rig.run(1.0)
    assert math.hypot(rig.pose.x, rig.pose.y) > 0.3


def full_stick(rig, seconds):
    """Back and forth in eight directions, turning on some legs. Returns the mean speed."""
    speeds = []
    for leg in range(round(seconds / 1.5)):
        angle = leg // 2 * math.pi / 4 + leg % 2 * math.pi
        for _ in range(15):
            rig.run(0.1, Twist(3.3 * math.cos(angle), 3.3 * math.sin(angle), 3.0 * (leg % 5 == 4)))
            speeds.append(math.hypot(*rig.world.data.qvel[:2]))
        rig.world.data.qpos[:2] = START.point  # as on an endless floor
    return np.mean(speeds)


@pytest.mark.parametrize("referee_reports", [True, False])
def test_a_minute_at_full_stick_never_empties_the_buffer(referee_reports):
    rig = by_hand(settings={"chassis.power.limit": 80.0})
    if not referee_reports:
        rig.chassis.add_energy = lambda _: None
    assert full_stick(rig, 60) > 0.8
    assert 5.0 < rig.hardware.meter.lowest_buffer < 40.0


def test_without_the_limiter_the_same_driving_empties_the_buffer():
    rig = by_hand(settings={"chassis.power.limit": 80.0})
    rig.chassis.configure(Rig().settings.chassis)
    full_stick(rig, 6)
    assert rig.hardware.meter.lowest_buffer == 0.0


def test_boost_is_faster_drains_the_capacitor_and_rest_recharges_it():
    settings = {"chassis.power.limit": 40.0, "chassis.power.capacitor": 500.0}
    plain = full_stick(by_hand(settings=settings), 6)
    rig = by_hand(DriveMode(boost=True), settings=settings)
    assert full_stick(rig, 6) > 1.05 * plain
    meter = rig.hardware.meter
    assert meter.account.capacitor < 350
    full_stick(rig, 9)
    assert meter.lowest_buffer > 5.0
    rig.run(19.0)
    assert meter.account.capacitor == pytest.approx(500)


CURRENTS, SPEEDS = [10.0, -4.0, 10.0, 6.0], [20.0, 5.0, 20.0, 10.0]


@pytest.mark.parametrize("watts", [30.0, 80.0])
def test_the_affordable_share_spends_exactly_the_allowance(watts):
    share = affordable_share(CURRENTS, SPEEDS, watts)
    drawn = sum(CAUTIOUS_FIT.watts(share * c, s) for c, s in zip(CURRENTS, SPEEDS, strict=True))
    assert drawn == pytest.approx(watts)


@pytest.mark.parametrize(("watts", "share"), [(0.0, 0.0), (5000.0, 1.0)])
def test_the_affordable_share_stays_between_nothing_and_all(watts, share):
    assert affordable_share(CURRENTS, SPEEDS, watts) == share


@pytest.mark.skipif("RM_DATA" not in os.environ, reason="RM_DATA does not name the bench logs")
@pytest.mark.parametrize("name", ["constantspeed", "sin", "sin_0.25"])
def test_the_power_model_fits_the_bench_logs(name):
    path = Path(os.environ["RM_DATA"], "hardware/m3508_power", f"{name}.csv")
    _, supply_amps, _, raw_command, _, _, _, rpm = np.loadtxt(path, delimiter=";", skiprows=1).T
    speed = rpm * dji.RAD_PER_S_PER_RPM / dji.M3508.gear_ratio
    errors = BENCH_FIT.watts(raw_command / dji.M3508.raw_per_amp, speed) - 24.56 * supply_amps
    print(f"{name}: {np.sqrt(np.mean(errors**2)):.2f} W RMS")
    assert np.sqrt(np.mean(errors**2)) < 1.5
