"""The settings of a simulated infantry: what it believes, and how its world really is."""

from dataclasses import dataclass, field, replace
from typing import Any

from rm_chassis.settings import PowerSettings, WheelBusSettings
from rm_common.settings import Values, setting, with_values
from rm_common.turret import Turret
from rm_drivers.settings import LOCAL
from rm_gimbal.settings import GimbalBusSettings
from rm_robots.infantry.settings import InfantrySettings, completed
from rm_sim.combat.drill import DRILLS, Drill
from rm_sim.combat.settings import CombatSettings

TRUTH = "sim.truth."
# What the `sim` node reads of the others' settings.
SHARED_WITH_SIM: dict[str, type] = {
    "robot": Turret,
    "chassis.can": WheelBusSettings,
    "chassis.power": PowerSettings,
    "gimbal.can": GimbalBusSettings,
}


@dataclass(frozen=True)
class RangeSettings(CombatSettings):
    target: str = setting("spin:6", "", f"What the target does: {DRILLS}")
    distance: float = setting(5.0, "m", "To the target's middle", (1.0, 12.0))
    speed: float = setting(1.0, "", "Top real-time factor of the `sim` node", (0.01, 100.0))

    def __post_init__(self) -> None:
        Drill.parse(self.target)


@dataclass(frozen=True)
class SimSettings(RangeSettings):
    truth: Turret = field(default_factory=Turret)


@dataclass(frozen=True)
class AllSettings(InfantrySettings):
    """Everything that a parameter file may hold. Make one with `checked`."""

    sim: SimSettings = field(default_factory=SimSettings)


def checked(values: Values) -> AllSettings:
    """The defaults with these values. The truth is as the robot believes, unless it is given."""
    believed = {name: value for name, value in values.items() if not name.startswith(TRUTH)}
    settings = with_values(AllSettings(), completed(believed))
    settings = replace(settings, sim=replace(settings.sim, truth=settings.robot))
    return with_values(settings, {name: values[name] for name in values.keys() - believed})


def simulated(values: Values) -> dict[str, Any]:
    """What every simulated host adds."""
    nodes = "chassis", "gimbal"
    own: dict[str, Any] = {f"{node}.enable_at_start": True for node in nodes}
    return {**values, **own, **{f"{node}.can.interface": LOCAL for node in nodes}}
