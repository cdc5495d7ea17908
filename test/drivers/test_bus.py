"""The motor bus, its links and its watchdog."""

import errno
import os
import signal
import subprocess
import sys
import time

import can
import pytest
from hardware import DRIVER, RaisedMotors, wait_for
from hypothesis import given
from hypothesis import strategies as st
from rig import REACH, brick_at, homed

from rm_arm.settings import ArmBusSettings
from rm_chassis.chassis import Chassis
from rm_chassis.settings import WHEEL_MOTORS, ChassisSettings, WheelBusSettings
from rm_common.base import Base
from rm_common.errors import InputError
from rm_common.geometry import Twist
from rm_common.messages import ArmAction, CanFrame, DriveCommand, Driver, Mode
from rm_common.steady_clock import SteadyClock
from rm_drivers.bus import MotorBus
from rm_drivers.links import SteadyLink
from rm_drivers.motors import MotorGroup
from rm_drivers.settings import check_layout

FRAME = CanFrame(0.0, 0x200, bytes(8))


@pytest.fixture
def ends(request):
    """Ours and the motors' end of one of python-can's virtual buses."""
    ours = MotorBus(WheelBusSettings("virtual", request.node.name))
    ours.receive()
    with can.Bus(request.node.name, "virtual", preserve_timestamps=True) as theirs:
        yield ours, theirs
    ours.close()


def standard(identifier, **fields):
    return can.Message(
        arbitration_id=identifier, is_extended_id=False, **{"data": bytes(8), **fields}
    )


def test_error_remote_and_extended_frames_are_counted_and_dropped(ends):
    ours, theirs = ends
    theirs.send(standard(0x04, is_error_frame=True))
    theirs.send(standard(0x201, is_remote_frame=True, data=None))
    theirs.send(can.Message(arbitration_id=0x201, data=bytes(8)))
    theirs.send(standard(0x202))
    assert [frame.identifier for frame in ours.receive()] == [0x202]
    assert (ours.error_frames, ours.foreign_frames, ours.problem) == (1, 2, "")


def test_bus_off_is_a_problem_until_a_motor_is_heard_again(ends):
    ours, theirs = ends
    theirs.send(standard(0x40, is_error_frame=True))
    ours.receive()
    assert "bus-off" in ours.problem
    theirs.send(standard(0x201))
    ours.receive()
    assert ours.problem == ""
    ours.send(FRAME)
    assert theirs.recv(1).arbitration_id == 0x200


def test_a_full_send_queue_drops_commands_and_is_a_problem_only_if_it_lasts(ends, monkeypatch):
    ours, _ = ends

    def refuse(*_, **__):
        raise can.CanOperationError("No buffer space available", errno.ENOBUFS)

    for refusals, problem in ((9, False), (9, False), (10, True)):
        with monkeypatch.context() as patch:
            patch.setattr(can.interfaces.virtual.VirtualBus, "send", refuse)
            for _ in range(refusals):
                ours.send(FRAME)
        assert ("nothing takes our frames" in ours.problem) is problem
        ours.send(FRAME)
        assert ours.problem == ""
    assert ours.failed_sends == 28


def test_an_unplugged_adapter_is_a_problem_until_it_is_back():
    with RaisedMotors() as motors:
        ours = MotorBus(WheelBusSettings("rm_local", motors.channel))
        wait_for(ours.receive)
    wait_for(lambda: not ours.receive() and ours.problem)
    with RaisedMotors(channel=motors.channel):
        wait_for(ours.receive)
        assert not ours.problem
    ours.close()


@pytest.mark.parametrize("interface", ["socketcan", "rm_local"])
def test_a_bus_that_cannot_be_opened_says_so_and_raises_nothing(interface):
    ours = MotorBus(WheelBusSettings(interface, "absent0"))
    assert ours.receive() == []
    ours.send(FRAME)
    assert ours.problem.startswith("CAN bus absent0: cannot open it")


def test_frames_that_arrive_late_are_not_fresh(ends):
    ours, theirs = ends
    link, group = SteadyLink(ours, SteadyClock()), MotorGroup(WHEEL_MOTORS[:1])
    for lateness, silent in ((0.0, False), (0.3, True)):
        theirs.send(standard(0x201, timestamp=time.time() - lateness))
        now, frames = link.next_tick()
        group.read(frames)
        assert bool(group.silent(now)) is silent


@given(st.lists(st.lists(st.tuples(st.integers(0x1FE, 0x209), st.binary(max_size=8)), max_size=12)))
def test_random_frames_never_crash_the_chassis_or_switch_it_on(ticks):
    chassis = Chassis(Base(), ChassisSettings())
    for number, frames in enumerate(ticks):
        now = number * 0.002
        chassis.drive(DriveCommand(now, Driver.REMOTE, Twist(1.0)))
        (command,) = chassis.step(now, [CanFrame(now, *frame) for frame in frames])
        assert command.data == bytes(8)
        assert chassis.state().mode is Mode.OFF


def test_a_shared_bus_must_fit_and_have_distinct_ids():
    def check_buses(chassis, arm):
        check_layout({"chassis": chassis, "arm": arm})

    check_buses(WheelBusSettings(), ArmBusSettings(ids="1-4"))
    check_buses(
        WheelBusSettings(feedback_rate=500.0), ArmBusSettings(channel="can0", feedback_rate=500.0)
    )
    with pytest.raises(InputError, match="up to 122% loaded"):
        check_buses(WheelBusSettings(), ArmBusSettings(channel="can0"))
    with pytest.raises(InputError, match="both use id 1"):
        check_buses(WheelBusSettings(), ArmBusSettings(channel="can0", ids="1-4"))
    with pytest.raises(InputError, match="one frame commands ids 1 to 4"):
        check_buses(WheelBusSettings(ids="1 2 5 6"), ArmBusSettings(channel="can0", ids="3 4 7 8"))


def test_ids_and_directions_follow_the_settings():
    wiring = ArmBusSettings(ids="1-4", reversed="2, 3").wiring()
    assert [(motor.motor_id, motor.sign) for motor in wiring] == [(1, 1), (2, 1), (3, -1), (4, 1)]
    with pytest.raises(InputError, match="'9'"):
        WheelBusSettings(reversed="9")


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("3 1 8 6", (3, 1, 8, 6)),
        (" 3,1, 8 ,6", (3, 1, 8, 6)),
        ("2 - 5", (2, 3, 4, 5)),
        ("4-1", (4, 3, 2, 1)),
        ("1-2, 7-8", (1, 2, 7, 8)),
    ],
)
def test_ids_are_read_as_people_type_them(text, ids):
    assert WheelBusSettings(ids=text).motor_ids == ids


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"ids": "1 2 2 4"}, "id 2 to two motors"),
        ({"ids": "1-8"}, "must name 4 motors"),
        ({"ids": ""}, "must name 4 motors"),
        ({"ids": "0 1 2 3"}, "'0', not an id"),
        ({"ids": "1234"}, "'1234', not an id"),
        ({"ids": "1 2 7 8", "reversed": "3"}, "names 3, which is not among"),
    ],
)
def test_ids_that_cannot_work_are_refused(values, words):
    with pytest.raises(InputError, match=words):
        WheelBusSettings(**values)


def test_a_robot_works_with_any_id_on_any_motor():
    ids = {"chassis.can.ids": "6 2 8 3", "chassis.can.reversed": "8", "arm.can.ids": "4 7 1 5"}
    rig = homed(bricks=[brick_at(REACH)], settings=ids).do(ArmAction.PICK, ArmAction.STOW)
    rig.run(1.0, Twist(0.5, 0.3))
    assert rig.world.data.qvel[:2] == pytest.approx((0.5, 0.3), abs=0.03)


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGSTOP, signal.SIGTERM, "crash"])
def test_zero_current_follows_any_end_of_the_loop(ending):
    with RaisedMotors(WheelBusSettings(ids="1 2 7 8").wiring()) as motors:
        command = [sys.executable, "-c", DRIVER, motors.channel, "1 2 7 8"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as driver:
            try:
                wait_for(lambda: all(motors.currents))
                if ending == "crash":
                    driver.stdin.write(b"\n")
                    driver.stdin.flush()
                else:
                    os.killpg(driver.pid, ending)
                wait_for(lambda: time.monotonic() - motors.last_live_command > 0.3)
                wait_for(lambda: not any(motors.currents))
            finally:
                driver.kill()
