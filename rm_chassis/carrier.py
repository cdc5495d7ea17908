"""What carries a gimbal in the place of a mecanum chassis, and answers on the chassis' topics."""

from functools import partial
from typing import Any, Protocol, TypeVar

from rm_common import topics
from rm_common.geometry import Twist
from rm_common.messages import CanFrame, ChassisState, DriveCommand, Driver, Odometry
from rm_common.runtime.component import Host, Outlet, Reply, Throttle, reply
from rm_drivers.component import Controller, MotorComponent, Settings


class Carrier(Controller, Protocol):
    def drive(self, command: DriveCommand) -> None: ...

    def step(self, now: float, feedback: list[CanFrame]) -> list[CanFrame]: ...

    def odometry(self) -> Odometry: ...

    def state(self) -> ChassisState: ...


Carried = TypeVar("Carried", bound=Carrier)


class CarrierComponent(MotorComponent[Settings, Carried]):
    def __init__(
        self, host: Host, settings: Settings, carrier: Carried, can: topics.Topic[list[CanFrame]]
    ) -> None:
        super().__init__(host, settings, carrier, can)
        self._odom, self._tf = host.outlet(topics.ODOM), host.outlet(topics.TF)
        self._state, self._throttle = (
            host.outlet(topics.CHASSIS_STATE),
            Throttle(topics.CHASSIS_STATE),
        )
        for driver, topic in topics.DRIVE.items():
            host.listen(topic, partial(self._drive, driver), depth=1)
        host.listen(topics.CMD_VEL, lambda t: self._drive(Driver.CMD_VEL, (0, t)), depth=1)
        host.serve(can.name.replace("/can", "/enable"), self.enable, switch=True)
        offer_stop(host)

    def gain_warnings(self) -> list[str]:
        return []

    def control(self, feedback: list[CanFrame]) -> list[CanFrame]:
        return self.controller.step(self.now, feedback)

    def report(self) -> None:
        state, odometry = self.controller.state(), self.controller.odometry()
        if self._throttle.due(self.now, (state.mode, state.problem, state.driver)):
            self._state(state)
        self._odom(odometry)
        self._tf((self.now, "odom", "base_link", odometry.pose))

    def _drive(self, driver: Driver, command: tuple[float, Twist]) -> None:
        self.controller.drive(DriveCommand(command[0] or self.now, driver, command[1]))


def offer_stop(host: Host) -> None:
    """For tools that would rather call than publish. Every motor component hears the topics."""
    host.serve("estop", partial(_relay, host.outlet(topics.ESTOP), True, "stopped"))
    host.serve("estop/reset", partial(_relay, host.outlet(topics.RESET), None, "reset"))


def _relay(outlet: Outlet[Any], value: object, answer: str) -> Reply:
    outlet(value)
    return reply(accepted=answer)
