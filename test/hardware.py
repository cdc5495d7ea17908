"""Stand-ins for devices, at the wire: motors on a real-time bus, and a remote's bytes."""

import os
import struct
import threading
import time
import uuid

from rm_chassis.settings import WHEEL_MOTORS
from rm_drivers.loop import raise_priority
from rm_sim.devices.bus_server import BusServer
from rm_sim.devices.speed_controller import SpeedController

# A loop that asks every motor for current. It prints its watchdog's id, and crashes on a line.
DRIVER = """
import sys, threading
from rm_common.messages import CanFrame
from rm_common.steady_clock import SteadyClock
from rm_drivers.bus import MotorBus
from rm_drivers.links import SteadyLink
from rm_drivers.loop import MotorLoop
from rm_chassis.settings import WheelBusSettings

crash = threading.Event()
def tick(now, frames, problem):
    assert not crash.is_set()
    return [CanFrame(now, each, bytes([1, 0] * 4)) for each in settings.command_identifiers]

settings = WheelBusSettings("rm_local", sys.argv[1], ids=" ".join(sys.argv[2:]) or "1-4")
loop = MotorLoop(SteadyLink(MotorBus(settings), SteadyClock()), tick)
loop.start()
print(loop._watchdog._process.pid, flush=True)
input()
crash.set()
input()
"""


def remote_frame(
    channels=(1024,) * 4, right=3, left=3, mouse=(0, 0), buttons=(0, 0), keys=0, dial=0
):
    bits = sum(value << 11 * n for n, value in enumerate(channels)) | right << 44 | left << 46
    return bits.to_bytes(6, "little") + struct.pack("<hhhBBHH", *mouse, 0, *buttons, keys, dial)


class RaisedMotors:
    """Free-running motors that keep their last current, reporting at 1 kHz on the wall clock."""

    def __init__(self, wiring=WHEEL_MOTORS, channel=None):
        self.channel = channel or f"test-{os.getpid()}-{uuid.uuid4().hex[:8]}"
        self.controllers = [SpeedController(motor, 0, lag=0.0065) for motor in wiring]
        self.angles, self.speeds = [0.0] * len(wiring), [0.0] * len(wiring)
        self.extra_frames = []
        self.last_live_command = self.last_command = None  # wall times
        self.command_times = None  # give it a list, and it collects them
        self._server = BusServer(self.channel)
        self._ending = threading.Event()
        self._thread = threading.Thread(target=self._run)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._ending.set()
        self._thread.join()
        self._server.close()

    @property
    def currents(self):
        return [controller.commanded for controller in self.controllers]

    def _run(self):
        raise_priority()  # real motors do not wait for a busy computer
        then = time.monotonic()
        while not self._ending.is_set():
            for frame in self._server.receive(max(then + 0.001 - time.monotonic(), 0.0)):
                self.last_command = time.monotonic()
                if self.command_times is not None:
                    self.command_times.append(self.last_command)
                if any(frame.data):
                    self.last_live_command = self.last_command
                for controller in self.controllers:
                    if frame.identifier == controller.command_identifier:
                        controller.receive(frame.data)
            # Frames that fell due while this thread waited come late, but with their own stamps.
            now, frames = time.monotonic(), []
            then = max(then, now - 0.2)
            while then + 0.001 <= now:
                then += 0.001
                frames += self._turn(then)
            if frames:
                self._server.send(now, frames + self.extra_frames)

    def _turn(self, now):
        for n, controller in enumerate(self.controllers):
            torque = controller.torque(self.speeds[n], 0.001) - 0.02 * self.speeds[n]
            self.speeds[n] += torque / controller.wiring.model.inertia * 0.001
            self.angles[n] += self.speeds[n] * 0.001
            if not controller.silent:
                yield controller.feedback(now, self.angles[n], self.speeds[n])


def wait_for(condition, seconds=30.0):
    """Returns the condition's value. The limit is generous, and only there to end a failure."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.005)
    return value
