import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rm_common.control import Integrator, Ramp, TickTimer
from rm_common.dimensions import Dimensions
from rm_common.field import Colour, cell_at, cell_centre
from rm_common.geometry import Pose, Twist
from rm_common.messages import Odometry
from rm_common.pose_history import PoseHistory
from rm_common.supply import supply_slots


def test_poses_compose_as_worked_by_hand():
    pose = Pose(1, 2, math.pi / 2).compose(Pose(3, 1, 0.1))
    assert (pose.x, pose.y, pose.yaw) == pytest.approx((0, 5, math.pi / 2 + 0.1))
    back = pose.relative_to(Pose(1, 2, math.pi / 2))
    assert (back.x, back.y, back.yaw) == pytest.approx((3, 1, 0.1))


def test_cell_zero_lies_between_red_and_yellow():
    assert cell_centre(0) == pytest.approx((1.3995, 7.9305))
    assert [cell_at(*cell_centre(cell)) for cell in range(64)] == list(range(64))
    assert cell_at(0.9, 4.0) is None


@pytest.mark.parametrize(
    ("colour", "axis", "rows"),
    [
        (Colour.BLUE, 1, {0.19, 0.48}),
        (Colour.YELLOW, 0, {0.19, 0.48}),
        (Colour.RED, 1, {9.14, 8.85}),
        (Colour.GREEN, 0, {9.14, 8.85}),
    ],
)
def test_each_supply_has_two_rows_of_24(colour, axis, rows):
    points = [slot.pose.point for slot in supply_slots() if slot.colour is colour]
    assert len(points) == 48
    assert {round(point[axis], 3) for point in points} == rows
    assert min(point[1 - axis] for point in points) == pytest.approx(0.933 + 0.311 / 2)


def test_the_robot_can_pick_with_a_castle_behind_it():
    robot = Dimensions()
    rear_to_brick = robot.base.length / 2 + robot.lift.reach - 0.125
    assert robot.base.length < rear_to_brick < 0.669 - 0.02 - 0.075


def test_history_interpolates_across_the_yaw_seam():
    history = PoseHistory()
    history.add(Odometry(5.0, Pose(0, 0, 3.1), Twist()))
    history.add(Odometry(5.2, Pose(2, 0, -3.1), Twist()))
    assert (history.at(5.1).x, history.at(5.1).yaw) == pytest.approx((1, math.pi))
    assert history.at(4.9) is None
    assert history.at(5.4) is None


@given(st.floats(-3, 3), st.floats(0.5, 4), st.floats(2, 20))
def test_a_ramp_ends_on_its_target_within_its_limits(target, speed, acceleration):
    ramp = Ramp()
    for _ in range(round((abs(target) / speed + speed / acceleration + 0.05) / 0.002)):
        ramp.advance(target, speed, acceleration, 0.002)
        assert abs(ramp.velocity) <= speed + 1e-9
        assert abs(ramp.acceleration) <= acceleration + 1e-6
        assert abs(ramp.position) <= abs(target) + 1e-4
    assert (ramp.position, ramp.velocity) == pytest.approx((target, 0), abs=1e-6)


def test_the_integral_does_not_wind_up_while_saturated():
    integrator = Integrator()
    assert [integrator.output(5.0, 1.0, 3.0) for _ in range(100)] == [3.0] * 100
    assert integrator.output(0.0, 0.0, 3.0) == 0.0


def test_a_tick_is_never_negative_or_long():
    timer = TickTimer()
    assert [timer.tick(now) for now in (7.0, 7.002, 3.0, 60.0)] == pytest.approx(
        [0, 0.002, 0, 0.02]
    )
