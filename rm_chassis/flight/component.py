"""The `flight` component."""

import math
from dataclasses import replace
from functools import partial

from rm_chassis.carrier import CarrierComponent
from rm_chassis.flight.flight import Flight
from rm_chassis.flight.settings import FlightSettings
from rm_common import topics
from rm_common.combat import FlightCommand
from rm_common.errors import InputError
from rm_common.runtime.component import Host
from rm_common.turret import Airframe

_FARTHEST = 1000.0  # m


class FlightComponent(CarrierComponent[FlightSettings, Flight]):
    def __init__(self, host: Host, settings: FlightSettings, airframe: Airframe) -> None:
        super().__init__(host, settings, flight := Flight(airframe, settings), topics.FLIGHT_CAN)
        self._flight_state = host.outlet(topics.FLIGHT_STATE)
        host.listen(topics.FLIGHT_IMU, flight.estimator.add_imu, depth=50)
        host.listen(topics.FIX, flight.estimator.add_fix, depth=5)
        host.listen(topics.GIMBAL_HEADING, flight.add_heading, depth=1)
        host.listen(topics.PILOT, partial(self._hear, "pilot"), depth=1)
        host.listen(topics.FLIGHT_COMMAND, partial(self._hear, "program"), depth=1)

    def report(self) -> None:
        self._flight_state(self.controller.flight_state())
        super().report()

    def _unreachable(self) -> str:
        return super()._unreachable() or self.controller.sensor_problem(self.now)

    def _hear(self, who: str, command: FlightCommand) -> None:
        numbers = command.forward, command.left, command.up, command.yaw_rate, *command.place
        if len(command.place) not in (0, 3) or not math.hypot(*numbers) < _FARTHEST:
            raise InputError("a flight command needs finite speeds, and a place of x, y and z")
        setattr(self.controller, who, replace(command, stamp=command.stamp or self.now))
