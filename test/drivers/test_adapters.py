"""Power cuts, bus-off, echoes and clock steps, behind a model of the kernel's CAN socket."""

import errno
from collections import deque

import can
import pytest

from rm_chassis.chassis import Chassis
from rm_chassis.settings import ChassisSettings, WheelBusSettings
from rm_common import steady_clock
from rm_common.base import Base
from rm_common.errors import InputError
from rm_common.geometry import Twist
from rm_common.messages import DriveCommand, Driver, Mode
from rm_drivers import bus as bus_module
from rm_drivers import links
from rm_drivers.bus import MotorBus
from rm_drivers.safety import rival_commands
from rm_sim.devices.speed_controller import SpeedController


class Kernel:
    """A socket with a queue of ten frames, four motors beyond it, and the computer's clocks."""

    def __init__(self, settings):
        self.motors = [SpeedController(motor, 0) for motor in settings.wiring()]
        self.connected, self.echoes = True, False
        self.queue, self.inbox, self.on_wire = deque(), deque(), []
        self.elapsed = self.stepped = 0.0
        self.speed = 0.0

    def monotonic(self):
        return self.elapsed

    def time(self):
        return 1.8e9 + self.elapsed + self.stepped

    def sleep(self, seconds):
        for _ in range(round(seconds / 0.001)):
            self.elapsed += 0.001
            while self.connected and self.queue:
                self.on_wire.append(message := self.queue.popleft())
                if self.echoes:
                    self.arrive(message.arbitration_id, message.data)
            for motor in self.motors * self.connected:
                frame = motor.feedback(0.0, self.speed * self.elapsed, self.speed)
                self.arrive(frame.identifier, frame.data)

    def arrive(self, identifier, data, **flags):
        self.inbox.append(can.Message(self.time(), identifier, False, data=data, **flags))

    def send(self, message, timeout):
        if len(self.queue) == 10:
            raise can.CanOperationError("No buffer space available", errno.ENOBUFS)
        self.queue.append(message)

    def recv(self, timeout):
        if self.inbox and isinstance(self.inbox[0], Exception):
            raise self.inbox.popleft()
        return self.inbox.popleft() if self.inbox else None

    def shutdown(self):
        self.inbox.clear()


class Robot:
    """A chassis that is told to drive, on motors that never get up to speed."""

    def __init__(self, monkeypatch, ids="1-4"):
        self.settings = WheelBusSettings(ids=ids)
        self.kernel = Kernel(self.settings)
        monkeypatch.setattr(bus_module, "open_bus", lambda _: self.kernel)
        for module in (bus_module, links, steady_clock):
            monkeypatch.setattr(module, "time", self.kernel)
        self.bus = MotorBus(self.settings)
        self.link = links.SteadyLink(self.bus, steady_clock.SteadyClock())
        self.chassis, self.rival = Chassis(Base(), ChassisSettings(can=self.settings)), ""
        self.run(3)
        self.chassis.safety.enable(True)
        self.run(50)

    def run(self, ticks):
        for _ in range(ticks):
            now, frames = self.link.next_tick()
            self.rival = self.rival or rival_commands(frames, self.settings)
            self.chassis.drive(DriveCommand(now, Driver.REMOTE, Twist(1.0)))
            self.link.send(self.chassis.step(now, frames))


def lose_power(kernel):
    kernel.connected = False


def go_bus_off(kernel):
    kernel.connected = False
    kernel.arrive(0x40, bytes(8), is_error_frame=True)


def go_down(kernel):
    kernel.connected = False
    kernel.inbox.append(can.CanOperationError("Network is down", errno.ENETDOWN))


@pytest.mark.parametrize("ids", ["1-4", "7 1 2 8"])
@pytest.mark.parametrize("ticks", [30, 100, 333])
@pytest.mark.parametrize("outage", [lose_power, go_bus_off, go_down])
def test_motors_that_return_hear_zero_at_once(monkeypatch, outage, ticks, ids):
    robot = Robot(monkeypatch, ids)
    kernel, groups = robot.kernel, len(robot.settings.command_identifiers)
    assert any(kernel.on_wire[-1].data)
    outage(kernel)
    robot.run(ticks)
    kernel.on_wire.clear()
    kernel.connected = True
    robot.run(2)
    # Only the command that was on its way as the outage began may still come first.
    assert not any(any(message.data) for message in kernel.on_wire[groups:])
    zeroed = {message.arbitration_id for message in kernel.on_wire[groups:]}
    assert zeroed == set(robot.settings.command_identifiers)
    assert robot.chassis.state().mode is Mode.COASTING
    assert (robot.bus.problem, robot.bus.openings) == ("", 1)


@pytest.mark.parametrize(("outage", "words"), [(lose_power, "power"), (go_bus_off, "bus-off")])
def test_an_outage_is_named_while_it_lasts(monkeypatch, outage, words):
    robot = Robot(monkeypatch)
    outage(robot.kernel)
    robot.run(100)
    assert words in robot.bus.problem


@pytest.mark.parametrize("echoes", [False, True])
@pytest.mark.parametrize("copied", [False, True], ids=["its own", "the same as ours"])
def test_our_echo_is_no_rival_but_another_program_is(monkeypatch, echoes, copied):
    robot = Robot(monkeypatch)
    robot.kernel.echoes = echoes
    robot.run(500)
    assert robot.rival == ""
    theirs = robot.kernel.on_wire[-1].data if copied else b"\1" * 8
    for _ in range(100 if copied else 1):
        robot.kernel.arrive(0x200, theirs)
        robot.kernel.arrive(0x200, theirs)
        robot.run(1)
    assert "another program" in robot.rival


@pytest.mark.parametrize("step", [-3600.0, -1.0, -0.1, -0.01, 0.01, 0.1, 1.0, 3600.0])
def test_a_step_of_the_wall_clock_costs_no_feedback_and_no_turn(monkeypatch, step):
    robot = Robot(monkeypatch)
    kernel, motor = robot.kernel, robot.chassis.motors.motors[0]
    kernel.speed = 45.0
    robot.run(10)
    angle, then = motor.angle, kernel.elapsed
    kernel.sleep(0.001)  # frames from before the step are read after it
    kernel.stepped = step
    robot.run(300)
    assert robot.chassis.state().mode is Mode.RUNNING
    assert motor.angle - angle == pytest.approx(45.0 * (kernel.elapsed - then), abs=0.001)


@pytest.mark.parametrize(
    ("interface", "cure"),
    [("slcan", "slcand -o -c -s8 /dev/ttyACM0"), ("gs_usb", "kernel's gs_usb"), ("pcan", "kernel")],
)
def test_an_adapter_that_the_guard_cannot_share_is_refused_with_the_cure(interface, cure):
    with pytest.raises(InputError, match=cure):
        MotorBus(WheelBusSettings(interface, "/dev/ttyACM0"))
