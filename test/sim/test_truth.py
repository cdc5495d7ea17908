"""The simulated robot can be built otherwise than its software believes."""

import pytest
from rig import REACH, Rig, brick_at

from rm_cli.main import main
from rm_common import topics
from rm_common.geometry import Twist
from rm_sim.bricklayer.settings import checked


def test_the_truth_follows_the_belief_unless_it_is_given():
    settings = checked({"robot.base.track": 0.4, "sim.truth.base.wheelbase": 0.3})
    believed, true = settings.robot.base, settings.sim.truth.base
    assert (believed.track, believed.wheelbase) == (0.4, 0.32)
    assert (true.track, true.wheelbase) == (0.4, 0.3)


def test_larger_wheels_carry_the_robot_further_than_it_thinks():
    rig = Rig(settings={"sim.truth.base.wheel_radius": 0.08, "sim.wheel_radius_error": 0.0})
    rig.run(1.5, Twist(0.5))
    assert rig.pose.x / rig.chassis.odometry().pose.x == pytest.approx(0.08 / 0.07625, abs=0.01)


@pytest.mark.parametrize("belief", [{}, {"chassis.can.reversed": "1-4"}])
def test_motors_that_are_wired_backwards_drive_backwards_until_the_settings_say_so(belief):
    rig = Rig(settings={"sim.truth.chassis.can.reversed": "1-4", **belief})
    rig.run(0.6, Twist(0.5))
    assert rig.pose.x == pytest.approx(0.27 if belief else -0.27, abs=0.03)


def test_a_motor_with_another_id_is_missed():
    rig = Rig(settings={"sim.truth.chassis.can.ids": "1 2 3 6"})
    rig.run(0.2, Twist(0.5))
    assert "no feedback from motor 4" in rig.chassis.state().problem


def test_a_camera_that_sits_elsewhere_misplaces_a_brick():
    rig = Rig([brick_at(REACH + 0.4)], settings={"sim.truth.camera.y": 0.22}, vision=True)
    rig.run(0.2)
    (found,) = rig.host.latest[topics.DETECTIONS].detections
    assert found.pose.y == pytest.approx(rig.settings.robot.camera.y - 0.22, abs=0.005)


def test_an_impossible_truth_is_refused_by_its_name(capsys):
    assert main(["sim", "--set", "sim.truth.arm.can.ids=5 6"]) == 2
    assert "sim.truth.arm.can.ids" in capsys.readouterr().err
