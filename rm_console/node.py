"""The nodes that read the DR16 remote on a serial port, and a gamepad on `joy`."""

import threading
import time
from collections.abc import Sequence
from typing import Any

from std_srvs.srv import SetBool, Trigger

from rm_common import topics
from rm_common.messages import ArmAction, Driver
from rm_common.ros.node import RobotNode
from rm_common.runtime.component import ERROR, OK, WARN, Health
from rm_console import gunner
from rm_console.controls import Controls, from_remote
from rm_console.device import Device, Orders, Settings
from rm_console.gamepad import axis_problem, from_gamepad
from rm_console.operator import Operator
from rm_console.settings import GunnerSettings, PilotSettings, RemoteSettings
from rm_drivers import dbus

_REMOTE_TIMEOUT = 0.12  # s; finding the frames again after a lost byte takes up to 0.1
_GAMEPAD_TIMEOUT = 0.25  # s; game_controller_node repeats at 20 Hz until the pad is unplugged
_TICK = 0.02  # s
_CARRIERS = ("chassis", "rail", "flight")  # a robot has one of them
_REOPEN_INTERVAL = 0.5  # s
_RESET_TIME = 0.2  # s for a reset to reach both nodes before they are asked to enable


class DeviceNode(RobotNode[Settings]):
    """The remote goes before the gamepad. `motors` are the nodes that powering up enables."""

    def __init__(
        self, name: str, defaults: Settings, device: type[Device[Settings]], motors: Sequence[str]
    ) -> None:
        super().__init__(name, defaults)
        self._remote = device(self.settings, _REMOTE_TIMEOUT, toggles=False)
        self._gamepad = device(self.settings, _GAMEPAD_TIMEOUT, toggles=True)
        self._lock = threading.Lock()
        self._port_problem = ""
        self._enable_at: float | None = None
        self._drive = self.outlet(topics.DRIVE[Driver.REMOTE])
        self._stop, self._reset = self.outlet(topics.ESTOP), self.outlet(topics.RESET)
        self._mode = self.outlet(topics.DRIVE_MODE)
        self._enablers = [self.create_client(SetBool, f"{node}/enable") for node in motors]
        self.listen(topics.JOY, self._hear_gamepad)
        self.every(_TICK, self._tick)
        self._ending = threading.Event()
        self._reader = threading.Thread(target=self._read_port, name="serial", daemon=True)

    def from_remote(self, frame: dbus.RemoteFrame) -> Controls:
        return gunner.from_remote(frame)

    def from_gamepad(self, joy: Any) -> Controls:
        return gunner.from_gamepad(joy.axes, joy.buttons)

    def gamepad_orders(self, now: float) -> Orders:
        return self._gamepad.step(now)

    def obey(self, orders: Orders, leads: bool) -> None:
        """Those that are this robot's own. A device `leads` unless the other is in use."""

    def start(self) -> None:
        if self.settings.port:
            self._reader.start()

    def destroy_node(self) -> None:
        self._ending.set()
        if self._reader.is_alive():
            self._reader.join()
        super().destroy_node()

    def configure(self, settings: Settings) -> None:
        self._remote.settings = self._gamepad.settings = settings

    def health(self) -> Health:
        now = time.monotonic()
        remote, gamepad = self._remote.linked(now), self._gamepad.linked(now)
        figures: dict[str, object] = {"remote linked": remote, "gamepad linked": gamepad}
        if self._port_problem:
            return ERROR, self._port_problem, figures
        if self.settings.port and not remote:
            return WARN, "no frames from the remote, so it cannot stop the robot", figures
        return OK, "linked" if remote or gamepad else "no device", figures

    def _read_port(self) -> None:
        while not self._ending.is_set():
            try:
                with dbus.open_port(self.settings.port, timeout=_TICK) as port:
                    self._port_problem, parser = "", dbus.Parser()
                    while not self._ending.is_set():
                        data, now = port.read(max(port.in_waiting, 1)), time.monotonic()
                        if (frame := parser.feed(data, now)) is not None:
                            with self._lock:
                                self._remote.hear(self.from_remote(frame), now)
            except OSError as error:
                self._port_problem = f"cannot read the remote; try `rmbot doctor` ({error})"
                self._ending.wait(_REOPEN_INTERVAL)

    def _hear_gamepad(self, joy: Any) -> None:
        now = time.monotonic()
        self._gamepad.hear(self.from_gamepad(joy), now)
        self._obey(self.gamepad_orders(now), now, may_drive=False)  # so that no tap is missed

    def _tick(self) -> None:
        now = time.monotonic()
        with self._lock:
            remote = self._remote.step(now)
        self._obey(remote, now, may_drive=True)
        self._obey(
            self.gamepad_orders(now), now, may_drive=remote.twist is None and remote.flight is None
        )
        if self._enable_at is not None and now >= self._enable_at:
            self._enable_at = None
            for client in self._enablers:
                _call(client, SetBool.Request(data=True))

    def _obey(self, orders: Orders, now: float, may_drive: bool) -> None:
        if orders.stop:
            self._enable_at = None
            self._stop(True)
        if orders.power_up:
            self._reset(None)
            self._enable_at = now + _RESET_TIME
        if orders.mode is not None:
            self._mode(orders.mode)
        if orders.twist is not None and may_drive:
            self._drive((0.0, orders.twist))  # unstamped, so that it needs no common clock
        self.obey(orders, may_drive)


class RemoteNode(DeviceNode[RemoteSettings]):
    """The bricklayer's."""

    def __init__(self) -> None:
        super().__init__("remote", RemoteSettings(), Operator, ("chassis", "arm"))
        self._jog = self.outlet(topics.JOG)
        arm_services = (f"arm/{action.value}" for action in ArmAction)
        self._triggers = {
            name: self.create_client(Trigger, name)
            for name in ("align/start", "align/cancel", *arm_services)
        }

    def from_remote(self, frame: dbus.RemoteFrame) -> Controls:
        return from_remote(frame, self.settings)

    def from_gamepad(self, joy: Any) -> Controls:
        return from_gamepad(joy.axes, joy.buttons, self.settings)

    def health(self) -> Health:
        level, summary, figures = super().health()
        if level == OK and (problem := axis_problem(self.settings)):
            return ERROR if figures["gamepad linked"] else WARN, problem, figures
        return level, summary, figures

    def obey(self, orders: Orders, leads: bool) -> None:
        if orders.jog is not None:
            self._jog(orders.jog)
        if orders.align or orders.took_over:
            _call(
                self._triggers["align/start" if orders.align else "align/cancel"], Trigger.Request()
            )
        if orders.arm is not None:
            _call(self._triggers[f"arm/{orders.arm.value}"], Trigger.Request())


class GunnerNode(DeviceNode[GunnerSettings]):
    """With a remote set up, a gamepad can only stop. So losing the remote always disarms."""

    def __init__(self) -> None:
        super().__init__("gunner", GunnerSettings(), gunner.Gunner, (*_CARRIERS, "gimbal"))
        self._gimbal, self._arm = (
            self.outlet(topics.GUNNER),
            self.create_client(SetBool, "launcher/arm"),
        )

    def from_remote(self, frame: dbus.RemoteFrame) -> Controls:
        return gunner.from_remote(frame, self.settings.mouse)

    def gamepad_orders(self, now: float) -> Orders:
        orders = super().gamepad_orders(now)
        return Orders(stop=orders.stop) if self.settings.port else orders

    def obey(self, orders: Orders, leads: bool) -> None:
        if orders.gimbal is not None:
            self._gimbal(orders.gimbal)
        if orders.launcher is not None:
            _call(self._arm, SetBool.Request(data=orders.launcher))


class PilotNode(DeviceNode[PilotSettings]):
    def __init__(self) -> None:
        super().__init__("pilot", PilotSettings(), gunner.Pilot, ("flight", "gimbal"))
        self._fly = self.outlet(topics.PILOT)

    def obey(self, orders: Orders, leads: bool) -> None:
        if orders.flight is not None and leads:
            self._fly(orders.flight)


def _call(client: Any, request: Any) -> None:
    """A request must never wait for a node that is not there, and move it when it comes."""
    if client.service_is_ready():
        client.call_async(request)
