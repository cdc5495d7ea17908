"""What the chassis learns of slip and grip, from its accelerometer and its wheels."""

import cmath
import math

import pytest
from rig import Rig

from rm_chassis.traction import TractionMonitor
from rm_common.geometry import Twist
from rm_common.messages import Mode, Traction
from rm_nav.pace import accelerations


def sprint(friction):
    rig, slip = Rig(settings={"sim.wheel_friction": friction}), 0.0
    rig.run(0.5)
    for twist in (Twist(2.5), Twist(), Twist(0.0, 2.0), Twist()):
        for _ in range(8):
            rig.run(0.1, twist)
            slip = max(slip, rig.chassis.odometry().slip)
    return rig.chassis.state().traction, slip


def test_a_good_floor_bears_all_that_is_asked_and_nothing_slips():
    traction, slip = sprint(0.7)
    assert (3.7 < traction.held < 4.4, traction.limit, slip < 0.1) == (True, math.inf, True)


def test_the_limit_of_a_slippery_floor_is_measured():
    traction, slip = sprint(0.35)
    # A mecanum wheel pushes along its rollers, at 45 degrees.
    assert 0.7 < traction.limit / (0.35 * 9.81 / math.sqrt(2)) < 1.05
    assert slip > 0.1


def test_a_shove_is_slip_and_neither_tipping_nor_grip():
    rig = Rig()
    rig.run(0.5)
    force = rig.world.data.xfrc_applied[rig.world.robot_bodies[0]]
    force[1] = 200.0
    rig.run(0.3)
    force[1], state = 0.0, rig.chassis.state()
    assert (state.mode, rig.chassis.odometry().slip > 0.3) == (Mode.RUNNING, True)
    rig.run(2.5)
    assert (rig.chassis.state().mode, rig.chassis.odometry().slip < 0.01) == (Mode.RUNNING, True)
    assert rig.chassis.state().traction.held < 2.0


@pytest.mark.parametrize("mounting", [1.0, cmath.exp(2j), None, 1 / 9.81])
def test_the_imu_may_face_any_way_but_one_that_is_missing_or_reads_in_g_proves_nothing(mounting):
    monitor = TractionMonitor(0.0)
    for tick in range(-50, 150):
        push = None if mounting is None else mounting * (0.2j + 2.0 * (tick > 0))
        monitor.update(push, Twist(max(tick, 0) * 0.02), 1.0, tick <= 0, 0.01)
    expected = 2.0 if mounting and abs(mounting) > 0.5 else 0.0
    assert monitor.traction.held == pytest.approx(expected, abs=0.1)
    assert (monitor.traction.limit, monitor.slip < 0.05) == (math.inf, True)


def test_the_pace_begins_gently_and_never_brakes_harder_than_the_floor_has_borne():
    assert accelerations(3.5, 2.0, Traction()) == (2.0, 2.0)
    launching, braking = accelerations(3.5, 2.0, Traction(2.8))
    assert braking < 2.8 < launching
    assert accelerations(3.5, 2.0, Traction(4.5)) == (3.5, 3.5)
    assert max(accelerations(3.5, 2.0, Traction(3.0, limit=2.4))) < 2.4
