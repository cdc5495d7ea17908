import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rm_arm.settings import ARM_MOTORS
from rm_chassis.settings import WHEEL_MOTORS
from rm_common.messages import CanFrame
from rm_drivers import dji
from rm_drivers.motors import MotorGroup
from rm_sim.devices.speed_controller import SpeedController


def test_a_real_c620_frame_decodes_to_its_known_values():
    data = bytes.fromhex("0E 16 00 00 FF BE 21 00")
    assert dji.FEEDBACK.unpack(data) == (3606, 0, -66, 33)
    group = MotorGroup([dji.Wiring("wheel", 1, dji.M3508, 1)])
    group.read([CanFrame(0.0, 0x201, data)])
    (motor,) = group.motors
    assert (motor.current, motor.temperature) == (pytest.approx(-0.08, abs=0.001), 33)


def test_wheel_commands_are_big_endian_signed_and_clamped():
    (frame,) = MotorGroup(WHEEL_MOTORS).command(0.0, [10.0, 10.0, 99.0, math.nan])
    assert (frame.identifier, frame.data.hex(" ")) == (0x200, "e0 00 20 00 40 00 00 00")


def test_arm_commands_use_the_second_frame_and_each_motors_scale():
    (frame,) = MotorGroup(ARM_MOTORS).command(0.0, [1.0, 1.0, -2.0, 5.0])
    assert (frame.identifier, dji.COMMAND.unpack(frame.data)) == (0x1FF, (1000, -1000, -2000, 4096))


def test_motors_of_both_groups_take_two_frames_with_zero_in_the_spare_places():
    group = MotorGroup([dji.Wiring("motor", number, dji.M2006, 1) for number in (8, 2, 5, 1)])
    frames = group.command(0.0, [1.0, 2.0, 3.0, 4.0])
    sent = {frame.identifier: dji.COMMAND.unpack(frame.data) for frame in frames}
    assert sent == {0x200: (4000, 2000, 0, 0), 0x1FF: (3000, 0, 0, 1000)}


@given(st.sampled_from(ARM_MOTORS), st.floats(-1, 1), st.integers(0, 8191), st.integers(1, 10))
def test_turns_are_counted_at_any_speed_even_if_frames_are_lost(wiring, share, offset, every):
    speed = share * wiring.model.no_load_speed
    controller, group = SpeedController(wiring, offset), MotorGroup([wiring])
    stamps = [frame * every / 1000 for frame in range(50)]
    group.read([controller.feedback(0.0, 0.0, speed)])
    group.read(controller.feedback(stamp, speed * stamp, speed) for stamp in stamps)
    assert group.motors[0].angle == pytest.approx(speed * stamps[-1], abs=1e-4)
    assert group.motors[0].speed == pytest.approx(speed, abs=0.003)


def test_foreign_and_short_frames_are_not_feedback():
    group = MotorGroup(WHEEL_MOTORS)
    group.read([CanFrame(1.0, 0x201, bytes(8)), CanFrame(1.0, 0x202, bytes(7))])
    group.read([CanFrame(1.0, 0x205, bytes(8))])
    assert group.silent(1.0) == list(group.motors[1:])
    assert group.silent(1.1) == list(group.motors)
    assert group.ignored_frames == 2
