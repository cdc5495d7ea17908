"""What the arm refuses with and without the refit for castles."""

import math

import pytest
from rig import REACH, brick_at, homed

from rm_common.dimensions import STAGE_TWO_REFIT
from rm_common.field import Colour
from rm_common.messages import ArmAction, ArmRequest, Grip, Outcome


def test_the_plain_arm_refuses_castle_work_that_it_cannot_do():
    arm = homed().arm
    for request, reason in (
        (ArmRequest(2, ArmAction.SQUEEZE), "do not open wider"),
        (ArmRequest(3, ArmAction.PICK, grip=Grip.ENDS), "do not open wider"),
        (ArmRequest(4, ArmAction.PICK, layer=2), "layers 0 to 1"),
        (ArmRequest(5, ArmAction.PICK, layer=-1), "layers 0 to 1"),
    ):
        progress = arm.request(request)
        assert (progress.outcome, reason in progress.reason) == (Outcome.REFUSED, True)


def test_a_squeeze_with_only_one_brick_fails_and_leaves_it_there():
    rig = homed(bricks=[brick_at(REACH)], settings=STAGE_TWO_REFIT)
    progress = rig.attempt(ArmAction.SQUEEZE)
    assert (progress.outcome, "no two bricks" in progress.reason) == (Outcome.FAILED, True)
    assert rig.arm.state().raised
    assert rig.brick_position(0)[2] == pytest.approx(0.0375, abs=0.001)


def test_after_a_grip_on_the_ends_a_jaw_that_lands_on_a_brick_still_backs_out():
    rig = homed(bricks=[brick_at(REACH, 0.0, math.pi / 2)], settings=STAGE_TWO_REFIT)
    rig.arm.request(ArmRequest(100, ArmAction.PICK, Colour.RED, grip=Grip.ENDS))
    assert rig.finish().outcome is Outcome.SUCCEEDED
    rig.do(ArmAction.PLACE)
    progress = rig.attempt(ArmAction.PICK)
    assert (progress.outcome, "under the gripper" in progress.reason) == (Outcome.FAILED, True)
    assert (rig.arm.state().phase, rig.arm.state().raised) == ("idle", True)
