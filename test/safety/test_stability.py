"""The default gains on motors that are lighter, heavier and slower to answer than the usual."""

import numpy as np
import pytest
from rig import REACH, Rig, brick_at, homed

from rm_chassis.settings import WHEEL_MOTORS
from rm_cli.main import main
from rm_common.geometry import Twist
from rm_common.messages import ArmAction, Driver
from rm_drivers import dji
from rm_sim.devices.speed_controller import SpeedController

SLOW = {"sim.motor_lag": 0.008, "sim.can_delay": 0.003}  # 14 ms round the loop
INERTIAS = pytest.mark.parametrize("inertia", [0.5, 1.0, 2.0])


def ripple(rig, seconds, twist=None):
    """The largest RMS swing of any motor's current, in amps."""
    currents = []
    rig.watchers.append(lambda: currents.append([c.current for c in rig.speed_controllers]))
    rig.run(seconds, twist)
    rig.watchers.pop()
    return np.std(currents, axis=0).max()


def raised(settings):
    rig = Rig(settings=settings)
    rig.world.model.opt.gravity[2] = -1e-9  # as on a stand
    rig.world.data.qpos[2] += 0.2
    rig.world.model.dof_damping[:6] = 1e4
    return rig


def test_the_inertias_are_the_data_sheets():
    assert (dji.M3508.inertia, dji.M2006.inertia) == pytest.approx((0.0065, 0.0046), rel=0.01)


def test_a_motor_follows_its_command_late_by_any_share_of_a_step():
    motor = SpeedController(WHEEL_MOTORS[1], 0, lag=0.0045)
    motor.receive(dji.COMMAND.pack(0, 8192, 0, 0))
    assert [motor.torque(0.0, 0.002) for _ in range(4)] == pytest.approx([0, 0, 2.25, 3.0])


def test_the_standard_worlds_feedback_is_noisy_and_a_millisecond_old():
    rig = raised({})
    rig.chassis.safety.enable(False)
    rpm = [
        dji.FEEDBACK.unpack(rig.hardware.motors["chassis"].feedback()[0].data)[1]
        for _ in range(2000)
    ]
    assert np.std(rpm) == pytest.approx(27, rel=0.05)
    rig.run(0.002)
    rig.world.data.joint("front_left").qvel[0] = 10.0
    rig.run(0.004)  # two steps, and the feedback from between them
    assert rig.chassis.motors.motors[1].angle == pytest.approx(10.0 * 0.001, rel=0.05)


@INERTIAS
@pytest.mark.parametrize(
    "fitted", [raised, lambda settings: Rig(settings=settings)], ids=["raised", "loaded"]
)
def test_the_wheels_do_not_oscillate(fitted, inertia):
    rig = fitted(SLOW | {"sim.rotor_inertia": inertia})
    for twist in (Twist(1.0), Twist(0.0, 0.5, 1.0), Twist()):
        rig.run(1.5, twist)
        assert ripple(rig, 0.5, twist) < 0.25


@INERTIAS
def test_heading_hold_does_not_oscillate(inertia):
    rig = Rig(settings=SLOW | {"sim.rotor_inertia": inertia})
    rig.driver = Driver.REMOTE
    rig.run(0.5)
    rig.run(0.5, Twist(0.5))
    rig.world.data.qvel[5] = 1.5  # a knock
    rig.run(2.0, Twist(0.5))
    assert ripple(rig, 0.5, Twist(0.5)) < 0.25
    assert abs(rig.pose.yaw) < 0.02


@INERTIAS
def test_the_arm_works_and_comes_to_rest_empty_and_loaded(inertia):
    rig = homed(bricks=[brick_at(REACH)], settings=SLOW | {"sim.rotor_inertia": inertia})
    for action in (ArmAction.PICK, ArmAction.STOW, ArmAction.FETCH, ArmAction.PLACE):
        rig.do(action)
        rig.run(2.0)
        assert ripple(rig, 0.3) < 0.25
    assert rig.brick_position(0)[2] == pytest.approx(0.0375, abs=0.001)


@pytest.mark.parametrize("friction", [0.0, 0.5, 2.2])  # the gains expect 1.5 N m
@INERTIAS
def test_the_chain_arrives_and_rests_whatever_its_friction(friction, inertia):
    world = SLOW | {"sim.chain_friction": friction, "sim.rotor_inertia": inertia}
    rig = homed(bricks=[brick_at(REACH)], settings=world)
    rig.do(ArmAction.PICK, ArmAction.STOW)
    rig.run(2.0)
    assert rig.joint("chain") == pytest.approx(0.17, abs=0.002)
    assert ripple(rig, 0.5) < 0.25


def test_the_gains_of_the_first_release_oscillate_and_earn_a_warning(tmp_path, capsys):
    rig = raised(SLOW | {"chassis.kp": 4.0, "chassis.ki": 40.0})
    rig.run(0.5, Twist(1.0))
    assert ripple(rig, 0.5, Twist(1.0)) > 4.0
    (config := tmp_path / "robot.yaml").write_text("/**/chassis:\n  ros__parameters: {kp: 4.0}\n")
    assert main(["settings", "--config", str(config), "--set", "arm.store.kd=130"]) == 0
    said = capsys.readouterr()
    assert "| `chassis.kp` | 4 |" in said.out
    assert "chassis.kp is 4, and above 2.4" in said.err
    assert "arm.store.kd is 130" in said.err
    assert main(["settings"]) == 0
    assert capsys.readouterr().err == ""
