"""The settings of every node, as one parameter file holds them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from rm_common.settings import with_values
from rm_console.phone.settings import ConsoleSettings
from rm_console.settings import RemoteSettings
from rm_drivers.settings import BusSettings, check_layout
from rm_mission.settings import CopilotSettings, MissionSettings
from rm_planner.settings import PlannerSettings
from rm_sim.settings import MatchSettings, SimNodeSettings


@dataclass(frozen=True)
class AllSettings(MatchSettings):
    mission: MissionSettings = field(default_factory=MissionSettings)  # a real field has people
    sim: SimNodeSettings = field(default_factory=SimNodeSettings)
    planner: PlannerSettings = field(default_factory=PlannerSettings)
    copilot: CopilotSettings = field(default_factory=CopilotSettings)
    remote: RemoteSettings = field(default_factory=RemoteSettings)
    console: ConsoleSettings = field(default_factory=ConsoleSettings)

    @property
    def buses(self) -> dict[str, BusSettings]:
        return {"chassis": self.chassis.can, "arm": self.arm.can}


def checked(values: Mapping[str, Any]) -> AllSettings:
    """The defaults with these values, if they also fit together across the nodes."""
    settings = with_values(AllSettings(), values)
    check_layout(settings.buses)
    return settings
