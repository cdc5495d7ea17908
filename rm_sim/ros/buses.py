"""One simulated robot's CAN buses, as its motor nodes meet them."""

from collections.abc import Callable, Mapping

from rm_drivers.settings import BusSettings
from rm_sim.devices.bus_server import BusServer
from rm_sim.devices.motors import MotorBank
from rm_sim.ros.pacer import Pacer


class Buses:
    """With a `name`, its channels end in that."""

    def __init__(
        self,
        motors: Mapping[str, MotorBank],
        buses: Mapping[str, BusSettings],
        name: str,
        pacer: Pacer,
    ) -> None:
        self._pacer, channels = pacer, dict[str, list[MotorBank]]()
        for part, bank in motors.items():
            channels.setdefault(f"{buses[part].channel}/{name}".rstrip("/"), []).append(bank)
        self._servers = {BusServer(channel): banks for channel, banks in channels.items()}

    def close(self) -> None:
        for server in self._servers:
            server.close()

    def send(self, now: float) -> None:
        for server, banks in self._servers.items():
            server.send(now, [frame for bank in banks for frame in bank.feedback()])

    def receive(self, give_up: Callable[[], bool]) -> None:
        """Wait for this tick's commands."""
        for server, banks in self._servers.items():
            while True:
                frames = server.receive(0.1 if server.waiting else 0.0)
                for bank in banks:
                    bank.deliver(frames)
                if not server.waiting or give_up():
                    break
            if server.deserted:  # a real robot rolls on while its motors' node is dead
                self._pacer.release()
