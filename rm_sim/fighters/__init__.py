"""Each kind of fighting robot as it is really built. Reading this file loads no MuJoCo."""

from typing import NamedTuple

from rm_common.settings import Values


class Model(NamedTuple):
    body: str  # `module:Class`
    number: int  # that the referee system knows it by
    rules: Values  # where they differ from the infantry's


_SENTRY = {"health": 600, "heat_limit": 320, "cooling": 100, "rounds": 500}
_SENTRY |= {"power_limit": 30, "buffer": 200, "cuts_power": True}
_DRONE = {"heat_per_shot": 0.0, "heat_limit": 60_000, "rounds": 500, "window": 30.0}
MODELS = {
    "infantry": Model("rm_sim.fighters.infantry:Infantry", 3, {}),
    "sentry": Model("rm_sim.fighters.sentry:Sentry", 7, _SENTRY),
    "drone": Model("rm_sim.fighters.drone:Drone", 6, _DRONE),
}
