"""The `rail` component."""

from rm_chassis.carrier import CarrierComponent
from rm_chassis.rail.rail import Rail
from rm_chassis.rail.settings import RailSettings
from rm_common import topics
from rm_common.runtime.component import Host, Throttle
from rm_common.turret import Carriage


class RailComponent(CarrierComponent[RailSettings, Rail]):
    def __init__(self, host: Host, settings: RailSettings, carriage: Carriage) -> None:
        super().__init__(host, settings, Rail(carriage, settings), topics.RAIL_CAN)
        self._ends, self._slow = host.outlet(topics.RAIL_STATE), Throttle(topics.RAIL_STATE)
        host.listen(topics.ENERGY, self.controller.add_energy, depth=1)

    def report(self) -> None:
        ends = self.controller.ends()
        if self._slow.due(self.now, (ends.rear, ends.front)):
            self._ends(ends)
        super().report()
